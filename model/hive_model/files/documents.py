"""YAML, JSON and JSON Lines as located nodes.

YAML's own typing is never applied, so `no`, `010` and `1e3` stay text until a reader asks for a
flag or a number, and no tag builds an object.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from hive_model.core import limits
from hive_model.core.errors import InputError, Location, quoted
from hive_model.files.decoding import file_name, read_text
from hive_model.spec.nodes import Node

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_DIVIDER = re.compile(r"(---|\.\.\.)(?=\s|$)|%YAML.*|```\w*\s*$")
_IDLE = re.compile(r"\s*(#|//|$)")


def read_documents(path: str | os.PathLike[str]) -> Iterator[Node | InputError]:
    """Each document of a file. One that cannot be read gives its error, and the rest still come."""
    try:
        text = read_text(path)
    except InputError as error:
        yield error
    else:
        yield from parse_documents(text, file_name(path))


def read_document(path: str | os.PathLike[str]) -> Node:
    return parse_document(read_text(path), file_name(path))


def parse_document(text: str, file: str) -> Node:
    documents = parse_documents(text, file)
    first = next(documents, InputError("the file is empty", Location(file)))
    if isinstance(first, InputError):
        raise first
    if (second := next(documents, None)) is not None:
        raise InputError("a second document begins here", second.where, "keep one document in this file")
    return first


def parse_documents(text: str, file: str) -> Iterator[Node | InputError]:
    unreadable = 0
    for line, chunk in _split(text):
        if unreadable == limits.UNREADABLE_IN_A_ROW:
            cause = f"{unreadable} documents in a row cannot be read, so the rest are left"
            yield InputError(cause, Location(file, line), "is this the right file?")
            return
        try:
            document = _parse(chunk, Location(file, line))
        except InputError as error:
            unreadable += 1
            yield error
        else:
            unreadable = 0
            if document.value is not None:
                yield document


def _split(text: str) -> Iterator[tuple[int, str]]:
    """Documents with their first lines, cut before parsing so that one fault spoils one of them."""
    first, lines, size = 1, list[str](), 0
    for number, found in enumerate(re.finditer(r".*\n?", text), 1):
        line = found[0]
        divider = _DIVIDER.match(line)
        if lines and (divider or (line.startswith("{") and not _awaits_value(lines))):
            yield first, "".join(lines)
            lines = []
        if divider:
            line = " " * divider.end() + line[divider.end() :]
        if not lines:
            first, size = number, 0
            if _IDLE.match(line):
                continue
            if line.lstrip().startswith("{") and line.rstrip(" \t\n,").endswith("}") and _balanced(line):
                yield number, line.rstrip(" \t\n,")
                continue
        if size <= limits.DOCUMENT_CHARACTERS:  # more is not needed to refuse it
            lines.append(line)
        size += len(line)
    if lines:
        yield first, "".join(lines)


def _awaits_value(lines: list[str]) -> bool:
    """The document is a list, or stops inside one. A line of JSON that is cut short spoils no other."""
    first = lines[0].strip()
    is_cut_line = len(lines) == 1 and first.startswith("{") and not first.endswith("[")
    return first.startswith("[") or (lines[-1].rstrip().endswith(("[", ",")) and not is_cut_line)


def _balanced(line: str) -> bool:
    return line.count("{") <= line.count("}")


def _parse(text: str, start: Location) -> Node:
    if len(text) > limits.DOCUMENT_CHARACTERS:
        cause = f"this document is longer than the limit of {limits.DOCUMENT_CHARACTERS >> 10} KB"
        raise InputError(cause, start, "write one puzzle a line, or put `---` between them")
    text = re.sub(r"(?m)^[ \u00a0]+|(?<=[:,-])\u00a0", lambda gap: " " * len(gap[0]), text)
    if "\n" not in text and (node := _parse_json(text, start)):
        return node
    try:
        return _Builder(text, start).document()
    except yaml.YAMLError as error:
        if node := _parse_json(text, start) or _parse_with_tabs(text, start):
            return node
        raise _explained(error, text, start) from None


def _parse_json(text: str, start: Location) -> Node | None:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f"{quoted(key)} is given twice", start, "keep one of them")
            found[key] = value
        return found

    try:
        data = json.loads(text, object_pairs_hook=once_each)
        if "\\ud" in text.lower():  # half of a pair, as a cut emoji leaves, cannot be written out again
            data = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(data, ensure_ascii=False)))
    except InputError:
        raise
    except (ValueError, RecursionError):
        return None
    return Node.of(data, start, "the file")


def _parse_with_tabs(text: str, start: Location) -> Node | None:
    """Tabs stand for spaces, provided that their width does not change the meaning."""
    if "\t" not in text:
        return None
    readings = []
    for width in (2, 4, 8):
        try:
            readings.append(_Builder(text.expandtabs(width), start).document())
        except (yaml.YAMLError, InputError):
            continue
    shapes = {re.sub(r" +", " ", json.dumps(reading.data())) for reading in readings}
    return readings[0] if len(shapes) == 1 else None


def _explained(error: yaml.YAMLError, text: str, start: Location) -> InputError:
    first = start.line or 1
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        lines = text.rstrip().split("\n")
        line = min(mark.line, len(lines) - 1)
        if line and re.fullmatch(r"\s*\w[^:]*", lines[0]):
            cause = f"{quoted(lines[0].strip())} is not of the form `name: value`"
            return InputError(cause, Location(start.file, first), "put `title:` or `#` before it")
        fix = "check the indentation, brackets and quotes; text with `: ` in it needs quotes"
        if "\t" in lines[line]:
            fix = "indent with spaces, not tabs"
        where = Location(start.file, first + line, mark.column + 1)
        return InputError(f"this is not valid YAML or JSON ({error.problem})", where, fix)
    control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f]", text)
    where = Location(start.file, first + text.count("\n", 0, control.start() if control else 0))
    return InputError("a control character stands in the text", where, "remove it")


class _Builder:
    """Nodes from the parser's events, within the limits on nesting and on what aliases expand to."""

    def __init__(self, text: str, start: Location) -> None:
        self._text, self._start = text, start
        self._events = yaml.parse(text, Loader=_LOADER)
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._size = self._deepest = 0

    def document(self) -> Node:
        found = Node(None, self._start)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                found = self._node(event, "the file", 0)
        return found

    def _node(self, event: Any, label: str, depth: int) -> Node:
        mark, end = event.start_mark, event.end_mark
        where = Location(self._start.file, (self._start.line or 1) + mark.line, mark.column + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise InputError(
                    f"no anchor {quoted(event.anchor)} is complete here", where, "put the text in quotes"
                )
            node, size, deepest = self._anchors[event.anchor]
            self._grow(size, depth + deepest, where)
            return replace(node, label=label)
        if event.tag:
            raise InputError(
                f"the tag {quoted(event.tag)} has no meaning here", where, "put the text in quotes"
            )
        size, outer, self._deepest = self._size, self._deepest, 0
        self._grow(1, depth, where)
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
            node = Node(value, where, label, not event.style, self._text[mark.index : end.index])
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node([self._node(item, label, depth + 1) for item in self._children()], where, label)
        else:
            node = Node(self._mapping(depth + 1), where, label)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size, self._deepest - depth
        self._deepest = max(outer, self._deepest)
        return node

    def _grow(self, size: int, depth: int, where: Location) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            raise InputError(f"the nesting is deeper than the limit of {limits.NESTING}", where)
        if self._size > limits.DOCUMENT_VALUES:
            cause = f"the document expands past the limit of {limits.DOCUMENT_VALUES} values"
            raise InputError(cause, where)

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Node]:
        found: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for event in self._children():
            key = self._node(event, "a key", depth)
            name = key.text()
            following: Any = next(self._events)
            value = self._node(following, name if name.isprintable() else quoted(name), depth)
            after_key = slice(event.end_mark.index, following.end_mark.index)
            stray = value.value is None and ":" not in self._text[after_key]
            if name in found:
                raise key.error(f"{quoted(name)} is given twice", "keep one of them")
            if name == "<<":
                for base in value.items():
                    merged = base.entries() | merged
            else:
                found[name] = replace(value, key_where=key.where, stray=stray)
        return merged | found
