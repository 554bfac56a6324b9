"""Another program as an engine, run so that whatever it does ends in an answer or a clear fault."""

from __future__ import annotations

import contextlib
import json
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from hive_model.core.errors import InputError, quoted
from hive_solver.audit.case import Record

SECONDS_TO_START = 10
MOST_OUTPUT_BYTES = 4 << 20
"""On standard output, for one request."""
MOST_MEGABYTES = 2048
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.2


class EngineFaultError(Exception):
    """The engine gave no usable answer. `kind` says how."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class EngineProcess:
    """It is started without a shell, and again after a fault; it is ended with all its children."""

    def __init__(self, command: Sequence[str], patience: float) -> None:
        self._command, self._patience = list(command), patience
        self._child: subprocess.Popen[bytes] | None = None
        self._output = self._errors = b""
        self.chatter: str | None = None
        """The first line on standard output that was no answer."""

    def __call__(self, request: Record) -> Record:
        seconds = self._patience + (0 if self._child else SECONDS_TO_START)
        try:
            return self._exchange(self._child or self._start(), json.dumps(request).encode() + b"\n", seconds)
        except EngineFaultError:
            self.close()
            raise

    def _start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                self._command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            cause = f"the engine {quoted(self._command[0])} cannot be started ({why})"
            raise InputError(
                cause, None, "after `--`, give the program and each argument as a word of its own"
            ) from None
        self._output = self._errors = b""
        return self._child

    def _exchange(self, child: subprocess.Popen[bytes], request: bytes, seconds: float) -> Record:
        assert child.stdin and child.stdout and child.stderr
        deadline, received, next_look = time.monotonic() + seconds, 0, time.monotonic() + _POLL_SECONDS
        os.set_blocking(child.stdin.fileno(), False)
        with selectors.DefaultSelector() as selector:
            selector.register(child.stdout, selectors.EVENT_READ)
            selector.register(child.stderr, selectors.EVENT_READ)
            selector.register(child.stdin, selectors.EVENT_WRITE)
            while True:
                for key, _ in selector.select(_POLL_SECONDS):
                    if key.fileobj is child.stdin:
                        try:
                            request = request[os.write(key.fd, request) :]
                        except BrokenPipeError:
                            request = b""
                        if not request:
                            selector.unregister(child.stdin)
                    elif not (data := os.read(key.fd, 1 << 16)):
                        if key.fileobj is child.stdout:
                            raise self._ended(child)
                        selector.unregister(child.stderr)
                    elif key.fileobj is child.stderr:
                        self._errors = (self._errors + data)[-2000:]
                    else:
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

    def _look_at(self, child: subprocess.Popen[bytes], seconds: float, deadline: float) -> None:
        if child.poll() is not None and time.monotonic() > deadline - seconds + 1:
            raise self._ended(child)  # a child of its own holds the pipe open
        if _megabytes(child.pid) > MOST_MEGABYTES:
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

    def _ended(self, child: subprocess.Popen[bytes]) -> EngineFaultError:
        assert child.stderr
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
        os.set_blocking(child.stderr.fileno(), False)
        with contextlib.suppress(BlockingIOError):
            self._errors += os.read(child.stderr.fileno(), 1 << 16)
        code = child.returncode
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
        last_words = " ".join(self._errors.decode(errors="replace").split())[-400:]
        return EngineFaultError(
            "crash", f"it {how}" + (f"; standard error ends: {last_words}" if last_words else "")
        )

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            with child:  # closes the pipes, and waits
                pass


def _shown(line: bytes) -> str:
    return quoted(line[:200].decode(errors="replace").strip())


def _megabytes(pid: int) -> int:
    """0 where the system does not say."""
    try:
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20
    except (OSError, ValueError, IndexError):
        return 0
