"""The cap on memory. The solvers have none that is safe, so the whole process is watched."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakSet

from hive_model.core.errors import InputError, Location

SETTING = "HIVE_SOLVE_MEMORY"
LEAST_BYTES = 200 << 20
"""Python, LLVM and a solver need so much before they begin. A lower setting only shrinks the tables."""
_SHARE_OF_THE_MACHINE = 0.75
_FULL, _RELIEVED = 0.9, 0.85
"""Shares of the cap. The rest is for what a solver takes before it stops."""
_SECONDS_BETWEEN_LOOKS = 0.02
_COLLECTIONS = (50_000, 2, 2)
"""Python's own thresholds spend a tenth of a short run on looking for garbage."""
QUIET_SECONDS = 0.3
"""A shorter run does not pay for importing psutil."""


class Shedder(Protocol):
    def shed(self) -> None:
        """Let go of what is kept only to save time. Any thread may call this, at any time."""


shedders: WeakSet[Shedder] = WeakSet()
reserves: list[Callable[[], int]] = []
"""Each gives the bytes that a library may take in one burst, too fast to be stopped."""
shortages = 0
"""How often the cap has been reached. Each time ends every `Budget` that exists."""
_next_look = time.monotonic() + QUIET_SECONDS
_looking = threading.Lock()
_is_own_process = False
_share: int | None = None


def own_process(share: int | None = None) -> None:
    """All of this process's memory counts, and not just what it gains. It may hold `share` bytes."""
    global _is_own_process, _share
    _is_own_process, _share = True, share
    gc.set_threshold(*_COLLECTIONS)


def share_out(share: int | None) -> None:
    """Hold this process to `share` bytes while its workers have the rest; None gives it all again."""
    global _share
    _share = share


def setting() -> int | None:
    """HIVE_SOLVE_MEMORY, in bytes."""
    if not (text := os.environ.get(SETTING)):
        return None
    from hive_model.spec.nodes import Node

    try:
        return Node(text, label="the number of megabytes").integer(1) << 20
    except InputError as error:
        raise error.at(Location(SETTING)) from None


def cap() -> int:
    """The bytes that this process may hold."""
    return max(LEAST_BYTES, _share or setting() or int(_SHARE_OF_THE_MACHINE * machine_bytes()))


def used() -> int:
    resident = int(_process().memory_info().rss)
    return resident - (0 if _is_own_process else _held_by_the_host(os.environ.get(SETTING)))


def room() -> int:
    """The bytes that can be taken without reaching the cap."""
    return max(0, int(_RELIEVED * cap()) - _spoken_for())


def affordable_workers(jobs: int) -> int:
    """How many of so many worker processes fit under the cap, beside this one."""
    return min(jobs, (cap() - _kept_beside_workers()) // LEAST_BYTES)


def shares(workers: int) -> tuple[int, int]:
    """The bytes for this process, and for each of its workers."""
    own = max(_kept_beside_workers(), cap() // (workers + 1))
    return own, (cap() - own) // workers


def _kept_beside_workers() -> int:
    return max(LEAST_BYTES, int(used() / _RELIEVED))


def reason() -> str:
    return f"the memory ran out at the cap of {cap() >> 20:,} MB, which {SETTING} sets"


def watch() -> None:
    """Count a shortage if the process is at its cap, and stays there without what it can spare."""
    global _next_look, shortages
    if time.monotonic() < _next_look or not _looking.acquire(blocking=False):
        return
    try:
        if _spoken_for() > _FULL * cap():
            _release()
            shortages += _spoken_for() > _RELIEVED * cap()
        _next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
    finally:
        _looking.release()


@cache
def machine_bytes(root: Path = Path("/")) -> int:
    """The machine's memory, or the limit of the container (on Linux, a control group) if that is less."""
    import psutil

    limits, mount = [int(psutil.virtual_memory().total)], root / "sys/fs/cgroup"
    files = [mount / "memory.max", mount / "memory/memory.limit_in_bytes"]
    with contextlib.suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text("utf-8").splitlines():
            group = Path(line.split(":", 2)[-1].lstrip("/"))
            files += [
                file.parent / each / file.name for file in files[:2] for each in (group, *group.parents)
            ]
    for file in set(files):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(file.read_text("utf-8")))
    return min(limits)


@cache
def _process() -> Any:
    import psutil

    return psutil.Process()


@lru_cache(maxsize=1)
def _held_by_the_host(_setting: str | None) -> int:
    """What a program that uses the library held when this setting was first applied."""
    return int(_process().memory_info().rss)


def _spoken_for() -> int:
    return used() + sum(reserve() for reserve in reserves)


def _release() -> None:
    for shedder in list(shedders):
        shedder.shed()
    gc.collect()
    if sys.platform == "linux":  # glibc keeps what is freed, and the process would still look full
        import ctypes

        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
