"""Ground rules: one spec under one choice of options, in the intermediate form.

A move of kind K is legal when the game is not finished, `K.player` is to move and every requirement holds.
Playing it assigns `K.effects`, all at once. If K ends the turn and the game is not finished after that, the
player's `handover` is assigned too. A game in which the mover has no move is a win for nobody.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from hive_model.core import build
from hive_model.core.board import Board
from hive_model.core.ir import Expr, Sort

State = tuple[int, ...]
"""One value for each of `Rules.variables`."""

Update = Mapping[int, Expr]
"""New values by variable index, all computed from the old state. Other variables keep theirs."""

Template = tuple[str | Expr, ...]
"""Text with expressions to be filled in."""

OptionValue = int | bool | str | tuple[str, ...]

MOVER = 0
"""The variable that holds the index of the player to move."""
UNDERWAY = 1
"""The variable that says that a turn has begun and not ended. The effects keep it up to date."""


class Move(NamedTuple):
    kind: int
    """An index into `Rules.kinds`."""
    sites: tuple[int, ...]
    """A site's index for each parameter."""


Turn = tuple[Move, ...]


@dataclass(frozen=True)
class Variable:
    name: str
    type: Literal["sites", "site", "count", "flag", "player"]
    """`site` is a set of at most one member."""
    expr: Expr
    player: int | None = None
    """Set for a variable that the spec declares for each player."""
    stored: bool = True
    """Written in position files. The rest are computed by `Rules.arrival`."""
    default: int = 0
    symbol: str | None = None
    """The character that draws it; None for what is not a thing on the board."""
    owner: int | None = None
    """The player whose colour it is drawn in."""

    @property
    def sort(self) -> Sort:
        return self.expr.sort


@dataclass(frozen=True)
class Requirement:
    name: str
    holds: Expr
    reason: Template
    is_stated: bool = True
    """False for the one that tells apart the two kinds of a move whose `ends_turn` is a condition."""

    @property
    def params(self) -> frozenset[str]:
        """The move's sites that it or its reason speaks of."""
        return self.holds.params.union(*(part.params for part in self.reason if isinstance(part, Expr)))


@dataclass(frozen=True, eq=False)
class MoveKind:
    """One of the spec's moves, for one player.

    A move whose `ends_turn` is a condition makes two kinds, of which at most one is legal with the same
    sites. No other two kinds of a player share a notation.
    """

    name: str
    player: int
    notation: str
    """As in "{start}-{end}"."""
    params: tuple[str, ...]
    """At most two, each a site."""
    requirements: tuple[Requirement, ...]
    """In the spec's order, without those that the options make always true."""
    domains: tuple[Expr, ...]
    """The requirements solved for each parameter: the sites open to it, given the earlier ones.

    The last is exact; an earlier one may hold a site that leads to no move.
    """
    playable: Expr
    """Some choice of sites meets every requirement."""
    effects: Update
    ends_turn: bool

    @property
    def shape(self) -> str:
        """The notation, whatever its parameters are called."""
        return re.sub(r"\{\w+\}", "{}", self.notation)


class Repetition(NamedTuple):
    """The game is drawn when the same state begins a turn so many `times`."""

    times: int
    flag: int
    """The variable that says so. A state holds no history, so whoever keeps one sets it."""


@dataclass(frozen=True, eq=False)
class Rules:
    name: str
    options: Mapping[str, OptionValue]
    fingerprint: str
    """A hash of the spec's text and the options."""
    board: Board
    players: tuple[str, ...]
    variables: tuple[Variable, ...]
    kinds: tuple[MoveKind, ...]
    wins: tuple[Expr, ...]
    """For each player: a win holds for a member of their side. `won` settles ties between sides."""
    draw: Expr
    """The game is drawn, unless a win holds."""
    sides: tuple[tuple[int, ...], ...]
    """For each player: the members of their team in the order of play, or the player alone."""
    shares_wins: bool
    """Sides that win at once have all won. Otherwise the one with the first player has."""
    repetition: Repetition | None
    out: tuple[Expr, ...]
    """For each player: takes no more turns."""
    handover: tuple[Update, ...]
    """For each player: what the end of their turn does (the next mover, a fresh turn's variables)."""
    completion: Update
    """Applied first to a position as it is written, to fill in what follows from it."""
    position_requirements: tuple[Requirement, ...]
    """What a completed position must meet. They read only the mover and the stored variables."""
    arrival: Update
    """Applied last to a position as it is written: gives the state at the start of that turn."""
    start: State

    @cached_property
    def has_long_turns(self) -> bool:
        """A turn may hold several moves."""
        return not all(kind.ends_turn for kind in self.kinds)

    @cached_property
    def finished(self) -> Expr:
        return build.or_(*self.wins, self.draw)

    @cached_property
    def won(self) -> tuple[Expr, ...]:
        """For each player: is among the winners."""
        if self.shares_wins:
            return self.wins
        return tuple(
            build.and_(own, *map(build.not_, self.wins[: side[0]]))
            for own, side in zip(self.wins, self.sides, strict=True)
        )

    @cached_property
    def side_out(self) -> tuple[Expr, ...]:
        """For each player: every member of their side is out, so that it never wins in N."""
        return tuple(build.and_(*(self.out[member] for member in side)) for side in self.sides)

    @cached_property
    def leaders(self) -> tuple[int, ...]:
        """The first player of each side."""
        return tuple(sorted({side[0] for side in self.sides}))

    @property
    def has_teams(self) -> bool:
        return len(self.leaders) < len(self.players)

    def are_allies(self, one: int, other: int) -> bool:
        """They are on one side, as a player is with themselves."""
        return one in self.sides[other]

    @property
    def most_moves(self) -> int:
        """No state has more legal moves."""
        return sum(len(self.board.names) ** len(kind.params) for kind in self.kinds)

    def as_written(self, state: State) -> State:
        """Only what a position file holds of the state: the mover and the stored variables."""
        pairs = enumerate(zip(self.variables, state, strict=True))
        return tuple(value if variable.stored or index == MOVER else 0 for index, (variable, value) in pairs)

    def written(self, moves: Iterable[Move]) -> list[str]:
        return [self.notation(move) for move in moves]

    def notation(self, move: Move) -> str:
        kind = self.kinds[move.kind]
        text = kind.notation
        for param, site in zip(kind.params, move.sites, strict=True):
            text = text.replace(f"{{{param}}}", self.board.names[site])
        return text
