"""Solving under a plan. A win found that way is real; a failure proves nothing."""

from __future__ import annotations

import contextlib
import os
from collections import deque
from collections.abc import Callable

from hive_model.core.errors import InputError, Location
from hive_model.files.plans import load_plan
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.solving import solve_in
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget, LimitError

_SECONDS_FOR_A_LOWER_BOUND = 1.0


def planned_session(puzzle: Puzzle, path: str | os.PathLike[str], jobs: int = 1) -> Session:
    plan = load_plan(path, puzzle.game)
    if puzzle.game.players[plan.player] != puzzle.player:
        cause = (
            f"this plan is for {puzzle.game.players[plan.player]}, and the puzzle asks about {puzzle.player}"
        )
        raise InputError(cause, Location(str(path)), "set `player` alike in both")
    return Session(puzzle.game, native_engine(puzzle.game, jobs, plan), jobs, forgets=True)


def solve_by_plan(
    session: Session,
    puzzle: Puzzle,
    budget: Budget,
    all_keys: bool,
    progress: Callable[[int], None] | None,
) -> Solution:
    if all_keys:
        raise InputError("a plan leaves moves out, so it cannot find every key", None, "drop one of the two")
    solution = solve_in(session, puzzle, budget, False, progress)
    if puzzle.position.is_finished:
        return solution
    solution.false_keys = []
    if solution.verdict == "no-win":
        solution.verdict, solution.reason = "unknown", "the plan finds no win, which does not rule one out"
    unsettled = solution.win_in - 1 if solution.win_in else puzzle.win_in or 0
    solution.searched = _safe_turns(puzzle, unsettled, session.jobs, budget)
    solution.least = solution.win_in is None or solution.searched == unsettled
    if solution.win_in and solution.least:
        solution.searched = solution.win_in
    return solution


def _safe_turns(puzzle: Puzzle, most: int, jobs: int, budget: Budget) -> int:
    """The turns within which a short search without the plan rules a win out."""
    search, question = native_engine(puzzle.game, jobs), puzzle.position.ask(puzzle.player, most)
    session = Session(puzzle.game, search)
    with contextlib.suppress(LimitError):
        search.prepare(budget)
        deque(session.deepen(question, Budget(_SECONDS_FOR_A_LOWER_BOUND, budget)), 0)
    return session.bounds(question).safe
