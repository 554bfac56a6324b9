"""A normal form for turns of many moves, proved from the rules for every state.

If a move of one kind followed by a move of another can always be played the other way round, to
the same end, then only that other order needs a look. Sorting a turn this way cuts it into phases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

from hive_model.core import build
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rewrite import on_board, select
from hive_model.core.rules import MoveKind, Rules
from hive_solver.engines.refinement.proved import Proved
from hive_solver.runtime.budget import Budget
from hive_solver.sat import numbers, sites
from hive_solver.sat.circuit import FALSE, Lit
from hive_solver.sat.lowering import Lowering, SymbolicMove, SymbolicState
from hive_solver.sat.numbers import Number
from hive_solver.sat.sites import Sites
from hive_solver.sat.solver import Solver

Strides = Mapping[int, tuple[int, int]]


@dataclass(frozen=True)
class Steady:
    """What a run of moves of one kind does, whichever sites they name."""

    shifts: Mapping[int, int]
    """The counters that each move changes by a constant."""
    settings: Mapping[int, Expr]
    """The variables that each move sets to a constant."""
    conditions: tuple[Expr, ...]
    """The requirements that depend on nothing else that the moves change."""
    supply: Expr | None = None
    """A set that holds each move's first site, and loses it for the rest of the run."""


@dataclass(frozen=True)
class Phase:
    kinds: tuple[int, ...]
    steady: Steady | None = None
    fused: bool = False
    """The whole run is one step, whose parameter is any set of sites from the supply."""
    rising: bool = False
    """The moves commute, so they come in the order of their sites."""
    strides: Strides | None = None
    """Given if a move changes sets only at its site: the least and most it adds to each other counter."""


def inner_kinds(rules: Rules, player: int) -> tuple[int, ...]:
    return tuple(i for i, kind in enumerate(rules.kinds) if kind.player == player and not kind.ends_turn)


def find_phases(rules: Rules, player: int, backend: str, budget: Budget) -> list[Phase]:
    """The player's moves that do not end the turn, in phases. Wins along the way are disregarded."""
    kinds = inner_kinds(rules, player)
    if not kinds:
        return []
    prover = Prover(rules, backend, budget)
    try:
        precedes = {(a, b) for a, b in permutations(kinds, 2) if not prover.can_swap(a, b)}
        for middle in kinds:
            precedes |= {(a, b) for a in kinds for b in kinds if {(a, middle), (middle, b)} <= precedes}
        groups = {tuple(b for b in kinds if a == b or {(a, b), (b, a)} <= precedes) for a in kinds}
        phases = [Phase(group) if len(group) > 1 else prover.phase_of(group[0]) for group in sorted(groups)]
    finally:
        prover.proved.save()

    def predecessors(phase: Phase) -> int:
        return sum((kind, phase.kinds[0]) in precedes for kind in kinds if kind not in phase.kinds)

    return sorted(phases, key=lambda phase: (predecessors(phase), phase.fused))


class Prover:
    def __init__(self, rules: Rules, backend: str, budget: Budget) -> None:
        self._rules, self._backend, self._budget = rules, backend, budget
        self._lowering = Lowering(rules)
        self._circuit, self._state = self._lowering.circuit, self._lowering.any_state()
        self.proved = Proved(rules, backend)

    def can_swap(self, first: int, second: int) -> bool:
        """Can a move of `first` and then one of `second` always be played the other way round?"""

        def prove() -> bool:
            a, b = self._lowering.any_move(first), self._lowering.any_move(second)
            legal, after = self._run(a, b)
            if legal == FALSE:
                return True
            swapped, other = self._run(b, a)
            return self._implies(legal, swapped) and self._implies(
                legal, self._lowering.same_state(after, other)
            )

        return self.proved.answer(f"swap {first} {second}", prove)

    def phase_of(self, index: int) -> Phase:
        kind = self._rules.kinds[index]
        shifts = {v: shift for v, new in kind.effects.items() if (shift := self._shift(v, new)) is not None}
        settings = {v: new for v, new in kind.effects.items() if new.op is Op.CONST}
        unsteady = kind.effects.keys() - shifts.keys() - settings.keys()
        parts = [part for rule in kind.requirements for part in build.parts(rule.holds, Op.AND)]
        conditions = tuple(part for part in parts if not part.params and not part.vars & unsteady)
        if not kind.params:
            return Phase((index,), Steady(shifts, settings, conditions))
        on_first = [part for part in parts if part.params == {kind.params[0]}]
        everywhere = self._rules.board.everywhere
        meeting = select(build.param(kind.params[0]), build.sites(everywhere), build.and_(*on_first))
        supply = on_board(meeting, everywhere)
        shrinks = self.proved.answer(f"shrinks {index}", lambda: self._uses_up(index, supply, sites.subset))
        steady = Steady(shifts, settings, conditions, supply if shrinks else None)
        if len(kind.params) > 1:  # Such moves all but never commute, and finding that out is slow.
            return Phase((index,), steady)
        if (
            len(conditions) + len(on_first) == len(parts)
            and all(self._marks_site(kind, variable) for variable in unsteady)
            and self.proved.answer(f"takes one {index}", lambda: self._uses_up(index, supply, sites.equal))
        ):
            return Phase((index,), steady, fused=True)
        return Phase(
            (index,), steady, rising=self.can_swap(index, index), strides=self._strides(index, unsteady)
        )

    def _shift(self, variable: int, new: Expr) -> int | None:
        if new.sort is not Sort.INT:
            return None
        shift: int = sum(part.value for part in build.parts(new, Op.ADD) if part.op is Op.CONST)
        return shift if new is build.add(self._rules.variables[variable].expr, build.number(shift)) else None

    def _marks_site(self, kind: MoveKind, variable: int) -> bool:
        old, site = self._rules.variables[variable].expr, build.param(kind.params[0])
        if old.sort is not Sort.SET or old.single:
            return False
        return kind.effects[variable] in (build.union(old, site), build.diff(old, site))

    def _uses_up(self, kind: int, supply: Expr, relation: Callable[..., Lit]) -> bool:
        """Is the supply after a move so related to the supply before, less the move's first site?"""
        move = self._lowering.any_move(kind)
        legal, after = self._run(move)
        rest = sites.difference(
            self._circuit, self._lowering.sites(supply, self._state), next(iter(move.params.values()))
        )
        return self._implies(legal, relation(self._circuit, self._lowering.sites(supply, after), rest))

    def _strides(self, kind: int, variables: Iterable[int]) -> Strides | None:
        move, circuit = self._lowering.any_move(kind), self._circuit
        [site], (legal, after) = move.params.values(), self._run(move)
        strides, unchanged = {}, []
        for variable in variables:
            old, new = self._state.values[variable], after.values[variable]
            if isinstance(old, Sites) and isinstance(new, Sites) and not old.single:
                unchanged.append(
                    sites.equal(circuit, *(sites.difference(circuit, s, site) for s in (old, new)))
                )
            elif isinstance(old, Number) and isinstance(new, Number) and old.terms == new.terms:
                stride = numbers.subtract(circuit, new, old)
                strides[variable] = stride.values[0], stride.values[-1]
            else:
                return None
        is_local = self.proved.answer(f"local {kind}", lambda: self._implies(legal, circuit.all(unchanged)))
        return strides if is_local else None

    def _run(self, *moves: SymbolicMove) -> tuple[Lit, SymbolicState]:
        state, conditions = self._state, []
        for move in moves:
            self._budget.check()
            conditions += self._lowering.requirements(state, move)
            state = self._lowering.assign(self._rules.kinds[move.kind].effects, state, move.params)
        return self._circuit.all(conditions), state

    def _implies(self, premise: Lit, conclusion: Lit) -> bool:
        solver = Solver(self._circuit, self._backend)
        solver.require(premise)
        solver.require(-conclusion)
        return not solver.solve(self._budget)
