"""Positions that meet the user's conditions, from a constraint solver."""

from __future__ import annotations

from random import Random

from hive_model.core import build, limits
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import State
from hive_model.files.game import Game
from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import Lit
from hive_solver.sat.lowering import Lowering, SymbolicState
from hive_solver.sat.solver import Solver

SLACKS = (0, 1, 2, 4, 8, 32, 256)
"""How far a count may stray from the hint's, tried in this order."""


def nearest_position(
    game: Game, attacker: int, condition: Expr, hint: State, random: Random, budget: Budget
) -> State | None:
    """An unfinished position like `hint` that meets the condition with the attacker to move, if any does.

    The solver is asked for the hint itself, and one wish of each unsatisfiable core is dropped in turn.
    """
    # A fresh solver each time: what an old one has learnt would change its answers.
    lowering = Lowering(game.rules)
    state, accepted = lowering.any_position(limits.WRITTEN_COUNT)
    solver = Solver(lowering.circuit, "z3", repeatable=True)
    for need in (
        accepted,
        lowering.to_move(state, attacker),
        -lowering.over(state),
        lowering.truth(condition, state),
    ):
        solver.require(need)
    solver.watch(state.literals())
    wishes = _assumptions(lowering, state, hint, random)
    while not solver.solve(budget, *wishes):
        core = solver.core()
        if not core:
            return None
        wishes.remove(core[0])
    return state.read(solver.holds)


def _assumptions(lowering: Lowering, state: SymbolicState, hint: State, random: Random) -> list[Lit]:
    """Assumptions that make the position like the hint, in the order in which they are dropped."""
    sites: list[Expr] = []
    flags: list[Expr] = []
    counts: list[tuple[int, Expr]] = []
    for variable, value in zip(lowering.rules.variables, hint, strict=True):
        if not variable.stored:
            continue
        if variable.sort is Sort.SET:
            for site in range(len(lowering.rules.board.names)):
                there = build.any_(build.inter(variable.expr, build.sites(1 << site)))
                sites.append(there if value >> site & 1 else build.not_(there))
        elif variable.sort is Sort.BOOL:
            flags.append(variable.expr if value else build.not_(variable.expr))
        else:
            for slack in SLACKS:
                counts.append((slack, build.at_most(variable.expr, build.number(value + slack))))
                counts.append((slack, build.at_most(build.number(value - slack), variable.expr)))
    random.shuffle(sites)
    ordered = [*sites, *(wish for _, wish in sorted(counts, key=lambda pair: pair[0])), *flags]
    return list(dict.fromkeys(lowering.truth(wish, state) for wish in ordered))
