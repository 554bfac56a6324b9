"""The compiled search, with its threads and its table."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import partial

from hive_model.core.rules import Rules
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.kernels.protocol import CROWDED, PAUSED, WINS
from hive_solver.engines.native.layout import CASE_BITS, StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.moves import new_arena
from hive_solver.engines.native.program import Program
from hive_solver.engines.native.threads import limit_error, run_jobs
from hive_solver.engines.native.transpositions import UNLIMITED, TranspositionTable
from hive_solver.runtime.budget import Budget

_WORK_A_CALL = 20
QUICK_NODE_LIMIT, QUICK_NODE_LIMIT_IN_LONG_TURNS = 4000, 300
_WORK_BEFORE_MIRRORS = 200_000
"""In smaller searches, finding the symmetries costs more than they save."""


class _Worker:
    def __init__(self, rules: Rules, history: Block) -> None:
        self.job, self.arena = Block(8 * protocol.JOB_WORDS), new_arena(rules)
        self._history = history
        self.job.words[protocol.HISTORY] = self._history.address
        self._path = Block(8 * (protocol.MOST_PLIES + 2))
        self._recalled = Block(
            8 * len(rules.players) * protocol.RECALLED_TURNS * (protocol.LONGEST_RECALLED + 1)
        )
        self.job.words[protocol.PATH] = self._path.address
        self.job.words[protocol.RECALLED] = self._recalled.address
        self.job.words[protocol.ARENA_END] = self.arena.end


class Searcher:
    """Runs the search kernel. The transposition table grows with the work, and is kept between calls."""

    def __init__(self, program: Program, rules: Rules, threads: int, megabytes: int | None) -> None:
        self._search = program.function("search", 4)
        self._ordered_moves = program.function("ordered_moves", 4)
        self.make_move = program.function("make_move", 3)
        # Threads that order their moves alike meet in the same subtrees, and so can share them out.
        history = Block(4 * max(1, len(rules.kinds)) << CASE_BITS + 2 * StateLayout(rules).site_bits)
        self._workers = [_Worker(rules, history) for _ in range(threads)]
        self._quick_limit = QUICK_NODE_LIMIT_IN_LONG_TURNS if rules.has_long_turns else QUICK_NODE_LIMIT
        self.node_limit, self.nodes_visited = UNLIMITED, 0
        self._busy = Block(8 * protocol.BUSY_SLOTS)
        self._table = TranspositionTable(program, [worker.job for worker in self._workers], megabytes)

    def _set(self, word: int, value: int) -> None:
        for worker in self._workers:
            worker.job.words[word] = value

    def probe(self, indexes: int) -> None:
        """Later searches look into these tables."""
        self._set(protocol.ENDINGS, indexes)

    def ordered_codes(self, state: bytes, attacker: int, turns: int) -> list[int]:
        worker = self._workers[0]
        worker.job.words[protocol.ATTACKER] = attacker
        count = self._ordered_moves(worker.job.address, state, turns, worker.arena.address)
        return worker.arena.words[:count].tolist()

    def wins(
        self,
        state: bytes,
        attacker: int,
        turns: int,
        budget: Budget,
        find_mirrors: Callable[[], array[int] | None] = lambda: None,
    ) -> bool:
        """`find_mirrors` gives the state's `mirror_list`, if the search turns out to be long."""
        budget.check()
        # Most questions are small: a short first try saves them the cost of a thread.
        first, words = self._workers[0], self._workers[0].job.words
        allowed = min(self._quick_limit, self.node_limit)
        words[protocol.ATTACKER], words[protocol.WORK_LEFT], words[protocol.BUSY] = attacker, allowed, 0
        words[protocol.MIRRORS] = 0
        result = self._search(first.job.address, state, turns, first.arena.address)
        self._charge(_WORK_A_CALL + allowed - words[protocol.WORK_LEFT])
        if result in (PAUSED, CROWDED):
            self._mirrors = find_mirrors() if self.nodes_visited >= _WORK_BEFORE_MIRRORS else None
            self._set(protocol.MIRRORS, self._mirrors.buffer_info()[0] if self._mirrors else 0)
        while result in (PAUSED, CROWDED) and self.node_limit > 0:
            if result == CROWDED:
                self._table.grow(budget)
            allowed = self.node_limit
            self._set(protocol.ATTACKER, attacker)
            self._set(protocol.WORK_LEFT, allowed)
            self._set(protocol.BUSY, self._busy.address if len(self._workers) > 1 else 0)
            calls = [
                (w.job, partial(self._search, w.job.address, state, turns, w.arena.address))
                for w in self._workers
            ]
            try:
                result = run_jobs(calls, budget)
            finally:
                self._charge(sum(allowed - w.job.words[protocol.WORK_LEFT] for w in self._workers))
        if result > WINS:
            raise limit_error(PAUSED if self.node_limit <= 0 else result)
        return result == WINS

    def _charge(self, work: int) -> None:
        self.nodes_visited += work
        self.node_limit -= work
