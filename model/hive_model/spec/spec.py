"""A spec as it is written: split into its sections, before any option is chosen."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import hive_specs

from hive_model.spec.nodes import Node
from hive_model.spec.options import Option

FORMAT = 2
RULE_SECTIONS = ["options", "board", "players", "teams", "regions", "state", "turn_state", "definitions"]
RULE_SECTIONS += ["moves", "turns", "wins", "draws", "ties", "position"]
OTHER_SECTIONS = ["lemmas", "properties", "themes", "teaching"]
"""They say things about the rules and change none; each is read by the command that needs it."""
TEACHING_FIELDS = ["goal", "things", "rules", "actions_left", "synonyms", "practice"]

SHIPPED_FOLDER = Path(hive_specs.__file__).parent


@dataclass(frozen=True, eq=False)
class Spec:
    name: str
    title: str
    file: str
    text: str = field(repr=False)
    """The whole rules: for a spec that extends another, the two merged."""
    sections: dict[str, Node] = field(repr=False)
    options: dict[str, Option] = field(repr=False)
    base: Spec | None = field(default=None, repr=False)
    """The spec that it extends."""

    @property
    def files(self) -> list[Path]:
        """Its own, and those that it builds on."""
        return [Path(self.file), *(self.base.files if self.base else [])]

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode("utf-8", "replace")).hexdigest()

    @property
    def reference(self) -> str:
        """What a puzzle's `game` must say to mean this spec."""
        return self.name if Path(self.file).parent == SHIPPED_FOLDER else str(Path(self.file).absolute())

    @property
    def teaching(self) -> dict[str, Node]:
        return self.section("teaching").fields(TEACHING_FIELDS)

    def section(self, name: str) -> Node:
        return self.sections.get(name) or Node(None, label=name)
