"""Work on a Dask cluster. The scheduler gives a dead worker's tasks to another, and keeps one result each."""

from __future__ import annotations

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from hive_model.core.errors import InputError, quoted
from hive_solver.runtime import memory
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.cache import source_digest

_CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 20
"""The wait for a new worker, once the last one has gone."""
_POLL_SECONDS = 0.25


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.threads = max(1, sum(client.nthreads().values()))
        self._loss: str | None = None

    def submit(self, function: Callable[..., Any], *args: object) -> Any:
        with self._losses():
            return self.client.submit(_call_if_same, _Task(function, args), pure=False)

    def result(self, future: Any, budget: Budget | None = None) -> Any:
        """Raises `LimitError` if it will not come. Dask alone would wait for ever for a worker."""
        last_worker_seen = time.monotonic()
        while True:
            if budget:
                budget.check()
            with self._losses(), contextlib.suppress(TimeoutError):
                try:
                    return future.result(_CONNECT_SECONDS if future.done() else _POLL_SECONDS)
                except UnboundLocalError:  # Dask's own, when a worker's death cancels the fetch of a result
                    if future.status == "error":
                        raise
                except (AttributeError, ImportError):  # a worker that joined late, with another release
                    self.refuse_other_code()
                    raise
            with self._losses():
                if self.client.nthreads():
                    last_worker_seen = time.monotonic()
            if time.monotonic() - last_worker_seen > SECONDS_WITHOUT_WORKERS:
                self._loss = f"the cluster has had no worker for {SECONDS_WITHOUT_WORKERS:g} s"

    def refuse_other_code(self) -> None:
        digests = self.client.run(source_digest, on_error="return")
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        for address, digest in sorted(digests.items()):
            if digest != source_digest() and address in workers and not isinstance(digest, OSError):
                raise _other_code(workers[address]["name"], address)

    @contextlib.contextmanager
    def _losses(self) -> Iterator[None]:
        if self._loss:
            raise LimitError(self._loss)
        try:
            yield
        except self._dask.KilledWorker:
            raise LimitError("every worker that tried this task has died") from None
        except (self._dask.CancelledError, OSError, self._dask.client.ClosedClientError):
            self._loss = "the cluster lost its scheduler"
            raise LimitError(self._loss) from None

    @cached_property
    def _dask(self) -> Any:
        return _distributed()


class _Task:
    """Wraps a call, so that Dask does not read its arguments as a task graph."""

    def __init__(self, function: Callable[..., Any], args: tuple[object, ...]) -> None:
        self.function, self.args, self.digest = function, args, source_digest()


def _call_if_same(task: _Task) -> Any:
    worker = _distributed().get_worker()
    if task.digest != source_digest():
        raise _other_code(worker.name, worker.address)
    if not memory.setting():  # Dask pauses a worker at four fifths of its limit
        memory.own_process(int(0.8 * (worker.memory_manager.memory_limit or 0)) or None)
    return task.function(*task.args)


def _other_code(name: object, address: str) -> InputError:
    which = address if name == address else f"{quoted(name)} at {address}"
    fix = "install the same release on every worker, and start it again"
    return InputError(f"the worker {which} does not run the same hive-solve as this machine", None, fix)


def _distributed() -> Any:
    try:
        import distributed
    except ImportError:
        fix = "install hive-solve with its `cluster` extra"
        raise InputError("a scheduler needs Dask", None, fix) from None
    return distributed


@contextlib.contextmanager
def connected(address: str) -> Iterator[Cluster]:
    dask = _distributed()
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
        cluster = Cluster(client)
        cluster.refuse_other_code()
        yield cluster
