"""Main lines: the attacker's winning turns, against a longest defence."""

from __future__ import annotations

from collections.abc import Iterator

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_solver.analysis.session import Session
from hive_solver.engines.guide.engine import GuidedEngine
from hive_solver.positions.plausible import plausible_turn
from hive_solver.runtime.budget import Budget, LimitError

_DEFENCES_WEIGHED = 16


def winning_turns(session: Session, question: Question, budget: Budget) -> Iterator[Turn]:
    """Yield the turns to the win, for a question that is won in exactly its turns."""
    while not question.is_over:
        turn = (
            _winning_turn(session, question, budget)
            if question.attacking
            else _longest_defence(session, question, budget)
        )
        yield turn
        question = question.after(*turn)
    assert question.is_won, "the engine's line does not win"


def guided_turns(guide: GuidedEngine, question: Question, budget: Budget) -> Iterator[Turn]:
    """Yield the turns of a win that the guide has proved, against its best defences but a pass."""

    def resistance(turn: Turn) -> int:
        return guide.known_turns(question.after(*turn)) or 0

    while not question.is_over:
        if question.attacking:
            turn = _winning_turn(guide, question, budget)
        else:
            likely = guide.likely_turns(question, _DEFENCES_WEIGHED)
            active = [turn for turn in likely if not _is_pass(question, turn)]
            turn = max(active, key=resistance) if active else plausible_turn(*question[:2])
        yield turn
        question = question.after(*turn)
    assert question.is_won, "the guide's line does not win"


def _winning_turn(engine: Session | GuidedEngine, question: Question, budget: Budget) -> Turn:
    if (turn := next(engine.good_turns(question, budget), None)) is None:
        raise LimitError("the rest of the win was not found again")
    return turn


def _longest_defence(session: Session, question: Question, budget: Budget) -> Turn:
    """One that a turn less would not beat. A pass is taken only if a plausible turn holds out less long."""
    interpreter, sooner = question.interpreter, question.within(question.turns - 1)
    longest = next(session.good_turns(sooner, budget), None)
    turn = longest or next(interpreter.turns(question.state))[0]
    if _is_pass(question, turn):
        active = plausible_turn(interpreter, question.state)
        if active != turn and not (longest and session.wins(sooner.after(*active), budget)):
            return active
    return turn


def _is_pass(question: Question, turn: Turn) -> bool:
    return question.interpreter.rules.has_long_turns and len(turn) == 1 and not turn[0].sites
