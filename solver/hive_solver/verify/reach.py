"""Games from the start: all the short ones at once with Z3, and some long ones at random."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import cached_property

from hive_model.core.errors import InputError
from hive_model.core.rules import UNDERWAY, Move, State
from hive_model.files.game import Game
from hive_solver.positions.playouts import playout, random_move
from hive_solver.positions.shrinking import gaps, shrink
from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import Lit
from hive_solver.sat.lowering import Lowering, SymbolicMove
from hive_solver.sat.solver import Solver
from hive_solver.verify.formulas import Situation
from hive_solver.verify.traces import Trace, replayed, shown_by, sites_of

RANDOM_GAMES = 12
RANDOM_MOVES = 150
_GAMES_FOR_A_REPETITION = 200


class Unrolling:
    def __init__(self, game: Game) -> None:
        self._game, self._lowering = game, Lowering(game.rules)
        self._solver = Solver(self._lowering.circuit, "z3")
        self._states = [self._lowering.state(game.rules.start)]
        self._steps: list[list[SymbolicMove]] = []
        self._made: list[Lit] = []

    def _extend(self) -> None:
        moves, after = self._lowering.any_step(self._states[-1])
        self._steps.append(moves)
        self._states.append(after)
        self._made.append(self._lowering.circuit.any(move.made for move in moves))
        for move in moves:
            self._solver.watch([move.made, *(lit for s in move.params.values() for lit in s.open.values())])

    def search(
        self, cases: Sequence[Situation], depths: range, budget: Budget, conflicts: int
    ) -> tuple[Trace | None, int]:
        """The first trace with one of these numbers of moves before its case; and the first not ruled out."""
        lowering, solver = self._lowering, self._solver
        for depth in depths:
            while len(self._steps) < depth:
                self._extend()
            names = {name for case in cases for name in (*case.holds.params, *sites_of(self._game, case))}
            sites = {name: lowering.any_site() for name in sorted(names)}
            lits = [lowering.truth(case.holds, self._states[depth], sites) for case in cases]
            solver.watch(lit for site in sites.values() for lit in site.open.values())
            found = solver.attempt(budget, conflicts, *self._made[:depth], lowering.circuit.any(lits))
            if found is None:
                return None, depth
            if found:
                holds, interpreter = solver.holds, self._game.interpreter
                moves = [m.read(holds) for step in self._steps[:depth] for m in step if holds(m.made)]
                chosen = {name: site.read(holds).bit_length() - 1 for name, site in sites.items()}
                state = self._game.rules.start
                for move in moves:
                    state = interpreter.play(state, move)
                case = max(cases, key=lambda case: interpreter.evaluate(case.holds, state, chosen))
                trace = replayed(self._game, self._game.rules.start, moves, case, chosen)
                return trace._replace(shortest=True), depth
        return None, depths.stop


class Playouts:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.overflow: list[Move] | None = None
        """A game whose last move takes a counter past its limit, once `games` has met one."""

    @cached_property
    def games(self) -> list[list[tuple[State, Move | None]]]:
        """Each state with the move that was made in it."""
        chance = random.Random(0)
        return [list(self._play(chance)) for _ in range(RANDOM_GAMES)]

    def _play(self, chance: random.Random) -> Iterator[tuple[State, Move | None]]:
        state, line = self._game.rules.start, list[Move]()

        def policy(_: State, moves: list[Move]) -> Move:
            line.append(random_move(moves, chance))
            return line[-1]

        try:
            for move, after in playout(self._game.interpreter, state, policy, RANDOM_MOVES):
                yield state, move
                state = after
        except InputError:
            self.overflow = line
        yield state, None

    def search(self, cases: Sequence[Situation], budget: Budget) -> Trace | None:
        """The shortest game found that shows one of the cases."""

        def shorter(line: list[Move]) -> Iterator[list[Move] | None]:
            return (self.cut(line[: gap.start] + line[gap.stop :], cases) for gap in gaps(len(line)))

        lines = (self.cut([move for _, move in game if move], cases) for game in self.games)
        line = min((line for line in lines if line is not None), key=len, default=None)
        return None if line is None else self.trace(shrink(line, shorter, lambda _: True, budget))

    def trace(self, line: Sequence[Move]) -> Trace:
        return Trace(self._game.start, tuple(map(self._game.rules.notation, line)))

    def cut(self, line: list[Move], cases: Sequence[Situation]) -> list[Move] | None:
        """The line as far as the first of the cases, if it is legal so far and gets there."""
        game, interpreter, state = self._game, self._game.interpreter, self._game.rules.start
        for index, move in enumerate(line):
            if shown_by(game, cases, state, None):
                return line[:index]
            if not interpreter.is_legal(state, move):
                return None
            if shown_by(game, cases, state, move):
                return line[: index + 1]
            try:
                state = interpreter.play(state, move)
            except InputError:
                return None
        return line if shown_by(game, cases, state, None) else None


def going_round(game: Game, times: int, budget: Budget) -> Iterator[Trace]:
    """Yield lines from the start in which a position begins a turn so many times."""
    chance = random.Random(0)
    for _ in range(_GAMES_FOR_A_REPETITION):
        line, began, used = list[Move](), {game.rules.start: 0}, set[frozenset[int]]()

        def policy(_: State, moves: list[Move], used: set[frozenset[int]] = used) -> Move:
            """Moving between the same sites again is the likeliest way back."""
            move = chance.choice([move for move in moves if frozenset(move.sites) in used] or moves)
            used.add(frozenset(move.sites))
            return move

        for move, state in playout(game.interpreter, game.rules.start, policy, RANDOM_MOVES):
            budget.check()
            line.append(move)
            if not state[UNDERWAY] and (first := began.setdefault(state, len(line))) < len(line):
                yield Trace(game.start, tuple(game.rules.written(line + line[first:] * (times - 2))))
                break
