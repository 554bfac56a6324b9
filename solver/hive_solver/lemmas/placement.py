"""Games of placement in which a further site never harms its owner.

Where the two wins also exclude each other, the defender can only get in the way: it is a Maker-Breaker
game, with the attacker as Maker. The search checks that at each win that it uses.
"""

from __future__ import annotations

import random
from functools import lru_cache

from hive_model.core import build
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rules import MOVER, UNDERWAY, Rules, State

_MOST_SITES = 64
_SAMPLED_FILLS = 100
_GROWING = {Op.AND, Op.OR, Op.ADD, Op.UNION, Op.INTER, Op.ANY, Op.COUNT, Op.REACH, Op.FLOOD, Op.GROUP, Op.VAR}


def is_placement_game(rules: Rules, state: State) -> bool:
    owned = owned_sites(rules)
    return bool(owned) and not state[owned[0].value] & state[owned[1].value]


@lru_cache(maxsize=32)
def owned_sites(rules: Rules) -> tuple[Expr, ...]:
    """Each player's set, if a turn adds any one free site to it and a win asks only for enough of it."""
    if [(kind.player, len(kind.params)) for kind in rules.kinds] != [(0, 1), (1, 1)]:
        return ()
    if len(rules.players) > 2 or rules.leaders != (0, 1):
        return ()
    if len(rules.board.names) > _MOST_SITES or rules.has_long_turns:
        return ()
    if build.or_(rules.draw, *rules.out) is not build.FALSE or any(len(k.effects) != 1 for k in rules.kinds):
        return ()
    owned = tuple(rules.variables[min(kind.effects)].expr for kind in rules.kinds)
    if owned[0] is owned[1] or any(own.sort is not Sort.SET or own.single for own in owned):
        return ()
    free = build.diff(build.sites(rules.board.everywhere), build.union(*owned))
    fits = (
        kind.domains[0] is free
        and kind.effects[own.value] is build.union(own, build.param(kind.params[0]))
        and rules.handover[kind.player] == {MOVER: build.number(1 - kind.player), UNDERWAY: build.FALSE}
        and won.vars == own.vars
        and all(map(_never_shrinks, walk([won])))
        for kind, own, won in zip(rules.kinds, owned, rules.wins, strict=True)
    )
    return owned if all(fits) else ()


def fills_seem_to_decide(rules: Rules) -> bool:
    """A guess, from random full boards, that each has just one winner. Only advice may rest on it."""
    owned, everywhere = owned_sites(rules), rules.board.everywhere
    if not owned:
        return False
    interpreter, rng, state = Interpreter(rules), random.Random(0), list(rules.start)
    for _ in range(_SAMPLED_FILLS):
        state[owned[0].value] = rng.getrandbits(_MOST_SITES) & everywhere
        state[owned[1].value] = everywhere & ~state[owned[0].value]
        if sum(interpreter.evaluate(won, tuple(state)) for won in rules.wins) != 1:
            return False
    return True


def _never_shrinks(expr: Expr) -> bool:
    """As long as its arguments only grow."""
    if expr.op in (Op.DIFF, Op.LE):
        return not expr.args[expr.op is Op.DIFF].vars
    return not expr.vars or expr.op in _GROWING
