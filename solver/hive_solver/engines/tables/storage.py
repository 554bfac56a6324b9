"""The file of an indexed table: pages compressed one by one, then a header. See docs/tables.md."""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

import zstandard

from hive_model.core.rules import Rules, State
from hive_solver.engines.native.kernels.index_format import OPEN
from hive_solver.engines.native.memory import Block
from hive_solver.engines.tables.index import Index
from hive_solver.engines.tables.material import Material, tables_folder
from hive_solver.engines.tables.result import Result
from hive_solver.runtime.budget import Budget, LimitError

FORMAT = 1
PAGE = 1 << 16
_MAGIC = b"hive-solve table\n"
_PAGES_A_TASK = 16
_MOST_HEADER_BYTES = 1 << 26


class DamagedTableError(LimitError):
    """A table's file cannot be read back, and has been removed."""


def path_of(material: Material, suffix: str = "table") -> Path:
    name = hashlib.sha256(json.dumps([material.pieces, material.bare]).encode()).hexdigest()[:16]
    return tables_folder(material.rules) / f"{name}.{suffix}"


@dataclass
class Content:
    """The parts of a file, compressed as they are asked for, so that they are never all in memory."""

    index: Index
    data: memoryview
    about: dict[str, Any]
    threads: int
    budget: Budget = field(default_factory=Budget)

    def __iter__(self) -> Iterator[bytes]:
        yield _MAGIC
        lengths, material = [], self.index.material
        firsts = range(0, len(self.data), PAGE * _PAGES_A_TASK)
        with ThreadPoolExecutor(self.threads) as pool:
            for at in range(0, len(firsts), 4 * self.threads):
                self.budget.check()
                for frames in pool.map(self._frames, firsts[at : at + 4 * self.threads]):
                    lengths += [len(frame) for frame in frames]
                    yield from frames
        header = {
            "format": FORMAT,
            "rules": material.rules.fingerprint,
            "name": material.name,
            "material": [material.pieces, material.bare],
            "symmetries": self.index.mappings,
            "bytes": len(self.data),
            "pages": lengths,
        }
        frame = _compressor().compress(json.dumps(header | self.about).encode())
        yield frame + len(frame).to_bytes(8, "little")

    def _frames(self, first: int) -> list[bytes]:
        part, compressor = self.data[first : first + PAGE * _PAGES_A_TASK], _compressor()
        return [compressor.compress(part[at : at + PAGE]) for at in range(0, len(part), PAGE)]


def _compressor() -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(level=3, write_checksum=True)


class TableFile:
    """`source` is the file, or its content. Only the pages that are asked for are read."""

    def __init__(self, source: Path | bytes) -> None:
        self.source, self.page = source, lru_cache(64)(self._read_page)
        try:
            with self._opened() as file:
                self.file_bytes = file.seek(-8, io.SEEK_END) + 8
                length = min(int.from_bytes(file.read(8), "little"), _MOST_HEADER_BYTES)
                file.seek(-8 - length, io.SEEK_END)
                self.header: dict[str, Any] = json.loads(zstandard.decompress(file.read(length)))
        except (OSError, ValueError, zstandard.ZstdError):
            raise self._discarded() from None

    @classmethod
    def of(cls, material: Material, suffix: str = "table") -> TableFile | None:
        """The stored table, if there is one that can be read."""
        try:
            found = cls(path_of(material, suffix))
        except (DamagedTableError, RuntimeError):
            return None
        return found if found.material(material.rules) == material else None

    def material(self, rules: Rules) -> Material | None:
        """None if the table is for other rules, or in a later format."""
        if (self.header["format"], self.header.get("rules")) != (FORMAT, rules.fingerprint):
            return None
        return Material(rules, *map(tuple, self.header["material"]))

    def index(self, material: Material) -> Index:
        return Index(material, [tuple(mapping) for mapping in self.header["symmetries"]])

    @property
    def summary(self) -> dict[str, Any]:
        """The counts are of unfinished positions, with either player to move and no symmetry removed."""
        rows = [row for census in self.header["census"] for row in census]
        return {
            "game": self.header["game"],
            "options": self.header["options"],
            "pieces": self.header["name"],
            "positions": sum(count for _, count, _ in rows),
            "draws": sum(count for value, count, _ in rows if value == OPEN),
            "longest": max((Result.of_value(value, 0).win_in or 0 for value, _, _ in rows), default=0),
            "bytes": self.file_bytes,
            "path": str(self.source),
        }

    def census(self, mover: int) -> dict[Result, tuple[int, State]]:
        """For each result: the unfinished positions that have it, and one of them."""
        rows = self.header["census"][mover]
        return {Result.of_value(value, mover): (count, tuple(state)) for value, count, state in rows}

    @property
    def content(self) -> bytes:
        with self._opened() as file:
            return file.read()

    def unpack(self, budget: Budget) -> Block:
        data, blank = new_block(self.header["bytes"]), bytes(PAGE)
        for number in range(len(self.header["pages"])):
            budget.check()
            if (page := self._read_page(number)) != blank:  # memory that is not written is not taken
                data.bytes[number * PAGE : (number + 1) * PAGE] = page
        return data

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(self.header["pages"], initial=len(_MAGIC)))

    def _read_page(self, number: int) -> bytes:
        try:
            with self._opened() as file:
                file.seek(self._starts[number])
                return zstandard.decompress(file.read(self.header["pages"][number]))
        except (OSError, zstandard.ZstdError):
            raise self._discarded() from None

    def _opened(self) -> BinaryIO:
        return self.source.open("rb") if isinstance(self.source, Path) else io.BytesIO(self.source)

    def _discarded(self) -> DamagedTableError:
        if isinstance(self.source, Path):
            with contextlib.suppress(OSError):
                self.source.unlink()
        return DamagedTableError("a table's file is damaged")


def stored_tables(rules: Rules | None = None) -> Iterator[TableFile]:
    """Those of these rules, or of any."""
    for path in sorted(tables_folder(rules).rglob("*.table")):
        with contextlib.suppress(DamagedTableError):
            if (file := TableFile(path)).header["format"] == FORMAT:
                yield file


def new_block(size: int) -> Block:
    return Block(size, huge=size > 8 << 20)
