"""Z3's incremental SAT core. Clauses go in as text, since a Python call for each term is far slower."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any

import z3

from hive_solver.runtime import memory
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import first_result
from hive_solver.sat.backend import NO_LIMIT
from hive_solver.sat.z3_context import limits_as_errors, new_context, new_solver


class _Contexts:
    """A context must not be used by two threads at once, and is too slow to make for each solver."""

    def __init__(self) -> None:
        self.shed()
        memory.shedders.add(self)

    def shed(self) -> None:
        self._local = threading.local()

    def of_this_thread(self) -> Any:
        local = self._local
        if not hasattr(local, "context"):
            local.context = new_context()
        return local.context


_CONTEXTS = _Contexts()
memory.reserves.append(lambda: z3.Z3_get_estimated_alloc_size() // 2)  # its hash tables double


def smt_lib(declared: int, variables: int, clauses: list[list[int]]) -> str:
    lines = [f"(declare-const v{variable} Bool)" for variable in range(declared + 1, variables + 1)]
    for clause in clauses:
        terms = " ".join([f"v{lit}" if lit > 0 else f"(not v{-lit})" for lit in clause])
        lines.append(f"(assert (or {terms}))" if len(clause) > 1 else f"(assert {terms})")
    return "\n".join(lines)


class Z3Backend:
    @limits_as_errors()
    def __init__(self, repeatable: bool = False) -> None:
        self._context = new_context() if repeatable else _CONTEXTS.of_this_thread()
        self._solver = new_solver(self._context, "QF_FD")
        self._bool = z3.BoolSort(self._context)
        self._declared, self._is_whole = 0, True
        self._conflicts = NO_LIMIT
        self._model: Any = None
        self._assumed: dict[int, int] = {}

    @limits_as_errors()
    def add(self, variables: int, clauses: list[list[int]]) -> None:
        if clauses or variables > self._declared:
            self._check_whole()
            self._is_whole = False
            self._solver.from_string(smt_lib(self._declared, variables, clauses))
            self._is_whole = True
            self._declared = variables

    @limits_as_errors()
    def solve(self, assumptions: Sequence[int], budget: Budget, conflicts: int) -> bool:
        self._check_whole()
        if conflicts != self._conflicts:
            self._solver.set(max_conflicts=conflicts)
            self._conflicts = conflicts
        terms = [self._term(lit) for lit in assumptions]
        self._assumed = {term.get_id(): lit for term, lit in zip(terms, assumptions, strict=True)}
        self._model = None
        result = first_result([lambda: self._solver.check(*terms)], self._solver.interrupt, budget)
        if result == z3.unknown:
            raise LimitError(f"Z3 gave up: {self._solver.reason_unknown()}")
        return bool(result == z3.sat)

    def value(self, variable: int) -> bool:
        if self._model is None:
            with limits_as_errors():
                self._model = self._solver.model()
        context = self._context.ref()
        name = z3.Z3_mk_string_symbol(context, f"v{variable}")
        declaration = z3.Z3_mk_func_decl(context, name, 0, None, self._bool.ast)
        value = z3.Z3_model_get_const_interp(context, self._model.model, declaration)
        return bool(value) and bool(z3.Z3_get_bool_value(context, value) == z3.Z3_L_TRUE)

    @limits_as_errors()
    def core(self) -> list[int]:
        return [self._assumed[term.get_id()] for term in self._solver.unsat_core()]

    def _check_whole(self) -> None:
        if not self._is_whole:  # clauses are missing, so a model would mean nothing
            raise LimitError("Z3 gave up while it read the formula")

    def _term(self, lit: int) -> Any:
        variable = z3.Bool(f"v{abs(lit)}", self._context)
        return variable if lit > 0 else z3.Not(variable)
