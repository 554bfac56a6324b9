"""The plain interpreter. What it does with ground rules is what they mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from hive_model.core import limits
from hive_model.core.board import members
from hive_model.core.errors import InputError
from hive_model.core.evaluate import Frame, Meanings
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import MOVER, Move, MoveKind, Requirement, Rules, State, Template, Turn, Update
from hive_model.core.turns import Successor, list_turns, stops_first


class Step(NamedTuple):
    """What a move did."""

    state: State
    ended_turn: bool


class Interpreter:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._meaning = Meanings()
        self._sites_of: dict[Move, dict[str, int]] = {}
        self._counters = [index for index, variable in enumerate(rules.variables) if variable.type == "count"]

    def evaluate(self, expr: Expr, state: State, sites: Mapping[str, int] | None = None) -> int:
        """The value of `expr`; `sites` gives a site's index for each parameter."""
        bound = {name: 1 << site for name, site in sites.items()} if sites else {}
        return self._meaning[expr](Frame(state, bound, {}))

    def evaluator(self, state: State) -> Callable[[Expr], int]:
        """For several expressions in one state, which then share the work on their common parts."""
        frame, meaning = Frame(state, {}, {}), self._meaning
        return lambda expr: meaning[expr](frame)

    def winners(self, state: State) -> frozenset[int] | None:
        """Who has won a finished game, which is nobody in a draw; None while it goes on."""
        frame, rules = Frame(state, {}, {}), self.rules
        if not self._meaning[rules.finished](frame):
            return None
        return frozenset(player for player, has_won in enumerate(rules.won) if self._meaning[has_won](frame))

    def winner(self, state: State) -> int | None:
        """The first of the winners, for an output that names one."""
        return min(self.winners(state) or (), default=None)

    def is_finished(self, state: State) -> bool:
        return bool(self._meaning[self.rules.finished](Frame(state, {}, {})))

    def is_out(self, state: State, player: int) -> bool:
        return bool(self.evaluate(self.rules.out[player], state))

    def is_side_out(self, state: State, player: int) -> bool:
        return bool(self.evaluate(self.rules.side_out[player], state))

    def legal_moves(self, state: State) -> list[Move]:
        if self.is_finished(state):
            return []
        frame = Frame(state, {}, {})
        return [
            Move(index, sites)
            for index, kind in enumerate(self.rules.kinds)
            if kind.player == state[MOVER]
            for sites in self._choices(kind, frame)
        ]

    def _choices(self, kind: MoveKind, frame: Frame) -> list[tuple[int, ...]]:
        if not kind.params:
            return [()] if self._meaning[kind.playable](frame) else []
        firsts = members(self._meaning[kind.domains[0]](frame))
        if len(kind.params) == 1:
            return [(first,) for first in firsts]
        seconds = self._meaning[kind.domains[1]]
        return [(a, b) for a in firsts for b in members(seconds(frame.binding(kind.params[0], a)))]

    def broken(self, state: State, move: Move) -> list[Requirement]:
        """The requirements that the move does not meet, in the spec's order."""
        frame = self._frame(state, move)
        return [r for r in self.rules.kinds[move.kind].requirements if not self._meaning[r.holds](frame)]

    def is_meant(self, state: State, move: Move) -> bool:
        """False if the move's `ends_turn` is a condition, and selects its other kind here."""
        needs = self.rules.kinds[move.kind].requirements
        return all(need.is_stated or self._meaning[need.holds](self._frame(state, move)) for need in needs)

    def is_legal(self, state: State, move: Move) -> bool:
        own = self.rules.kinds[move.kind].player == state[MOVER]
        return own and not self.broken(state, move) and not self.is_finished(state)

    def step(self, state: State, move: Move) -> Step:
        return Step(self.play(state, move), self.rules.kinds[move.kind].ends_turn)

    def play(self, state: State, move: Move) -> State:
        """Make a legal move."""
        kind = self.rules.kinds[move.kind]
        state = self._assign(kind.effects, self._frame(state, move))
        if kind.ends_turn and not self._meaning[self.rules.finished](frame := Frame(state, {}, {})):
            return self._assign(self.rules.handover[kind.player], frame)
        return state

    def stops(self, step: Step) -> bool:
        """The move ended the turn or the game."""
        return step.ended_turn or self.is_finished(step.state)

    def successors(self, state: State) -> Iterator[Successor[State]]:
        for move in self.legal_moves(state):
            step = self.step(state, move)
            yield move, step.state, self.stops(step)

    def updated(self, state: State, update: Update) -> State:
        return self._assign(update, Frame(state, {}, {}))

    def turns(self, state: State) -> Iterator[tuple[Turn, State]]:
        """Yield each state in which the mover can finish this turn or the game, with one way to it."""
        return list_turns(state, lambda inside: stops_first(self.successors(inside)))

    def fill(self, template: Template, state: State, move: Move | None = None) -> str:
        frame = self._frame(state, move) if move else Frame(state, {}, {})
        return "".join(part if isinstance(part, str) else self._describe(part, frame) for part in template)

    def _describe(self, expr: Expr, frame: Frame) -> str:
        value = self._meaning[expr](frame)
        if expr.sort is Sort.SET:
            return ", ".join(self.rules.board.named(value)) or "nothing"
        return str(value) if expr.sort is Sort.INT else str(bool(value)).lower()

    def _frame(self, state: State, move: Move) -> Frame:
        if (sites := self._sites_of.get(move)) is None:
            named = zip(self.rules.kinds[move.kind].params, move.sites, strict=True)
            sites = self._sites_of[move] = {name: 1 << site for name, site in named}
        return Frame(state, sites, {})

    def _assign(self, update: Update, frame: Frame) -> State:
        values, meaning = list(frame.state), self._meaning
        for index, expr in update.items():
            values[index] = meaning[expr](frame)
        for index in self._counters:
            if abs(values[index]) > limits.COUNTER:
                raise InputError(
                    f"{self.rules.variables[index].name} grows past the limit of {limits.COUNTER}"
                )
        return tuple(values)
