"""Text from a file, however the editor saved it."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from hive_model.core import limits
from hive_model.core.errors import InputError, Location, nearest

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
"""Without this list, short Windows-1252 files are misread."""


def file_name(path: str | os.PathLike[str]) -> str:
    return "<stdin>" if str(path) == "-" else str(path)


def read_text(path: str | os.PathLike[str], most: int = limits.FILE_BYTES) -> str:
    """The text of a file, or of standard input for `-`, with plain line ends."""
    where = Location(file_name(path))
    try:
        if str(path) == "-" and sys.stdin is None:
            raise OSError("it is closed")
        if str(path) == "-":
            data = sys.stdin.buffer.read(most + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(most + 1)
    except FileNotFoundError:
        raise InputError("no such file", where, _similar_file(Path(path))) from None
    except IsADirectoryError:
        raise InputError("this is a folder", where, "name the files in it") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error})", where) from None
    if len(data) > most:
        raise InputError(f"the file is larger than the limit of {most >> 20} MB", where, "split it")
    return text_of(data, where)


def text_of(data: bytes, where: Location) -> str:
    try:
        text = _decode(data)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("this is not a text file", where, "save it as plain text in UTF-8")
    text = (
        text.replace("\ufeff", "")
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .rstrip("\x1a")
    )
    if text.count("\n") > limits.FILE_LINES:
        raise InputError(f"the file is longer than the limit of {limits.FILE_LINES} lines", where, "split it")
    return text


def _decode(data: bytes) -> str:
    if data.isascii() and 0 not in data:  # loading chardet would add a third to a short run
        return data.decode()
    import chardet

    found = chardet.detect(data.rstrip(b"\x1a"), include_encodings=_ENCODINGS, max_bytes=len(data))
    return data.decode(found["encoding"] or "ascii")


def _similar_file(path: Path) -> str:
    try:
        names = [other.name for other in path.parent.glob(f"{path.name[:1]}*") if other.is_file()][:200]
    except (OSError, ValueError):
        names = []
    return nearest(path.name, names) if names else "check the path"
