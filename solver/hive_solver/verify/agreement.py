"""A scenario on every engine: each must find the interpreter's moves, results and winner."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from hive_model.core.rules import MOVER, Move, State
from hive_model.files.game import Game, Position
from hive_solver.engines.native.moves import NativeMoves
from hive_solver.runtime.budget import Budget
from hive_solver.sat.lowering import Lowering
from hive_solver.sat.solver import BACKENDS, Solver
from hive_solver.verify.findings import Verdict
from hive_solver.verify.scenarios import Scenario
from hive_solver.verify.traces import Trace


def run_scenario(scenario: Scenario, budget: Budget) -> Verdict:
    game, line = scenario.setup.game, [scenario.setup]
    for move in scenario.moves:
        if line[-1].why_illegal(move):
            break
        line.append(line[-1].play(move))
    trace = Trace(scenario.setup, scenario.moves[: len(line) - 1])
    faults = list(scenario.faults()) or list(_disagreements(game, line, scenario.moves, budget))
    if faults:
        return "refuted", "; ".join(faults), trace
    return "proved", f"on the interpreter, search, {' and '.join(BACKENDS)}", trace


@lru_cache(maxsize=4)
def _native(game: Game) -> NativeMoves:

    return NativeMoves(game.rules)


def _disagreements(game: Game, line: list[Position], moves: tuple[str, ...], budget: Budget) -> Iterator[str]:
    native, lowering, last = _native(game), Lowering(game.rules), line[-1].state
    legal, winners = sorted(game.interpreter.legal_moves(last)), game.interpreter.winners(last)
    played = [
        (position.state, position.parse_move(move)) for position, move in zip(line[:-1], moves, strict=False)
    ]
    steps = [(before, move, game.interpreter.play(before, move)) for before, move in played]
    if (native.legal_moves(last), native.winners(last)) != (legal, winners) or any(
        move not in native.legal_moves(before) or native.play(before, move) != after
        for before, move, after in steps
    ):
        yield "search disagrees with the interpreter"
    circuit, end = lowering.circuit, lowering.state(last)
    slips = [_other_moves(lowering, last, legal)]
    slips.append(lowering.over(end) if winners is None else -lowering.over(end))
    for player in range(len(game.players)):
        has_won = lowering.winner_is(end, player)
        slips.append(-has_won if player in (winners or ()) else has_won)
    for before, move, after in steps:
        state, made = lowering.state(before), lowering.move(move)
        slips.append(-lowering.legal(state, made))
        slips.append(-lowering.same_state(lowering.play(state, made), lowering.state(after)))
    for backend in BACKENDS:
        if Solver(circuit, backend).solve(budget, circuit.any(slips)):
            yield f"{backend} disagrees with the interpreter"


def _other_moves(lowering: Lowering, state: State, legal: list[Move]) -> int:
    """Some move is legal by the constraints or in the list, and not both."""
    circuit, position, slips = lowering.circuit, lowering.state(state), []
    for index, kind in enumerate(lowering.rules.kinds):
        if kind.player == state[MOVER]:
            free = lowering.any_move(index)
            listed = circuit.any(
                circuit.all(param[site] for param, site in zip(free.params.values(), move.sites, strict=True))
                for move in legal
                if move.kind == index
            )
            slips.append(-circuit.same(listed, lowering.legal(position, free)))
    return circuit.any(slips)
