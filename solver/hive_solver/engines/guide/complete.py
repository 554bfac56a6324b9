"""The complete search in the guide's order, behind the `Engine` protocol. Each turn must be one move."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_solver.engines.guide.guide import Guide
from hive_solver.engines.guide.runner import Runner
from hive_solver.runtime.budget import Budget, LimitError

_QUICK_NODE_LIMIT = 300


class CompleteSearch:
    name = "search"

    def __init__(self, guide: Guide, jobs: int, megabytes: int | None) -> None:
        self._interpreter = guide.game.interpreter
        self.needs = Runner(guide, "decide", jobs, megabytes, _QUICK_NODE_LIMIT).needs

    def legal_moves(self, state: State) -> list[Move]:
        return self._interpreter.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        return self.needs(question, budget) is not None

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        """Those that the table already knows come first."""
        untried = [turn for turn, _ in self._interpreter.turns(question.state)]
        for turn in list(untried):
            with contextlib.suppress(LimitError):
                is_good = self.wins(question.after(*turn), Budget(0)) == question.attacking
                untried.remove(turn)
                if is_good:
                    yield turn
        yield from (
            turn for turn in untried if self.wins(question.after(*turn), budget) == question.attacking
        )
