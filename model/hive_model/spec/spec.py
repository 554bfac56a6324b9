"""A spec as it is written: found, read and split into its sections, before any option is chosen."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import hive_specs

from hive_model.decoding import read_text
from hive_model.documents import parse_document
from hive_model.errors import InputError, nearest, quoted
from hive_model.nodes import Node, match_name, prose
from hive_model.spec.options import Option

FORMAT = 1
RULE_SECTIONS = ["options", "board", "players", "regions", "state", "turn_state", "definitions"]
RULE_SECTIONS += ["moves", "turns", "wins", "position"]
OTHER_SECTIONS = ["lemmas", "properties", "themes"]
"""They say things about the rules and change none; each is read by the command that needs it."""

_SHIPPED = Path(hive_specs.__file__).parent


@dataclass(frozen=True, eq=False)
class Spec:
    name: str
    title: str
    file: str
    text: str = field(repr=False)
    sections: dict[str, Node] = field(repr=False)
    options: dict[str, Option] = field(repr=False)

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode("utf-8", "replace")).hexdigest()

    @property
    def reference(self) -> str:
        """What a puzzle's `game` must say to mean this spec."""
        return self.name if Path(self.file).parent == _SHIPPED else str(Path(self.file).absolute())

    def section(self, name: str) -> Node:
        return self.sections.get(name) or Node(None, label=name)


def shipped_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_SHIPPED.glob("*.yaml"))}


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
