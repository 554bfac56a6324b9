"""Progress on standard error: Rich's live line on a terminal, and a line now and then elsewhere."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from hive_solver.cli.output import ClosedPipeError, console, harmless, remark

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 0.7
"""Work that ends sooner shows nothing, and does not wait for Rich to be imported."""
LOG_SECONDS = 10.0
"""The time between lines when standard error is not a terminal."""


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class Progress:
    """Use as `with Progress("Solving") as progress`, and print results inside `progress.hidden()`."""

    def __init__(self, doing: str) -> None:
        self._doing, self._began = doing, time.monotonic()
        self._live: Live | None = None
        self._lock, self._done = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Progress:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        with self.hidden():
            pass

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def update(self, doing: str) -> None:
        self._doing = doing

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self._lock:
            if self._live:
                self._live.stop()
            yield

    def _tick(self) -> None:
        terminal = sys.stderr.isatty()
        pause = QUIET_SECONDS if terminal else LOG_SECONDS
        while not self._done.wait(pause):
            # Progress that cannot be shown must not end the work.
            with self._lock, suppress(OSError, ValueError, ClosedPipeError):
                if not self._done.is_set():
                    (self._draw if terminal else remark)(f"[{clock(self.elapsed)}] {harmless(self._doing)}")
            pause = 0.2 if terminal else pause

    def _draw(self, line: str) -> None:
        from rich.live import Live
        from rich.text import Text

        self._live = self._live or Live(
            console=console(sys.stderr),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start()
        self._live.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)
