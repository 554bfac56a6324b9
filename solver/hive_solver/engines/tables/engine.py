"""A table behind the `Engine` protocol, for the lines of the wins that it holds."""

from __future__ import annotations

from collections.abc import Iterator

from hive_model.core.interpreter import Interpreter
from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_solver.engines.tables.result import EndgameTable
from hive_solver.runtime.budget import Budget


class TableEngine:
    """A win is a real win. Where the table is not whole, its absence means nothing."""

    name = "table"

    def __init__(self, interpreter: Interpreter, table: EndgameTable) -> None:
        self._interpreter, self._table = interpreter, table

    def legal_moves(self, state: State) -> list[Move]:
        return self._interpreter.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        if question.is_settled:
            return question.is_won
        distance = self._table.distance(question.state, question.attacker)
        return distance is not None and distance <= question.turns

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        for turn, _ in self._interpreter.turns(question.state):
            budget.check()
            if self.wins(question.after(*turn), budget) == question.attacking:
                yield turn
