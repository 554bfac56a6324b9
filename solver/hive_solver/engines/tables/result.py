"""What a table says of a position."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from hive_model.core.rules import State
from hive_solver.engines.native.kernels.index_format import OPEN


class Result(NamedTuple):
    """An exact result. Without a winner, nobody can force a win."""

    winner: int | None
    win_in: int | None

    @classmethod
    def of_value(cls, value: int, mover: int) -> Result:
        """From a byte of an indexed table."""
        return cls(None, None) if value == OPEN else cls(mover ^ value & 1, value // 2 + 1)


class EndgameTable(Protocol):
    def probe(self, state: State) -> Result | None:
        """None where the table does not settle it. Of sides that can each force a shared win, the fastest."""

    def distance(self, state: State, player: int) -> int | None:
        """The turns within which the table shows the player's side to win."""
