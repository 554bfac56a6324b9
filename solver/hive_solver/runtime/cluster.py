"""Work on a Dask cluster. The scheduler gives a dead worker's tasks to another, and keeps one result each."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hive_model.core.errors import InputError, quoted
from hive_solver.runtime.budget import LimitError

_CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.threads = max(1, sum(client.nthreads().values()))

    def submit(self, function: Callable[..., Any], *args: object) -> Any:
        return self.client.submit(_call, _Task(function, args), pure=False)


class _Task:
    """Wraps a call, so that Dask does not read its arguments as a task graph."""

    def __init__(self, function: Callable[..., Any], args: tuple[object, ...]) -> None:
        self.function, self.args = function, args


def _call(task: _Task) -> Any:
    return task.function(*task.args)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "a scheduler needs Dask", None, "install hive-solve with its `cluster` extra"
        ) from None
    dask: Any = distributed
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        fix = "start one with `dask scheduler`, and give the address that it prints"
        raise InputError(f"no Dask scheduler answers at {quoted(address)}", None, fix) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {quoted(address)} has no workers", None, "start `dask worker`"
            ) from None
        try:
            yield Cluster(client)
        except (dask.KilledWorker, dask.CancelledError, dask.comm.CommClosedError):
            raise LimitError("the cluster lost its scheduler, or every worker that tried one task") from None
