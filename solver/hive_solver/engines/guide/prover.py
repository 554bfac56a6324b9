"""Runs the guided proof search, with its threads, its table and its pool of turns."""

from __future__ import annotations

from functools import partial

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_solver.engines.guide.guide import Guide, Worker
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.threads import limit_error, run_jobs
from hive_solver.engines.native.transpositions import UNLIMITED, TranspositionTable
from hive_solver.runtime.budget import Budget

_POOL_PLACES = 16 << 20
_POOL_SLACK = 200_000
"""Room for the turns that a line stores between two tests of the pool's end."""
_TURN_LISTS = 1 << 17
_QUICK_WORK = 20_000
"""So much is done on the caller's thread, which spares starting others for what the table knows."""


class GuidedProver:
    """A win that it reports is proved. A failure proves nothing."""

    def __init__(self, guide: Guide, jobs: int, megabytes: int | None = None) -> None:
        self._guide, self._prove = guide, guide.program.function("prove", 4)
        self._workers = [Worker(guide) for _ in range(jobs)]
        self._table = TranspositionTable(guide.program, [worker.job for worker in self._workers], megabytes)
        self._pool, self._lists = (
            Block(4 * _POOL_PLACES * jobs),
            Block(8 * words.TURN_LIST_WORDS * _TURN_LISTS),
        )
        for index, worker in enumerate(self._workers):
            job = worker.job.words
            job[words.THREAD], job[words.POOL] = index, self._pool.address
            job[words.POOL_NEXT], job[words.POOL_END] = (
                1 + index * _POOL_PLACES,
                (index + 1) * _POOL_PLACES - _POOL_SLACK,
            )
            job[words.TURN_LISTS], job[words.TURN_LIST_MASK] = self._lists.address, _TURN_LISTS - 1

    def needs(self, question: Question, effort: int, budget: Budget) -> int | None:
        """The turns within which the win is proved; None if the guide's turns fail at this effort."""
        result = self._run(question, effort, budget, self._workers)
        return None if result == words.FAILS else result

    def winning_turn(self, question: Question, effort: int, budget: Budget) -> Turn | None:
        """For an attacker who is to move."""
        worker = self._workers[0]
        if self._run(question, effort, budget, [worker]) == words.FAILS:
            return None
        state = self._guide.layout.pack(question.state)
        self._guide.program.function("found_turn", 3)(worker.job.address, state, worker.arena.address)
        return self._guide.turn_in(worker.arena.address)

    def _run(self, question: Question, effort: int, budget: Budget, workers: list[Worker]) -> int:
        state, calls = self._guide.layout.pack(question.state), []
        for worker in workers:
            worker.refresh()
            job = worker.job.words
            job[protocol.ATTACKER], job[protocol.WORK_LEFT] = question.attacker, _QUICK_WORK
            job[words.EFFORT], job[words.EPOCH] = effort, 1 + effort + 16 * (self._guide.version % 4096)
            call = partial(self._prove, worker.job.address, state, question.turns, worker.arena.address)
            calls.append((worker.job, call))
        result = calls[0][1]()
        while result in (-protocol.PAUSED, -protocol.CROWDED):
            budget.check()
            if result == -protocol.CROWDED:
                self._table.grow()
            for job_block, _ in calls:
                job_block.words[protocol.WORK_LEFT], job_block.words[protocol.BUSY] = (
                    UNLIMITED,
                    len(calls) > 1,
                )
            result = run_jobs(calls, budget)
        if result < 0:
            raise limit_error(-result)
        return result
