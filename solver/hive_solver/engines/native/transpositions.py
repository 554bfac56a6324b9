"""The memory of a transposition table, which grows with the work. kernels/transpositions.py uses it."""

from __future__ import annotations

from collections.abc import Sequence

from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.memory import Block, memory_cap
from hive_solver.engines.native.program import Program
from hive_solver.runtime.budget import Budget
from hive_solver.runtime.memory import room

TABLE_MEGABYTES = 1024
UNLIMITED = 1 << 62
_FIRST_BUCKETS = 1 << 13
_GROWTH = 4
_BUCKETS_A_COPY = 1 << 15


class TranspositionTable:
    def __init__(self, program: Program, jobs: Sequence[Block], megabytes: int | None) -> None:
        self._jobs, self._carry_over = jobs, program.function("carry_over", 3)
        self._bucket_bytes = program.function("bucket_bytes", 0)()
        self._most_buckets = (
            1 << (memory_cap(TABLE_MEGABYTES, megabytes) // self._bucket_bytes).bit_length() - 1
        )
        self._allocate(min(_FIRST_BUCKETS, self._most_buckets))
        self._allow_stores()
        self._outgrown: Block | None = None
        self._copied_to = 0

    def _allocate(self, buckets: int) -> None:
        self._block = Block(buckets * self._bucket_bytes, huge=buckets > _FIRST_BUCKETS)
        self._buckets = buckets
        self._set(protocol.TABLE, self._block.address)
        self._set(protocol.BUCKETS, buckets)

    def _set(self, word: int, value: int) -> None:
        for job in self._jobs:
            job.words[word] = value

    def _allow_stores(self) -> None:
        may_grow = self._buckets < self._most_buckets
        self._set(protocol.STORES_LEFT, 2 * self._buckets // len(self._jobs) if may_grow else UNLIMITED)

    def grow(self, budget: Budget) -> None:
        """If the budget ends first, the table still counts as crowded, and the next call copies the rest."""
        if not self._outgrown:
            affordable = 1 << max(1, room() // 2 // self._bucket_bytes).bit_length() - 1  # half is for others
            self._most_buckets = max(self._buckets, min(self._most_buckets, affordable))
            if self._buckets < self._most_buckets:
                outgrown = self._block
                self._allocate(min(self._buckets * _GROWTH, self._most_buckets))
                self._outgrown, self._copied_to = outgrown, outgrown.address
                self._set(protocol.STORES_LEFT, -1)
        while self._outgrown:
            budget.check()
            self._copy_some(self._outgrown)
        self._allow_stores()

    def _copy_some(self, outgrown: Block) -> None:
        job, buckets = self._jobs[0], (outgrown.end - self._copied_to) // self._bucket_bytes
        job.words[protocol.BUSY] = 0
        self._carry_over(job.address, self._copied_to, min(buckets, _BUCKETS_A_COPY))
        self._copied_to += _BUCKETS_A_COPY * self._bucket_bytes
        if buckets <= _BUCKETS_A_COPY:
            self._outgrown = None
