"""What every engine answers. Deepening, keys, lines and proofs are built on this alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

from hive_model.rules import Move, State, Turn
from hive_solver.budget import Budget


class Engine(Protocol):
    """One back end on one game's rules. A call that cannot finish raises `LimitError`.

    `turns` counts the attacker's turns still to end, one under way included. With none left, or
    with the attacker out, only a game that the attacker has won already counts as a win.
    """

    name: str

    def legal_moves(self, state: State) -> list[Move]: ...

    def wins(self, state: State, attacker: int, turns: int, budget: Budget) -> bool:
        """Does the attacker win within `turns`, whatever the others do?"""

    def good_turns(self, state: State, attacker: int, turns: int, budget: Budget) -> Iterator[Turn]:
        """Lazily, the mover's ways to finish this turn that get the mover's side what it wants.

        For the attacker, those that win within `turns`; for anyone else, those after which the
        attacker does not. A turn runs until it ends or the game does. No two reach one state.
        """
