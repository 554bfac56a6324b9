"""The points of a played turn at which a puzzle can start."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import State, Turn


class Played(NamedTuple):
    """One turn of a game."""

    earlier: Turn
    state: State
    turn: Turn


class Point(NamedTuple):
    moves: Turn
    """From the start of the game."""
    state: State
    rest: Turn
    """What is left of the turn that was played."""


def points_within(interpreter: Interpreter, played: Played, left: int) -> Iterator[Point]:
    """Yield the turn with all its moves made but a run of `left`, the last run first.

    Moves that name no site, such as buying a piece, are left too, since they often shut the others out.
    """
    kinds, turn = interpreter.rules.kinds, played.turn
    named = [index for index, move in enumerate(turn) if move.sites and not kinds[move.kind].ends_turn]
    for first in range(max(0, len(named) - left), -1, -1):
        made, rest, state = Turn(), Turn(), played.state
        for index, move in enumerate(turn):
            if (
                index in named
                and index not in named[first : first + left]
                and interpreter.is_legal(state, move)
            ):
                made, state = (*made, move), interpreter.play(state, move)
            else:
                rest += (move,)
        if not interpreter.is_finished(state):
            yield Point(played.earlier + made, state, rest)
