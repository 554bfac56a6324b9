"""Solving under a plan. A win found that way is real; a failure proves nothing."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable

from hive_model.errors import InputError, Location
from hive_model.plans import load_plan
from hive_model.puzzle import Puzzle
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.engine import Engine
from hive_solver.solve.engines import native_engine
from hive_solver.solve.puzzles import solve_on
from hive_solver.solve.solution import Solution

_SECONDS_FOR_A_LOWER_BOUND = 1.0


def planned_engine(puzzle: Puzzle, path: str | os.PathLike[str], jobs: int = 1) -> Engine:
    plan = load_plan(path, puzzle.game)
    if puzzle.game.players[plan.player] != puzzle.player:
        cause = (
            f"this plan is for {puzzle.game.players[plan.player]}, and the puzzle asks about {puzzle.player}"
        )
        raise InputError(cause, Location(str(path)), "set `player` alike in both")
    return native_engine(puzzle.game, jobs, plan)


def solve_by_plan(
    puzzle: Puzzle,
    path: str | os.PathLike[str],
    budget: Budget,
    jobs: int,
    all_keys: bool,
    progress: Callable[[int], None] | None,
) -> Solution:
    if all_keys:
        raise InputError("a plan leaves moves out, so it cannot find every key", None, "drop one of the two")
    solution = solve_on(planned_engine(puzzle, path, jobs), puzzle, budget, False, progress)
    if puzzle.position.winner:
        return solution
    solution.false_keys = []
    if solution.verdict == "no-win":
        solution.verdict, solution.reason = "unknown", "the plan finds no win, which does not rule one out"
    unsettled = solution.win_in - 1 if solution.win_in else puzzle.win_in or 0
    solution.searched = _safe_turns(puzzle, unsettled, jobs, budget)
    solution.least = solution.win_in is None or solution.searched == unsettled
    if solution.win_in and solution.least:
        solution.searched = solution.win_in
    return solution


def _safe_turns(puzzle: Puzzle, most: int, jobs: int, budget: Budget) -> int:
    """Up to where a short search without the plan rules a win out."""
    engine, attacker, safe = native_engine(puzzle.game, jobs), puzzle.game.players.index(puzzle.player), 0
    with contextlib.suppress(LimitError):
        engine.prepare(budget)
        brief = Budget(_SECONDS_FOR_A_LOWER_BOUND, budget)
        while safe < most and not engine.wins(puzzle.position.state, attacker, safe + 1, brief):
            safe += 1
    return safe
