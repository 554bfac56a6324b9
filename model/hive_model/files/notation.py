"""Moves from text, as people type them."""

from __future__ import annotations

import re

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.rules import Move, Rules

_DASH = r"(?:\s*(?:->|[-x:\u00d7\u2010-\u2015\u2212\u2192])\s*|\s+)"
_MOVE_NUMBER = re.compile(r"\d*(\.+|\u2026)")
_GAP = re.compile(r"[\s,;]*")


class Notation:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._site = f"({'|'.join(sorted(rules.board.names, key=len, reverse=True))})"
        self._patterns: dict[str, re.Pattern[str]] = {}
        shapes = {kind.shape: kind.notation for kind in rules.kinds}
        self._shapes = sorted(shapes.values(), key=lambda notation: -notation.count("{"))

    def _pattern(self, notation: str) -> re.Pattern[str]:
        if notation not in self._patterns:
            pieces = re.findall(r"\{\w+\}|.", notation)
            loose = {"-": _DASH, " ": r"[\s:]*"}
            body = "".join(
                self._site if piece[0] == "{" else loose.get(piece, re.escape(piece)) for piece in pieces
            )
            self._patterns[notation] = re.compile(body + r"[!?#+.]{0,2}(?![^\s,;])")
        return self._patterns[notation]

    def readings(self, text: str) -> list[Move]:
        """The move that the text names, once for each player who has such a move; exact spellings first."""
        typed, index = " ".join(text.lower().split()), self._rules.board.index
        found = [
            Move(number, tuple(index[site] for site in match.groups()))
            for number, kind in enumerate(self._rules.kinds)
            if (match := self._pattern(kind.notation).fullmatch(typed))
        ]
        if not found:
            raise InputError(f"{quoted(text)} is not a move of this game", None, self._fix(typed))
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

    def _fix(self, typed: str) -> str:
        names = self._rules.board.names
        for word in re.findall(r"[a-z]\d+", typed):
            if word not in names:
                return f"{word} is not a site: {nearest(word, names)}"
        return "moves are written " + ", ".join(self._shapes).replace("{", "<").replace("}", ">")
