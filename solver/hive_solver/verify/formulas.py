"""Situations, and the moves that lead to them, as expressions of the intermediate form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from hive_model.core import build, limits
from hive_model.core.build import and_, not_
from hive_model.core.ir import Expr, Op
from hive_model.core.rewrite import on_board, select, substitute, substituter
from hive_model.core.rules import MOVER, MoveKind, Rules, Update

Rewrite = Callable[[Expr], Expr]


class Situation(NamedTuple):
    """One way for something to happen: a condition on a state and on the sites of a move."""

    holds: Expr
    kind: int | None = None
    """The move that is then played. `holds` says that it is legal."""
    attempt: str = ""
    """The notation of a move that is only looked at."""


def conjuncts(formula: Expr) -> Iterator[Expr]:
    if formula.op is Op.AND:
        for part in formula.args:
            yield from conjuncts(part)
    elif formula.op is Op.NOT and formula.args[0].op is Op.OR:
        for part in formula.args[0].args:
            yield from conjuncts(not_(part))
    elif formula is not build.TRUE:
        yield formula


def within(value: Expr, low: int, high: int) -> Expr:
    return and_(build.at_most(build.number(low), value), build.at_most(value, build.number(high)))


def for_some_sites(formula: Expr, rules: Rules) -> Expr:
    """A condition on the state alone: some choice of the formula's sites meets it."""
    everywhere = rules.board.everywhere
    for name in sorted(formula.params):
        formula = build.any_(select(build.param(name), build.sites(everywhere), formula))
    return on_board(formula, everywhere)


def numbered(param: str, step: int) -> str:
    """The name of a site of an earlier move. No spec can use it."""
    return f"{param}@{step}"


class Formulas:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.finished = rules.finished
        self.counters = [variable.expr for variable in rules.variables if variable.type == "count"]
        self._handovers = [self.assigning(update) for update in rules.handover]
        self._effects = {kind: self.assigning(kind.effects) for kind in rules.kinds}

    def assigning(self, update: Update) -> Rewrite:
        """From an expression about the state after the update to one about the state before."""
        rewrite = substituter({self.rules.variables[index].expr: expr for index, expr in update.items()})
        return lambda expr: on_board(rewrite(expr), self.rules.board.everywhere)

    def to_move(self, player: int) -> Expr:
        return build.equal(self.rules.variables[MOVER].expr, build.number(player))

    def on_turn(self, player: int, *conditions: Expr) -> Expr:
        known = self.assigning({MOVER: build.number(player)})
        return and_(self.to_move(player), known(and_(*conditions)))

    def legal(self, kind: MoveKind, *conditions: Expr) -> Expr:
        needs = (need.holds for need in kind.requirements)
        return self.on_turn(kind.player, not_(self.finished), *needs, *conditions)

    def after(self, kind: MoveKind, expr: Expr) -> Expr:
        if kind.ends_turn:
            expr = build.ite(self.finished, expr, self._handovers[kind.player](expr))
        return self._effects[kind](expr)

    def before(self, kind: MoveKind, step: int, later: Expr, meanwhile: Expr = build.TRUE) -> Expr:
        """A legal move, with numbered sites, meets `meanwhile` and leads to where `later` holds."""
        spare = {build.param(name): build.param(f"{name}'") for name in kind.params}
        parts = [self.after(kind, substitute(part, spare)) for part in conjuncts(later)]
        names = {build.param(name): build.param(numbered(name, step)) for name in kind.params}
        return substitute(self.legal(kind, meanwhile, *parts), names | {b: a for a, b in spare.items()})

    @cached_property
    def _loading(self) -> tuple[Rewrite, Rewrite, Rewrite]:
        unwritten = {
            index: build.const(variable.sort, variable.default)
            for index, variable in enumerate(self.rules.variables)
            if index != MOVER and not variable.stored
        }
        rules = self.rules
        return self.assigning(rules.arrival), self.assigning(rules.completion), self.assigning(unwritten)

    def loaded(self, expr: Expr) -> Expr:
        """From an expression about the start of a turn to one about the position as it is written."""
        arrival, completion, blank = self._loading
        return blank(completion(arrival(expr)))

    @cached_property
    def accepted(self) -> Expr:
        """The position as it is written would be loaded. The start counts as one, whatever its counters."""
        starts = {counter: self.rules.start[counter.value] for counter in self.counters}
        _, completion, blank = self._loading
        return and_(
            *(blank(completion(need.holds)) for need in self.rules.position_requirements),
            *(within(counter, min(0, n), max(limits.WRITTEN_COUNT, n)) for counter, n in starts.items()),
        )

    def same(self, pairs: Iterable[tuple[Expr, Expr]]) -> Expr:
        return and_(*(build.equal(one, other) for one, other in pairs if one is not other))

    @cached_property
    def things(self) -> Expr:
        """The number of sites that a written position fills."""
        sets = (v.expr for v in self.rules.variables if v.stored and v.type in ("site", "sites"))
        return build.count(build.union(*sets))
