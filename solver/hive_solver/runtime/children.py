"""A process and all that it has started, on any platform."""

from __future__ import annotations

import contextlib

import psutil


def end_children(pid: int | None = None) -> None:
    """Kill all that this process, or the one with `pid`, has started."""
    for child in _family(pid)[1:]:
        with contextlib.suppress(psutil.Error):
            child.kill()


def resident_bytes(pid: int) -> int:
    """Of the process and its children. On Windows even Python runs as the child of a launcher."""
    total = 0
    for member in _family(pid):
        with contextlib.suppress(psutil.Error):
            total += member.memory_info().rss
    return total


def _family(pid: int | None) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []
