"""A known turn, restated so that it still makes sense in positions other than its own."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from hive_model.core.board import Board, Path
from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import Move, State, Turn
from hive_solver.sat import sites
from hive_solver.sat.circuit import FALSE, Lit
from hive_solver.sat.lowering import Lowering, SymbolicMove, SymbolicState
from hive_solver.sat.sites import Sites


class Intent(NamedTuple):
    move: Move
    ray: Path = ()
    """If not empty, the move is "as far along these sites as the rules allow"."""


Reply = tuple[Intent, ...]


def restated(interpreter: Interpreter, state: State, turn: Turn) -> Reply:
    """Generalise a turn for other positions. That is sound because only legal moves are ever played."""
    reply = []
    for move in turn:
        kind, ray = interpreter.rules.kinds[move.kind], Path()
        if len(move.sites) == 2 and not kind.ends_turn:
            ray = _ray(interpreter.rules.board, *move.sites)
            beyond = ray[ray.index(move.sites[1]) + 1 :] if ray else ()
            if any(not interpreter.broken(state, Move(move.kind, (move.sites[0], end))) for end in beyond):
                ray = ()
        reply.append(Intent(Move(move.kind, (move.sites[0], ray[0])), ray) if ray else Intent(move))
        state = interpreter.play(state, move)
    return tuple(reply)


def attempted(lowering: Lowering, state: SymbolicState, intent: Intent) -> SymbolicMove:
    """The intended move, made if it is legal."""
    circuit, move = lowering.circuit, lowering.move(intent.move)
    if not intent.ray:
        return move._replace(made=circuit.all(lowering.requirements(state, move)))
    kind = lowering.rules.kinds[move.kind]
    starts = lowering.sites(kind.domains[0], state)
    can_start = starts[intent.move.sites[0]]
    if can_start == FALSE:
        return move._replace(made=FALSE)
    ends = lowering.sites(kind.domains[1], state, move.params)
    farthest: dict[int, Lit] = {}
    any_farther = FALSE
    for site in reversed(intent.ray):
        farthest[site] = circuit.both(ends[site], -any_farther)
        any_farther = circuit.either(any_farther, ends[site])
    end = Sites(0, farthest.items(), single=True)
    made = circuit.both(can_start, sites.inhabited(circuit, end))
    return SymbolicMove(move.kind, made, {**move.params, kind.params[1]: end})


@lru_cache(maxsize=4096)
def _ray(board: Board, start: int, end: int) -> Path:
    """The sites beyond `start` on a straight line through `end`; none if there is no such line."""
    for routes in board.directions.values():
        for step in (routes, routes.reversed):
            ray: list[int] = []
            here = 1 << start
            while (here := step.reach(here, 0)).bit_count() == 1 and here.bit_length() - 1 not in ray:
                ray.append(here.bit_length() - 1)
            if end in ray:
                return tuple(ray)
    return ()
