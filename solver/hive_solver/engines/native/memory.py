"""Memory for the kernels: zeroed, and not taken from the system until it is touched."""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import sys

from hive_solver.runtime.budget import LimitError
from hive_solver.runtime.memory import setting

_HUGE_PAGE = 2 << 20


class Block:
    def __init__(self, size: int, huge: bool = False) -> None:
        try:
            private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
            self._map = mmap.mmap(-1, size + _HUGE_PAGE * huge, **private)
        except (OSError, OverflowError):
            raise LimitError("the memory ran out") from None
        first = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        offset = -first % _HUGE_PAGE if huge else 0
        if sys.platform == "linux" and huge:
            with contextlib.suppress(OSError):
                self._map.madvise(mmap.MADV_HUGEPAGE)
        self.address, self.end = first + offset, first + offset + size
        self.bytes = memoryview(self._map)[offset : offset + size]
        self.words = self.bytes[: size // 8 * 8].cast("q")


def memory_cap(default_megabytes: int, megabytes: int | None = None) -> int:
    """In bytes: the caller's `megabytes`, or else HIVE_SOLVE_MEMORY, or else the default.

    It bounds one table. Whoever fills one also asks the process's `room`.
    """
    return megabytes << 20 if megabytes else setting() or default_megabytes << 20
