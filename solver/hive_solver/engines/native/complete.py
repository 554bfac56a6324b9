"""A kernel that searches games to their end, behind the `Engine` protocol. Each turn must be one move."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_model.files.game import Game
from hive_solver.engines.native.kernels.protocol import MIRRORS
from hive_solver.engines.native.mirrors import mirror_list
from hive_solver.engines.native.program import Program
from hive_solver.engines.native.runner import Runner, Worker
from hive_solver.runtime.budget import Budget, LimitError

_QUICK_NODE_LIMIT = 300


class CompleteSearch:
    name = "search"

    def __init__(
        self, game: Game, program: Program, kernel: str, workers: Sequence[Worker], megabytes: int | None
    ) -> None:
        self._rules, self._interpreter = game.rules, game.interpreter
        self._runner = Runner(game.rules, program, kernel, workers, megabytes, _QUICK_NODE_LIMIT)

    def needs(self, question: Question, budget: Budget) -> int | None:
        """The turns within which the attacker wins, which may not be the fewest; None if there is no win."""
        mirrors = mirror_list(self._rules, question.state)
        for worker in self._runner.workers:
            worker.job.words[MIRRORS] = mirrors.buffer_info()[0] if mirrors else 0
        return self._runner.needs(question, budget)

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
