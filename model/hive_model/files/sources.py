"""What a FILE argument names: a file, standard input, `FILE#ID`, or a puzzle's own one-line text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hive_model.core.errors import InputError, Location, nearest, quoted
from hive_model.files.decoding import file_name, read_text
from hive_model.files.documents import parse_documents
from hive_model.files.records import FindSpec, is_record, parse_records
from hive_model.files.specs import find_spec
from hive_model.spec.nodes import Node, match_name
from hive_model.spec.spec import Spec

_TABLE = re.compile(r"\s*[\w\"][^:\n,;\t]*([,;\t])[^:\n]*\1[^:\n]*\n[^\n]*\1[^\n]*\1")
"""A row of three names or more, and another row."""


def puzzle_documents(text: str, file: str, find: FindSpec) -> Iterator[Node | InputError]:
    """The documents or game records in a puzzle file's text."""
    if is_record(text):
        return parse_records(text, file, find)
    if _TABLE.match(text[:2000]) and not re.search(r"(?im)^\W*game\W*:", text[:100_000]):
        fix = "puzzles are read from YAML, JSON, JSON Lines and game records; write one `{game: ...}` a line"
        return iter([InputError("this is a table, such as a spreadsheet saves", Location(file, 1), fix)])
    return parse_documents(text, file)


@dataclass(frozen=True)
class PuzzleSource:
    name: str
    wanted_id: str | None = None
    is_text: bool = False

    @classmethod
    def named(cls, path: str | os.PathLike[str]) -> PuzzleSource:
        """A file that exists is always taken by its whole name."""
        name = os.fspath(path)
        if os.path.lexists(name):
            return cls(name)
        if name.lstrip().startswith("{"):
            return cls(name, is_text=True)
        for at in (index for index, character in enumerate(name) if character == "#"):
            if name[:at] == "-" or os.path.isfile(name[:at]):  # noqa: PTH113 (Path raises for a long name)
                return cls(name[:at], name[at + 1 :].strip())
        return cls(name)

    @property
    def stem(self) -> str:
        """The id of a puzzle that has none."""
        return "puzzle" if self.is_text else "stdin" if self.name == "-" else Path(self.name).stem

    @property
    def folder(self) -> Path:
        """Where a puzzle's spec is looked for."""
        return Path() if self.is_text else Path(self.name).parent

    def nodes(self, spec: Spec | None = None) -> Iterator[Node | InputError]:
        """One for each puzzle, or an error in its place. There is at least one. `spec` overrides theirs."""
        label = "the argument" if self.is_text else file_name(self.name)
        try:
            documents = puzzle_documents(
                self.name if self.is_text else read_text(self.name),
                label,
                lambda game: spec or find_spec(game, self.folder),
            )
        except InputError as error:
            documents = iter([error])
        found, others, faults = False, list[str](), list[InputError]()
        for document in documents:
            for node in [document] if isinstance(document, InputError) else document.items() or [document]:
                if self.wanted_id is None or (isinstance(node, Node) and self._id_of(node) == self.wanted_id):
                    found = True
                    yield node
                elif isinstance(node, Node):
                    others.append(self._id_of(node))
                else:
                    faults.append(node)
        if found:
            return
        if faults:  # the wanted one may be among those that cannot be read
            yield faults[0]
        elif self.wanted_id is not None and others:
            cause = f"no puzzle has the id {quoted(self.wanted_id)}"
            yield InputError(cause, Location(label), nearest(self.wanted_id, others))
        else:
            yield InputError("the file holds no puzzle", Location(label), "begin one with `game: ...`")

    def _id_of(self, node: Node) -> str:
        fields = node.value.items() if isinstance(node.value, dict) else ()
        ids = (field.value for key, field in fields if match_name(key, ["id"]))
        return next((text for text in ids if isinstance(text, str)), self.stem)
