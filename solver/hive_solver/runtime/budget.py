"""Limits on work, and the error that says that one ran out."""

from __future__ import annotations

import math
import time

from hive_solver.runtime import memory


class LimitError(Exception):
    """A limit ran out before the question was settled. The message names the limit."""


class Budget:
    """A deadline. Another thread may cut it short, and so does reaching the cap on memory."""

    def __init__(self, seconds: float | None = None, parent: Budget | None = None) -> None:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        self._parent, self._shortages = parent, memory.shortages

    @property
    def remaining(self) -> float:
        """Seconds left; infinite without a deadline."""
        own = max(0.0, self._deadline - time.monotonic()) if self._shortages == memory.shortages else 0.0
        return min(own, self._parent.remaining) if self._parent else own

    @property
    def is_out_of_memory(self) -> bool:
        return self._shortages != memory.shortages or bool(self._parent and self._parent.is_out_of_memory)

    @property
    def is_cancelled(self) -> bool:
        return self._deadline == -math.inf

    def cancel(self) -> None:
        self._deadline = -math.inf

    def check(self) -> None:
        memory.watch()
        if not self.remaining:
            raise LimitError(memory.reason() if self.is_out_of_memory else "the time ran out")
