"""Ends the process on Ctrl-C, or past the cap on memory, where the work itself does not stop in time."""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import socket
import sys
import threading
import time
from typing import NoReturn

INTERRUPTED, UNKNOWN = 130, 3
_SECONDS_TO_UNWIND = 0.6
_SECONDS_PAST_THE_CAP = 2.0
_POLL_SECONDS = 0.1
_SHOW_CURSOR = b"\x1b[?25h\n"

interrupted = threading.Event()
"""A library may turn `KeyboardInterrupt` into any other error, which is then no bug."""


def start() -> None:
    listener, teller = socket.socketpair()
    teller.setblocking(False)
    # Python's handlers wait for the main thread to leave native code; this is written to at once.
    signal.set_wakeup_fd(teller.fileno(), warn_on_full_buffer=False)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    atexit.register(_leave_if_interrupted)
    threading.Thread(target=_watch, args=(listener, teller), daemon=True).start()


def _interrupt(*_: object) -> NoReturn:
    signal.signal(signal.SIGINT, lambda *_: None)  # a second one must not break into the clean-up
    sys.unraisablehook, threading.excepthook = lambda _: None, lambda _: None
    interrupted.set()
    raise KeyboardInterrupt


def _leave_if_interrupted() -> None:
    """Python must not unload a library that a thread is still inside."""
    if interrupted.is_set():
        os._exit(INTERRUPTED)


def _watch(listener: socket.socket, _kept_open: socket.socket) -> None:
    listener.settimeout(_POLL_SECONDS)
    began = within_cap = time.monotonic()
    while True:
        with contextlib.suppress(TimeoutError):
            if signal.SIGINT in listener.recv(64):
                time.sleep(_SECONDS_TO_UNWIND)
                _end(INTERRUPTED)
        if time.monotonic() - began < 3 * _POLL_SECONDS or not (reason := _excess()):
            within_cap = time.monotonic()
        elif time.monotonic() - within_cap > _SECONDS_PAST_THE_CAP:
            _end(UNKNOWN, f"unknown: {reason}\n")


def _excess() -> str | None:
    from hive_model.core.errors import InputError
    from hive_solver.runtime import memory

    with contextlib.suppress(InputError, ImportError, MemoryError):  # the main thread reports these
        memory.watch()
        if memory.used() > memory.cap():
            return memory.reason()
    return None


def _end(code: int, message: str = "") -> NoReturn:
    """Files are written in one step and lines are flushed, so only child processes need care."""
    try:
        from hive_solver.runtime.children import end_children

        end_children()
        os.write(2, (_SHOW_CURSOR if os.isatty(2) else b"") + message.encode())
    finally:
        os._exit(code)
