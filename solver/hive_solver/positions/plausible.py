"""A turn that a player might try, chosen with no search and nothing learned."""

from __future__ import annotations

from hive_model.core import limits
from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import MOVER, Rules, State, Turn


def plausible_turn(interpreter: Interpreter, state: State) -> Turn:
    """Move by move: win, take the others' things, bring one's own in, come nearer; and then end the turn.

    The turn is cut short if the mover gets stuck.
    """
    rules, mover = interpreter.rules, state[MOVER]
    turn: Turn = ()
    while len(turn) < limits.MOVES_IN_A_TURN:
        now, ranked = _promise(rules, state, mover), []
        for move, after, stops in interpreter.successors(state):
            wins = stops and mover in (interpreter.winners(after) or ())
            promise = _promise(rules, after, mover)
            ranked.append(((wins, not stops and promise > now, stops, promise), move, after, stops))
        if not ranked:
            break
        _, move, state, stops = max(ranked, key=lambda choice: choice[0])
        turn += (move,)
        if stops:
            break
    return turn


def _promise(rules: Rules, state: State, mover: int) -> tuple[int, int, int]:
    own = others = 0
    for index, variable in enumerate(rules.variables):
        if variable.symbol and variable.owner in rules.sides[mover]:
            own |= state[index]
        elif variable.symbol and variable.owner is not None:
            others |= state[index]
    distance, near = 0, others
    while own & ~near and (wider := near | rules.board.neighbours.reach(near, 0)) != near:
        distance, near = distance + (own & ~near).bit_count(), wider
    return -others.bit_count(), own.bit_count(), -distance
