"""Boolean circuits that share equal gates and fold constants.

A literal is a non-zero int, negated by its sign, as in DIMACS.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

Lit = int
Clause = Sequence[Lit]
Definition = Callable[[bool], Iterable[Clause]]
"""Given a truth value, clauses that can be met exactly when the defined literal has that value."""


class Linear(NamedTuple):
    """The weights of the literals that are true add up to `least` or more."""

    terms: tuple[tuple[Lit, int], ...]
    least: int

    @property
    def negated(self) -> Linear:
        total = sum(weight for _, weight in self.terms)
        return Linear(tuple((-lit, weight) for lit, weight in self.terms), total - self.least + 1)


TRUE: Lit = 1
FALSE: Lit = -1


def literal(value: object) -> Lit:
    return TRUE if value else FALSE


class Circuit:
    def __init__(self) -> None:
        self.nodes: list[tuple[Lit, ...] | Definition | None] = [None, None]
        """By variable: the inputs of an AND gate, a definition, or None for a free input."""
        self.ties: dict[int, list[Lit]] = {}
        self.linears: dict[Lit, Linear] = {}
        """Another way to state some definitions, for a solver that has linear constraints."""
        self.shared: dict[Hashable, Any] = {}
        """Larger structures by their inputs, so that they too are built once."""
        self._gates: dict[tuple[Lit, ...], Lit] = {}
        self._choices: dict[tuple[Lit, Lit, Lit], Lit] = {}

    def fresh(self) -> Lit:
        self.nodes.append(None)
        return len(self.nodes) - 1

    def define(self, definition: Definition) -> Lit:
        """A literal whose meaning is spelt out only for the truth values that a question needs."""
        self.nodes.append(definition)
        return len(self.nodes) - 1

    def tie(self, lits: Iterable[Lit], fact: Lit) -> None:
        """Assert `fact` in every question that mentions one of `lits`.

        The fact must be a tautology, or one that fresh inputs can always be chosen to meet.
        """
        if fact != TRUE:
            for lit in lits:
                if abs(lit) != TRUE:
                    self.ties.setdefault(abs(lit), []).append(fact)

    def both(self, a: Lit, b: Lit) -> Lit:
        if a in (TRUE, b):
            return b
        if b == TRUE:
            return a
        if a in (FALSE, -b) or b == FALSE:
            return FALSE
        return self._gate((a, b) if a < b else (b, a))

    def either(self, a: Lit, b: Lit) -> Lit:
        return -self.both(-a, -b)

    def implies(self, a: Lit, b: Lit) -> Lit:
        return -self.both(a, -b)

    def same(self, a: Lit, b: Lit) -> Lit:
        return self.ite(a, b, -b)

    def all(self, lits: Iterable[Lit]) -> Lit:
        inputs = set()
        for lit in lits:
            if lit == FALSE or -lit in inputs:
                return FALSE
            if lit != TRUE:
                inputs.add(lit)
        if len(inputs) < 2:
            return inputs.pop() if inputs else TRUE
        return self._gate(tuple(sorted(inputs)))

    def any(self, lits: Iterable[Lit]) -> Lit:
        return -self.all(-lit for lit in lits)

    def ite(self, condition: Lit, then: Lit, otherwise: Lit) -> Lit:
        if condition < 0:
            condition, then, otherwise = -condition, otherwise, then
        if condition == TRUE or then == otherwise:
            return then
        if then in (TRUE, condition):
            return self.either(condition, otherwise)
        if then in (FALSE, -condition):
            return self.both(-condition, otherwise)
        if otherwise in (TRUE, -condition):
            return self.either(-condition, then)
        if otherwise in (FALSE, condition):
            return self.both(condition, then)
        if then < 0:
            return -self.ite(condition, -then, -otherwise)

        def clauses(value: bool) -> Iterable[Clause]:
            a, b = (then, otherwise) if value else (-then, -otherwise)
            return (-condition, a), (condition, b), (a, b)

        key = (condition, then, otherwise)
        return self._choices.get(key) or self._choices.setdefault(key, self.define(clauses))

    def at_most_one(self, count: int) -> list[Lit]:
        """Fresh inputs, of which no two are true."""
        lits = [self.fresh() for _ in range(count)]
        if count > 1:
            exclusive = self.define(lambda _: self._exclusions(lits))
            self.linears[exclusive] = Linear(tuple((-lit, 1) for lit in lits), count - 1)
            self.tie(lits, exclusive)
        return lits

    def _exclusions(self, lits: list[Lit]) -> Iterable[Clause]:
        """Chen's product encoding: a true literal fixes a row and a column of a grid."""
        if len(lits) <= 7:
            return [(-a, -b) for index, a in enumerate(lits) for b in lits[:index]]
        width = int(len(lits) ** 0.5) + 1
        rows, columns = self.at_most_one(-(-len(lits) // width)), self.at_most_one(width)
        return [
            (-lit, line)
            for index, lit in enumerate(lits)
            for line in (rows[index // width], columns[index % width])
        ]

    def _gate(self, inputs: tuple[Lit, ...]) -> Lit:
        gate = self._gates.get(inputs)
        if gate is None:
            gate = self._gates[inputs] = len(self.nodes)
            self.nodes.append(inputs)
        return gate
