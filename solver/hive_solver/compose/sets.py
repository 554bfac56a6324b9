"""A set's file, which grows a whole line at a time and survives a kill."""

from __future__ import annotations

import json
import os
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from hive_model.core.errors import InputError, Location
from hive_model.files.puzzle import Puzzle, as_line, load_puzzles
from hive_model.files.writing import write_whole

LINE_START = b'{"format": '
_PAST_ANY_SET = 1 << 30


class SetFile:
    def __init__(self, path: Path, existing: Literal["refuse", "resume", "replace"]) -> None:
        self._path = path
        if path.exists() and not path.is_file():
            raise self._error(
                "is not a plain file", "name a file, and add --json to have the puzzles printed too"
            )
        if existing == "refuse" and path.exists() and path.stat().st_size:
            raise self._error("exists already", "add --resume to go on with it, or --force to replace it")
        self._is_new, self._replacing = not os.path.lexists(path), existing == "replace"
        self._open()

    def __enter__(self) -> SetFile:
        return self

    def __exit__(self, *_: object) -> None:
        is_unused = self._is_new and not self._file.closed and not self._size()
        self._file.close()
        if is_unused:
            self._path.unlink(missing_ok=True)

    def earlier(self) -> Iterator[Puzzle]:
        """The puzzles that are there. A last line that a kill cut short is dropped."""
        if self._replacing:
            return
        self._file.seek(0)
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            last = b"".join(deque(lines, maxlen=1))
        if last and not last.endswith(b"\n"):
            if _is_json(last):
                self._append(b"\n")
            elif last.startswith(LINE_START[: len(last)]):
                self._file.truncate(self._size() - len(last))
        if self._size():
            yield from load_puzzles(self._path)
            if sys.platform != "win32":
                self._lock()  # closing any handle on a file gives up its lock

    def add(self, puzzle: Puzzle) -> None:
        line = as_line(puzzle, self._path).encode()
        if self._replacing:  # the old set goes only when its successor has begun
            with self._file:
                if sys.platform == "win32":  # where an open file cannot be replaced
                    self._file.close()
                write_whole(self._path, line)
                self._open()
            self._replacing = False
        else:
            self._append(line)

    def _open(self) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("a+b", buffering=0)
        except OSError as error:
            raise self._error(f"cannot be written ({error.strerror})", "choose a writable folder") from None
        self._lock()

    def _append(self, line: bytes) -> None:
        size = self._size()
        try:
            while line:
                line = line[self._file.write(line) :]
        except BaseException as error:
            self._file.truncate(size)
            if isinstance(error, OSError):
                raise self._error(
                    f"cannot be written ({error.strerror})", "free some space, then --resume"
                ) from None
            raise

    def _size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _lock(self) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                self._file.seek(_PAST_ANY_SET)  # a locked byte cannot be read
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                # Not flock, which forked workers would hold on to after a kill.
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            self._file.close()
            raise self._error("is being written by another run", "let that run end first") from None
        except OSError:
            pass  # a file system without locks

    def _error(self, cause: str, fix: str) -> InputError:
        return InputError(cause, Location(str(self._path)), fix)


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
