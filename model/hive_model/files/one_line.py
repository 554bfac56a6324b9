"""A puzzle on one line, to be pasted into a message, a file or a command. It is YAML's flow style."""

from __future__ import annotations

import json
import re
from typing import Any

from hive_model.core.loading import is_writable
from hive_model.core.rules import UNDERWAY
from hive_model.files.game import Position
from hive_model.files.movetext import written_moves
from hive_model.files.positions import write_position
from hive_model.files.puzzle import Puzzle

_PLAIN = re.compile(r"(?!null$)[a-z0-9_./][\w./ -]*(?<! )", re.ASCII)


def one_line(puzzle: Puzzle) -> str:
    """The position and the question, without the answer, and with no move that the position can stand for."""
    setup, moves = shortest(puzzle)
    whole = puzzle.to_dict()
    fields = {name: whole.get(name) for name in ("game", "options")} | {
        "position": _without_defaults(setup)
        if setup != puzzle.setup or not puzzle.written
        else puzzle.written,
        "moves": list(moves),
        "stipulation": whole.get("stipulation"),
        "player": None if puzzle.player == puzzle.position.to_move else puzzle.player,
        "win_in": puzzle.win_in,
    }
    return _flow({name: value for name, value in fields.items() if value not in (None, [])})


def as_record(puzzle: Puzzle, game: str | None = None) -> str:
    """The game as a record: header lines in the same style, and numbered moves. `game` names its spec."""
    whole = puzzle.to_dict() | {"position": puzzle.written or _without_defaults(puzzle.setup)}
    headers = (f"{name}: {_flow(whole[name])}\n" for name in ("options", "position") if whole.get(name))
    moves = written_moves(puzzle.setup, puzzle.moves)
    return f"format: 1\ngame: {game or whole['game']}\n{''.join(headers)}\n{moves}"


def shortest(puzzle: Puzzle) -> tuple[Position, tuple[str, ...]]:
    """The last position on the way that a file can state, and the moves after it."""
    position, found = puzzle.setup, (puzzle.setup, puzzle.moves)
    for made, move in enumerate(() if position.game.rules.repetition else puzzle.moves, 1):
        position = position.play(move)
        if not position.state[UNDERWAY] and is_writable(position.game.interpreter, position.state):
            found = position, puzzle.moves[made:]
    return found


def _without_defaults(position: Position) -> Any:
    if position == position.game.start:
        return None
    rules = position.game.rules
    defaults = write_position(rules, (0, *(variable.default for variable in rules.variables[1:])))
    return {"to_move": position.to_move} | _differing(write_position(rules, position.state), defaults)


def _differing(written: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for name, value in written.items():
        if value != defaults[name]:
            text = " ".join(value) if isinstance(value, list) else value
            found[name] = _differing(value, defaults[name]) if isinstance(value, dict) else text or value
    return found


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(name)}: {_flow(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if value is None:
        return "none"
    return value if isinstance(value, str) and _PLAIN.fullmatch(value) else json.dumps(value)
