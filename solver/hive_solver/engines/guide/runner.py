"""Runs a search kernel of the guide's, with its threads and its table."""

from __future__ import annotations

from functools import partial

from hive_model.core.question import Question
from hive_solver.engines.guide.guide import Guide, Worker
from hive_solver.engines.guide.kernels.protocol import FAILS
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.threads import limit_error, run_jobs
from hive_solver.engines.native.transpositions import UNLIMITED, TranspositionTable
from hive_solver.runtime.budget import Budget

_QUICK_WORK = 20_000
"""So much is done on the caller's thread, which spares starting others for what the table knows."""


class Runner:
    def __init__(
        self, guide: Guide, kernel: str, jobs: int, megabytes: int | None, quick_work: int = _QUICK_WORK
    ) -> None:
        self._guide, self._search, self._quick_work = guide, guide.program.function(kernel, 4), quick_work
        self.workers = [Worker(guide) for _ in range(jobs)]
        self._table = TranspositionTable(guide.program, [worker.job for worker in self.workers], megabytes)
        self._busy = Block(8 * protocol.BUSY_SLOTS)
        self.node_limit = UNLIMITED
        """For later calls in all, beyond their quick work. On one thread the count is repeatable."""

    def needs(self, question: Question, budget: Budget, alone: bool = False) -> int | None:
        """The turns within which the kernel proves the win. `alone` keeps to the first worker."""
        state, calls = self._guide.layout.pack(question.state), []
        for worker in self.workers[: 1 if alone else None]:
            worker.refresh()
            job = worker.job.words
            job[protocol.ATTACKER], job[protocol.WORK_LEFT] = question.attacker, self._quick_work
            call = partial(self._search, worker.job.address, state, question.turns, worker.arena.address)
            calls.append((worker.job, call))
        result = calls[0][1]()
        while result in (-protocol.PAUSED, -protocol.CROWDED) and self.node_limit > 0:
            budget.check()
            if result == -protocol.CROWDED:
                self._table.grow()
            for job_block, _ in calls:
                job_block.words[protocol.WORK_LEFT] = self.node_limit
                job_block.words[protocol.BUSY] = self._busy.address if len(calls) > 1 else 0
            result = run_jobs(calls, budget)
            self.node_limit = self.workers[0].job.words[protocol.WORK_LEFT]
        if result < 0:
            raise limit_error(protocol.PAUSED if self.node_limit <= 0 else -result)
        return None if result == FAILS else result
