"""Limits on work, and the error that says that one ran out."""

from __future__ import annotations

import math
import time


class LimitError(Exception):
    """A limit ran out before the question was settled. The message names the limit."""


class Budget:
    """A deadline that another thread may also cut short."""

    def __init__(self, seconds: float | None = None, parent: Budget | None = None) -> None:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        self._parent = parent

    @property
    def remaining(self) -> float:
        """Seconds left; infinite without a deadline."""
        own = max(0.0, self._deadline - time.monotonic())
        return min(own, self._parent.remaining) if self._parent else own

    def cancel(self) -> None:
        self._deadline = -math.inf

    def check(self) -> None:
        if not self.remaining:
            raise LimitError("the time ran out")
