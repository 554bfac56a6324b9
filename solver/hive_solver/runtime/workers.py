"""Spreading independent work over processes, or over a cluster."""

from __future__ import annotations

import atexit
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeVar, cast

from hive_solver.runtime import memory
from hive_solver.runtime.budget import LimitError
from hive_solver.runtime.threads import POLL_SECONDS, finish_preparations

T = TypeVar("T")
R = TypeVar("R")
_AHEAD = 16
"""Items handed out for each worker beyond the one that is awaited, so that a slow one stalls nobody."""


def ordered_map(
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    unanswered: Callable[[T, LimitError], R] | None = None,
) -> Iterator[R]:
    """Lazily, and in the items' order. The function, the items and the results must pickle.

    When workers are lost, `unanswered` gives each missing result; without it, `LimitError` is raised.
    """
    if scheduler:
        from hive_solver.runtime.cluster import connected

        with connected(scheduler) as cluster:
            yield from _windowed(cluster, function, items, unanswered)
    elif jobs > 1 and (jobs := memory.affordable_workers(jobs)) > 1:
        with _Processes(jobs) as processes:
            yield from _windowed(processes, function, items, unanswered)
    else:
        yield from map(function, items)


class _Pool(Protocol):
    threads: int

    def submit(self, function: Callable[..., Any], *args: object) -> Any: ...

    def result(self, future: Any) -> Any: ...


def _windowed(
    pool: _Pool,
    function: Callable[[T], R],
    items: Iterable[T],
    unanswered: Callable[[T, LimitError], R] | None,
) -> Iterator[R]:
    waiting: deque[tuple[T, Any]] = deque()

    def oldest() -> R:
        item, future = waiting.popleft()
        try:
            if isinstance(future, LimitError):
                raise future
            return cast(R, pool.result(future))
        except LimitError as loss:
            if not unanswered:
                raise
            return unanswered(item, loss)

    for item in items:
        try:
            waiting.append((item, pool.submit(function, item)))
        except LimitError as loss:
            waiting.append((item, loss))
        while waiting and (len(waiting) >= _AHEAD * pool.threads or _is_ready(waiting[0][1])):
            yield oldest()
    while waiting:
        yield oldest()


def _is_ready(future: Any) -> bool:
    return isinstance(future, LimitError) or future.done()


class _Processes:
    """Workers on this machine. They and this process share the cap on memory."""

    def __init__(self, jobs: int) -> None:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        self.threads, context = jobs, multiprocessing.get_context("spawn")
        self._alive, self._keep_alive = context.Pipe(duplex=False)
        own, each = memory.shares(jobs)
        with _interrupts_held():
            self._pool = ProcessPoolExecutor(jobs, context, _serve_while_open, (self._alive, each))
        memory.share_out(own)

    def __enter__(self) -> _Processes:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        memory.share_out(None)
        try:
            if not failure:  # a compilation that outlasted a timeout may still reach the cache
                self._pool.shutdown()
        finally:
            self._keep_alive.close()
            self._pool.shutdown(cancel_futures=True)
            self._alive.close()

    def submit(self, function: Callable[..., Any], *args: object) -> Any:
        with _losses(), _interrupts_held():  # a worker starts here, and must not answer Ctrl-C
            return self._pool.submit(function, *args)

    def result(self, future: Any) -> Any:
        with _losses():
            while True:
                with suppress(TimeoutError):  # on Windows, Ctrl-C does not end a wait
                    return future.result(POLL_SECONDS)


@contextmanager
def _losses() -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield
    except BrokenExecutor:
        raise LimitError("a worker process was ended, perhaps for want of memory; try fewer jobs") from None


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_while_open(alive: Any, share: int) -> None:
    """A worker ends as soon as its parent closes the pipe, or dies."""

    def watch() -> None:
        try:
            alive.poll(None)
        finally:
            os._exit(0)

    def leave() -> None:
        finish_preparations()
        os._exit(0)  # and not spend time on freeing what it holds

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory.own_process(share)
    atexit.register(leave)
    threading.Thread(target=watch, daemon=True).start()
