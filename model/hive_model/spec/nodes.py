"""A value in a user's file, with its place. It has no type until the reader asks for one."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError, Location, nearest, quoted

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
_WRAPPING = " \t\n\u00a0\u200b\ufeff\u2018\u2019\u201c\u201d"
_JSON_ATOM = re.compile(r"true|false|-?(0|[1-9]\d{0,30})(\.\d{1,30})?", re.ASCII)
_FLAGS = dict.fromkeys(["true", "yes", "y", "on", "1"], True)
_FLAGS |= dict.fromkeys(["false", "no", "n", "off", "0"], False)


def match_name(text: str, names: Iterable[str]) -> str | None:
    """The one name that `text` spells, whatever its case, separators or plural."""
    names = list(names)
    if text in names:
        return text
    wanted = _folded(text)
    found = [name for name in names if _folded(name) == wanted]
    found = found or [name for name in names if _singular(_folded(name)) == _singular(wanted)]
    return found[0] if len(found) == 1 else None


def prose(fields: Mapping[str, Node], name: str, default: str = "") -> str:
    """An optional field that is meant for people, on one line. It may be left blank."""
    return " ".join(fields[name].text().split()) if name in fields and not fields[name].empty else default


def _folded(text: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", text).strip(_WRAPPING).casefold())


def _singular(word: str) -> str:
    return re.sub(
        r"(?<=[a-z]{2})(ies$|y$|ae$|a$|s$)", lambda end: {"i": "y", "s": ""}.get(end[0][0], end[0][0]), word
    )


@dataclass(frozen=True)
class Node:
    value: str | list[Node] | dict[str, Node] | None
    where: Location | None = None
    label: str = "the file"
    """What messages call it: the key that it stands under."""
    bare: bool = True
    """A scalar written without quotes."""
    source: str = field(default="", repr=False)
    """A scalar as it was written, for placing errors inside it."""
    key_where: Location | None = None
    stray: bool = False
    """Its key stands between braces with no colon after it."""

    @classmethod
    def of(
        cls, data: object, where: Location | None = None, label: str = "the input", depth: int = 0
    ) -> Node:
        """Python data, to be read as a file would be."""
        if isinstance(data, Node):
            return data
        if depth > limits.NESTING:
            raise InputError(f"the nesting is deeper than the limit of {limits.NESTING}", where)
        if isinstance(data, Mapping):
            return cls({str(k): cls.of(v, where, str(k), depth + 1) for k, v in data.items()}, where, label)
        if isinstance(data, list | tuple | set | frozenset):
            return cls([cls.of(item, where, label, depth + 1) for item in data], where, label)
        if data is None or isinstance(data, str):
            return cls(data, where, label, bare=False)
        if isinstance(data, bool | int | float):
            return cls(json.dumps(data), where, label)
        return cls(str(data), where, label, bare=False)

    def error(self, cause: str, fix: str | None = None) -> InputError:
        return InputError(cause, self.where, fix)

    @property
    def empty(self) -> bool:
        return not (self.value.strip() if isinstance(self.value, str) else self.value)

    def _not_a(self, wanted: str, fix: str | None = None) -> InputError:
        shapes: dict[type, str] = {list: "a list", dict: "a mapping", type(None): "empty"}
        return self.error(
            f"{self.label} must be {wanted}, not {shapes.get(type(self.value)) or quoted(self.value)}", fix
        )

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._not_a("text", "put it in quotes" if self.value else "write a value after the colon")
        return self.value

    def _word(self) -> str:
        return self.value.strip(_WRAPPING) if isinstance(self.value, str) else ""

    def integer(self, least: int = 0, most: int = limits.WRITTEN_COUNT) -> int:
        wanted = f"a whole number from {least} to {most}"
        digits = re.fullmatch(r"([+-]?)(\d{1,18})(\.0{1,2})?", self._word(), re.ASCII)
        if not digits:
            raise self._not_a(wanted, "write it in plain digits")
        number = int(digits[1] + digits[2])
        if digits[2].startswith("0") and number >= 8:
            raise self.error(f"{self.label}: {self.value} may be octal or decimal", "drop the leading zero")
        if not least <= number <= most:
            raise self._not_a(wanted)
        return number

    @property
    def is_flag(self) -> bool:
        return self._word().lower() in _FLAGS

    def flag(self) -> bool:
        if not self.is_flag:
            raise self._not_a("true or false")
        return _FLAGS[self._word().lower()]

    def choice(self, names: Iterable[str], what: str) -> str:
        names = list(names)
        found = match_name(self.text(), names)
        if found is None:
            raise self.error(f"{self.label}: {quoted(self.value)} is not {what}", nearest(self.text(), names))
        return found

    def items(self) -> list[Node]:
        """A list. One bare value is a list of one, and no value a list of none."""
        if self.empty:
            return []
        return self.value if isinstance(self.value, list) else [self]

    def words(self) -> list[Node]:
        """A list of names, which may also be typed on one line with spaces or commas between."""
        texts = [(item, item.text()) for item in self.items() if not item.empty]
        return [replace(item, value=word) for item, text in texts for word in re.findall(r"[^\s,;]+", text)]

    def entries(self) -> dict[str, Node]:
        """A mapping whose keys the user chooses."""
        if self.empty:
            return {}
        if not isinstance(self.value, dict):
            raise self._not_a("a mapping", "write `name: value`, with a space after each colon")
        return self.value

    def fields(self, known: Iterable[str], required: Iterable[str] = (), what: str = "") -> dict[str, Node]:
        """A mapping with known keys, under their proper spelling."""
        known, found = list(known), dict[str, Node]()
        for key, node in self.entries().items():
            name, where = match_name(key, known), node.key_where or node.where
            if name is None and node.stray and found and ":" not in key:  # as in {workers: a4, a5}
                before, last = found.popitem()
                if isinstance(last.value, str) and last.bare:
                    found[before] = replace(last, value=f"{last.value}, {key}")
                    continue
            if name is None:
                fix = "put a space after the colon" if ":" in key else nearest(key, known)
                raise InputError(f"{quoted(key)} is not {what or f'a field of {self.label}'}", where, fix)
            if name in found:
                raise InputError(f"{name} is given twice", where, "keep one of them")
            found[name] = node
        for name in required:
            if name not in found or found[name].value is None:
                raise self.error(f"{self.label} has no {name}", f"add `{name}: ...`")
        return found

    def refuse_later_format(self, newest: int, what: str) -> None:
        """Raise `InputError` for a newer format. Call it first, since such a file may have unknown fields."""
        for key, version in self.entries().items():
            if match_name(key, ["format"]) and version.integer(1) > newest:
                cause = f"this {what} has format {version.value}, and this release reads {newest}"
                raise version.error(cause, "upgrade hive-solve")

    def data(self) -> Any:
        """Plain data. A bare scalar becomes a number or a truth value only where JSON would agree."""
        if isinstance(self.value, dict):
            return {key: node.data() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.data() for node in self.value]
        if self.value and self.bare and _JSON_ATOM.fullmatch(self.value):
            return json.loads(self.value)
        return self.value

    def place(self, offset: int) -> Location | None:
        """Where the character at `offset` of this text stands in the file."""
        if not (self.where and self.where.line and self.where.column and self.source):
            return self.where
        # Folding and indentation change only white space, so the other characters can be counted off.
        before = len("".join(self.text()[:offset].split()))
        start = self.source.find("\n") + 1 if self.source[0] in "|>" else int(self.source[0] in "'\"")
        marks = [mark.start() + start for mark in re.finditer(r"\S", self.source[start:])]
        if not marks:
            return self.where
        lines = self.source[: marks[min(before, len(marks) - 1)]].split("\n")
        column = len(lines[-1]) + (1 if len(lines) > 1 else self.where.column)
        return Location(self.where.file, self.where.line + len(lines) - 1, column)
