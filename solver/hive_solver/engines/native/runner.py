"""Runs a search kernel that counts the turns of its wins, with its threads and its table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from hive_model.core.question import Question
from hive_model.core.rules import Rules
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.program import Program
from hive_solver.engines.native.threads import limit_error, run_jobs
from hive_solver.engines.native.transpositions import UNLIMITED, TranspositionTable
from hive_solver.runtime.budget import Budget


class Worker:
    """What one thread needs to run a kernel."""

    def __init__(self, job_words: int, arena_bytes: int = 8) -> None:
        self.job, self.arena = Block(8 * job_words), Block(arena_bytes)

    def refresh(self) -> None:
        """Called before each question."""


class Runner:
    def __init__(
        self,
        rules: Rules,
        program: Program,
        kernel: str,
        workers: Sequence[Worker],
        megabytes: int | None,
        quick_work: int,
    ) -> None:
        """`quick_work` is done on the caller's thread, so that what the table knows starts no others."""
        self._layout, self._search = StateLayout(rules), program.function(kernel, 4)
        self.workers, self._quick_work = workers, quick_work
        self._table = TranspositionTable(program, [worker.job for worker in workers], megabytes)
        self._busy = Block(8 * protocol.BUSY_SLOTS)
        self.node_limit = UNLIMITED
        """For later calls in all, beyond their quick work. On one thread the count is repeatable."""

    def needs(self, question: Question, budget: Budget, alone: bool = False) -> int | None:
        """The turns within which the kernel proves the win. `alone` keeps to the first worker."""
        state, calls = self._layout.pack(question.state), []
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
                self._table.grow(budget)
            for job_block, _ in calls:
                job_block.words[protocol.WORK_LEFT] = self.node_limit
                job_block.words[protocol.BUSY] = self._busy.address if len(calls) > 1 else 0
            result = run_jobs(calls, budget)
            self.node_limit = self.workers[0].job.words[protocol.WORK_LEFT]
        if result < 0:
            raise limit_error(protocol.PAUSED if self.node_limit <= 0 else -result)
        return None if result == protocol.FAILS else result
