"""An output may replace an earlier one, but not an input, a spec or somebody's puzzles."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from hive_model.core.errors import InputError
from hive_model.files.documents import read_documents
from hive_model.spec.nodes import match_name

_READABLE = (".yaml", ".yml", ".json", ".jsonl")
_OF_A_SPEC = ["board", "extends"]
_FOREIGN_FIELDS = {
    "other": [*_OF_A_SPEC, "game"],
    "positions": [*_OF_A_SPEC, "win_in"],
    "puzzles": _OF_A_SPEC,
}
"""For each kind of output, the fields which show that a file is not of that kind."""


def refuse_overwriting(
    output: Path | None, inputs: Iterable[Path] = (), kind: Literal["other", "positions", "puzzles"] = "other"
) -> None:
    if not (output and output.is_file()):
        return
    if any(os.path.exists(file) and output.samefile(file) for file in inputs):  # noqa: PTH110 (any length)
        raise InputError(f"{output} is both read and written", fix="choose another name for the output")
    if any(match_name(key, _FOREIGN_FIELDS[kind]) for key in _first_fields(output)):
        cause = f"{output} holds a puzzle or a spec, which the output would replace"
        raise InputError(cause, fix="put a name for the output after its flag, or delete that file first")


def _first_fields(file: Path) -> list[str]:
    first = next(read_documents(file), None) if file.suffix.lower() in _READABLE else None
    items = [] if first is None or isinstance(first, InputError) else first.items()
    return [key for item in items[:1] if isinstance(item.value, dict) for key in item.value]
