"""Another engine's answers about last turns, where it is quick. `auto` lends the native search."""

from __future__ import annotations

from hive_model.interpreter import Interpreter
from hive_model.rules import MOVER, State
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.engine import Engine
from hive_solver.symbolic.lines import Answer, Edge
from hive_solver.symbolic.replies import restated

SECONDS = 0.05
MOST_CREDIT = 64


class Shortcut:
    """For each mover, the time allowed grows while the engine delivers, and dwindles while it does not."""

    def __init__(self, engine: Engine, interpreter: Interpreter, attacker: int) -> None:
        self._engine, self._interpreter, self._attacker = engine, interpreter, attacker
        self._credit = [4] * len(interpreter.rules.players)

    def answer(self, state: State, turns: int, budget: Budget) -> Answer | None:
        """Only with one turn left does the verdict alone say which lines the loser cannot survive."""
        mover = state[MOVER]
        if turns > 1 or not self._credit[mover]:
            return None
        try:
            answer = self._ask(state, Budget(SECONDS * self._credit[mover], budget))
        except LimitError:
            budget.check()
            self._credit[mover] //= 2
            return None
        self._credit[mover] = min(2 * self._credit[mover], MOST_CREDIT)
        return answer

    def _ask(self, state: State, budget: Budget) -> Answer | None:
        mover, attacker = state[MOVER], self._attacker
        turn = next(self._engine.good_turns(state, attacker, 1, budget), None)
        if turn is None:
            return Answer(False, {Edge(mover): {}}) if mover == attacker else None
        edge = Edge(mover, restated(self._interpreter, state, turn))
        return Answer(mover == attacker, {edge: {} if mover == attacker else {Edge(attacker): {}}}, turn)
