"""What a proof claims, in words. Nothing that its author chose freely stands in them without quotes."""

from __future__ import annotations

import hashlib
import math
import re
from pathlib import Path
from typing import Any

import hive_specs

from hive_model.core import limits
from hive_model.core.errors import quoted
from hive_model.files.documents import parse_document
from hive_model.proof.trusted.board import NOTHING
from hive_model.proof.trusted.flaws import field, need
from hive_model.proof.trusted.paths import members
from hive_model.proof.trusted.play import Play
from hive_model.proof.trusted.rules import RULE_SECTIONS, Rules, sections_of
from hive_model.proof.trusted.terms import Term
from hive_model.spec.nodes import Node


class Setting:
    """The rules and the position that a proof speaks of."""

    def __init__(self, proof: dict[str, Any]) -> None:
        spec, puzzle = field(proof, "spec", dict), field(proof, "puzzle", dict)
        text, self._name = field(spec, "text", str), field(puzzle, "game", str)
        self._hash = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
        need(self._hash == spec.get("sha256"), "the spec's text does not match its hash")
        self._sections = sections_of(parse_document(text, "the spec"))
        self.rules = Rules(self._sections, Node.of(puzzle.get("options")))
        self.play = Play(self.rules)
        position = NOTHING if puzzle.get("position") is None else Node.of(puzzle["position"])
        self.start = self.play.position(position, field(puzzle, "moves", list, []))
        self.to_move = self.rules.players[self.start[0]]
        self.player = self.rules.players.index(field(puzzle, "player", str, self.to_move))
        self._asked = puzzle.get("win_in")

    def strategies(self, proof: dict[str, Any]) -> list[tuple[str, int, float, list[Any]]]:
        """For each strategy: its part of the proof, the attacker, the attacker's turns, and the nodes."""
        found: list[tuple[str, int, float, list[Any]]] = []
        for name in ("win", "no_win"):
            if name in proof:
                turns = field(proof[name], "turns", int)
                need(0 <= turns <= limits.TURNS, "it claims nothing")
                found.append((name, self.player, turns, field(proof[name], "nodes", list)))
        if "draw" in proof:
            need(not found, "it claims both a draw and something else")
            for player, name in enumerate(self.rules.players):
                found.append(("draw", player, math.inf, field(proof["draw"], name, list)))
        need(found, "it claims nothing")
        return found

    def claim(self, proof: dict[str, Any]) -> str:
        turns = {name: turns for name, _, turns, _ in self.strategies(proof)}
        options = "".join(
            f", {_plain(name)}: {_option(value)}"
            for name, value in self.rules.options.items()
            if value != self.rules.defaults[name]
        )
        return f"under {self._which_rules()}{options}, with {self.to_move} to move: {self._verdict(turns)}"

    def _verdict(self, turns: dict[str, float]) -> str:
        player, win, no_win = self.rules.players[self.player], turns.get("win"), turns.get("no_win")
        if len(side := self.rules.sides[self.player]) > 1:
            player = f"the team of {' and '.join(self.rules.players[p] for p in side)}"
        if "draw" in turns:
            return "a draw: nobody has a forced win in any number of turns"
        if win is None:
            claim = f"{player} has no forced win within {_turns(no_win or 0)}"
            if type(self._asked) is int and (no_win or 0) < self._asked:
                claim += f"; not covered: the puzzle's question, whether there is one within {self._asked}"
            return claim
        if win == 0:
            return f"{player} has won already"
        if no_win == win - 1:
            return f"{player} wins in {_turns(win)} against every defence, and no sooner"
        least = f", and not within {no_win}" if no_win else ""
        least += f"; not covered: that {win} is the least"
        return f"{player} wins within {_turns(win)} against every defence{least}"

    def _which_rules(self) -> str:
        """Comments, properties and the like may differ from the shipped spec's; the rules may not."""
        held = f"the rules that the proof holds (spec {self._hash[:12]})"
        shipped = {path.stem: path for path in Path(hive_specs.__file__).parent.glob("*.yaml")}
        if self._name not in shipped:
            return f"{held} for {quoted(self._name)}, which is not a shipped game"
        theirs = sections_of(parse_document(shipped[self._name].read_text("utf-8"), self._name))
        if all(repr(self._sections[name].data()) == repr(theirs[name].data()) for name in RULE_SECTIONS):
            return f"the rules of {self._name}"
        return f"{held}, which are NOT those of the shipped {self._name}"

    def values(self) -> dict[str, Any]:
        """Every variable in the position, those of the turn included."""
        found: dict[str, Any] = {"to_move": self.to_move, "underway": bool(self.start[1])}
        for term, name, player, _, _ in self.rules.variables:
            value: Any = self.start[term.value]
            if term.sort == "set":
                value = sorted(self.rules.board.names[site] for site in members(value))
            found[f"{name}[{player}]" if player else name] = bool(value) if term.sort == "bool" else value
        return found


def _plain(word: str) -> str:
    return word if re.fullmatch(r"[\w-]{1,40}", word, re.ASCII) else quoted(word)


def _option(value: Any) -> str:
    if isinstance(value, Term):
        return str(bool(value.value) if value.sort == "bool" else value.value)
    return _plain(value) if isinstance(value, str) else str(list(value))


def _turns(count: float) -> str:
    return f"{count} turn{'' if count == 1 else 's'}"
