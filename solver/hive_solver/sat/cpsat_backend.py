"""OR-Tools' CP-SAT. The model grows as text; each call solves it afresh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

# The modelling layer above this module would import pandas, and build constraints one call each.
from ortools.sat.python import cp_model_helper as cp

from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import first_result
from hive_solver.sat.backend import CPSAT_USES, SolverFaultError
from hive_solver.sat.circuit import Linear

# Presolve has reported feasible models as infeasible, and with the other preparations it costs
# more than it saves on models that are solved once.
PARAMETERS = """
num_workers: 1
catch_sigint_signal: false
cp_model_presolve: false
cp_model_probing_level: 0
symmetry_level: 0
linearization_level: 0
use_sat_inprocessing: false
"""
_UNBOUNDED = 1 << 40


def _reference(lit: int) -> int:
    """CP-SAT counts variables from 0 and negates by `-index - 1`."""
    return lit - 1 if lit > 0 else lit


def text_proto(declared: int, variables: int, clauses: list[list[int]]) -> str:
    lines = ["variables{domain:[0,1]}"] * (variables - declared)
    lines += [f"constraints{{bool_or{{literals:{[x - 1 if x > 0 else x for x in c]}}}}}" for c in clauses]
    return "\n".join(lines)


def _weights(terms: Sequence[tuple[int, int]]) -> tuple[dict[int, int], int]:
    """The sum over variables, and the constant that its negated literals add."""
    weights: defaultdict[int, int] = defaultdict(int)
    for lit, weight in terms:
        weights[abs(lit) - 1] += weight if lit > 0 else -weight
    return weights, sum(weight for lit, weight in terms if lit < 0)


class CpSatBackend:
    def __init__(self) -> None:
        self._model = cp.CpModelProto()
        self._declared = 0
        self._solution: list[int] = []
        self._core: list[int] = []

    def add(self, variables: int, clauses: list[list[int]]) -> None:
        if not self._model.merge_text_format(text_proto(self._declared, variables, clauses)):
            raise SolverFaultError("CP-SAT could not read its model")
        self._declared = variables

    def add_linears(self, linears: Sequence[tuple[int, Linear]]) -> None:
        lines = []
        for enforcer, (terms, least) in linears:
            weights, negated = _weights(terms)
            lines.append(
                f"constraints{{enforcement_literal:{_reference(enforcer)} linear{{vars:{list(weights)} "
                f"coeffs:{list(weights.values())} domain:[{least - negated},{_UNBOUNDED}]}}}}"
            )
        if not self._model.merge_text_format("\n".join(lines)):
            raise SolverFaultError("CP-SAT could not read its model")

    def maximise(self, lits: Sequence[int], budget: Budget, conflicts: int) -> None:
        weights, _ = _weights([(lit, -1) for lit in lits])
        self._model.objective.vars.extend(list(weights))
        self._model.objective.coeffs.extend(list(weights.values()))
        try:
            self.solve([], budget, conflicts)
        finally:
            self._model.clear_objective()

    def solve(self, assumptions: Sequence[int], budget: Budget, conflicts: int) -> bool:
        self._model.clear_solution_hint()
        if "hints" in CPSAT_USES:
            self._model.solution_hint.vars.extend(range(len(self._solution)))
            self._model.solution_hint.values.extend(self._solution)
        self._model.assumptions.clear()
        self._model.assumptions.extend([_reference(lit) for lit in assumptions])
        parameters, search = cp.SatParameters(), cp.SolveWrapper()
        parameters.parse_text_format(PARAMETERS)
        parameters.max_number_of_conflicts = conflicts
        search.set_parameters(parameters)
        response: cp.CpSolverResponse = first_result(
            [partial(search.solve, self._model)], search.stop_search, budget
        )
        if response.status == cp.CpSolverStatus.INFEASIBLE:
            blamed = set(response.sufficient_assumptions_for_infeasibility)
            self._core = [lit for lit in assumptions if _reference(lit) in blamed]
            if len(set(self._core)) < len(blamed):  # It has been known to blame what nobody assumed.
                self._core = list(assumptions)
            return False
        if response.status == cp.CpSolverStatus.MODEL_INVALID:
            raise SolverFaultError(f"CP-SAT refused its model: {response.solution_info}")
        if response.status == cp.CpSolverStatus.UNKNOWN:
            raise LimitError("CP-SAT gave up")
        self._solution = list(response.solution)
        return True

    def value(self, variable: int) -> bool:
        return bool(self._solution[variable - 1])

    def core(self) -> list[int]:
        return self._core
