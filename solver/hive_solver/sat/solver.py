"""Questions about a circuit, put to either back end."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.backend import CPSAT_USES, NO_LIMIT, Backend, Optimiser
from hive_solver.sat.circuit import FALSE, Circuit, Clause, Lit
from hive_solver.sat.clauses import Encoder

BACKENDS = ("z3", "cpsat")


def _make_backend(name: str, repeatable: bool) -> Backend:
    if name == "z3":
        from hive_solver.sat.z3_backend import Z3Backend

        return Z3Backend(repeatable)
    if name == "cpsat":
        from hive_solver.sat.cpsat_backend import CpSatBackend

        return CpSatBackend()
    if name == "cadical":
        from hive_solver.sat.cadical_backend import CadicalBackend

        return CadicalBackend()
    raise ValueError(f"no constraint solver is called {name!r}; choose from {', '.join(BACKENDS)}")


class Solver:
    """Requirements accumulate; assumptions hold for one call."""

    def __init__(self, circuit: Circuit, backend: str, repeatable: bool = False) -> None:
        """A `repeatable` one is slower to make, and its models do not depend on what was solved before."""
        self.circuit = circuit
        self.required: list[Clause] = []
        self._encoder = Encoder(circuit, has_linears=backend == "cpsat" and "linear" in CPSAT_USES)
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
        if self._encoder.linears and isinstance(self._backend, Optimiser):
            self._backend.add_linears(self._encoder.linears)
            self._encoder.linears.clear()
        return self._backend.solve(assumed, budget, conflicts)

    def attempt(self, budget: Budget, conflicts: int, *assumptions: Lit) -> bool | None:
        """As `solve`, with None where the conflicts run out: a limit that is the same in every run."""
        try:
            return self.solve(budget, *assumptions, conflicts=conflicts)
        except LimitError:
            budget.check()
            return None

    def improve(self, steps: Sequence[Lit], budget: Budget, conflicts: int) -> Iterator[None]:
        """After a model, yield at each better one: it reaches more of the watched steps, which rise."""
        reached, stride = sum(map(self.holds, steps)), 1
        if "objective" in CPSAT_USES and isinstance(self._backend, Optimiser) and reached < len(steps):
            with contextlib.suppress(LimitError):
                self._backend.maximise([self._encoder.numbers[step] for step in steps], budget, conflicts)
                if sum(map(self.holds, steps)) > reached:
                    yield
            return
        while stride and reached < len(steps):
            if self.attempt(budget, conflicts, steps[min(reached + stride, len(steps)) - 1]):
                yield
                reached, stride = max(reached + 1, sum(map(self.holds, steps))), stride * 2
            else:
                stride = 1 if stride > 1 else 0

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
