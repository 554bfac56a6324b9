"""What the guide sees of a position: whole numbers derived from the spec. It learns what they are worth."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, combinations_with_replacement, islice

from hive_model.core import build
from hive_model.core.board import Routes, set_of
from hive_model.core.build import count, diff, inter, union
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rewrite import gather, substitute, substituter
from hive_model.core.rules import MOVER, MoveKind, Rules
from hive_solver.engines.guide.kernels.protocol import MOST_FEATURES
from hive_solver.positions.nearness import goal_parts, part_quantity
from hive_solver.positions.symmetry import symmetries

LARGEST_GROUP = 2000
"""From here on, variables stand for the largest connected group of each set in `Features.groups`."""
_MOST_PLACES = 160
_MOST_TERMS = 400
"""A feature that is larger than this costs more than it tells."""


class Features:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._board = rules, build.sites(rules.board.everywhere)
        self._things = [v for v in rules.variables if v.stored and v.sort is Sort.SET]
        self._free = diff(self._board, union(*(thing.expr for thing in self._things)))
        self.groups = [part for part in walk(rules.wins) if part.op is Op.GROUP and not part.params]
        # In a race, where a thing stands tells a linear model little, and the many weights add noise.
        places = () if is_race(rules) else self._places()
        found = chain(self._amounts(), self._goals(), self._reaches(), places, self._contacts())
        small = (expr for expr in found if expr.op is not Op.CONST and len(list(walk([expr]))) <= _MOST_TERMS)
        self.values = list(islice(dict.fromkeys(small), MOST_FEATURES))

    def _near(self, sites: Expr) -> Expr:
        return build.reach(self._rules.board.neighbours, sites)

    def _amounts(self) -> Iterator[Expr]:
        """Each counter, flag and size of a set."""
        return (_amount(variable.expr) for variable in self._rules.variables[MOVER + 1 :])

    def _goals(self) -> Iterator[Expr]:
        """Each part of each win condition: as it stands, and if the player had every free site too."""
        for player, won in enumerate(self._rules.wins):
            own = {
                v.expr: union(v.expr, self._free)
                for v in self._things
                if v.owner == player and not v.expr.single
            }
            for part in walk([won]):
                if part.sort is Sort.SET and part.op not in (Op.VAR, Op.REACH) and not part.params:
                    yield from (count(part), count(substitute(part, own)))
                if part.op is Op.FLOOD and not part.params:
                    yield from self._bridges(part.value, part, part.args[1])
            yield from (part_quantity(part) for _, part in goal_parts(won))
        for index, group in enumerate(self.groups):
            yield from self._bridges(
                group.value[0], build.variable(LARGEST_GROUP + index, Sort.SET), group.args[0]
            )

    def _bridges(self, routes: Routes, group: Expr, within: Expr) -> Iterator[Expr]:
        """A group's size, the free sites beside it, and what one or two free sites would join to it."""
        rim = inter(self._near(group), self._free)
        yield from (count(group), count(rim))
        for way in (rim, union(rim, inter(self._near(rim), self._free))):
            yield count(build.flood(routes, diff(self._near(way), group), within))

    def _in_a_fresh_turn(self, player: int) -> Callable[[Expr], Expr]:
        rules = self._rules
        mover = substituter({rules.variables[MOVER].expr: build.number(player)})
        starts = {
            v.expr: mover(rules.arrival.get(i, v.expr)) for i, v in enumerate(rules.variables) if not v.stored
        }
        return substituter({name: value for name, value in starts.items() if value.depth < 4})

    def reach(self, player: int) -> Expr:
        """The sites on which the player's moves could end, in a fresh turn."""
        kinds = (kind for kind in self._rules.kinds if kind.player == player and kind.params)
        return self._in_a_fresh_turn(player)(union(*(_over_moves(kind, self._board, None) for kind in kinds)))

    def _reaches(self) -> Iterator[Expr]:
        """Where each player could move, what is on or beside it, and what they can take."""
        for player in range(len(self._rules.players)):
            kinds = [kind for kind in self._rules.kinds if kind.player == player and kind.params]
            reach, fresh = self.reach(player), self._in_a_fresh_turn(player)
            yield count(reach)
            for thing in self._things if any(len(kind.params) == 2 for kind in kinds) else ():
                yield count(inter(thing.expr, reach))
                yield count(inter(thing.expr, self._near(inter(reach, self._free))))
                if thing.owner != player:
                    changed = [(kind, kind.effects.get(thing.expr.value)) for kind in kinds]
                    lost = (
                        _over_moves(kind, thing.expr, diff(thing.expr, new))
                        for kind, new in changed
                        if new and _sweeps(new)
                    )
                    yield count(fresh(union(*lost)))

    def _places(self) -> Iterator[Expr]:
        """How many of each thing stand on each class of sites that symmetries map to each other."""
        sites = range(len(self._rules.board.names))
        orbits = sorted({set_of(mapping[site] for mapping in symmetries(self._rules)) for site in sites})
        width = -(-len(orbits) * len(self._things) // _MOST_PLACES) or 1
        for first in range(0, len(orbits), width):
            region = build.sites(sum(orbits[first : first + width]))
            yield from (count(inter(thing.expr, region)) for thing in self._things)

    def _contacts(self) -> Iterator[Expr]:
        sets = [thing.expr for thing in self._things]
        lines = list(self._rules.board.directions.values())[::2]
        for one in sets:
            yield count(inter(self._free, self._near(one)))
            if not one.single and any(one.value in won.vars for won in self._rules.wins):
                yield build.add(*(count(inter(one, build.reach(line, one))) for line in lines))
        for one, other in combinations_with_replacement(sets, 2):
            yield count(inter(one, self._near(other)))


def _amount(value: Expr) -> Expr:
    if value.sort is Sort.BOOL:
        return build.ite(value, build.number(1), build.number(0))
    return count(value) if value.sort is Sort.SET else value


def _sweeps(effect: Expr) -> bool:
    """Whether an effect can take more than the sites that the move names."""
    return any(part.op in (Op.REACH, Op.FLOOD) for part in walk([effect]))


def _over_moves(kind: MoveKind, ends: Expr, body: Expr | None) -> Expr:
    """The union of `body`, by default the last site, over the legal moves whose last site is in `ends`."""
    sites = [build.param(name) for name in kind.params]
    found = inter(kind.domains[-1], ends)
    if body is not None:
        found = gather(sites[-1], found, body, 0)
    return gather(sites[0], kind.domains[0], found, 0) if len(sites) == 2 else found


def goal_scale(rules: Rules, part: Expr) -> int:
    """How much of its quantity a test of a win condition lacks at the start, at least 1."""
    if part.op is Op.GROUP:
        return int(part.value[1])
    return max(1, abs(Interpreter(rules).evaluate(part_quantity(part), rules.start)))


def is_race(rules: Rules) -> bool:
    """Whether turns are long and some goal is to amass a quantity, which gives each move a worth."""
    parts = (part for won in rules.wins for _, part in goal_parts(won))
    return rules.has_long_turns and any(part.op is Op.GROUP or goal_scale(rules, part) > 2 for part in parts)
