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
from hive_model.proof.trusted.play import Play, state_of
from hive_model.proof.trusted.rules import RULE_SECTIONS, Rules, sections_of
from hive_model.proof.trusted.terms import State, Term, frame_of
from hive_model.spec.nodes import Node

_CLAIMS = (("win", "no_win"), ("help", "no_help"), ("saved",), ("draw",))
"""The parts that one proof may hold together."""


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

    def strategies(self, proof: dict[str, Any]) -> list[tuple[str, int, State, float, list[Any]]]:
        """For each strategy: its part of the proof, the attacker, its start, the turns, and the nodes."""
        kinds = [parts for parts in _CLAIMS if proof.keys() & parts]
        need(kinds, "it claims nothing")
        need(len(kinds) == 1, "it makes claims of two kinds")
        found: list[tuple[str, int, State, float, list[Any]]] = []
        for name in (name for name in kinds[0] if name in proof):
            part, players = proof[name], list(enumerate(self.rules.players))
            if name == "draw":
                found += [(name, p, self.start, math.inf, field(part, own, list)) for p, own in players]
                continue
            turns = field(part, "turns", int)
            need(0 <= turns <= limits.TURNS, "it claims nothing")
            if name == "saved":
                start, against = self._after_turn(field(part, "key", list)), field(part, "against", dict)
                rivals = [(p, own) for p, own in players if p not in self.rules.sides[self.player]]
                found += [(name, p, start, turns, field(against, own, list)) for p, own in rivals]
            else:
                found.append((name, self.player, self.start, turns, field(part, "nodes", list)))
        need(found, "it claims nothing")
        return found

    def _after_turn(self, key: list[str]) -> State:
        """The key is one whole turn of the player's side, or nothing if no turn can be played."""
        f, finished = frame_of(self.start), self.rules.finished.run
        stopped = bool(finished(f)) or not self.play.legal_moves(f)
        need(stopped or f[0] in self.rules.sides[self.player], "the player to be saved is not to move")
        for text in key:
            move = self.play.parsed(f[0], text)
            need(not stopped and self.play.is_legal(f, move), f"the key's {quoted(text)} is illegal")
            f, ended = self.play.step(f, move)
            stopped = ended or bool(finished(f))
        need(stopped, "the key is not a whole turn")
        return state_of(f)

    def claim(self, proof: dict[str, Any]) -> str:
        turns = {name: turns for name, _, _, turns, _ in self.strategies(proof)}
        options = "".join(
            f", {_plain(name)}: {_option(value)}"
            for name, value in self.rules.options.items()
            if value != self.rules.defaults[name]
        )
        verdict = self._verdict(turns, proof.get("saved", {}).get("key"))
        return f"under {self._which_rules()}{options}, with {self.to_move} to move: {verdict}"

    def _verdict(self, turns: dict[str, float], key: list[str] | None) -> str:
        player, helped = self.rules.players[self.player], bool(turns.keys() & {"help", "no_help"})
        win, no_win = map(turns.get, ("help", "no_help") if helped else ("win", "no_win"))
        if len(side := self.rules.sides[self.player]) > 1:
            player = f"the team of {' and '.join(self.rules.players[p] for p in side)}"
        if "draw" in turns:
            return "a draw: nobody has a forced win in any number of turns"
        if "saved" in turns:
            after = f"after {', '.join(key)}, " if key else ""
            claim = f"{after}no opponent of {player} has a forced win within {_turns(turns['saved'])}"
            return claim + ("; not covered: whether another turn does as well" if key else "")
        if win is None:
            claim = f"{player} has no forced win within {_turns(no_win or 0)}"
            if helped:
                claim = f"{player} cannot win within {_turns(no_win or 0)}, even if everybody helps"
            if type(self._asked) is int and (no_win or 0) < self._asked:
                claim += f"; not covered: the puzzle's question, whether there is one within {self._asked}"
            return claim
        if win == 0:
            return f"{player} has won already"
        how = "IF EVERYBODY HELPS" if helped else "against every defence"
        if no_win == win - 1:
            return f"{player} wins in {_turns(win)} {how}, and no sooner"
        least = f", and not within {no_win}" if no_win else ""
        least += f"; not covered: that {win} is the least"
        return f"{player} wins within {_turns(win)} {how}{least}"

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
