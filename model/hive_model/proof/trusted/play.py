"""The rules at work in real positions."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from hive_model.core.errors import quoted
from hive_model.proof.trusted.board import NOTHING
from hive_model.proof.trusted.expressions import fixed
from hive_model.proof.trusted.flaws import FlawError, need
from hive_model.proof.trusted.folding import join
from hive_model.proof.trusted.paths import members
from hive_model.proof.trusted.rules import Rules, Update, Variable
from hive_model.proof.trusted.terms import MEMO, Frame, State, frame_of
from hive_model.spec.nodes import Node

Move = tuple[int, ...]
"""The index of its kind, and then of each of its sites."""


class Play:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._finished = rules, rules.finished.run
        self._legal = [join("and", kind.requirements) for kind in rules.kinds]
        self._site = f"({'|'.join(map(re.escape, sorted(rules.board.names, key=len, reverse=True)))})"
        self.written, self.parsed = lru_cache(1 << 16)(self._written), lru_cache(1 << 16)(self._parsed)

    def _written(self, move: Move) -> str:
        sites = [*(self.rules.board.names[site] for site in move[1:]), ""]
        return "".join(map(str.__add__, self.rules.kinds[move[0]].notation, sites))

    def _parsed(self, player: int, text: str) -> Move:
        for index, kind in enumerate(self.rules.kinds):
            pattern = self._site.join(map(re.escape, kind.notation))
            if kind.player == player and (found := re.fullmatch(pattern, text)):
                return (index, *map(self.rules.board.names.index, found.groups()))
        raise FlawError(f"{quoted(text)} is not a legal move of the side that the strategy plays")

    def legal_moves(self, f: Frame) -> list[Move]:
        """In a game that is not finished."""
        moves: list[Move] = []
        for index, kind in enumerate(self.rules.kinds):
            if kind.player != f[0]:
                continue
            if not kind.choices:
                moves += [(index,)] if kind.playable.run(f) else []
            elif len(kind.choices) == 1:
                moves += [(index, site) for site in members(kind.choices[0].run(f))]
            else:
                for first in members(kind.choices[0].run(f)):
                    f[-3] = 1 << first
                    moves += [(index, first, site) for site in members(kind.choices[1].run(f))]
        return moves

    def is_legal(self, f: Frame, move: Move) -> bool:
        """For a move of the mover's, in a game that is not finished."""
        f[-1], f[-2] = 1 << move[len(move) > 1], 1 << move[-1]
        return bool(self._legal[move[0]].run(f))

    def step(self, f: Frame, move: Move) -> tuple[Frame, bool]:
        """Make a legal move. Returns the next frame, and whether the turn ended."""
        kind = self.rules.kinds[move[0]]
        f[-1], f[-2] = 1 << move[len(move) > 1], 1 << move[-1]
        f = updated(f, kind.effects)
        ended = not f[1]
        if ended and not self._finished(f):
            f = updated(f, self.rules.handover(kind.player))
        return f, ended

    def position(self, node: Node, moves: list[str]) -> State:
        """A position as a puzzle file writes it, and then some moves, whose history the rules then heed."""
        rules = self.rules
        stored = [variable for variable in rules.variables if variable.stored]
        start = node is NOTHING or (isinstance(node.value, str) and node.choice(["start"], "a position"))
        values = [
            0,
            0,
            *(fixed(rules.value(v, "start" if start and v.stored else "default")) for v in rules.variables),
        ]
        if not start:
            fields = node.fields(["to_move", *{v.name for v in stored if not v.player}, *rules.players])
            values[0] = rules.players.index(fields["to_move"].choice(rules.players, "a player"))
            own = {variable.name for variable in stored if variable.player}
            for variable in stored:
                home = fields.get(variable.player, NOTHING).fields(own) if variable.player else fields
                if variable.name in home:
                    values[variable.term.value] = self._stated(variable, home[variable.name])
        f = updated(updated(frame_of(tuple(values)), rules.completion), rules.offers[values[0]])
        begun = Counter([state_of(f)])
        for text in moves:
            move = self.parsed(f[0], text)
            need(not self._finished(f) and self.is_legal(f, move), f"the puzzle's {quoted(text)} is illegal")
            f, ended = self.step(f, move)
            if rules.repetitions and ended and not self._finished(f):
                begun[state_of(f)] += 1
                f = frame_of((*state_of(f)[:-1], begun[state_of(f)] >= rules.repetitions))
        if rules.repetitions:
            # Other repetitions do not matter: a win that repeats a position can be cut short.
            rules.bar(
                [s for s, times in begun.items() if times >= rules.repetitions - 1 and s != state_of(f)]
            )
        return state_of(f)

    def _stated(self, variable: Variable, node: Node) -> int:
        if variable.term.sort == "set":
            return self.rules.board.sites(node)
        return node.integer() if variable.term.sort == "int" else node.flag()


def updated(f: Frame, update: Update) -> Frame:
    after = f.copy()
    after[MEMO] = {}
    for variable, value in update.items():
        after[variable.value] = value.run(f)
    return after


def state_of(f: Frame) -> State:
    return tuple(f[:MEMO])
