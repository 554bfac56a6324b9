"""A line of play as problemists write it."""

from __future__ import annotations

from collections.abc import Iterable

from hive_model.files.game import Position


def numbered(position: Position, moves: Iterable[str], player: str) -> list[str]:
    """A string for each move. The turns of the player's side are numbered; others begin with dots."""
    words, number, fresh = [], 0, True
    for move in moves:
        lead = ""
        if fresh:
            number += position.to_move in position.game.side(player)
            lead = f"{number}. " if position.to_move in position.game.side(player) else "... "
        step = position.game.interpreter.step(position.state, position.parse_move(move))
        position, fresh = Position(position.game, step.state), position.game.interpreter.stops(step)
        words.append(f"{lead}{move}{'' if fresh else ','}")
    return words
