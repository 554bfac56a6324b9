"""Games and positions, in the game's own words."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from hive_model.core.errors import InputError
from hive_model.core.interpreter import Interpreter
from hive_model.core.question import Question
from hive_model.core.repetition import History, barring, counted, drawing_states
from hive_model.core.rules import MOVER, UNDERWAY, Move, OptionValue, State
from hive_model.files.notation import Notation
from hive_model.files.positions import read_position, write_position
from hive_model.files.specs import find_spec, parse_spec
from hive_model.spec.ground import ground
from hive_model.spec.nodes import Node
from hive_model.spec.options import choose_options
from hive_model.spec.spec import Spec


class Violation(NamedTuple):
    """Why a move is illegal: the name of the rule, and its reason on these very sites."""

    rule: str
    reason: str


class Game:
    """A spec under one choice of options. Get one from `load_game`."""

    def __init__(self, spec: Spec, options: Mapping[str, OptionValue]) -> None:
        self.spec = spec
        self.rules, self.language = ground(spec, options)
        self.interpreter = Interpreter(self.rules)
        self.notation = Notation(self.rules)
        self.barred: frozenset[State] = frozenset()
        """The states that a game's history has made draws by repetition."""

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def options(self) -> Mapping[str, OptionValue]:
        """Every option, with the defaults filled in."""
        return self.rules.options

    @property
    def changed_options(self) -> dict[str, Any]:
        """The options that differ from their defaults, as a puzzle file writes them."""
        changed = {
            name: value for name, value in self.options.items() if value != self.spec.options[name].default
        }
        return {name: list(value) if isinstance(value, tuple) else value for name, value in changed.items()}

    @property
    def players(self) -> tuple[str, ...]:
        return self.rules.players

    def side(self, player: str) -> list[str]:
        """The player's team in the order of play, or the player alone."""
        return [self.players[member] for member in self.rules.sides[self.players.index(player)]]

    @property
    def start(self) -> Position:
        return Position(self, self.rules.start)

    def position(self, written: Mapping[str, Any] | str | Node) -> Position:
        """A position as a puzzle file writes it."""
        node, synonyms = Node.of(written, label="position"), self.spec.teaching.get("synonyms", Node(None))
        return Position(self, read_position(self.interpreter, node, synonyms.entries()))

    def __repr__(self) -> str:
        return f"<Game {self.name} {self.changed_options}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.spec.text, self.spec.file, dict(self.options), self.barred)


@dataclass(frozen=True, eq=False)
class Position:
    """A point in a game, at the start of a turn or inside one. It never changes."""

    game: Game
    state: State
    history: History = field(default=(), repr=False)
    """Kept only under a draw by repetition."""

    def __eq__(self, other: object) -> bool:
        """The same state under the same rules, even if the game was loaded twice."""
        return isinstance(other, Position) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self.state)

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.state, self.game.rules.fingerprint, self.game.barred

    @property
    def to_move(self) -> str:
        return self.game.players[self.state[MOVER]]

    @property
    def winner(self) -> str | None:
        """The first of the `winners`."""
        return next(iter(self.winners), None)

    @property
    def winners(self) -> list[str]:
        """In the order of play: several where a team has won, or sides share a win."""
        return [self.game.players[p] for p in sorted(self.game.interpreter.winners(self.state) or ())]

    @property
    def is_finished(self) -> bool:
        """The game is won or drawn."""
        return self.game.interpreter.is_finished(self.state)

    @property
    def is_drawn(self) -> bool:
        """One of the spec's `draws` has ended the game."""
        return self.is_finished and not self.winners

    @property
    def result(self) -> str | None:
        """How a finished game has ended, in words."""
        if len(winners := self.winners) > 1:
            return f"{', '.join(winners[:-1])} and {winners[-1]} have won"
        return f"{winners[0]} has won" if winners else "the game is drawn" if self.is_finished else None

    @property
    def standing(self) -> dict[str, Any]:
        """Internal: who is to move and how the game has ended, as the commands' JSON gives it."""
        return {
            "to_move": self.to_move,
            "winner": self.winner,
            "winners": self.winners,
            "drawn": self.is_drawn,
        }

    @cached_property
    def legal_moves(self) -> list[str]:
        return sorted(map(self.game.rules.notation, self.game.interpreter.legal_moves(self.state)))

    def parse_move(self, text: str) -> Move:
        """The move that the text names, legal or not; the mover's, where the mover has such a move."""
        readings, interpreter = self.game.notation.readings(text), self.game.interpreter
        own = (move for move in readings if self.game.rules.kinds[move.kind].player == self.state[MOVER])
        return next((move for move in own if interpreter.is_meant(self.state, move)), readings[0])

    def why_illegal(self, move: str) -> Violation | None:
        """The first rule that the move breaks, or None for a legal move."""
        parsed, interpreter = self.parse_move(move), self.game.interpreter
        if self.is_finished:
            return Violation(
                "game-over", "the game is drawn" if self.is_drawn else f"the game is over: {self.result}"
            )
        if self.game.rules.kinds[parsed.kind].player != self.state[MOVER]:
            return Violation("own-turn", f"{self.to_move} is to move, and has no move of this kind")
        for need in interpreter.broken(self.state, parsed):
            return Violation(need.name, interpreter.fill(need.reason, self.state, parsed))
        return None

    def play(self, *moves: str) -> Position:
        """The position after these moves. An illegal one raises `InputError`."""
        position = self
        for move in moves:
            if violation := position.why_illegal(move):
                raise InputError(
                    f"{' '.join(move.split())} is illegal ({violation.rule}): {violation.reason}"
                )
            position = position.after(position.parse_move(move))
        return position

    def after(self, move: Move) -> Position:
        """Internal: the position after a move that is known to be legal."""
        rules, step = self.game.rules, self.game.interpreter.step(self.state, move)
        if not rules.repetition:
            return Position(self.game, step.state)
        history = self.history if self.state[UNDERWAY] else (*self.history, self.state)
        return Position(self.game, counted(rules, history, step), history)

    def for_solving(self) -> Position:
        """Internal: this position in a game whose rules know which repetitions its history has made draws."""
        barred = self.game.barred | drawing_states(self.game.rules, self.history, self.state)
        return self if barred == self.game.barred else replace(self, game=_barring(self.game, barred))

    def ask(self, player: str, turns: int) -> Question:
        """Internal: does the player win from here within so many turns?"""
        return Question(self.game.interpreter, self.state, self.game.players.index(player), turns)

    def to_dict(self) -> dict[str, Any] | None:
        """As a puzzle file writes it; None inside a turn, which a position alone cannot describe."""
        return None if self.state[UNDERWAY] else write_position(self.game.rules, self.state)


def load_game(game: str | os.PathLike[str], options: Mapping[str, Any] | None = None) -> Game:
    """A shipped game by its name, or the spec at a path."""
    return game_of(find_spec(game), options)


def game_from_text(text: str, file: str, options: Mapping[str, Any] | None = None) -> Game:
    return game_of(parse_spec(text, file), options)


def game_of(spec: Spec, options: Mapping[str, Any] | Node | None) -> Game:
    return _grounded(spec, tuple(choose_options(spec.options, Node.of(options, label="options")).items()))


@lru_cache(maxsize=64)
def _grounded(spec: Spec, options: tuple[tuple[str, OptionValue], ...]) -> Game:
    return Game(spec, dict(options))


def _restored(text: str, file: str, options: Mapping[str, Any], barred: frozenset[State]) -> Game:
    game = game_from_text(text, file, options)
    return _barring(game, barred) if barred else game


@lru_cache(maxsize=16)
def _barring(game: Game, barred: frozenset[State]) -> Game:
    stricter = Game.__new__(Game)  # a copy would go by `__reduce__`, which gives back the same game
    vars(stricter).update(vars(game))
    stricter.barred, stricter.rules = barred, barring(game.rules, barred)
    stricter.interpreter = Interpreter(stricter.rules)
    return stricter
