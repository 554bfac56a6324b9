"""Solving one puzzle: the least N, the keys, and the line against a longest defence."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from functools import reduce

from hive_model.errors import InputError
from hive_model.game import Game, Position
from hive_model.puzzle import Puzzle
from hive_model.rules import MOVER, State, Turn
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.engine import Engine
from hive_solver.solve.engines import make_engine
from hive_solver.solve.solution import Solution, after_turn, place_of

MOST_KEYS = 100_000


def solve(
    puzzle: Puzzle,
    *,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int = 1,
    all_keys: bool = False,
    plan: str | os.PathLike[str] | None = None,
    progress: Callable[[int], None] | None = None,
) -> Solution:
    """The fastest forced win within `puzzle.win_in` turns. `progress` hears of each N as it begins."""
    if plan is not None and engine not in ("auto", "search"):
        raise InputError("a plan guides only the search engine", None, f"leave out the engine {engine}")
    budget = Budget(timeout)
    if plan is None:
        return solve_on(make_engine(engine, puzzle.game, jobs), puzzle, budget, all_keys, progress)
    from hive_solver.solve.planned import solve_by_plan

    return solve_by_plan(puzzle, plan, budget, jobs, all_keys, progress)


def solve_on(
    engine: Engine,
    puzzle: Puzzle,
    budget: Budget,
    all_keys: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Solution:
    if puzzle.win_in is None:
        raise InputError(
            "the puzzle has no win_in", puzzle.where, "add `win_in: 3`, or ask `outcome` who wins"
        )
    began, solution = time.perf_counter(), Solution(puzzle.id, "unknown", puzzle.player)
    position, attacker = puzzle.position, puzzle.game.players.index(puzzle.player)
    try:
        if position.winner == puzzle.player:
            solution.win_in = 0
        elif not position.winner:
            for turns in range(1, puzzle.win_in + 1):
                if progress:
                    progress(turns)
                won = engine.wins(position.state, attacker, turns, budget)
                solution.searched = turns
                if won:
                    solution.win_in = turns
                    break
        if solution.win_in is None:
            solution.verdict, solution.searched = "no-win", puzzle.win_in
        else:
            solution.verdict = "win"
            _Win(engine, puzzle.game, attacker, budget).explain(solution, puzzle, all_keys)
    except LimitError as limit:
        solution.reason = str(limit)
    except InputError as error:
        raise error.at(puzzle.where) from None
    solution.engine, solution.seconds = engine.name, round(time.perf_counter() - began, 4)
    return solution


class _Win:
    """The keys and the line of a win that is already proved."""

    def __init__(self, engine: Engine, game: Game, attacker: int, budget: Budget) -> None:
        self._engine, self._game, self._attacker, self._budget = engine, game, attacker, budget

    def explain(self, solution: Solution, puzzle: Puzzle, all_keys: bool) -> None:
        state, turns = puzzle.position.state, solution.win_in or 0
        if not turns or state[MOVER] != self._attacker:
            solution.line = self._line(state, turns)
            return
        keys = self._keys(state, turns)
        first = next(keys)
        solution.keys = [self._written(first)]
        solution.line = solution.keys[0] + self._line(self._after(state, first), turns - 1)
        if all_keys:
            try:
                for key in keys:
                    if len(solution.keys) == MOST_KEYS:
                        raise LimitError(f"there are more keys than the limit of {MOST_KEYS}")
                    solution.keys.append(self._written(key))
            finally:
                solution.keys.sort()
            solution.has_all_keys = True
            return
        for expected in puzzle.expect.get("keys", ()):
            after = after_turn(puzzle.position, expected)
            if not (after and self._engine.wins(after.state, self._attacker, turns - 1, self._budget)):
                solution.false_keys.append(expected)

    def _keys(self, state: State, turns: int) -> Iterator[Turn]:
        seen = set()
        for turn in self._engine.good_turns(state, self._attacker, turns, self._budget):
            if (place := place_of(Position(self._game, self._after(state, turn)))) not in seen:
                seen.add(place)
                yield turn

    def _line(self, state: State, turns: int) -> list[str]:
        """From a state that is won in exactly `turns`."""
        line, interpreter = [], self._game.interpreter
        while interpreter.winner(state) is None:
            if state[MOVER] == self._attacker:
                turn = next(self._engine.good_turns(state, self._attacker, turns, self._budget))
                turns -= 1
            else:  # a longest defence is one that a turn less would not beat
                longest = next(self._engine.good_turns(state, self._attacker, turns - 1, self._budget), None)
                turn = longest or next(interpreter.turns(state))[0]
            line += self._written(turn)
            state = self._after(state, turn)
        assert interpreter.winner(state) == self._attacker, "the engine's line does not win"
        return line

    def _after(self, state: State, turn: Turn) -> State:
        return reduce(self._game.interpreter.play, turn, state)

    def _written(self, turn: Turn) -> list[str]:
        return [self._game.rules.notation(move) for move in turn]
