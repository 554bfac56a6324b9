"""The memory of a transposition table, which grows with the work. kernels/transpositions.py uses it."""

from __future__ import annotations

from collections.abc import Sequence

from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.memory import Block, memory_cap
from hive_solver.engines.native.program import Program
from hive_solver.runtime.memory import room

TABLE_MEGABYTES = 1024
UNLIMITED = 1 << 62
_FIRST_BUCKETS = 1 << 13
_GROWTH = 4


class TranspositionTable:
    def __init__(self, program: Program, jobs: Sequence[Block], megabytes: int | None) -> None:
        self._jobs, self._carry_over = jobs, program.function("carry_over", 3)
        self._bucket_bytes = program.function("bucket_bytes", 0)()
        self._most_buckets = (
            1 << (memory_cap(TABLE_MEGABYTES, megabytes) // self._bucket_bytes).bit_length() - 1
        )
        self._allocate(min(_FIRST_BUCKETS, self._most_buckets))

    def _allocate(self, buckets: int) -> None:
        self._block = Block(buckets * self._bucket_bytes, huge=buckets > _FIRST_BUCKETS)
        self._buckets = buckets
        stores = 2 * buckets // len(self._jobs) if buckets < self._most_buckets else UNLIMITED
        for job in self._jobs:
            job.words[protocol.TABLE], job.words[protocol.BUCKETS] = self._block.address, buckets
            job.words[protocol.STORES_LEFT] = stores

    def grow(self) -> None:
        old, buckets, job = self._block, self._buckets, self._jobs[0]
        affordable = 1 << max(1, room() // 2 // self._bucket_bytes).bit_length() - 1  # half is for others
        self._most_buckets = max(buckets, min(self._most_buckets, affordable))
        if buckets == self._most_buckets:
            for each in self._jobs:
                each.words[protocol.STORES_LEFT] = UNLIMITED
            return
        self._allocate(min(buckets * _GROWTH, self._most_buckets))
        allowance, job.words[protocol.BUSY] = job.words[protocol.STORES_LEFT], 0
        self._carry_over(job.address, old.address, buckets)
        job.words[protocol.STORES_LEFT] = allowance
