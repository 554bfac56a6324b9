"""CaDiCaL, through python-sat: models while a formula grows, and a refutation in LRAT at the end."""

from __future__ import annotations

import base64
import tempfile
import zlib

import pysolvers
from pysat.solvers import Cadical195

from hive_model.proof.trusted.circuit import YES, Circuit
from hive_model.proof.trusted.flaws import LIMITS, Meter
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.cadical_backend import solve_in_spells

_MOST_CONFLICTS = 1_000_000
"""A refutation with more would not fit in a proof."""


class Incremental:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit, self._solver = circuit, Cadical195([[YES]])
        self._defined: set[int] = set()
        self._facts = 0
        self._model: list[int] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def solve(self, goal: int, budget: Budget) -> bool:
        facts, self._facts = self._circuit.facts[self._facts :], len(self._circuit.facts)
        for clause in [
            *self._circuit.definitions([goal, *facts], self._defined),
            *([fact] for fact in facts),
        ]:
            self._solver.add_clause(clause)
        found = solve_in_spells(self._solver, [goal], budget, _MOST_CONFLICTS)
        self._model = self._solver.get_model() if found else []
        return found

    def holds(self, literal: int) -> bool:
        """In the last model."""
        return self._model[abs(literal) - 1] == literal if abs(literal) <= len(self._model) else literal < 0


def refutation(clauses: list[list[int]], budget: Budget) -> str:
    """The steps that the contradiction needs, packed as a proof holds them."""
    if clauses[-1] == [-YES]:
        return _packed([b"%d 0 %d %d 0" % (len(clauses) + 1, len(clauses) - 1, len(clauses))])
    with Cadical195() as solver, tempfile.TemporaryFile() as trace:
        # python-sat's own `with_proof` starts the trace before options can be set, and so gives only DRAT.
        solver.configure({"lrat": 1, "binary": 0})
        handle = pysolvers.cadical195_tracepr(solver.cadical, trace)
        # With the units last nothing is derived early, so the solver numbers the clauses as the checker does.
        for clause in clauses:
            solver.add_clause(clause)
        if solve_in_spells(solver, [], budget, _MOST_CONFLICTS):
            raise LimitError("a turn is too wide to list, and the formula for it is too coarse")
        pysolvers.flushpr(handle)
        if trace.seek(0, 2) > 4 * LIMITS["bytes of LRAT"]:
            raise LimitError("a refutation is too long for a proof")
        trace.seek(0)
        steps = [line for line in trace if b"d" not in line]
    return _packed(_needed(steps, budget))


def _needed(steps: list[bytes], budget: Budget) -> list[bytes]:
    """Backward from the empty clause."""
    kept, wanted = list[bytes](), set[bytes]()
    for step in reversed(steps):
        number, _, rest = step.partition(b" ")
        if number in wanted or (not kept and rest.startswith(b"0 ")):
            budget.check()
            kept.append(step.rstrip())
            wanted.update(step.partition(b" 0 ")[2].split())
    return kept[::-1]


def _packed(steps: list[bytes]) -> str:
    text = b"\n".join([*steps, b""])
    Meter("bytes of LRAT").spend(len(text))
    Meter("literals learnt in one refutation").spend(
        sum(s.partition(b" 0 ")[0].count(b" ") + 8 for s in steps)
    )
    return base64.b64encode(zlib.compress(text, 4)).decode()
