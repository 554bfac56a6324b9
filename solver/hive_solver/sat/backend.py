"""What a SAT solver must offer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from hive_solver.runtime.budget import Budget

NO_LIMIT = 2**32 - 1


class SolverFaultError(RuntimeError):
    """A solver's answer failed a check. This is a bug, here or in the solver."""


class Backend(Protocol):
    """A SAT solver, with literals as in DIMACS."""

    def add(self, variables: int, clauses: list[list[int]]) -> None:
        """Add clauses over the variables from 1 to `variables`."""

    def solve(self, assumptions: Sequence[int], budget: Budget, conflicts: int) -> bool:
        """Raises `LimitError` when the budget ends, or after so many conflicts."""

    def value(self, variable: int) -> bool: ...

    def core(self) -> list[int]: ...
