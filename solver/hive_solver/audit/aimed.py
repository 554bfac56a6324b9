"""Cases that Z3 makes for the targets, reaching into a turn where a target lives there."""

from __future__ import annotations

import json
from typing import NamedTuple

from hive_model.core import build, limits
from hive_model.core.ir import Op, Sort, walk
from hive_model.core.rules import UNDERWAY, Move
from hive_model.files.game import Game
from hive_solver.audit.case import AuditCase
from hive_solver.audit.targets import Target, targets_of
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget
from hive_solver.sat.lowering import Lowering
from hive_solver.sat.solver import Solver

MOST_MOVES_BEFORE = 2
FEW_PIECES = 6
_CONFLICTS = 4000
"""For each question. A limit that is not a clock gives the same cases on every machine."""


class Aim(NamedTuple):
    case: AuditCase
    move: Move
    """The move that the target is about, next after the case's; perhaps an illegal one."""


def aimed_cases(game: Game, budget: Budget) -> list[Aim]:
    name = cache.entry_name("aims", game.rules.fingerprint)
    if (kept := cache.load(name)) is None:
        found, waiting = [], _shared_out(game)
        of_a_turn = {index for index, variable in enumerate(game.rules.variables) if not variable.stored}
        for depth in range(MOST_MOVES_BEFORE + 1 if game.rules.has_long_turns else 1):
            finder = _Finder(game, depth, budget) if waiting else None
            results = {target: finder.find(target) for target in waiting} if finder else {}
            found += [aim for aim in results.values() if aim]
            waiting = [
                target for target, aim in results.items() if not aim and target.condition.vars & of_a_turn
            ]
        kept = memoryview(
            json.dumps([(aim.case.states[0], [*aim.case.moves, aim.move]) for aim in found]).encode()
        )
        cache.store(name, kept)
    aims = []
    for state, listed in json.loads(bytes(kept)):
        *moves, last = (Move(kind, tuple(sites)) for kind, sites in listed)
        aims.append(Aim(AuditCase(game, (), (tuple(state),)).after_legal(moves), last))
    return aims


def _shared_out(game: Game) -> list[Target]:
    """The targets, with those that several players share given to just one of them."""
    players: dict[tuple[str, str], list[int]] = {}
    for target in targets_of(game):
        players.setdefault((game.rules.kinds[target.kind].name, target.label), []).append(target.kind)
    chosen = {row: kinds[-number % len(kinds)] for number, (row, kinds) in enumerate(players.items())}
    return [t for t in targets_of(game) if chosen[game.rules.kinds[t.kind].name, t.label] == t.kind]


class _Finder:
    """Solves for a position, and `depth` moves of its first turn, that meet a target."""

    def __init__(self, game: Game, depth: int, budget: Budget) -> None:
        self._game, self._budget, rules = game, budget, game.rules
        self._lowering = lowering = Lowering(rules)
        self._solver = solver = Solver(lowering.circuit, "z3", repeatable=True)
        numbers = (
            e.value
            for e in walk(t.condition for t in targets_of(game))
            if e.op is Op.CONST and e.sort is Sort.INT
        )
        self._first, valid = lowering.any_position(
            min(limits.WRITTEN_COUNT, max(map(abs, numbers), default=0) + 4)
        )
        solver.require(valid)
        self._state, self._steps = self._first, []
        for _ in range(depth):
            moves, self._state = lowering.any_step(self._state)
            solver.require(*(move.made for move in moves))
            solver.require(lowering.truth(rules.variables[UNDERWAY].expr, self._state))
            self._steps += moves
        solver.require(-lowering.over(self._state))
        self._moves = [lowering.any_move(kind) for kind in range(len(rules.kinds))]
        things = build.union(*(v.expr for v in rules.variables if v.stored and v.sort is Sort.SET))
        self._few = lowering.truth(build.at_most(build.count(things), build.number(FEW_PIECES)), self._first)
        solver.watch([*self._first.literals(), *(move.made for move in self._steps)])

    def find(self, target: Target) -> Aim | None:
        lowering, solver, move = self._lowering, self._solver, self._moves[target.kind]
        kind = self._game.rules.kinds[target.kind]
        wanted = [
            lowering.to_move(self._state, kind.player),
            lowering.truth(target.condition, self._state, move.params),
        ]
        if not any(solver.attempt(self._budget, _CONFLICTS, *wanted, *more) for more in ([self._few], [])):
            return None
        start, last = AuditCase.at(self._game, self._first.read(solver.holds)), move.read(solver.holds)
        if start is None:
            return None
        case = start.after_legal(step.read(solver.holds) for step in self._steps if solver.holds(step.made))
        replays = self._game.interpreter.evaluate(
            target.condition, case.state, dict(zip(kind.params, last.sites, strict=True))
        )
        return Aim(case, last) if replays else None
