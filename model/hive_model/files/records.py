"""A game record: a few header lines, and then numbered moves. It is read as a puzzle with those `moves`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from hive_model.core.errors import InputError, Location, quoted
from hive_model.files.documents import parse_document
from hive_model.files.specs import shipped_name
from hive_model.spec.nodes import Node, match_name
from hive_model.spec.spec import Spec

FindSpec = Callable[[str], Spec]
"""From a record's `game`, which is empty if it names none."""

_TAG = re.compile(r'\s*\[(\w+) +["\u201c](.*)["\u201d] *\]\s*$')
_FIELD = re.compile(r"([^\W\d][\w -]{0,30}?) *:(?:\s+(.*?))?\s*$")
_NUMBERED = re.compile(r"\d+ ?[.)\u2026](?!\d+[./]\d)|turn \d+[.:]", re.IGNORECASE)
_TEXTS = ["format", "id", "title", "game", "author", "source", "date", "comment"]
_NESTED = ["options", "position"]


def is_record(text: str) -> bool:
    """A tag or a move number begins a line, where YAML and JSON have none."""
    for found in re.finditer(r"(?m)^.+", text):
        if _TAG.match(found[0]) or _NUMBERED.match(found[0]):
            return True
        if found[0].startswith(("{", "[", "- ", "--- ")) or found[0] == "---":
            break
    return False


def parse_records(text: str, file: str, find: FindSpec) -> Iterator[Node | InputError]:
    """A tag, or a `game:` line, after some moves begins the next game."""
    lines = text.split("\n")
    first, moves = 0, None
    for number, line in enumerate([*lines, "game:"]):
        field = _FIELD.match(line)
        begins = _TAG.match(line) or (field and match_name(field[1], ["game", "event", "id", "title"]))
        if number == len(lines) or (begins and moves is not None):
            try:
                yield _record(
                    lines[first:number],
                    (number if moves is None else moves) - first,
                    Location(file, first + 1),
                    find,
                )
            except InputError as error:
                yield error
            first, moves = number, None
        elif moves is None and (_NUMBERED.match(line.lstrip()) or _follows_tags(lines, first, number)):
            moves = number


def _follows_tags(lines: list[str], first: int, number: int) -> bool:
    """After tags the moves need no numbers."""
    line = lines[number]
    return bool(
        line.strip()
        and not (_TAG.match(line) or _FIELD.match(line))
        and any(map(_TAG.match, lines[first:number][-8:]))
    )


def _record(lines: list[str], header_lines: int, start: Location, find: FindSpec) -> Node:
    from difflib import get_close_matches

    fields, others = dict[str, Node](), dict[str, Node]()
    for name, node in _headers(lines[:header_lines], start):
        known = match_name(name, [*_TEXTS, *_NESTED, "moves"])
        if not known and (meant := get_close_matches(name.lower(), [*_NESTED, "game", "moves"], 1, 0.85)):
            raise node.error(f"{quoted(name)} is not a header of a record", f"did you mean {meant[0]!r}?")
        if known in fields:
            raise node.error(f"{known} is given twice", "keep one of them")
        (fields if known else others)[known or name] = node
    text = "\n".join(lines[header_lines:])
    moves = Node(text, Location(start.file, (start.line or 1) + header_lines, 1), "moves", source=text)
    fields["moves"] = replace(moves, value=[*fields.get("moves", Node(None)).items(), moves])
    if "title" not in fields and (event := match_name("event", others) or match_name("", others)) is not None:
        fields["title"] = others.pop(event)
    if "game" not in fields and "title" in fields and shipped_name(fields["title"].text()):
        fields["game"] = fields["title"]
    if options := _options(fields["game"].text() if "game" in fields else "", others, find):
        fields["options"] = Node(fields.get("options", Node(None)).entries() | options, start, "options")
    meta = {name or "note": node for name, node in others.items()}
    return Node(fields | ({"meta": Node(meta)} if meta else {}), start)


def _headers(lines: list[str], start: Location) -> Iterator[tuple[str, Node]]:
    """Yield each name with its value. A line of prose has an empty name."""
    before = (start.line or 1) - 1
    for number, line in enumerate(lines):
        where, found = Location(start.file, before + number + 1), _TAG.match(line) or _FIELD.match(line)
        if found and (nested := match_name(found[1], _NESTED)):
            block = re.match(r"(?:\n(?:[ \t].*)?(?=\n|$))*", "\n" + "\n".join(lines[number + 1 :]))
            text = "\n" * (before + number) + f"{nested}: {found[2] or ''}{block[0] if block else ''}"
            yield nested, parse_document(text, start.file).entries()[nested]
        elif found and not re.fullmatch(r"[?.]+", value := found[2] or ""):  # which stands for "not known"
            yield found[1], Node(re.sub(r'^"(.*)"$', r"\1", value), where, found[1], bare=False)
        elif not found and line[:1].strip() and not line.startswith(("#", "//", "```")):
            yield "", Node(line.strip(), where, "title", bare=False)


def _options(game: str, headers: dict[str, Node], find: FindSpec) -> dict[str, Node]:
    """Take out the headers that name an option. `Players: Ann, Ben` is not a number, and so is none."""
    chosen = {}
    with contextlib.suppress(InputError):  # the puzzle's reader reports it
        options = find(game).options
        for header, node in list(headers.items()):
            name = match_name(header, options)
            if name and (type(options[name].default) is not int or re.search(r"^\d", node.text())):
                chosen[name] = headers.pop(header)
    return chosen
