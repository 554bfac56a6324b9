"""Spreading independent work over processes, or over a cluster."""

from __future__ import annotations

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from hive_solver.runtime.budget import LimitError

T = TypeVar("T")
R = TypeVar("R")
_AHEAD = 16
"""Items handed out for each worker beyond the one that is awaited, so that a slow one stalls nobody."""


def ordered_map(
    function: Callable[[T], R], items: Iterable[T], *, jobs: int = 1, scheduler: str | None = None
) -> Iterator[R]:
    """Lazily, and in the items' order. The function, the items and the results must pickle."""
    if scheduler:
        from hive_solver.runtime.cluster import connected

        with connected(scheduler) as cluster:
            yield from _windowed(cluster.submit, function, items, _AHEAD * cluster.threads)
    elif jobs > 1:
        from concurrent.futures import BrokenExecutor

        try:
            with _processes(jobs) as submit:
                yield from _windowed(submit, function, items, _AHEAD * jobs)
        except BrokenExecutor:
            raise LimitError(
                "a worker process was ended, perhaps for want of memory; try fewer jobs"
            ) from None
    else:
        yield from map(function, items)


def _windowed(
    submit: Callable[..., Any], function: Callable[[T], R], items: Iterable[T], most: int
) -> Iterator[R]:
    waiting: deque[Any] = deque()
    for item in items:
        waiting.append(submit(function, item))
        while waiting and (len(waiting) >= most or waiting[0].done()):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


@contextmanager
def _processes(jobs: int) -> Iterator[Callable[..., Any]]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("spawn")
    alive, keep_alive = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _serve_while_open, (alive,))

    def submit(function: Callable[..., Any], item: object) -> Any:
        with _interrupts_held():  # a worker starts here, and must not answer Ctrl-C with a traceback
            return pool.submit(function, item)

    try:
        yield submit
    finally:
        keep_alive.close()
        pool.shutdown(cancel_futures=True)
        alive.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_while_open(alive: Any) -> None:
    """A worker ends as soon as its parent closes the pipe, or dies."""

    def watch() -> None:
        try:
            alive.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
