"""The texts of the files that the page saves. A spec of the user's own is named as a file beside them."""

from __future__ import annotations

from dataclasses import replace

import yaml

from hive_model.core import limits
from hive_model.files.one_line import as_record, shortest
from hive_solver.board.asking import Asked


def puzzle_file(asked: Asked) -> dict[str, str]:
    """With the question that the analysis has answered, if it has."""
    puzzle = asked.puzzle
    setup, moves = shortest(puzzle)
    puzzle = replace(puzzle, id="position", setup=setup, moves=moves)
    if not asked["winner"].empty:
        winner = asked["winner"].choice(puzzle.game.players, "a player")
        puzzle = replace(puzzle, player=winner, win_in=asked["within"].integer(0, limits.TURNS))
    written = puzzle.to_dict() | {"game": _reference(asked)}
    return {
        "name": "position.yaml",
        "text": yaml.safe_dump(written, sort_keys=False, default_flow_style=None),
    }


def record_file(asked: Asked) -> dict[str, str]:
    return {"name": "game.txt", "text": as_record(asked.puzzle, _reference(asked))}


def _reference(asked: Asked) -> str:
    return asked.spec.name if asked["spec"].empty else asked.spec.file
