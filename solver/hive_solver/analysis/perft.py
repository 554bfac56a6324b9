"""perft: counting the sequences of so many moves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from hive_model.core import limits
from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import State
from hive_model.files.game import Game, Position
from hive_solver.engines.native.moves import NativeMoves
from hive_solver.runtime.budget import Budget


def perft(position: Position, depth: int, engine: str = "search") -> int:
    """The number of sequences of exactly `depth` legal moves."""
    return _counter(position.game, engine, depth)(position.state, depth)


def divide(position: Position, depth: int, engine: str = "search") -> dict[str, int]:
    """The same, for each first move."""
    count = _counter(position.game, engine, depth)
    return {move: count(position.play(move).state, depth - 1) for move in position.legal_moves if depth}


def _counter(game: Game, engine: str, depth: int) -> Callable[[State, int], int]:
    if not 0 <= depth <= limits.TURNS:
        raise InputError(f"the depth must be from 0 to {limits.TURNS}, not {depth}")
    if engine == "interpreter":
        return partial(_interpreted, game.interpreter)
    if engine != "search":
        raise InputError(
            f"{quoted(engine)} cannot count moves", None, nearest(engine, ["search", "interpreter"])
        )
    return partial(NativeMoves(game.rules).perft, budget=Budget())


def _interpreted(interpreter: Interpreter, state: State, depth: int) -> int:
    if depth < 2:
        return len(interpreter.legal_moves(state)) if depth else 1
    return sum(
        _interpreted(interpreter, interpreter.play(state, move), depth - 1)
        for move in interpreter.legal_moves(state)
    )
