"""Runs kernels in threads, so that a deadline or Ctrl-C can stop them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from hive_model import limits
from hive_solver.budget import Budget, LimitError
from hive_solver.native.kernels.protocol import MOST_PLIES, PAUSED, STOP, TOO_DEEP, TOO_LARGE
from hive_solver.native.memory import Block

_POLL_SECONDS = 0.02
_STACK_BYTES = 64 << 20


def first_result(calls: Sequence[tuple[Block, Callable[[], int]]], budget: Budget) -> int:
    """Runs each call on its job until one returns, then stops the others."""
    results: list[int] = []
    done = threading.Event()

    def run(call: Callable[[], int]) -> None:
        try:
            results.append(call())
        finally:
            done.set()

    threads = [threading.Thread(target=run, args=(call,), daemon=True) for _, call in calls]
    for job, _ in calls:
        job.words[STOP] = 0
    try:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            for thread in threads:
                thread.start()
        finally:
            threading.stack_size(usual)
        while not done.wait(min(_POLL_SECONDS, budget.remaining)):
            budget.check()
        return results[0]
    finally:
        for job, _ in calls:
            job.words[STOP] = 1
        for thread in threads:
            if thread.ident is not None:
                thread.join()
        for job, _ in calls:
            job.words[STOP] = 0


def limit_error(reason: int) -> LimitError:
    return LimitError(
        {
            PAUSED: "the allowance of work ran out",
            TOO_DEEP: f"a line of play runs past the limit of {MOST_PLIES} moves",
            TOO_LARGE: f"a counter grows past the limit of {limits.COUNTER}",
        }[reason]
    )
