"""What the compiler works out from the rules before it writes any code.

All of it holds in unfinished games only, which are the only ones that moves are made in.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from hive_model.core import build, limits
from hive_model.core.build import EMPTY, FALSE, TRUE, and_, any_, diff, inter, not_, or_, parts
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rewrite import case_of, consequences, gather, select, substitute, substituter
from hive_model.core.rules import MOVER, MoveKind, Rules, Update
from hive_solver.engines.native.assembly import too_many_instructions
from hive_solver.engines.native.layout import CASE_BITS

HAS_MOVE = 1000
"""From here on, variables stand for "the kind with this index had a move", which the loops know."""


@dataclass(frozen=True, eq=False)
class MoveCase:
    """A kind of move, narrowed to the first sites that take one branch of its rules."""

    number: int
    kind: MoveKind
    domains: tuple[Expr, ...]
    playable: Expr
    """For a move without sites."""
    effects: Update
    endings: tuple[Expr, ...]
    """`Analysis.endings` after the effects."""
    takes: Expr


class Analysis:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.endings = (*rules.wins, rules.draw)
        self._facts = consequences(rules.finished, False)
        self._facts |= {
            fact.args[0]: EMPTY for fact, value in self._facts.items() if fact.op is Op.ANY and value is FALSE
        }
        self._refuse_if_too_large()
        self.cases = [case for index in range(len(rules.kinds)) for case in self._cases(index)]
        self.handover_can_finish = [
            any(won is not FALSE for won in self._endings_after(update, self._assuming(player)))
            for player, update in enumerate(rules.handover)
        ]

    def cases_of(self, player: int) -> list[MoveCase]:
        return [case for case in self.cases if case.kind.player == player]

    @cached_property
    def quick_wins(self) -> list[Expr]:
        """For each mover: some one move wins. It may miss a win unless `sees_every_quick_win`."""
        found = [
            [self._quick_wins[case] or FALSE for case in self.cases_of(p)]
            for p in range(len(self.rules.players))
        ]
        return [or_(*conditions) for conditions in found]

    @cached_property
    def sees_every_quick_win(self) -> bool:
        complete = all(self._quick_wins.values()) and not self.rules.shares_wins
        return complete and not any(self.handover_can_finish)

    def _refuse_if_too_large(self) -> None:
        """Each kind of move works the endings out again. Where that may be too much, a sample decides."""
        size = cache(_least_instructions)
        guesses = [
            size(tuple(ending for ending in self.endings if not ending.vars.isdisjoint(kind.effects)))
            for kind in self.rules.kinds
        ]
        if sum(guesses) <= limits.INSTRUCTIONS:
            return
        costly = [index for index, guess in enumerate(guesses) if guess]
        left_after_folding = min(
            size(self._cases(index)[0].endings) / guesses[index]
            for index in {costly[0], costly[len(costly) // 2], costly[-1]}
        )
        if sum(guesses) * min(1, left_after_folding) > limits.INSTRUCTIONS:
            raise too_many_instructions()

    def _assuming(self, mover: int, more: dict[Expr, Expr] | None = None) -> Callable[[Expr], Expr]:
        return substituter(
            {**self._facts, self.rules.variables[MOVER].expr: build.number(mover), **(more or {})}
        )

    def _endings_after(self, update: Update, known: Callable[[Expr], Expr]) -> tuple[Expr, ...]:
        after = substituter({self.rules.variables[index].expr: expr for index, expr in update.items()})
        wins = [known(after(won)) for won in self.endings]
        shrunk = {  # taking sites away makes no group
            group: FALSE
            for group in walk(wins)
            if group.op is Op.GROUP and group.args[0].op is Op.DIFF
            if self._facts.get(build.has_group(group.value[0], group.args[0].args[0], group.value[1]))
            is FALSE
        }
        return tuple(substitute(won, shrunk) for won in wins)

    def _cases(self, index: int) -> list[MoveCase]:
        kind = self.rules.kinds[index]
        branches: list[tuple[Expr, dict[Expr, Expr]]] = [(kind.domains[0] if kind.params else EMPTY, {})]
        found: list[MoveCase] = []
        while branches:
            firsts, decided = branches.pop()
            known = self._assuming(kind.player, decided)
            rest = tuple(map(known, kind.domains[1:]))
            room = len(found) + len(branches) + 2 <= 1 << CASE_BITS
            if rest and room and (branch := _route_choice(build.param(kind.params[0]), rest[0])):
                test, inside = branch
                branches += [
                    (diff(firsts, inside), decided | {test: FALSE}),
                    (inter(firsts, inside), decided | {test: TRUE}),
                ]
                continue
            effects = {variable: known(expr) for variable, expr in kind.effects.items()}
            earlier = {
                other.playable: build.variable(HAS_MOVE + number, Sort.BOOL)
                for number, other in enumerate(self.rules.kinds[:index])
                if other.player == kind.player and other.params and other.playable.op is not Op.CONST
            }
            found.append(
                MoveCase(
                    number=(index << CASE_BITS) + len(found),
                    kind=kind,
                    domains=(known(firsts), *rest) if kind.params else (),
                    playable=TRUE if kind.params else known(substitute(kind.playable, earlier)),
                    effects=effects,
                    endings=self._endings_after(effects, known),
                    takes=self._takes(kind.player, effects),
                )
            )
        return found

    def _takes(self, player: int, effects: Update) -> Expr:
        lost = []
        for index, expr in effects.items():
            variable = self.rules.variables[index]
            if variable.owner not in (None, player) and expr.op is Op.DIFF and expr.args[0] is variable.expr:
                lost.append(inter(*expr.args))
        return any_(build.union(*lost))

    @cached_property
    def _quick_wins(self) -> dict[MoveCase, Expr | None]:
        return {case: self._quick_win(case) for case in self.cases}

    def _quick_win(self, case: MoveCase) -> Expr | None:
        """A condition that some move of the case wins, without a loop over moves; None if there is none."""
        player, sites = case.kind.player, [build.param(name) for name in case.kind.params]
        side = self.rules.sides[player]
        ahead = [p for p in self.rules.leaders if p < side[0] or (self.rules.shares_wins and p not in side)]
        wins = and_(case.endings[player], *(not_(case.endings[rival]) for rival in ahead))
        if not sites:
            return and_(case.kind.playable, wins)
        ends = select(sites[-1], case.domains[-1], wins)
        ends = gather(sites[0], case.domains[0], ends) if len(sites) == 2 else ends
        return None if any(expr.op is Op.GATHER for expr in walk([ends])) else _touches(ends, build.ALL)


def _least_instructions(exprs: tuple[Expr, ...]) -> int:
    return sum(max(1, len(node.args) - 1) for node in walk(exprs) if node.args)


def _route_choice(site: Expr, ends: Expr) -> tuple[Expr, Expr] | None:
    """A test on the move's first site that selects its routes, with the sites that pass it."""
    return case_of(
        site, [e for e in walk([ends]) if e.op is Op.ITE and any(a.op is Op.REACH for a in e.args)]
    )


def _touches(expr: Expr, target: Expr) -> Expr:
    """The condition that two sets share a site. Routes are followed back from a one-site target."""
    routed = [arg for arg in expr.args if any(part.op is Op.REACH for part in walk([arg]))]
    if expr.depth > 16:
        return any_(inter(expr, target))
    match expr.op:
        case Op.UNION if routed:
            return or_(*(_touches(arg, target) for arg in expr.args))
        case Op.ITE if routed:
            return build.ite(expr.args[0], _touches(expr.args[1], target), _touches(expr.args[2], target))
        case Op.DIFF if routed:
            return _touches(expr.args[0], diff(target, expr.args[1]))
        case Op.INTER if routed:
            return _touches(routed[0], inter(target, *(arg for arg in expr.args if arg is not routed[0])))
        case Op.REACH if not expr.args[0].single:
            for factor in parts(target.args[0] if target.op is Op.DIFF else target, Op.INTER):
                if all(site.single for site in parts(factor, Op.UNION)):
                    back = {
                        site: build.reach(expr.value.reversed, site, expr.args[1])
                        for site in parts(factor, Op.UNION)
                    }
                    return or_(
                        *(
                            and_(any_(inter(site, target)), any_(inter(expr.args[0], back[site])))
                            for site in back
                        )
                    )
    return any_(inter(expr, target))
