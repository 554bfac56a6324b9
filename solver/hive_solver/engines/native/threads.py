"""Runs kernels in threads, so that a deadline or Ctrl-C can stop them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from hive_model.core import limits
from hive_solver.engines.native.kernels.protocol import MOST_PLIES, PAUSED, STOP, TOO_DEEP, TOO_LARGE
from hive_solver.engines.native.memory import Block
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import first_result


def run_jobs(calls: Sequence[tuple[Block, Callable[[], int]]], budget: Budget) -> int:
    """Run each kernel call on its job until one returns, then stop the others."""

    def signal(stop: int) -> None:
        for job, _ in calls:
            job.words[STOP] = stop

    try:
        return first_result([call for _, call in calls], partial(signal, 1), budget, deep=True)
    finally:
        signal(0)


class TooDeepError(LimitError):
    """The kernel's stack has no room for the line."""


def limit_error(reason: int) -> LimitError:
    return (TooDeepError if reason == TOO_DEEP else LimitError)(
        {
            PAUSED: "the node limit ran out",
            TOO_DEEP: f"a line of play runs past the limit of {MOST_PLIES} moves",
            TOO_LARGE: f"a counter grows past the limit of {limits.COUNTER}",
        }[reason]
    )
