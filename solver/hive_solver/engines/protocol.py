"""What every engine answers. Deepening, keys, lines and proofs are built on this alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Protocol

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_solver.runtime.budget import Budget

Proposer = Callable[[Question], list[Turn]]
"""The turns that the mover is likeliest to want, the best first."""


class Engine(Protocol):
    """One back end on one game's rules. A call that cannot finish raises `LimitError`."""

    name: str

    def legal_moves(self, state: State) -> list[Move]: ...

    def wins(self, question: Question, budget: Budget) -> bool: ...

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        """Yield the mover's winning turns, or a defender's refutations.

        A turn runs until it ends or the game does. No two reach the same state.
        """
