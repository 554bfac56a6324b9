"""Games played out on the interpreter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random

from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import Move, State

Policy = Callable[[State, list[Move]], Move | None]
"""Picks one of the legal moves, or stops the game."""


def playout(
    interpreter: Interpreter,
    state: State,
    policy: Policy,
    most_moves: int,
    legal_moves: Callable[[State], list[Move]] | None = None,
) -> Iterator[tuple[Move, State]]:
    """Yield each move with the state after it. A move is chosen only when it is asked for.

    `legal_moves` may be a faster way to list them than the interpreter's.
    """
    for _ in range(most_moves):
        moves = (legal_moves or interpreter.legal_moves)(state)
        if not moves or (move := policy(state, moves)) is None:
            return
        state = interpreter.play(state, move)
        yield move, state


def random_move(moves: Sequence[Move], chance: Random) -> Move:
    """Each kind is as likely as any other, or a kind with one form would hardly be played."""
    kind = chance.choice(sorted({move.kind for move in moves}))
    return chance.choice([move for move in moves if move.kind == kind] if chance.random() < 0.5 else moves)
