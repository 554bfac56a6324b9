"""The search, with whole turns as killers: a defence that refuted one first turn is tried on the next.

Where the defender's turn is wide, finding a refutation costs far more than confirming one.
"""

from __future__ import annotations

from collections.abc import Iterator

from hive_model.core.question import Question
from hive_model.core.rules import UNDERWAY, Turn
from hive_model.core.turns import Successor, list_turns
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.runtime.budget import Budget

KILLERS = 4


class KillerEngine:
    """Exact. It is for an attacker whose turn has few forms left, since it lists them all."""

    def __init__(self, search: NativeEngine) -> None:
        self._search, self.name, self.legal_moves = search, search.name, search.legal_moves
        self.killers: list[Turn] = []

    def wins(self, question: Question, budget: Budget) -> bool:
        if _is_listed(question):
            return next(self.good_turns(question, budget), None) is not None
        if question.attacking or question.is_settled or question.state[UNDERWAY]:
            return self._search.wins(question, budget)
        for killer in self.killers:
            if (after := _defended(question, killer)) and not self._search.wins(after, budget):
                self._note(killer)
                return False
        if self._search.wins(question, budget):
            return True
        self._note(next(self._search.good_turns(question, budget), ()))
        return False

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        if not _is_listed(question):
            return self._search.good_turns(question, budget)
        ends = self._turns(question)
        return (turn for turn, end in ends if (self._search if end.attacking else self).wins(end, budget))

    def _note(self, killer: Turn) -> None:
        self.killers = [killer, *(turn for turn in self.killers if turn != killer)][:KILLERS]

    def _turns(self, question: Question) -> Iterator[tuple[Turn, Question]]:
        """The attacker's ways to finish the turn, the shortest first."""
        return list_turns(question, self._successors, shortest_first=True)

    def _successors(self, question: Question) -> Iterator[Successor[Question]]:
        for move in self._search.ordered_moves(question):
            step = question.interpreter.step(question.state, move)
            after, stops = question.reached(*step), question.interpreter.stops(step)
            if stops or not question.interpreter.is_side_out(after.state, after.attacker):
                yield move, after, stops


def _defended(question: Question, turn: Turn) -> Question | None:
    """The question after those of the moves that are legal, if they bring the attacker's turn or the end."""
    for move in turn:
        if question.interpreter.is_legal(question.state, move):
            question = question.after(move)
            if question.attacking or question.is_over:
                return question
    return None


def _is_listed(question: Question) -> bool:
    return question.attacking and question.turns > 1 and not question.is_over
