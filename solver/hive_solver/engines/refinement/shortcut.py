"""Another engine's answers about last turns, where it is quick. `auto` lends the native search."""

from __future__ import annotations

from hive_model.core.question import Question
from hive_model.core.rules import MOVER
from hive_solver.engines.protocol import Engine
from hive_solver.engines.refinement.lines import Answer, Edge, Lines
from hive_solver.engines.refinement.replies import restated
from hive_solver.runtime.budget import Budget, LimitError

SECONDS = 0.05
MOST_CREDIT = 64


class Shortcut:
    """Its time limit for each mover doubles after a success, and halves after a timeout."""

    def __init__(self, engine: Engine, players: int) -> None:
        self._engine = engine
        self._credit = [4] * players

    def answer(self, question: Question, budget: Budget) -> Answer | None:
        """The engine's answer, for the last turn only: there the verdict alone gives the refuting lines."""
        mover = question.state[MOVER]
        if question.turns > 1 or not self._credit[mover]:
            return None
        try:
            answer = self._ask(question, Budget(SECONDS * self._credit[mover], budget))
        except LimitError:
            budget.check()
            self._credit[mover] //= 2
            return None
        self._credit[mover] = min(2 * self._credit[mover], MOST_CREDIT)
        return answer

    def _ask(self, question: Question, budget: Budget) -> Answer | None:
        interpreter, state, attacker, _ = question
        mover = state[MOVER]
        turn = next(self._engine.good_turns(question, budget), None)
        if turn is None:
            return Answer(False, {Edge(mover): {}}) if question.attacking else None
        edge = Edge(mover, restated(interpreter, state, turn))
        last_turns: Lines = {Edge(member): {} for member in interpreter.rules.sides[attacker]}
        return Answer(question.attacking, {edge: {} if question.attacking else last_turns}, turn)
