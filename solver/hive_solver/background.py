"""Work that cannot be stopped, such as compiling: it runs in a thread, so that whoever waits can leave.

Work that was left goes on, and the next to ask for it waits only for the rest.
"""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from hive_solver.budget import Budget, LimitError

T = TypeVar("T")
_POLL_SECONDS = 0.02
_UNREADY = "the time ran out while the rules were being prepared; one run with a longer timeout caches them"


@dataclass
class _Task:
    done: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: BaseException | None = None


_running: dict[Hashable, _Task] = {}
_exit_code: int | None = None


def awaited(name: Hashable, work: Callable[[], T], budget: Budget) -> T:
    """What `work` gives or raises. Equal names mean the same work."""

    def run() -> None:
        try:
            task.result = work()
        except BaseException as error:
            task.error = error
        finally:
            del _running[name]
            task.done.set()

    fresh = _Task()
    task = _running.setdefault(name, fresh)
    if task is fresh:
        try:
            threading.Thread(target=run, daemon=True).start()
        except RuntimeError:  # no room for a thread
            run()
    while not task.done.wait(_POLL_SECONDS):
        if not budget.remaining:
            raise LimitError(_UNREADY)
    if task.error:
        raise task.error
    return task.result  # type: ignore[no-any-return]


def drop_at_exit(code: int) -> None:
    """The process is about to end with this code, and need not wait for work that was left."""
    global _exit_code
    _exit_code = code


@atexit.register
def _settle() -> None:
    """Python must not unload a library that a thread is still inside."""
    for task in list(_running.values()):
        if _exit_code is not None:
            os._exit(_exit_code)
        task.done.wait()
