"""Long native calls run in threads, so that the caller can heed its budget and Ctrl-C."""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Callable, Hashable, Sequence
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from hive_solver.runtime.budget import Budget, LimitError

T = TypeVar("T")
POLL_SECONDS = 0.02
_STACK_BYTES = 64 << 20
_UNREADY = "the time ran out while the rules were being prepared; the next run finds them in the cache"

_preparing: dict[Hashable, Task[Any]] = {}
_exit_code: int | None = None


class Task(Generic[T]):
    """A call in a thread of its own. It joins `finished` when it returns or raises."""

    def __init__(self, work: Callable[[], T], finished: SimpleQueue[Task[T]] | None = None) -> None:
        self._work, self._finished, self.done = work, finished, threading.Event()
        self.error: BaseException | None = None
        self._claim = threading.Lock()

    def start(self, stack_bytes: int = 0) -> None:
        usual = threading.stack_size(stack_bytes)
        try:
            threading.Thread(target=self._run, daemon=True).start()
        except RuntimeError:  # no room for a thread
            self._run()
        finally:
            threading.stack_size(usual)

    def result(self) -> T:
        if self.error:
            raise self.error
        return self._result

    def called_off(self) -> bool:
        """Keep the call from beginning. False if it has begun."""
        return self._claim.acquire(blocking=False)

    def _run(self) -> None:
        if not self._claim.acquire(blocking=False):
            return
        try:
            self._result = self._work()
        except BaseException as error:
            self.error = error
        if self._finished:
            self._finished.put(self)
        self.done.set()


def first_result(
    calls: Sequence[Callable[[], T]], stop: Callable[[], object], budget: Budget, deep: bool = False
) -> T:
    """Run the calls side by side, return the first result, and `stop` the rest. `deep` asks for large stacks.

    A call that raises `LimitError` leaves the others to go on. The answer of a stopped call is never used.
    """
    finished: SimpleQueue[Task[T]] = SimpleQueue()
    started: list[Task[T]] = []
    try:
        for call in calls:
            task = Task(call, finished)
            started.append(task)
            task.start(_STACK_BYTES * deep)
        running = len(calls)
        while True:
            try:
                task, running = finished.get(timeout=min(POLL_SECONDS, budget.remaining)), running - 1
            except Empty:
                pass
            else:
                if not (running and isinstance(task.error, LimitError)):
                    return task.result()
            budget.check()
    finally:
        for task in started:
            # A request that comes before a solver has begun is lost, so it is repeated.
            while not task.called_off() and not task.done.wait(0):
                stop()
                task.done.wait(POLL_SECONDS)


def awaited(name: Hashable, work: Callable[[], T], budget: Budget) -> T:
    """Wait for work that cannot be stopped, such as compiling.

    If the budget ends first the work goes on, and a later call with the same name waits only for the rest.
    """

    def run() -> T:
        try:
            return work()
        finally:
            del _preparing[name]

    fresh = Task(run)
    task: Task[T] = _preparing.setdefault(name, fresh)
    if task is fresh:
        task.start()
    while not task.done.wait(POLL_SECONDS):
        if not (budget.remaining or budget.is_out_of_memory):
            raise LimitError(_UNREADY)
        budget.check()
    return task.result()


def is_preparing() -> bool:
    return bool(_preparing)


def finish_preparations() -> None:
    """Wait for the work that `awaited` has left running."""
    for task in list(_preparing.values()):
        while not task.done.wait(POLL_SECONDS):
            pass


def drop_at_exit(code: int) -> None:
    """The process is about to end with this code, and need not wait for unfinished preparations."""
    global _exit_code
    _exit_code = code


@atexit.register
def _wait_at_exit() -> None:
    """Python must not unload a library that a thread is still inside."""
    for task in list(_preparing.values()):
        if _exit_code is not None:
            os._exit(_exit_code)
        task.done.wait()
