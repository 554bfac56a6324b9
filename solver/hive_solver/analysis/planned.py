"""Solving under a plan. A win found that way is real; a failure proves nothing."""

from __future__ import annotations

import contextlib
import os
from collections import deque
from collections.abc import Callable
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError, Location
from hive_model.core.question import Question
from hive_model.core.rules import Move, Turn
from hive_model.files.game import Position
from hive_model.files.plans import load_plan
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.solving import solve_in
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.portfolio import native_engine
from hive_solver.positions.plausible import plausible_turn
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
        with contextlib.suppress(LimitError):
            solution.defence = _defence(session, puzzle, budget)
    unsettled = solution.win_in - 1 if solution.win_in else puzzle.win_in or 0
    solution.searched = _safe_turns(puzzle, unsettled, session.jobs, budget)
    solution.least = solution.win_in is None or solution.searched == unsettled
    if solution.win_in and solution.least:
        solution.searched = solution.win_in
    return solution


def _defence(session: Session, puzzle: Puzzle, budget: Budget) -> dict[str, Any]:
    """The plan's first choices, against turns after which it has no win; and how that line ends."""
    question, line = puzzle.position.ask(puzzle.player, puzzle.win_in or 0), list[Move]()
    ending = None
    while not (ending or question.is_settled):
        budget.check()
        if question.attacking:
            assert isinstance(session.engine, NativeEngine)
            turn = tuple(session.engine.ordered_moves(question)[:1])
            ending = None if turn else "the plan allows no move"
        else:
            turn = _refutation(session, question, budget)
            ending = None if turn else "the defender has no turn to end"
        line += turn
        question = question.after(*turn)
        if len(line) > limits.MOVES_IN_A_TURN:
            ending = "play goes on without a win"
    if question.is_over:
        ending = Position(session.game, question.state).result or f"{puzzle.player} is out"
    return {"line": session.game.rules.written(line), "ending": ending or "the turns have run out"}


def _refutation(session: Session, question: Question, budget: Budget) -> Turn:
    """A turn that a player might try, if that is enough. The search would as soon pass."""
    turn = plausible_turn(question.interpreter, question.state)
    if turn and not session.wins(question.after(*turn), budget):
        return turn
    return next(session.good_turns(question, budget), ())


def _safe_turns(puzzle: Puzzle, most: int, jobs: int, budget: Budget) -> int:
    """The turns within which a short search without the plan rules a win out."""
    search, question = native_engine(puzzle.game, jobs), puzzle.position.ask(puzzle.player, most)
    session = Session(puzzle.game, search)
    with contextlib.suppress(LimitError):
        search.prepare(budget)
        deque(session.deepen(question, Budget(_SECONDS_FOR_A_LOWER_BOUND, budget)), 0)
    return session.bounds(question).safe
