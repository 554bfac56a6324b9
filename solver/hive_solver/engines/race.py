"""`auto` where turns are long: the search beside Z3, with the guide's help on long wins."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_solver.engines.guide.engine import EFFORTS, GuidedEngine
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.protocol import Engine
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import awaited, first_result

T = TypeVar("T")
HEAD_START_SECONDS = 0.3
"""Most questions are over before a solver could even be loaded."""
_FIRST_SLICE_SECONDS = 1.0
_SLICE_WORTH_LEARNING = 4.0


class Race:
    """It takes the name of the engine that answered last. The guide's wins count as the search's."""

    def __init__(
        self, native: NativeEngine, solver: Callable[[], Engine], guide: GuidedEngine | None
    ) -> None:
        self._native, self._solver, self._guide = native, solver, guide
        self.name = native.name

    def legal_moves(self, state: State) -> list[Move]:
        return self._native.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        engine, won = self._first(question, lambda engine, limit: engine.wins(question, limit), budget)
        self.name = engine.name
        return won

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        """The engine that finds one first goes on to list the rest."""
        engine, first = self._first(
            question, lambda own, limit: next(own.good_turns(question, limit), None), budget
        )
        if first is not None:
            yield first
            reached = question.after(*first).state
            yield from (t for t in engine.good_turns(question, budget) if question.after(*t).state != reached)

    def _first(
        self, question: Question, ask: Callable[[Engine, Budget], T], budget: Budget
    ) -> tuple[Engine, T]:
        self._native.prepare(budget)
        try:
            return self._native, ask(self._native, Budget(HEAD_START_SECONDS, budget))
        except LimitError:
            budget.check()
        shared = Budget(None, budget)
        calls: list[Callable[[], tuple[Engine, T]]] = [
            partial(self._search, question, ask, shared),
            partial(self._solve, ask, shared),
        ]
        return first_result(calls, shared.cancel, budget)

    def _solve(self, ask: Callable[[Engine, Budget], T], budget: Budget) -> tuple[Engine, T]:
        """The search does not wait while the solver is loaded."""
        solver = awaited(self._solver, self._solver, budget)
        return solver, ask(solver, budget)

    def _search(
        self, question: Question, ask: Callable[[Engine, Budget], T], budget: Budget
    ) -> tuple[Engine, T]:
        """The guide and the search take turns, for longer each time. Both keep what they have found."""
        seconds = _FIRST_SLICE_SECONDS
        while True:
            with contextlib.suppress(LimitError):
                if self._guide and self._is_guided_win(self._guide, question, Budget(seconds, budget)):
                    answer = ask(self._guide, budget)
                    if answer or not question.attacking:  # a defender who has lost has no good turn
                        return self._native, answer
            share = Budget(seconds, budget)
            try:
                return self._native, ask(self._native, share)
            except LimitError:
                if share.remaining or not budget.remaining:
                    raise
            seconds *= 2

    def _is_guided_win(self, guide: GuidedEngine, question: Question, budget: Budget) -> bool:
        has_time_to_learn = budget.remaining > 0.9 * _SLICE_WORTH_LEARNING
        if question.turns < 2 or not (guide.has_learned or has_time_to_learn):
            return False
        guide.prepare(budget)
        if guide.has_wide_defence(question):
            return False
        if has_time_to_learn and not guide.is_practised:
            guide.learn(Budget(budget.remaining / 2, budget))
        return any(guide.needs(question, effort, budget) is not None for effort in range(EFFORTS))
