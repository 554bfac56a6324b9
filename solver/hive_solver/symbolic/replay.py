"""Turns that a solver found, played on the interpreter."""

from __future__ import annotations

from typing import NamedTuple

from hive_model.interpreter import Interpreter
from hive_model.rules import State, Turn
from hive_solver.symbolic.solver import SolverFaultError


class Played(NamedTuple):
    turn: Turn
    state: State
    finished: bool
    """The turn or the game has ended, or the attacker is out."""
    meant: Turn
    """The turn with the moves that would have followed a win, which may be needed elsewhere."""


def replay(interpreter: Interpreter, attacker: int, state: State, turn: Turn) -> Played:
    """Play what is legal of a turn, as far as the question is open."""
    made, stop = Turn(), None
    for move in turn:
        if not interpreter.broken(state, move):
            made, state = (*made, move), interpreter.play(state, move)
            is_settled = interpreter.winner(state) is not None or interpreter.is_out(state, attacker)
            if is_settled or interpreter.rules.kinds[move.kind].ends_turn:
                stop = stop or (made, state)
    return Played(*stop, True, made) if stop else Played(made, state, False, made)


def checked(interpreter: Interpreter, attacker: int, state: State, turn: Turn, tried: set[State]) -> Played:
    """A model must give a turn that is legal, whole and new. Its end is added to `tried`."""
    played = replay(interpreter, attacker, state, turn)
    whole = played.finished or (played.turn == turn and not interpreter.legal_moves(played.state))
    if played.turn != turn[: len(played.turn)] or not whole or played.state in tried:
        moves = " ".join(map(interpreter.rules.notation, turn))
        raise SolverFaultError(f"the solver proposed a turn that its constraints forbid: {moves}")
    tried.add(played.state)
    return played
