"""The moves that cannot win in two, found for all last sites at once: one given reply refutes them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.build import EMPTY, and_, any_, inter, not_
from hive_model.core.ir import Expr, Op, walk
from hive_model.core.rewrite import substitute, substituter
from hive_model.core.rules import MOVER, Rules, Update
from hive_solver.engines.native.analysis import Analysis, MoveCase
from hive_solver.engines.native.intervals import SiteBounds

REPLY_SITES = ("reply from", "reply to")
_MOST_TERMS, _MOST_DEPTH = 250, 24
"""A larger test costs more than the moves that it saves."""


class Refutation(NamedTuple):
    """Its expressions read the state before the attacker's move, and the reply's sites as `REPLY_SITES`."""

    reply: MoveCase
    is_safe: Expr
    """The reply would do if the attacker passed."""
    refuted: dict[MoveCase, Expr]
    """For cases of the attacker: last sites after which the reply is legal and leaves no win at once."""


def refutations(analysis: Analysis, attacker: int) -> Iterator[Refutation]:
    """For two players whose `quick_wins` miss nothing. Replies that no move can block come first."""
    rules = analysis.rules
    parts = (
        expr for case in analysis.cases for expr in (*case.domains, *case.effects.values(), *case.endings)
    )
    handed = (expr for update in rules.handover for expr in update.values())
    if max(expr.depth for expr in (*parts, *handed, *analysis.quick_wins)) > _MOST_DEPTH:
        return
    replies = (case for case in analysis.cases_of(1 - attacker) if len(case.domains) == 2)
    for reply in sorted(replies, key=_can_be_blocked):
        is_safe, refuted = _is_safe(analysis, reply, attacker), {}
        for case in (case for case in analysis.cases_of(attacker) if len(case.domains) == 2):
            holds = _after_turn(rules, case.effects, attacker, is_safe)
            sites = SiteBounds(build.param(case.kind.params[1])).of_condition(holds).least
            if sites is not EMPTY and len(list(walk([sites]))) <= _MOST_TERMS:
                refuted[case] = sites
        if refuted:
            yield Refutation(reply, is_safe, refuted)


def _can_be_blocked(case: MoveCase) -> bool:
    return any(part.op is Op.REACH and part.value.has_inner_sites for part in walk(case.domains))


def _is_safe(analysis: Analysis, reply: MoveCase, attacker: int) -> Expr:
    sites = [build.param(name) for name in reply.kind.params]
    holds = and_(
        *(any_(inter(site, domain)) for site, domain in zip(sites, reply.domains, strict=True)),
        not_(reply.endings[attacker]),
        _after_turn(analysis.rules, reply.effects, 1 - attacker, not_(analysis.quick_wins[attacker])),
    )
    return substitute(holds, dict(zip(sites, map(build.param, REPLY_SITES), strict=True)))


def _after_turn(rules: Rules, effects: Update, player: int, condition: Expr) -> Expr:
    """After these effects the other player is to move, and the condition holds."""
    holds = and_(build.equal(rules.variables[MOVER].expr, build.number(1 - player)), condition)
    for update in (rules.handover[player], effects):
        holds = substituter({rules.variables[index].expr: expr for index, expr in update.items()})(holds)
    return holds
