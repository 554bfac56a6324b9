"""The disk cache. A file that is missing, damaged, foreign or unwritable only costs time.

Compiled code is kept here, so each file is signed with a secret that only this user can read and
that does not survive copying: a file from anywhere else is never loaded.
"""

from __future__ import annotations

import contextlib
import hashlib
import hmac
import io
import os
from functools import cache
from pathlib import Path

import hive_model
from hive_model.core.errors import InputError
from hive_model.files.writing import write_whole

MOST_BYTES = 4 << 30
_SIGNATURE_BYTES = 32
_COMPUTE_NOTHING = frozenset({"board", "booklet", "cli", "compose", "render", "verify"})
"""Folders of the source that no cached thing comes from."""


def cache_folder() -> Path:
    if chosen := os.environ.get("HIVE_SOLVE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("hive-solve")


@cache
def source_digest(left_out: frozenset[str] = frozenset()) -> bytes:
    """A hash of hive-solve's Python files, without the folders that are named."""
    digest = hashlib.sha256()
    for package in (Path(hive_model.__file__).parent, Path(__file__).parent.parent):
        for folder, inner, names in os.walk(package):
            inner[:] = sorted(set(inner) - left_out - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith(".py")):
                with io.FileIO(folder + os.sep + name) as file:  # twice as fast as pathlib, on every run
                    digest.update(file.readall().replace(b"\r", b""))
    return digest.digest()


def entry_name(kind: str, *about: object) -> str:
    """It depends on whatever computes a cached thing, so that no release reads what another has written."""
    return f"{hashlib.sha256(source_digest(_COMPUTE_NOTHING) + repr(about).encode()).hexdigest()[:40]}.{kind}"


def _secret(folder: Path) -> bytes:
    path = folder / "secret"
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        status, secret = os.fstat(file.fileno()), file.read(64)
        private = not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
        if private and len(secret) == 32:
            return secret + str(status.st_ino).encode()
    folder.mkdir(parents=True, exist_ok=True)
    draft, secret = folder / f".secret.{os.urandom(6).hex()}.part", os.urandom(32)
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as fresh:
            fresh.write(secret)
            inode = os.fstat(fresh.fileno()).st_ino
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return secret + str(inode).encode()


def _signature(folder: Path, name: str, *parts: bytes | memoryview) -> bytes:
    signature = hmac.new(_secret(folder), name.encode(), "sha256")
    for part in parts:
        signature.update(part)
    return signature.digest()


def load(name: str) -> memoryview | None:
    with contextlib.suppress(OSError, RuntimeError):
        folder = cache_folder()
        if (folder / name).is_file() and (folder / name).stat().st_size <= MOST_BYTES:
            data = memoryview((folder / name).read_bytes())
            content = data[:-_SIGNATURE_BYTES]
            if hmac.compare_digest(bytes(data[-_SIGNATURE_BYTES:]), _signature(folder, name, content)):
                with contextlib.suppress(OSError):
                    os.utime(folder / name)
                return content
    return None


def store(name: str, *parts: bytes | memoryview) -> None:
    with contextlib.suppress(OSError, RuntimeError, InputError):
        folder = cache_folder()
        if os.path.lexists(folder / name) and ((folder / name).is_symlink() or not (folder / name).is_file()):
            (folder / name).unlink()
        write_whole(folder / name, [*parts, _signature(folder, name, *parts)])
        _prune(folder)


def _prune(folder: Path) -> None:
    """Drops the entries that were used longest ago."""
    entries = [(path.stat(), path) for path in folder.glob("[0-9a-f]" * 40 + ".*")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)
