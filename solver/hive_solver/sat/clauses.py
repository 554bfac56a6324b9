"""From a circuit to clauses: only the gates that a question depends on, in the polarity it needs."""

from __future__ import annotations

from collections.abc import Iterable

from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Clause, Linear, Lit

BATCH = 5_000
"""Clauses made between two looks at the clock."""


class Encoder:
    """Plaisted and Greenbaum's encoding, a piece at a time, with variables renumbered from 1.

    Once a literal is mentioned, a model that makes it true makes its meaning true.
    """

    def __init__(self, circuit: Circuit, has_linears: bool = False) -> None:
        self.circuit = circuit
        self._known_linears = circuit.linears if has_linears else {}
        self.linears: list[tuple[int, Linear]] = []
        """Those not yet taken, each with the literal that enforces it."""
        self.numbers: dict[Lit, int] = {}
        """The solver's literal for each literal that has been mentioned."""
        self.variables = 0
        self._unexplained: list[Lit] = []
        self._asserted: set[Lit] = set()
        self._clauses: list[list[int]] = []
        self._clauses.append([self.mention(TRUE)])

    def mention(self, lit: Lit) -> int:
        number = self.numbers.get(lit)
        if number is None:
            number = -self.numbers.get(-lit, 0)
            if not number:
                self.variables += 1
                number = self.variables if lit > 0 else -self.variables
            self.numbers[lit] = number
            self._unexplained.append(lit)
        return number

    def require(self, clause: Iterable[Lit]) -> None:
        self._clauses.append([self.mention(lit) for lit in clause] or [self.mention(FALSE)])

    def take(self, budget: Budget) -> list[list[int]]:
        """Some clauses not yet taken; none only when there are no more."""
        budget.check()
        nodes, ties, numbers, mention = self.circuit.nodes, self.circuit.ties, self.numbers, self.mention
        clauses, unexplained = self._clauses, self._unexplained
        while unexplained and len(clauses) < BATCH:
            lit = unexplained.pop()
            node, unless = nodes[abs(lit)], -numbers[lit]
            if isinstance(node, tuple):
                if lit > 0:
                    clauses += [[unless, mention(part)] for part in node]
                else:
                    clauses.append([unless, *[mention(-part) for part in node]])
            elif (linear := self._known_linears.get(abs(lit))) is not None:
                terms, least = linear if lit > 0 else linear.negated
                self.linears.append((-unless, Linear(tuple((mention(x), w) for x, w in terms), least)))
            elif node is not None:
                clauses += [self._guarded(unless, clause) for clause in node(lit > 0) if TRUE not in clause]
            for fact in ties.get(abs(lit), ()):
                if fact not in self._asserted:
                    self._asserted.add(fact)
                    clauses.append([mention(fact)])
        self._clauses = []
        return clauses

    def _guarded(self, unless: int, clause: Clause) -> list[int]:
        return [unless, *[self.mention(lit) for lit in clause if lit != FALSE]]
