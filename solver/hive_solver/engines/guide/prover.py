"""The guided proof search, with its pool of turns."""

from __future__ import annotations

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_solver.engines.guide.guide import Guide, Worker
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.runner import Runner
from hive_solver.runtime.budget import Budget

_POOL_PLACES = 16 << 20
_POOL_SLACK = 200_000
"""Room for the turns that a line stores between two tests of the pool's end."""
_TURN_LISTS = 1 << 17
_QUICK_WORK = 20_000


class GuidedProver:
    """A win that it reports is proved. A failure proves nothing."""

    def __init__(self, guide: Guide, jobs: int, megabytes: int | None = None) -> None:
        self._guide, workers = guide, [Worker(guide) for _ in range(jobs)]
        self._runner = Runner(guide.game.rules, guide.program, "prove", workers, megabytes, _QUICK_WORK)
        self._pool = Block(4 * _POOL_PLACES * jobs)
        self._lists = Block(8 * words.TURN_LIST_WORDS * _TURN_LISTS)
        for index, worker in enumerate(self._runner.workers):
            job = worker.job.words
            job[words.THREAD], job[words.POOL] = index, self._pool.address
            job[words.POOL_NEXT] = 1 + index * _POOL_PLACES
            job[words.POOL_END] = (index + 1) * _POOL_PLACES - _POOL_SLACK
            job[words.TURN_LISTS], job[words.TURN_LIST_MASK] = self._lists.address, _TURN_LISTS - 1

    def limit_nodes(self, nodes: int) -> None:
        self._runner.node_limit = nodes

    def needs(self, question: Question, effort: int, budget: Budget, alone: bool = False) -> int | None:
        """The turns within which the win is proved; None if the guide's turns fail at this effort."""
        for worker in self._runner.workers:
            worker.job.words[words.EFFORT] = effort
            worker.job.words[words.EPOCH] = 1 + effort + 16 * (self._guide.version % 4096)
        return self._runner.needs(question, budget, alone)

    def winning_turn(self, question: Question, effort: int, budget: Budget) -> Turn | None:
        """For an attacker who is to move."""
        if self.needs(question, effort, budget, alone=True) is None:
            return None
        worker, state = self._runner.workers[0], self._guide.layout.pack(question.state)
        self._guide.program.function("found_turn", 3)(worker.job.address, state, worker.arena.address)
        return self._guide.turn_in(worker.arena.address)
