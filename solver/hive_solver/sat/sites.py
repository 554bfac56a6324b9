"""Symbolic sets of sites. What a concrete position settles stays a bit mask and costs no gate."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hive_model.core.board import members
from hive_solver.sat import numbers
from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Lit
from hive_solver.sat.numbers import Number


class Sizing(NamedTuple):
    """How a set's size follows from the sizes of other sets."""

    parts: Callable[[], tuple[Sites, ...]]
    combine: Callable[..., Number]


class Sites:
    __slots__ = ("maybe", "open", "single", "size", "sizing", "sure")

    def __init__(self, sure: int = 0, lits: Iterable[tuple[int, Lit]] = (), single: bool = False) -> None:
        self.open: dict[int, Lit] = {}
        """The literal of each site whose membership is not settled."""
        unsettled = 0
        for site, lit in lits:
            if lit == TRUE:
                sure |= 1 << site
            elif lit != FALSE:
                self.open[site] = lit
                unsettled |= 1 << site
        self.sure, self.maybe = sure, sure | unsettled
        self.single = single or self.maybe.bit_count() <= 1
        """Known to have at most one member."""
        self.size: Number | None = None
        self.sizing: Sizing | None = None

    def __getitem__(self, site: int) -> Lit:
        return self.open.get(site) or (TRUE if self.sure >> site & 1 else FALSE)

    def is_same(self, other: Sites) -> bool:
        return self.sure == other.sure and self.open == other.open

    def read(self, holds: Callable[[Lit], bool]) -> int:
        return self.sure | sum(1 << site for site, lit in self.open.items() if holds(lit))


def fresh(circuit: Circuit, within: int, single: bool = False) -> Sites:
    count = within.bit_count()
    lits = circuit.at_most_one(count) if single else [circuit.fresh() for _ in range(count)]
    return Sites(0, zip(members(within), lits, strict=True), single)


def inhabited(circuit: Circuit, sites: Sites) -> Lit:
    return TRUE if sites.sure else circuit.any(sites.open.values())


def subset(circuit: Circuit, a: Sites, b: Sites) -> Lit:
    return circuit.all(circuit.implies(a[site], b[site]) for site in members(a.maybe & ~b.sure))


def equal(circuit: Circuit, a: Sites, b: Sites) -> Lit:
    return circuit.all(circuit.same(a[s], b[s]) for s in members((a.maybe | b.maybe) & ~(a.sure & b.sure)))


def union(circuit: Circuit, a: Sites, b: Sites) -> Sites:
    if not a.maybe or not b.maybe:
        return a if a.maybe else b
    sure, either = a.sure | b.sure, circuit.either
    result = Sites(sure, [(s, either(a[s], b[s])) for s in members((a.maybe | b.maybe) & ~sure)])
    base, extra = sorted((a, b), key=lambda part: (part.single, part.sizing is None, -part.sure.bit_count()))
    result.sizing = Sizing(
        lambda: (base, difference(circuit, extra, base)), lambda x, y: numbers.add(circuit, x, y)
    )
    return result


def intersection(circuit: Circuit, a: Sites, b: Sites) -> Sites:
    if not a.maybe & ~b.sure:
        return a
    if not b.maybe & ~a.sure:
        return b
    sure, both = a.sure & b.sure, circuit.both
    lits = [(s, both(a[s], b[s])) for s in members(a.maybe & b.maybe & ~sure)]
    return Sites(sure, lits, a.single or b.single)


def difference(circuit: Circuit, a: Sites, b: Sites) -> Sites:
    if not a.maybe & b.maybe:
        return a
    sure, both = a.sure & ~b.maybe, circuit.both
    result = Sites(sure, [(s, both(a[s], -b[s])) for s in members(a.maybe & ~b.sure & ~sure)], a.single)
    if a.sizing or a.size or b.single:
        result.sizing = Sizing(
            lambda: (a, intersection(circuit, a, b)), lambda x, y: numbers.subtract(circuit, x, y)
        )
    return result


def ite(circuit: Circuit, condition: Lit, a: Sites, b: Sites) -> Sites:
    if abs(condition) == TRUE or a.is_same(b):
        return a if condition == TRUE else b
    sure = a.sure & b.sure
    lits = [(s, circuit.ite(condition, a[s], b[s])) for s in members((a.maybe | b.maybe) & ~sure)]
    result = Sites(sure, lits, a.single and b.single)
    if a.sizing or b.sizing:
        result.sizing = Sizing(lambda: (a, b), lambda x, y: numbers.ite(circuit, condition, x, y))
    return result


def size(circuit: Circuit, sites: Sites) -> Number:
    """The number of members, by the set's history where it has one.

    "Five moves add at most five sites" is then arithmetic, where a count of the final members
    would leave the solver a pigeonhole problem.
    """
    stack: list[tuple[Sites, tuple[Sites, ...] | None]] = [(sites, None)]
    while stack:
        top, parts = stack.pop()
        if top.size is not None:
            continue
        if top.single:
            top.size = numbers.indicator(inhabited(circuit, top))
        elif top.sizing is None or not top.open:
            terms = [numbers.indicator(lit) for lit in top.open.values()]
            top.size = numbers.add(
                circuit, numbers.total(circuit, terms), numbers.constant(top.sure.bit_count())
            )
        elif parts is None:
            parts = top.sizing.parts()
            stack += [(top, parts), *((part, None) for part in parts)]
        else:
            derived = top.sizing.combine(*(part.size for part in parts))
            top.size = numbers.narrowed(circuit, derived, top.sure.bit_count(), top.maybe.bit_count())
    assert sites.size is not None
    return sites.size
