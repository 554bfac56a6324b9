"""What a FILE argument names: a file, standard input, `FILE#ID`, or a puzzle's own one-line text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hive_model.core.errors import InputError, Location, nearest, quoted
from hive_model.files.decoding import file_name
from hive_model.files.documents import parse_documents, read_documents
from hive_model.spec.nodes import Node, match_name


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

    def nodes(self) -> Iterator[Node | InputError]:
        """One for each puzzle, or an error in its place. There is at least one."""
        label = "the argument" if self.is_text else file_name(self.name)
        documents = parse_documents(self.name, label) if self.is_text else read_documents(self.name)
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
