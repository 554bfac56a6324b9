"""What a SAT solver must offer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import Linear

NO_LIMIT = 2**32 - 1
CPSAT_USES = {"linear", "hints", "objective"}
"""What CP-SAT is given besides clauses. The benchmark changes this, to measure what each gains."""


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


@runtime_checkable
class Optimiser(Backend, Protocol):
    """One that has linear constraints and an objective too."""

    def add_linears(self, linears: Sequence[tuple[int, Linear]]) -> None:
        """Each holds where its literal does."""

    def maximise(self, lits: Sequence[int], budget: Budget, conflicts: int) -> None:
        """Find a model with as many of the literals true as it can, within so many conflicts."""
