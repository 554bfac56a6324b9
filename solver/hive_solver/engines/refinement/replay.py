"""Turns that a solver found, played on the interpreter."""

from __future__ import annotations

from typing import NamedTuple

from hive_model.core.question import Question
from hive_model.core.rules import State, Turn
from hive_solver.sat.backend import SolverFaultError


class Played(NamedTuple):
    turn: Turn
    state: State
    finished: bool
    """The turn or the game has ended, or the attacker is out."""
    meant: Turn
    """The turn with the moves that would have followed a win, which may be needed elsewhere."""


def replay(question: Question, turn: Turn) -> Played:
    """Play the moves in order, skipping any that is illegal, as far as the question is open."""
    made, stop, interpreter, state = Turn(), None, question.interpreter, question.state
    for move in turn:
        if not interpreter.broken(state, move):
            made, (state, ended) = (*made, move), interpreter.step(state, move)
            if ended or question.reached(state, ended).is_over:
                stop = stop or (made, state)
    return Played(*stop, True, made) if stop else Played(made, state, False, made)


def checked(question: Question, turn: Turn, tried: set[State]) -> Played:
    """A model must give a turn that is legal, whole and new. Its end is added to `tried`."""
    played, interpreter = replay(question, turn), question.interpreter
    whole = played.finished or (played.turn == turn and not interpreter.legal_moves(played.state))
    if played.turn != turn[: len(played.turn)] or not whole or played.state in tried:
        moves = " ".join(map(interpreter.rules.notation, turn))
        raise SolverFaultError(f"the solver proposed a turn that its constraints forbid: {moves}")
    tried.add(played.state)
    return played
