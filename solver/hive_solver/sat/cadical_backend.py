"""CaDiCaL, through python-sat. It is several times as fast as Z3 on the guide's refinements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pysolvers
from pysat.solvers import Cadical195

from hive_solver.runtime.budget import Budget, LimitError

_CONFLICTS_AT_A_TIME = 1_000
"""The solver cannot be interrupted, and holds Python's lock, so it is called for short spells."""


def solve_in_spells(solver: Any, assumptions: Sequence[int], budget: Budget, conflicts: int) -> bool:
    for spent in range(0, conflicts, _CONFLICTS_AT_A_TIME):
        budget.check()
        solver.conf_budget(min(_CONFLICTS_AT_A_TIME, conflicts - spent))
        # `solve_limited` would answer Ctrl-C by a jump out of the solver, which can corrupt the heap.
        answer = pysolvers.cadical195_solve_lim(solver.cadical, list(assumptions), 0)
        solver.status, solver.prev_assumps = answer > 0 if answer else None, list(assumptions)
        if answer:
            return bool(answer > 0)
    raise LimitError(f"a formula takes more than the limit of {conflicts:,} conflicts")


class CadicalBackend:
    def __init__(self) -> None:
        self._solver = Cadical195()
        self._model: list[int] = []

    def add(self, variables: int, clauses: list[list[int]]) -> None:
        self._solver.append_formula(clauses)

    def solve(self, assumptions: Sequence[int], budget: Budget, conflicts: int) -> bool:
        found = solve_in_spells(self._solver, assumptions, budget, conflicts)
        self._model = self._solver.get_model() if found else []
        return found

    def value(self, variable: int) -> bool:
        return variable <= len(self._model) and self._model[variable - 1] > 0

    def core(self) -> list[int]:
        return list(self._solver.get_core() or ())
