"""Finding and reading spec files."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.files.decoding import read_text
from hive_model.files.documents import parse_document
from hive_model.spec.nodes import Node, match_name, prose
from hive_model.spec.options import Option
from hive_model.spec.spec import FORMAT, OTHER_SECTIONS, RULE_SECTIONS, SHIPPED_FOLDER, Spec


def shipped_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED_FOLDER.glob("*.yaml"))}


def find_spec(game: str | os.PathLike[str], folder: Path = Path()) -> Spec:
    """A shipped game by its name, or else the spec at a path relative to `folder`."""
    text, shipped = str(game).strip(), shipped_games()
    if isinstance(game, str) and (name := match_name(text.replace("&", "and"), shipped)):
        path = shipped[name]
    else:
        path = folder / text.replace("\\", "/")
        if not (Path(text).suffix or "/" in text or os.path.isfile(path)):  # noqa: PTH113 (never raises)
            raise InputError(
                f"{quoted(text)} is neither a shipped game nor a spec's file", None, nearest(text, shipped)
            )
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise InputError(f"{quoted(text)} is not a file", None, "name a spec's file")
    return parse_spec(read_text(path, 1 << 20), str(path))


@lru_cache(maxsize=32)
def parse_spec(text: str, file: str) -> Spec:
    document = parse_document(text, file)
    document.refuse_later_format(FORMAT, "spec")
    known = ["format", "name", "title", *RULE_SECTIONS, *OTHER_SECTIONS]
    sections = document.fields(known, ["board", "players", "state", "moves", "wins"], "a section of a spec")
    named = sections.get("name", Node(None))
    name = Path(file).stem if named.value is None else named.text()
    declared = sections.get("options", Node(None)).entries()
    options = {key: Option.declared(key, node) for key, node in declared.items()}
    return Spec(name, prose(sections, "title", name), file, text, sections, options)
