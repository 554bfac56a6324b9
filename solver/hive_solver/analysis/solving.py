"""Solving one puzzle: the least N, the keys, and the line against a longest defence."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from hive_model.core.errors import InputError
from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.lines import winning_turns
from hive_solver.analysis.saving import forced_loss, saving_turns, stalls, threats_to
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
    began = time.perf_counter()
    solution = Solution(puzzle.id, "unknown", puzzle.player, stipulation=puzzle.stipulation)
    try:
        if puzzle.stipulation == "save":
            _save(session, puzzle, solution, budget, all_keys)
        else:
            _deepen(session, puzzle, solution, budget, progress or (lambda _: None))
            if solution.verdict == "win":
                _explain(session, puzzle, solution, budget, all_keys)
    except LimitError as limit:
        solution.reason = str(limit)
    except InputError as error:
        raise error.at(puzzle.where) from None
    solution.engine, solution.seconds = session.engine.name, round(time.perf_counter() - began, 4)
    return solution


def _deepen(
    session: Session, puzzle: Puzzle, solution: Solution, budget: Budget, report: Callable[[int], None]
) -> None:
    question = puzzle.position.ask(puzzle.player, puzzle.win_in or 0)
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


def _explain(session: Session, puzzle: Puzzle, solution: Solution, budget: Budget, all_keys: bool) -> None:
    """Fill in the keys and the line of a win that is already proved."""
    question, written = puzzle.position.ask(puzzle.player, solution.win_in or 0), puzzle.game.rules.written
    helped = puzzle.stipulation == "help"
    line_from = _helped_turns if helped else winning_turns
    if not question.turns or not (question.attacking or helped):
        solution.line = written(sum(line_from(session, question, budget), ()))
        return
    keys = distinct_keys(session, question, budget)
    first = next(keys)
    solution.keys = [written(first)]
    solution.line = written(sum(line_from(session, question.after(*first), budget), first))
    _other_keys(
        puzzle, solution, keys if all_keys else None, partial(is_key, session, question, budget=budget)
    )


def _save(session: Session, puzzle: Puzzle, solution: Solution, budget: Budget, all_keys: bool) -> None:
    game, position, turns = puzzle.game, puzzle.position, puzzle.win_in or 0
    threats = threats_to(game, position.state, turns, game.players.index(puzzle.player))
    found = saving_turns(session, threats, budget) if threats else _all_turns(position)
    keys = _distinct(session, position.ask(puzzle.player, turns), () if position.is_finished else found)
    first = next(keys, None)
    if position.is_finished or not position.legal_moves:
        holds = not any(threat.is_won for threat in threats)
    else:
        holds = first is not None or stalls(session, threats, budget)
    solution.verdict, solution.searched = "saved" if holds else "lost", turns
    if first is not None:
        solution.keys, solution.line = [game.rules.written(first)], game.rules.written(first)

        def is_saving(moves: Sequence[str]) -> bool:
            after = after_turn(position, moves)
            return bool(
                after and not any(session.wins(t._replace(state=after.state), budget) for t in threats)
            )

        _other_keys(puzzle, solution, keys if all_keys else None, is_saving)
    elif not holds and (loss := forced_loss(session, threats, budget)):
        solution.loses_to = {"player": game.players[loss.attacker], "win_in": loss.turns}
        solution.line = game.rules.written(sum(winning_turns(session, loss, budget), ()))


def _all_turns(position: Position) -> Iterator[Turn]:
    return (turn for turn, _ in position.game.interpreter.turns(position.state))


def _other_keys(
    puzzle: Puzzle, solution: Solution, rest: Iterator[Turn] | None, test: Callable[[Sequence[str]], bool]
) -> None:
    """List the rest of the keys; or, without them, only test those that the puzzle expects."""
    if rest is None:
        solution.false_keys = [key for key in puzzle.expect.get("keys", ()) if not test(key)]
        return
    try:
        for key in rest:
            if len(solution.keys) == MOST_KEYS:
                raise LimitError(f"there are more keys than the limit of {MOST_KEYS}")
            solution.keys.append(puzzle.game.rules.written(key))
    finally:
        solution.keys.sort()
    solution.has_all_keys = True


def is_key(session: Session, question: Question, moves: Sequence[str], budget: Budget) -> bool:
    """The moves are a whole turn, after which the attacker still wins in time."""
    after = after_turn(Position(session.game, question.state), moves)
    return after is not None and session.wins(question.reached(after.state, True), budget)


def _helped_turns(session: Session, question: Question, budget: Budget) -> Iterator[Turn]:
    """Yield the turns to the win, for a question that is won with help in exactly its turns."""
    while not question.is_over:
        yield (turn := next(session.good_turns(question, budget)))
        question = question.after(*turn)
    assert question.is_won, "the engine's line does not win"


def distinct_keys(
    session: Session, question: Question, budget: Budget, known: Iterable[Turn] = ()
) -> Iterator[Turn]:
    """Yield the known keys, then the others, one for each position that a key leads to."""
    return _distinct(session, question, chain(known, session.good_turns(question, budget)))


def _distinct(session: Session, question: Question, turns: Iterable[Turn]) -> Iterator[Turn]:
    seen = set()
    for turn in turns:
        if (place := place_of(Position(session.game, question.after(*turn).state))) not in seen:
            seen.add(place)
            yield turn
