"""Win in N: how a move changes the question, and when its answer is settled."""

from __future__ import annotations

from typing import NamedTuple

from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import MOVER, Move, State


class Question(NamedTuple):
    """Does the attacker's side win within `turns` of its own, one under way included, whatever the others do?

    The side is the attacker's team, or the attacker alone. A turn of any member counts.
    """

    interpreter: Interpreter
    state: State
    attacker: int
    turns: int

    @property
    def attacking(self) -> bool:
        """A member of the attacker's side is to move."""
        return self.state[MOVER] in self.interpreter.rules.sides[self.attacker]

    @property
    def is_won(self) -> bool:
        return self.attacker in (self.interpreter.winners(self.state) or ())

    @property
    def is_over(self) -> bool:
        """The game has ended, or the attacker's whole side is out of it."""
        return self.interpreter.is_finished(self.state) or self.interpreter.is_side_out(
            self.state, self.attacker
        )

    @property
    def is_settled(self) -> bool:
        """No later move matters, so the answer is `is_won`. A mover with no legal move also means no."""
        return self.turns <= 0 or self.is_over

    def within(self, turns: int) -> Question:
        return Question(self.interpreter, self.state, self.attacker, turns)

    def reached(self, state: State, ended_turn: bool) -> Question:
        """The question in the state that the mover has just brought about."""
        return Question(self.interpreter, state, self.attacker, self.turns - (ended_turn and self.attacking))

    def after(self, *moves: Move) -> Question:
        question = self
        for move in moves:
            question = question.reached(*self.interpreter.step(question.state, move))
        return question
