"""Moves from text, as people type them."""

from __future__ import annotations

import re
from typing import NamedTuple

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.rules import Move, Rules

_DASH = r"(?:\s*(?:->|[-x:\u00d7\u2010-\u2015\u2212\u2192])\s*|\s+)"
_MOVE_NUMBER = re.compile(r"\d*(\.+|\u2026)")
_GAP = re.compile(r"[\s,;]*")
_BOUNDARY = r"(?![^\s,;|!?#+.$\"'{(\[\u2019\u201d\u2020\u2026\u203c\u2047-\u2049])"


class Match(NamedTuple):
    text: str
    """In its proper spelling."""
    sites: tuple[int, ...]
    end: int


class Notation:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._site = f"({'|'.join(sorted(rules.board.names, key=len, reverse=True))})"
        self._patterns: dict[tuple[str, str], re.Pattern[str]] = {}
        shapes = {kind.shape: kind.notation for kind in rules.kinds}
        self._shapes = sorted(shapes.values(), key=lambda notation: -notation.count("{"))

    def _pattern(self, notation: str, tail: str = r"[!?#+.]{0,2}(?![^\s,;])") -> re.Pattern[str]:
        if (notation, tail) not in self._patterns:
            pieces = re.findall(r"\{\w+\}|.", notation)
            loose = {"-": _DASH, " ": r"[\s:]*"}
            body = "".join(
                self._site if piece[0] == "{" else loose.get(piece, re.escape(piece)) for piece in pieces
            )
            self._patterns[notation, tail] = re.compile(body + tail)
        return self._patterns[notation, tail]

    def matches(self, text: str, at: int) -> list[Match]:
        """The moves that begin here, in a text in small letters, the longest first."""
        found = (self._pattern(notation, _BOUNDARY).match(text, at) for notation in self._shapes)
        moves = {match.end(): self.readings(match[0])[0] for match in found if match}
        return [Match(self._rules.notation(moves[end]), moves[end].sites, end) for end in sorted(moves)[::-1]]

    def match_site(self, text: str, at: int) -> Match | None:
        found = self._pattern("{site}", _BOUNDARY).match(text, at)
        return Match(found[1], (self._rules.board.index[found[1]],), found.end()) if found else None

    def readings(self, text: str) -> list[Move]:
        """The move that the text names, once for each player who has such a move; exact spellings first."""
        typed, index = " ".join(text.lower().split()), self._rules.board.index
        found = [
            Move(number, tuple(index[site] for site in match.groups()))
            for number, kind in enumerate(self._rules.kinds)
            if (match := self._pattern(kind.notation).fullmatch(typed))
        ]
        if not found:
            raise InputError(f"{quoted(text)} is not a move of this game", None, self.fix(typed))
        return sorted(found, key=lambda move: self._rules.notation(move) != typed)

    def split(self, text: str) -> list[str]:
        """Several moves typed on one line. What cannot be read stays whole, for `readings` to refuse."""
        typed, moves, at = " ".join(text.lower().split()), list[str](), 0
        while (gap := _GAP.match(typed, at)) and (at := gap.end()) < len(typed):
            ends = [
                match.end()
                for notation in self._shapes
                if (match := self._pattern(notation).match(typed, at))
            ]
            if not ends and (number := _MOVE_NUMBER.match(typed, at)):
                at = number.end()
                continue
            if not ends:
                return [*moves, typed[at:].split(",")[0]]
            moves.append(typed[at : max(ends)])
            at = max(ends)
        return moves

    def fix(self, typed: str) -> str:
        """What to tell somebody who typed this for a move."""
        names = self._rules.board.names
        for word in re.findall(r"[a-z]\d+", typed):
            if word not in names:
                return f"{word} is not a site: {nearest(word, names)}"
        return "moves are written " + ", ".join(self._shapes).replace("{", "<").replace("}", ">")
