"""Formulas about the sizes of sets, for Z3, on a board of any size.

Sites are not told apart: there is one integer for each region of the sets' Venn diagram, and a
move's own sites are kept aside. Geometry is left unknown, so what is proved here is true, but a
model found here may be no position.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import Any

import z3

from hive_model.core import build
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_solver.runtime.budget import LimitError
from hive_solver.sat.z3_context import limits_as_errors, new_context, new_solver

_MOST_SETS_IN_A_DIAGRAM = 7
_MILLISECONDS = 10_000
_JOINS = {Op.UNION: build.union, Op.INTER: build.inter}
_GEOMETRY = (Op.REACH, Op.FLOOD, Op.GATHER)


def is_impossible(formula: Expr, everywhere: int) -> bool:
    """True only if no state and no choice of sites meets the formula."""
    context = new_context()
    translation = Translation([formula], everywhere, context)
    solver = new_solver(context, timeout=_MILLISECONDS)
    with contextlib.suppress(LimitError), limits_as_errors():
        solver.add(translation.value(formula), *translation.facts)
        return bool(solver.check() == z3.unsat)
    return False


class Translation:
    """`value` gives the term for any of the expressions or their parts; then `facts` must be added."""

    def __init__(self, exprs: Sequence[Expr], everywhere: int, context: Any) -> None:
        self._context, self._board = context, build.sites(everywhere)
        self._true, self._false = z3.BoolVal(True, context), z3.BoolVal(False, context)
        self._sites = [build.param(name) for name in sorted({name for expr in exprs for name in expr.params})]
        self._unknowns: dict[object, Any] = {}
        self.facts: list[Any] = []
        self.value = cache(self._value)
        self._is_geometry = cache(self._all_geometry)
        self._diagrams: list[set[Expr]] = []
        measured = [expr for expr in walk(exprs) if expr.op in (Op.COUNT, Op.GROUP, Op.ANY)]
        for expr in sorted(measured, key=lambda expr: expr.op is Op.ANY):
            self._admit(self._atoms(expr.args[0]))

    @property
    def unknowns(self) -> list[Any]:
        """Every constant in the terms so far."""
        return list(self._unknowns.values())

    def _unknown(self, make: Callable[..., Any], *key: object) -> Any:
        if key not in self._unknowns:
            self._unknowns[key] = make(f"x{len(self._unknowns)}", self._context)
        return self._unknowns[key]

    def _amount(self, *key: object) -> Any:
        fresh = key not in self._unknowns
        amount = self._unknown(z3.Int, *key)
        self.facts += [amount >= 0] * fresh
        return amount

    def _all_geometry(self, expr: Expr) -> bool:
        return expr.op in _GEOMETRY or (
            expr.op in (*_JOINS, Op.DIFF) and all(map(self._is_geometry, expr.args))
        )

    def _operands(self, expr: Expr) -> list[Expr]:
        """The operands, with those that depend only on geometry merged into one unknown set."""
        plain = [arg for arg in expr.args if not self._is_geometry(arg)]
        unknown = [arg for arg in expr.args if self._is_geometry(arg)]
        return [*plain, _JOINS[expr.op](*unknown)] if unknown else plain

    def _atoms(self, expr: Expr) -> set[Expr]:
        atoms: set[Expr] = set()

        def note(atom: Expr) -> Any:
            atoms.add(atom)
            return self._unknown(z3.Bool, "any site", atom)

        return set() if self._contains(expr, None, note, conditions=False) is self._false else atoms

    def _admit(self, atoms: set[Expr]) -> None:
        apart = [diagram for diagram in self._diagrams if not diagram & atoms]
        merged = atoms.union(*(diagram for diagram in self._diagrams if diagram & atoms))
        if atoms and len(merged) <= _MOST_SETS_IN_A_DIAGRAM:
            self._diagrams = [*apart, merged]

    def _contains(
        self, expr: Expr, site: Expr | None, atom: Callable[[Expr], Any], conditions: bool = True
    ) -> Any:
        """Whether the set holds `site`, or for None a site that is not one of the move's."""

        @cache
        def holds(part: Expr) -> Any:
            if part is build.EMPTY or part is self._board:
                return self._true if part is self._board else self._false
            if part in self._sites:
                return self._false if site is None else self._same(site, part)
            if part.op is Op.ITE:
                test = self.value(part.args[0]) if conditions else self._unknown(z3.Bool, "any case")
                then, otherwise = map(holds, part.args[1:])
                return then if then is otherwise else z3.If(test, then, otherwise)
            if self._is_geometry(part) or part.op not in (*_JOINS, Op.DIFF):
                return atom(part)
            if part.op is Op.DIFF:
                return self._all([holds(part.args[0]), self._not(holds(part.args[1]))])
            terms = list(map(holds, self._operands(part)))
            return self._all(terms) if part.op is Op.INTER else self._not(self._all(map(self._not, terms)))

        return holds(expr)

    def _not(self, term: Any) -> Any:
        return self._false if term is self._true else self._true if term is self._false else z3.Not(term)

    def _all(self, terms: Iterable[Any]) -> Any:
        kept = [term for term in terms if term is not self._true]
        return (
            self._false if any(term is self._false for term in kept) else z3.And(kept) if kept else self._true
        )

    def _same(self, one: Expr, other: Expr) -> Any:
        return self._true if one is other else self._unknown(z3.Bool, "same site", frozenset((one, other)))

    def _size(self, expr: Expr) -> Any:
        terms, atoms = [z3.IntVal(0, self._context)], self._atoms(expr)
        for index, site in enumerate(self._sites):

            def member(atom: Expr, site: Expr = site) -> Any:
                own = self._unknown(z3.Bool, site, atom)
                first = self._sites[0]
                return own if site is first else z3.If(self._same(site, first), member(atom, first), own)

            new = [self._not(self._same(site, earlier)) for earlier in self._sites[:index]]
            terms.append(z3.If(self._all([self._contains(expr, site, member), *new]), 1, 0, self._context))
        diagram = next((list(diagram) for diagram in self._diagrams if atoms and atoms <= diagram), None)
        if diagram is None:
            if (
                self._contains(expr, None, lambda atom: self._unknown(z3.Bool, "any site", atom), False)
                is not self._false
            ):
                terms.append(self._amount("rest of", expr))
            return z3.Sum(terms)
        for region in product((self._true, self._false), repeat=len(diagram)):
            where = dict(zip(diagram, region, strict=True))
            inside = self._contains(expr, None, where.__getitem__)
            if inside is not self._false:
                amount = self._amount(
                    frozenset(diagram), frozenset(a for a in diagram if where[a] is self._true)
                )
                terms.append(amount if inside is self._true else z3.If(inside, amount, 0))
        return z3.Sum(terms)

    def _value(self, expr: Expr) -> Any:
        if expr.op in (Op.COUNT, Op.ANY):
            return self._size(expr.args[0]) if expr.op is Op.COUNT else self._size(expr.args[0]) > 0
        if expr.op is Op.GROUP:
            return z3.And(self._unknown(z3.Bool, expr), self._size(expr.args[0]) >= expr.value[1])
        args = list(map(self.value, expr.args))
        match expr.op:
            case Op.CONST:
                return (
                    z3.IntVal(expr.value, self._context)
                    if expr.sort is Sort.INT
                    else z3.BoolVal(bool(expr.value), self._context)
                )
            case Op.VAR:
                return self._unknown(z3.Int if expr.sort is Sort.INT else z3.Bool, expr)
            case Op.EQ:
                return args[0] == args[1]
            case Op.LE:
                return args[0] <= args[1]
            case Op.SCALE:
                return expr.value * args[0]
        return {Op.NOT: z3.Not, Op.AND: z3.And, Op.OR: z3.Or, Op.ITE: z3.If, Op.ADD: z3.Sum}[expr.op](*args)
