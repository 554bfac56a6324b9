"""Finds a state and sites that meet a formula, or proves that there are none.

Costly parts of a formula are left out until a model breaks them. Leaving parts out only adds
models, so "none" is always right; and a model is returned only once the interpreter agrees.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from hive_model.core import build, limits
from hive_model.core.board import Routes, members
from hive_model.core.build import and_, not_, or_
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rules import MOVER, State
from hive_model.files.game import Game
from hive_solver.lemmas.counting import is_impossible
from hive_solver.positions.edits import applied
from hive_solver.positions.shrinking import shrink
from hive_solver.runtime.budget import Budget
from hive_solver.sat import routes
from hive_solver.sat.backend import NO_LIMIT, SolverFaultError
from hive_solver.sat.circuit import Lit
from hive_solver.sat.lowering import Evaluation, Lowering, Value
from hive_solver.sat.solver import Solver
from hive_solver.verify.formulas import conjuncts, within

_GATES_FOR_ONE_SOLVER = 20_000
_SMALL_COUNT = 30


class Model(NamedTuple):
    state: State
    sites: dict[str, int]


class _Abstraction(Evaluation):
    """Whether a set has a large group is a free input, until `Prover` ties it down."""

    def _compute(self, expr: Expr, args: object) -> Value:
        for name in sorted(expr.params - self.params.keys()):
            self.params[name] = self._lowering.any_site()
        return self._circuit.fresh() if expr.op is Op.GROUP else super()._compute(expr, expr.args)


class Prover:
    """It reads only the game's board and variables, so it serves every game that has the same."""

    def __init__(self, game: Game) -> None:
        self._rules, self._evaluate = game.rules, game.interpreter.evaluate
        self._lowering = Lowering(game.rules)
        self._state = self._lowering.any_state((-limits.COUNTER, limits.COUNTER))
        self._lower = _Abstraction(self._lowering, self._state, {})
        self._answers: dict[Expr, Model | None] = {}
        self._counted: dict[Expr, bool] = {}
        self._renew()

    def _renew(self) -> None:
        self._solver = Solver(self._lowering.circuit, "z3")
        self._solver.watch(self._state.literals())
        self._gates_at_renewal = len(self._lowering.circuit.nodes)

    def holds(self, formula: Expr, model: Model) -> bool:
        return bool(self._evaluate(formula, model.state, model.sites))

    def counted_out(self, formula: Expr) -> bool:
        """Arithmetic on the sizes of sets shows that nothing meets the formula."""

        if formula not in self._counted:
            everywhere = self._rules.board.everywhere
            self._counted[formula] = formula is build.FALSE or is_impossible(formula, everywhere)
        return self._counted[formula]

    def find(
        self, facts: Expr, goal: Expr, budget: Budget, sites: tuple[str, ...] = (), conflicts: int = NO_LIMIT
    ) -> Model | None:
        """`sites` names parameters that the model must have, even if the formula ignores them."""
        formula = and_(*conjuncts(facts), *conjuncts(goal))
        if formula not in self._answers:
            self._answers[formula] = (
                None if formula is build.FALSE else self._find(formula, goal, budget, conflicts)
            )
        model = self._answers[formula]
        return model and Model(model.state, dict.fromkeys(sites, 0) | model.sites)

    def _find(self, formula: Expr, goal: Expr, budget: Budget, conflicts: int) -> Model | None:
        if len(self._lowering.circuit.nodes) > self._gates_at_renewal + _GATES_FOR_ONE_SOLVER:
            self._renew()
        parts, own = list(conjuncts(formula)), set(conjuncts(goal))
        waiting = [part for part in parts if _has(part, Op.COUNT, Op.FLOOD)]
        groups = [expr for expr in walk([formula]) if expr.op is Op.GROUP and expr.params <= formula.params]
        stated = [part for part in parts if part not in waiting]
        assumed = [self._lower(part) for part in (*stated, *_monotony(groups))]
        guesses: dict[Expr, Lit] = {}
        tied: set[tuple[Expr, bool]] = set()
        guessing = True
        while True:
            model = self._solve(formula, [*assumed, *guesses.values()], groups, budget, conflicts)
            if model is None and not guesses:
                return None
            if model is None:
                guesses, guessing = {}, False
                continue
            broken = [part for part in parts if not self.holds(part, model)]
            if not broken:
                return model
            if overdue := [part for part in broken if part in waiting]:
                if any(part in own and _has(part, Op.COUNT) for part in overdue) and any(
                    self.counted_out(and_(*(part for part in parts if part in own or is_of_use(part))))
                    for is_of_use in (_is_arithmetic, _needs_no_geometry)
                ):
                    return None
                waiting = [part for part in waiting if part not in overdue]
                assumed += map(self._lower, overdue)
                continue
            claims = [(group, self._solver.holds(self._lower(group))) for group in groups]
            wrong = [(group, value) for group, value in claims if value != self.holds(group, model)]
            if not wrong or tied.intersection(wrong) or any(group in guesses for group, _ in wrong):
                raise SolverFaultError("z3 gave a model that the interpreter rejects")
            for group, value in wrong:
                if guessing:
                    guesses[group] = self._lower(_plain_group(group))
                else:
                    tied.add((group, value))
                    assumed.append(self._exact_group(group, value))

    def _solve(
        self, formula: Expr, assumed: list[Lit], groups: list[Expr], budget: Budget, conflicts: int
    ) -> Model | None:
        sites = {name: self._lower(build.param(name)) for name in sorted(formula.params)}
        self._solver.watch(lit for site in sites.values() for lit in site.open.values())
        self._solver.watch(map(self._lower, groups))
        if not self._solver.solve(budget, *assumed, conflicts=conflicts):
            return None
        holds = self._solver.holds
        chosen = {name: site.read(holds).bit_length() - 1 for name, site in sites.items()}
        return Model(self._state.read(holds), chosen)

    def _exact_group(self, group: Expr, value: bool) -> Lit:
        circuit, sign = self._lowering.circuit, 1 if value else -1
        exact = routes.has_group(circuit, group.value[0], self._lower(group.args[0]), group.value[1])
        return circuit.implies(sign * self._lower(group), sign * exact)

    def shrunk(self, facts: Expr, goal: Expr, model: Model, budget: Budget) -> Model:
        """A model from which no one thing can be taken, and whose counts are small."""
        formula, model = and_(facts, goal), self.stripped(and_(facts, goal), model)
        variables = self._rules.variables
        counters = {i: v.expr for i, v in enumerate(variables) if v.type == "count" and i in formula.vars}
        if any(abs(model.state[index]) > _SMALL_COUNT for index in counters):
            small = and_(facts, *(within(counter, 0, _SMALL_COUNT) for counter in counters.values()))
            if better := self.find(small, goal, budget, tuple(model.sites)):
                return self.stripped(formula, better)
        return model

    def stripped(self, formula: Expr, model: Model) -> Model:
        """A model from which no one thing can be taken, found without the solver."""

        def smaller(own: Model) -> Iterator[Model]:
            for index, (variable, value) in enumerate(zip(self._rules.variables, own.state, strict=True)):
                simpler = [variable.default, *range(_SMALL_COUNT * (variable.type == "count"))]
                if variable.sort is Sort.SET:
                    simpler = [0, *(value & ~(1 << site) for site in members(value))]
                for other in takewhile(value.__ne__, simpler) if index != MOVER else ():
                    yield Model(applied(own.state, {index: other}), own.sites)

        return shrink(model, smaller, partial(self.holds, formula))


def _has(formula: Expr, *ops: Op) -> bool:
    return any(expr.op in ops for expr in walk([formula]))


def _is_arithmetic(fact: Expr) -> bool:
    return _has(fact, Op.COUNT) or not _has(fact, Op.ANY)


def _needs_no_geometry(fact: Expr) -> bool:
    """Such as that two sets never overlap, which bears on the size of their union."""
    return _is_arithmetic(fact) or not _has(fact, Op.REACH, Op.FLOOD, Op.GATHER, Op.GROUP)


def _monotony(groups: list[Expr]) -> Iterator[Expr]:
    """Yield the facts that a superset has every group that its subset has."""
    for one in groups:
        for other in groups:
            if one is not other and one.value[0] is other.value[0] and one.value[1] >= other.value[1]:
                yield or_(not_(one), other, build.any_(build.diff(one.args[0], other.args[0])))


def _plain_group(group: Expr) -> Expr:
    """A sufficient condition for the group's guessed value: one fixed group, or too few members."""
    (steps, size), held = group.value, group.args[0]
    blob = _blob(steps, size)
    present = not_(build.any_(build.diff(build.sites(blob), held))) if blob else build.FALSE
    return build.ite(group, present, build.at_most(build.count(held), build.number(size - 1)))


def _blob(steps: Routes, size: int) -> int:
    blob = 1 << min(steps.by_origin)
    while blob.bit_count() < size:
        rim = steps.reach(blob, 0) & ~blob
        if not rim:
            return 0
        blob |= rim & -rim
    return blob
