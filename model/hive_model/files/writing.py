"""Writing files whole or not at all."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from hive_model.core.errors import InputError, Location


def write_whole(path: str | os.PathLike[str], content: str | bytes | Iterable[bytes | memoryview]) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old one as it was.

    Parts may be gone through twice, so they cannot come from a generator.
    """
    content = content.encode("utf-8", "replace") if isinstance(content, str) else content
    data = [content] if isinstance(content, bytes) else content
    try:
        target = Path(path)
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            target.write_bytes(b"".join(data))
        else:
            _replace(target.resolve(), data)
    except (OSError, ValueError) as error:
        cause = f"cannot be written ({getattr(error, 'strerror', None) or error})"
        raise InputError(cause, Location(str(path)), "choose a writable folder with free space") from None


def _replace(target: Path, data: Iterable[bytes | memoryview]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}.part")
    try:
        if not _filled_then_named(draft, data):
            with draft.open("xb") as file:
                _fill(file, data)
        with contextlib.suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _filled_then_named(draft: Path, data: Iterable[bytes | memoryview]) -> bool:
    """Linux can write a file that has no name yet, of which a kill leaves nothing. False elsewhere."""
    if sys.platform != "linux":
        return False
    try:
        handle = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):
        return False
    with os.fdopen(handle, "wb") as file:
        _fill(file, data)
        try:
            # Only with a folder's handle, which it ignores, does Python follow this link.
            os.link(f"/proc/self/fd/{handle}", draft, src_dir_fd=handle)
        except OSError:
            return False
    return True


def _fill(file: BinaryIO, data: Iterable[bytes | memoryview]) -> None:
    file.writelines(data)
    file.flush()
    os.fsync(file.fileno())
