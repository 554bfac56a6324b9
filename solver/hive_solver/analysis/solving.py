"""Solving one puzzle: the least N, the keys, and the line against a longest defence."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from hive_model.core.errors import InputError
from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.lines import winning_turns
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution, after_turn, place_of
from hive_solver.runtime.budget import Budget, LimitError

MOST_KEYS = 100_000


def solve_in(
    session: Session,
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
    question, report = puzzle.position.ask(puzzle.player, puzzle.win_in), progress or (lambda _: None)
    try:
        if question.is_won:
            solution.win_in = 0
        elif question.turns and not puzzle.position.is_finished:
            report(1)
            for turns, wins in session.deepen(question, budget):
                solution.searched, solution.win_in = turns, turns if wins else None
                if not wins and turns < question.turns:
                    report(turns + 1)
        if solution.win_in is None:
            solution.verdict, solution.searched = "no-win", question.turns
        else:
            solution.verdict = "win"
            _explain(session, puzzle, solution, budget, all_keys)
    except LimitError as limit:
        solution.reason = str(limit)
    except InputError as error:
        raise error.at(puzzle.where) from None
    solution.engine, solution.seconds = session.engine.name, round(time.perf_counter() - began, 4)
    return solution


def _explain(session: Session, puzzle: Puzzle, solution: Solution, budget: Budget, all_keys: bool) -> None:
    """Fill in the keys and the line of a win that is already proved."""
    question, written = puzzle.position.ask(puzzle.player, solution.win_in or 0), puzzle.game.rules.written
    if not question.turns or not question.attacking:
        solution.line = written(sum(winning_turns(session, question, budget), ()))
        return
    keys = distinct_keys(session, question, budget)
    first = next(keys)
    solution.keys = [written(first)]
    solution.line = written(sum(winning_turns(session, question.after(*first), budget), first))
    if all_keys:
        try:
            for key in keys:
                if len(solution.keys) == MOST_KEYS:
                    raise LimitError(f"there are more keys than the limit of {MOST_KEYS}")
                solution.keys.append(written(key))
        finally:
            solution.keys.sort()
        solution.has_all_keys = True
        return
    solution.false_keys = [
        key for key in puzzle.expect.get("keys", ()) if not is_key(session, question, key, budget)
    ]


def is_key(session: Session, question: Question, moves: Sequence[str], budget: Budget) -> bool:
    """The moves are a whole turn, after which the attacker still wins in time."""
    after = after_turn(Position(session.game, question.state), moves)
    return after is not None and session.wins(question.reached(after.state, True), budget)


def distinct_keys(
    session: Session, question: Question, budget: Budget, known: Iterable[Turn] = ()
) -> Iterator[Turn]:
    """Yield the known keys, then the others, one for each position that a key leads to."""
    seen = set()
    for turn in chain(known, session.good_turns(question, budget)):
        if (place := place_of(Position(session.game, question.after(*turn).state))) not in seen:
            seen.add(place)
            yield turn
