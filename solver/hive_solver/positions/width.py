"""How large a turn is, without listing it."""

from __future__ import annotations

import random
from functools import lru_cache

from hive_model.core import limits
from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import State

_PLAYOUTS = 3


@lru_cache(maxsize=64)
def measure_turn(interpreter: Interpreter, start: State) -> tuple[float, int]:
    """By playouts: about how many positions this turn holds, and how many moves go before its last."""
    rng, width, length = random.Random(0), 0.0, 0
    for _ in range(_PLAYOUTS):
        state, positions, made = start, 1.0, 0
        while made < limits.MOVES_IN_A_TURN:
            moves = interpreter.legal_moves(state)
            steps = (interpreter.step(state, move) for move in rng.sample(moves, len(moves)))
            step = next((step for step in steps if not step.ended_turn), None)
            if step is None:
                break
            state, made = step.state, made + 1
            positions *= max(1.0, len(moves) / made)  # most orders of the same moves meet
        width, length = max(width, positions), max(length, made)
    return width, length
