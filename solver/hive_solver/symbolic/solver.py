"""Questions about a circuit, put to either back end."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from hive_solver.budget import Budget, LimitError
from hive_solver.symbolic.circuit import FALSE, Circuit, Clause, Lit
from hive_solver.symbolic.clauses import Encoder

BACKENDS = ("z3", "cpsat")
POLL_SECONDS = 0.02
NO_LIMIT = 2**32 - 1

T = TypeVar("T")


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


def _make_backend(name: str, repeatable: bool) -> Backend:
    if name == "z3":
        from hive_solver.symbolic.z3_backend import Z3Backend

        return Z3Backend(repeatable)
    if name == "cpsat":
        from hive_solver.symbolic.cpsat_backend import CpSatBackend

        return CpSatBackend()
    raise ValueError(f"no constraint solver is called {name!r}; choose from {', '.join(BACKENDS)}")


class Solver:
    """Requirements accumulate; assumptions hold for one call."""

    def __init__(self, circuit: Circuit, backend: str, repeatable: bool = False) -> None:
        """A `repeatable` one is slower to make, and its models do not depend on what was solved before."""
        self.circuit = circuit
        self.required: list[Clause] = []
        self._encoder = Encoder(circuit)
        self._name, self._repeatable = backend, repeatable
        self._backend: Backend | None = None
        self._contradicted = False
        self._assumed: Sequence[Lit] = ()

    def require(self, *alternatives: Lit) -> None:
        self._contradicted |= all(lit == FALSE for lit in alternatives)
        self.required.append(alternatives)
        self._encoder.require(alternatives)

    def watch(self, lits: Iterable[Lit]) -> None:
        """Make later models exact on these gates. Inputs always are."""
        for lit in lits:
            self._encoder.mention(lit)
            self._encoder.mention(-lit)

    def solve(self, budget: Budget, *assumptions: Lit, conflicts: int = NO_LIMIT) -> bool:
        """Is there a model? Raises `LimitError` if the budget or the conflicts run out first."""
        budget.check()
        self._assumed = assumptions
        if self._contradicted or FALSE in assumptions:
            return False
        self._backend = self._backend or _make_backend(self._name, self._repeatable)
        assumed = [self._encoder.mention(lit) for lit in assumptions]
        while clauses := self._encoder.take(budget):
            self._backend.add(self._encoder.variables, clauses)
        self._backend.add(self._encoder.variables, [])
        return self._backend.solve(assumed, budget, conflicts)

    def attempt(self, budget: Budget, conflicts: int, *assumptions: Lit) -> bool | None:
        """As `solve`, with None where the conflicts run out: a limit that is the same in every run."""
        try:
            return self.solve(budget, *assumptions, conflicts=conflicts)
        except LimitError:
            budget.check()
            return None

    def holds(self, lit: Lit) -> bool:
        """The last model. An input that nothing depends on is false."""
        assert self._backend is not None
        numbers = self._encoder.numbers
        variable = abs(numbers.get(lit) or numbers.get(-lit, 0))
        return (bool(variable) and self._backend.value(variable)) == (lit > 0)

    def core(self) -> list[Lit]:
        """After a call without a model: assumptions that already have none, in the order given."""
        if self._contradicted:
            return []
        if FALSE in self._assumed:
            return [FALSE]
        assert self._backend is not None
        core = set(self._backend.core())
        return [lit for lit in self._assumed if self._encoder.numbers[lit] in core]


def run_stoppably(work: Callable[[], T], stop: Callable[[], object], budget: Budget) -> T:
    """Run native code in a thread, so that this one can heed the budget and Ctrl-C.

    A call that had to be stopped never returns: whatever it answered is not trusted.
    """
    results: list[T] = []
    errors: list[Exception] = []
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
        finally:
            done.set()

    threading.Thread(target=run, name="constraint solver", daemon=True).start()
    try:
        while not done.wait(POLL_SECONDS):
            budget.check()
    finally:
        # A request that comes before the search has begun is lost, so it is repeated.
        while not done.is_set():
            stop()
            done.wait(POLL_SECONDS)
    if errors:
        raise errors[0]
    return results[0]
