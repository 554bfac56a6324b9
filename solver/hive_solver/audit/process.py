"""Another program as an engine, run so that whatever it does ends in an answer or a clear fault."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from queue import Empty, Queue, SimpleQueue
from typing import IO

from hive_model.core.errors import InputError, quoted
from hive_solver.audit.case import Record
from hive_solver.runtime.children import end_children, resident_bytes

SECONDS_TO_START = 10
MOST_OUTPUT_BYTES = 4 << 20
"""On standard output, for one request."""
MOST_MEGABYTES = 2048
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.2
_CHUNK_BYTES, _CHUNKS_AHEAD = 1 << 16, 64


class EngineFaultError(Exception):
    """The engine gave no usable answer. `kind` says how."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class _Child:
    """A running program with a thread on each pipe, since Windows cannot wait on several pipes at once."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.requests, self.output = SimpleQueue[bytes](), Queue[bytes](_CHUNKS_AHEAD)
        """In each, an empty item is the end."""
        self.errors, self.errors_ended = b"", threading.Event()
        self._is_ended = False
        for pump, stream in (
            (self._write, self.process.stdin),
            (self._read_output, self.process.stdout),
            (self._read_errors, self.process.stderr),
        ):
            threading.Thread(target=pump, args=(stream,), daemon=True).start()

    def end(self) -> None:
        self._is_ended = True
        if self.process.returncode is None:  # or the number may be another's by now
            end_children(self.process.pid)
        if sys.platform != "win32":  # its group also holds children whose parent has gone
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        self.requests.put(b"")
        with contextlib.suppress(Empty):
            while True:
                self.output.get_nowait()

    def _write(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while request := self.requests.get():
                while request:
                    request = request[stream.write(request) :]

    def _read_output(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while not self._is_ended and (data := stream.read(_CHUNK_BYTES)):
                self.output.put(data)
        self.output.put(b"")

    def _read_errors(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while data := stream.read(_CHUNK_BYTES):
                self.errors = (self.errors + data)[-2000:]
        self.errors_ended.set()


class EngineProcess:
    """It is started without a shell, and again after a fault; it is ended with all its children."""

    def __init__(self, command: Sequence[str], patience: float) -> None:
        self._command, self._patience = list(command), patience
        self._child: _Child | None = None
        self._output = b""
        self.chatter: str | None = None
        """The first line on standard output that was no answer."""

    def __call__(self, request: Record) -> Record:
        seconds = self._patience + (0 if self._child else SECONDS_TO_START)
        try:
            return self._exchange(self._child or self._start(), json.dumps(request).encode() + b"\n", seconds)
        except EngineFaultError:
            self.close()
            raise

    def _start(self) -> _Child:
        try:
            self._child = _Child(self._command)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            cause = f"the engine {quoted(self._command[0])} cannot be started ({why})"
            raise InputError(
                cause, None, "after `--`, give the program and each argument as a word of its own"
            ) from None
        self._output = b""
        return self._child

    def _exchange(self, child: _Child, request: bytes, seconds: float) -> Record:
        deadline, received, next_look = time.monotonic() + seconds, 0, time.monotonic() + _POLL_SECONDS
        child.requests.put(request)
        while True:
            with contextlib.suppress(Empty):
                if not (data := child.output.get(timeout=_POLL_SECONDS)):
                    raise self._ended(child)
                self._output, received = self._output + data, received + len(data)
            if (answer := self._next_answer()) is not None:
                return answer
            if received > MOST_OUTPUT_BYTES:
                raise EngineFaultError(
                    "flood", f"it wrote over {MOST_OUTPUT_BYTES >> 20} MB without an answer"
                )
            if time.monotonic() > next_look:
                next_look = time.monotonic() + _POLL_SECONDS
                self._look_at(child, seconds, deadline)

    def _look_at(self, child: _Child, seconds: float, deadline: float) -> None:
        if child.process.poll() is not None and time.monotonic() > deadline - seconds + 1:
            raise self._ended(child)  # a child of its own holds the pipe open
        if resident_bytes(child.process.pid) >> 20 > MOST_MEGABYTES:
            raise EngineFaultError("memory", f"it took more than {MOST_MEGABYTES} MB")
        if time.monotonic() > deadline and self._output.strip():
            raise EngineFaultError("half-line", f"it wrote {_shown(self._output)} and no newline")
        if time.monotonic() > deadline:
            raise EngineFaultError("hang", f"no answer came in {seconds:g} s; does it flush after each line?")

    def _next_answer(self) -> Record | None:
        *lines, self._output = self._output.split(b"\n")
        found = None
        for line in filter(bytes.strip, lines):
            try:
                answer = json.loads(line)
            except (ValueError, RecursionError):
                answer = None
            if (
                found is None
                and isinstance(answer, dict)
                and answer.keys() & {"to_move", "winner", "moves", "error"}
            ):
                found = answer
            elif isinstance(answer, dict) and "moves" in answer:
                raise EngineFaultError("flood", "it gave more than one answer to one request")
            else:
                self.chatter = self.chatter or _shown(line)
        return found

    def _ended(self, child: _Child) -> EngineFaultError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(_GRACE_SECONDS)
        child.errors_ended.wait(_GRACE_SECONDS)
        code = child.process.returncode
        how = (
            "closed its output"
            if code is None
            else f"was ended by signal {-code}"
            if code < 0
            else f"exited with code {code}"
        )
        if self._output.strip():
            return EngineFaultError(
                "half-line", f"it wrote {_shown(self._output)} and no newline, then {how}"
            )
        last_words = " ".join(child.errors.decode(errors="replace").split())[-400:]
        return EngineFaultError(
            "crash", f"it {how}" + (f"; standard error ends: {last_words}" if last_words else "")
        )

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()


def _shown(line: bytes) -> str:
    return quoted(line[:200].decode(errors="replace").strip())
