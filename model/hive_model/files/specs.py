"""Finding and reading spec files."""

from __future__ import annotations

import os
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml

from hive_model.core import limits
from hive_model.core.errors import InputError, nearest, quoted
from hive_model.files.decoding import read_text
from hive_model.files.documents import parse_document
from hive_model.spec.extension import extended
from hive_model.spec.nodes import Node, match_name, prose
from hive_model.spec.options import Option
from hive_model.spec.spec import FORMAT, OTHER_SECTIONS, RULE_SECTIONS, SHIPPED_FOLDER, Spec

SECTIONS = ["format", "name", "title", "extends", "remove", *RULE_SECTIONS, *OTHER_SECTIONS]
_REQUIRED = ["board", "players", "state", "moves", "wins"]
_MOST_BYTES = 1 << 20


def shipped_games() -> dict[str, Path]:
    return dict(_shipped())


@cache
def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED_FOLDER.glob("*.yaml"))}


def find_spec(game: str | os.PathLike[str], folder: Path = Path()) -> Spec:
    """A shipped game by its name, or else the spec at a path relative to `folder`."""
    path = _path_of(game, folder)
    return parse_spec(read_text(path, _MOST_BYTES), str(path))


def shipped_name(text: str) -> str | None:
    return match_name(text.strip().replace("&", "and"), shipped_games())


def looks_like_a_spec(text: str) -> bool:
    """In YAML or JSON. A spec with a slip in it is still known by this, and so reported as a spec."""
    return bool(re.search(r"""(?m)^(?:extends|board) *:|^(?: {1,4}|\t)"extends" *:|"notation" *:""", text))


def _path_of(game: str | os.PathLike[str], folder: Path) -> Path:
    text, shipped = str(game).strip(), shipped_games()
    if isinstance(game, str) and (name := shipped_name(text)):
        path = shipped[name]
    else:
        path = folder / text.replace("\\", "/")
        if not (Path(text).suffix or "/" in text or os.path.isfile(path)):  # noqa: PTH113 (never raises)
            raise InputError(
                f"{quoted(text)} is neither a shipped game nor a spec's file", None, nearest(text, shipped)
            )
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise InputError(f"{quoted(text)} is not a file", None, "name a spec's file")
    return path


def parse_spec(text: str, file: str, extending: tuple[str, ...] = ()) -> Spec:
    """`extending` holds the files that have led here by their `extends`."""
    sections = _sections(text, file)
    if "extends" not in sections:
        return _spec(text, file, None)
    named, chain = sections["extends"], (*extending, file)
    try:
        path = _path_of(named.text(), Path(file).parent)
        if os.path.realpath(path) in map(os.path.realpath, chain):
            circle = " extends ".join(Path(link).name for link in (*chain, str(path)))
            raise named.error(
                f"the specs extend each other in a circle: {circle}", "name a spec that stands alone"
            )
        if len(chain) > limits.EXTENSIONS:
            raise named.error(f"the chain of extends is longer than the limit of {limits.EXTENSIONS}")
        base = parse_spec(read_text(path, _MOST_BYTES), str(path), chain)
    except InputError as error:
        if error.where and not error.where.line:
            raise named.error(f"extends {quoted(named.value)}: {error.cause}", error.fix) from None
        raise error.at(named.where) from None
    return _spec(text, file, base)


@lru_cache(maxsize=32)
def _sections(text: str, file: str) -> dict[str, Node]:
    document = parse_document(text, file)
    document.refuse_later_format(FORMAT, "spec")
    sections = document.fields(SECTIONS, what="a section of a spec")
    if "extends" not in sections:
        if "remove" in sections:
            raise sections["remove"].error("there is no base to remove anything from", "add `extends: GAME`")
        document.fields(SECTIONS, _REQUIRED)
    return sections


@lru_cache(maxsize=32)
def _spec(text: str, file: str, base: Spec | None) -> Spec:
    sections = _sections(text, file)
    named = sections.get("name", Node(None))
    name = Path(file).stem if named.value is None else named.text()
    if base:
        where = sections.get("remove", sections["extends"]).where
        sections = extended(base.sections, sections | {"name": Node(name, named.where, "name", bare=False)})
        merged = Node(sections, where, "the spec")
        merged.fields(SECTIONS, _REQUIRED)
        text = yaml.safe_dump(
            _plain(merged), sort_keys=False, allow_unicode=True, width=limits.DOCUMENT_CHARACTERS
        )
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise merged.error(
                f"with its base the spec is longer than the limit of {limits.DOCUMENT_CHARACTERS >> 10} KB"
            )
    declared = sections.get("options", Node(None)).entries()
    options = {key: Option.declared(key, node) for key, node in declared.items()}
    return Spec(name, prose(sections, "title", name), file, text, sections, options, base)


def _plain(node: Node) -> Any:
    """Data that reads back as the node does. In `{joins: a, b}`, b belongs to the value before it."""
    if isinstance(node.value, list):
        return list(map(_plain, node.value))
    if not isinstance(node.value, dict):
        return node.data() if str(node.data()).lower() == str(node.value).lower() else node.value
    data: dict[str, Any] = {}
    for key, entry in node.value.items():
        last = next(reversed(data), None)
        if entry.stray and last and isinstance(node.value[last].value, str) and node.value[last].bare:
            data[last] = f"{data[last]}, {key}"
        else:
            data[key] = _plain(entry)
    return data
