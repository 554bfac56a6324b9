"""Boolean gates, and their clauses. A literal is a signed int, as in DIMACS."""

from __future__ import annotations

from collections.abc import Iterable

from hive_model.proof.trusted.flaws import Meter

YES, NO = 1, -1


class Circuit:
    def __init__(self) -> None:
        self.gates: list[tuple[int, ...]] = [(), ()]
        """By variable: () for an input, (0, test, then, otherwise) for a choice, or what is conjoined."""
        self.facts: list[int] = []
        """Literals that every real line of play can make true."""
        self._known: dict[tuple[int, ...], int] = {}
        self._size = Meter("gates in one formula")

    def fresh(self, gate: tuple[int, ...] = ()) -> int:
        self._size.spend(1 + len(gate) // 8)
        self.gates.append(gate)
        return len(self.gates) - 1

    def _gate(self, gate: tuple[int, ...]) -> int:
        return self._known.get(gate) or self._known.setdefault(gate, self.fresh(gate))

    def both(self, a: int, b: int) -> int:
        if a in (NO, -b) or b == NO:
            return NO
        return b if a in (YES, b) else a if b == YES else self._gate((a, b) if a < b else (b, a))

    def either(self, a: int, b: int) -> int:
        return -self.both(-a, -b)

    def all(self, literals: Iterable[int]) -> int:
        inputs = set(literals) - {YES}
        if NO in inputs or any(-literal in inputs for literal in inputs):
            return NO
        return self._gate(tuple(sorted(inputs))) if len(inputs) > 1 else next(iter(inputs), YES)

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(-literal for literal in literals)

    def choice(self, test: int, then: int, otherwise: int) -> int:
        if then == otherwise or abs(test) == YES:
            return then if test == YES else otherwise
        if then in (YES, test):
            return self.either(test, otherwise)
        if len({YES, abs(test), abs(then), abs(otherwise)}) < 4:
            if otherwise == YES:
                return self.either(-test, then)
            return self.either(self.both(test, then), self.both(-test, otherwise))
        return self._gate((0, test, then, otherwise))

    def at_most_one(self, keys: Iterable[int]) -> dict[int, int]:
        """A new input for each key."""
        inputs, earlier = {key: self.fresh() for key in keys}, NO
        for literal in inputs.values():
            self.facts.append(-self.both(earlier, literal))
            earlier = self.either(earlier, literal)
        return inputs

    def definitions(self, roots: Iterable[int], done: set[int]) -> list[list[int]]:
        """Tseitin's clauses for each gate under the roots that is not `done` yet."""
        clauses, waiting = list[list[int]](), [abs(root) for root in roots]
        while waiting:
            if (out := waiting.pop()) in done or not (gate := self.gates[out]):
                continue
            done.add(out)
            waiting += [abs(literal) for literal in gate if literal]
            if gate[0]:
                clauses += [*([-out, literal] for literal in gate), [out, *(-literal for literal in gate)]]
                continue
            _, test, then, otherwise = gate
            for sign in (1, -1):
                a, b, result = -sign * then, -sign * otherwise, sign * out
                clauses += [[-test, a, result], [test, b, result], [a, b, result]]
        return clauses

    def formula(self, goal: int) -> list[list[int]]:
        """Satisfiable if the goal and the facts can all hold. Only the last two clauses are units."""
        root = self.all([goal, *self.facts])
        return [*self.definitions([root], set()), [YES], [root]]
