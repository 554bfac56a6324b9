"""Symbolic integers. Arithmetic is exact: a result is as wide as it needs to be.

A number is a unary part, on which unit propagation reasons about bounds, plus multiples of binary
words for what has too many values for that. Words are added up only to be compared, so a free
counter cancels against itself, and "one more than before" costs no adder.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from hive_solver.sat import words
from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Clause, Linear, Lit
from hive_solver.sat.words import Word

MOST_UNARY_VALUES = 400
_LEAST_LINEAR_PARTS = 4


class Number(NamedTuple):
    values: tuple[int, ...]
    """The possible values of the unary part, rising."""
    steps: tuple[Lit, ...] = ()
    """For each value after the first: the unary part is at least that."""
    terms: tuple[tuple[Word, int], ...] = ()
    """Words, each with its factor."""

    def step(self, bound: int) -> Lit:
        """The unary part is at least `bound`."""
        index = bisect_left(self.values, bound)
        return TRUE if index == 0 else FALSE if index == len(self.values) else self.steps[index - 1]

    def literals(self) -> list[Lit]:
        return [*self.steps, *(bit for word, _ in self.terms for bit in word)]

    def read(self, holds: Callable[[Lit], bool]) -> int:
        wide = sum(
            factor * holds(bit) << place for word, factor in self.terms for place, bit in enumerate(word)
        )
        return self.values[sum(map(holds, self.steps))] + wide


def constant(value: int) -> Number:
    return Number((value,))


def indicator(lit: Lit) -> Number:
    return _trimmed((0, 1), [lit])


def fresh(circuit: Circuit, low: int, high: int) -> Number:
    if high - low >= MOST_UNARY_VALUES:
        word = tuple(circuit.fresh() for _ in range((high - low).bit_length()))
        circuit.tie(word, -words.at_least(circuit, word, high - low + 1))
        return Number((low,), (), ((word, 1),))
    steps = tuple(circuit.fresh() for _ in range(low, high))
    circuit.tie(steps, circuit.all(map(circuit.implies, steps[1:], steps)))
    return Number(tuple(range(low, high + 1)), steps)


def at_least(circuit: Circuit, number: Number, bound: int) -> Lit:
    if not number.terms:
        return number.step(bound)
    if number.terms[0][1] < 0:  # So that a sum and its negation share one adder.
        return -at_least(circuit, scale(number, -1), 1 - bound)
    low, word = words.combination(circuit, number.terms)
    rest = [words.at_least(circuit, word, bound - low - value) for value in number.values]
    circuit.tie(rest, circuit.all(map(circuit.implies, rest, rest[1:])))
    return circuit.any(map(circuit.both, map(number.step, number.values), rest))


def at_most(circuit: Circuit, a: Number, b: Number) -> Lit:
    return TRUE if a == b else at_least(circuit, subtract(circuit, b, a), 0)


def equal(circuit: Circuit, a: Number, b: Number) -> Lit:
    if a == b:
        return TRUE
    gap = subtract(circuit, a, b)
    return circuit.both(at_least(circuit, gap, 0), -at_least(circuit, gap, 1))


def add(circuit: Circuit, a: Number, b: Number) -> Number:
    factors = dict(a.terms)
    for word, factor in b.terms:
        factors[word] = factors.get(word, 0) + factor
    terms = tuple(sorted(term for term in factors.items() if term[1]))
    short, long = sorted((Number(*a[:2]), Number(*b[:2])), key=lambda part: (len(part.values), part))
    if not short.steps:
        return Number(tuple(value + short.values[0] for value in long.values), long.steps, terms)
    key = ("sum", short, long)
    if key not in circuit.shared:
        values = tuple(sorted({x + y for x in short.values for y in long.values}))
        if len(values) > MOST_UNARY_VALUES:
            return add(circuit, short._replace(terms=terms), _as_word(circuit, long))
        steps = tuple(circuit.define(partial(_sum_clauses, short, long, bound)) for bound in values[1:])
        circuit.shared[key] = values, steps
    values, steps = circuit.shared[key]
    return Number(values, steps, terms)


def subtract(circuit: Circuit, a: Number, b: Number) -> Number:
    return add(circuit, a, scale(b, -1))


def total(circuit: Circuit, parts: Sequence[Number]) -> Number:
    """A balanced tree of sums: over indicators, Bailleux and Boufkhad's totalizer."""
    whole = _tree_sum(circuit, parts)
    if (
        sum(bool(part.steps) for part in parts) >= _LEAST_LINEAR_PARTS
        and not whole.terms
        and not any(part.terms for part in parts)
    ):
        rises = (zip(part.steps, pairwise(part.values), strict=True) for part in parts)
        terms = tuple((step, high - low) for own in rises for step, (low, high) in own)
        for step, value in zip(whole.steps, whole.values[1:], strict=True):
            circuit.linears[step] = Linear(terms, value - whole.values[0])
    return whole


def _tree_sum(circuit: Circuit, parts: Sequence[Number]) -> Number:
    if len(parts) <= 1:
        return parts[0] if parts else constant(0)
    half = len(parts) // 2
    return add(circuit, _tree_sum(circuit, parts[:half]), _tree_sum(circuit, parts[half:]))


def scale(number: Number, factor: int) -> Number:
    if factor == 0:
        return constant(0)
    values = tuple(value * factor for value in number.values)
    terms = tuple((word, own * factor) for word, own in number.terms)
    if factor > 0:
        return Number(values, number.steps, terms)
    return Number(values[::-1], tuple(-step for step in reversed(number.steps)), terms)


def ite(circuit: Circuit, condition: Lit, a: Number, b: Number) -> Number:
    if abs(condition) == TRUE or a == b:
        return a if condition == TRUE else b
    values = sorted({*a.values, *b.values})
    if a.terms == b.terms and len(values) <= MOST_UNARY_VALUES:
        steps = [circuit.ite(condition, a.step(value), b.step(value)) for value in values[1:]]
        return _trimmed(values, steps)._replace(terms=a.terms)
    parts = []
    for chosen, number in ((condition, a), (-condition, b)):
        flat = _as_word(circuit, number)
        low, word = words.combination(circuit, flat.terms)
        masked = tuple(circuit.both(chosen, bit) for bit in word)
        parts += [Number((0,), (), ((masked, 1),)), scale(indicator(chosen), low + flat.values[0])]
    return total(circuit, parts)


def narrowed(circuit: Circuit, number: Number, low: int, high: int) -> Number:
    """The same number, which the caller knows to lie between the bounds; the solver is told so."""
    if number.terms or (low <= number.values[0] and number.values[-1] <= high):
        return number
    values = tuple(value for value in number.values if low <= value <= high)
    steps = tuple(map(number.step, values[1:]))
    circuit.tie(steps, circuit.both(number.step(low), -number.step(high + 1)))
    return Number(values, steps)


def _trimmed(values: Sequence[int], steps: Sequence[Lit]) -> Number:
    first = max((index + 1 for index, step in enumerate(steps) if step == TRUE), default=0)
    last = next((index for index in range(first, len(steps)) if steps[index] == FALSE), len(steps))
    return Number(tuple(values[first : last + 1]), tuple(steps[first:last]))


def _sum_clauses(a: Number, b: Number, bound: int, reached: bool) -> Iterable[Clause]:
    if reached:
        return [(a.step(value + 1), b.step(bound - value)) for value in a.values]
    return [(-a.step(value), -b.step(bound - value)) for value in a.values]


def _as_word(circuit: Circuit, number: Number) -> Number:
    """The same number with a constant unary part."""
    low = number.values[0]
    exactly = {
        value - low: circuit.both(number.step(value), -number.step(value + 1)) for value in number.values
    }
    places = range((number.values[-1] - low).bit_length())
    word = tuple(circuit.any(lit for value, lit in exactly.items() if value >> place & 1) for place in places)
    return add(circuit, Number((low,), (), number.terms), Number((0,), (), ((word, 1),)))
