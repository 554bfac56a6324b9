"""Guesses at invariants: simple statements that hold in every sampled state of some random games."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations, permutations, product
from operator import or_

import numpy as np

from hive_model.core.ir import Sort
from hive_model.core.rules import State
from hive_model.files.game import Game
from hive_solver.verify.vocabulary import Term, Vocabulary, comparison, numbers

_MOST_TERMS = 24
_GAMES_AT_A_BOUND = 5
"""A greatest value that fewer games reach is more likely luck than law."""

_Sum = tuple[tuple[int, int], ...]
"""The index of each number in it, with its sign."""


class Guesses:
    def __init__(self, game: Game, vocabulary: Vocabulary, games: Iterable[Sequence[State]]) -> None:
        self._game, self._vocabulary = game, vocabulary
        origins = {game.rules.start: 0} | {s: n for n, states in enumerate(games) for s in states}
        self.states = list(origins)
        terms = vocabulary.terms
        self.sets = [term for term in terms if term.expr.sort is Sort.SET][:_MOST_TERMS]
        self.numbers = numbers(terms)[:_MOST_TERMS]
        self.independent = len(numbers(vocabulary.variables)[:_MOST_TERMS])
        """So many of the first `numbers` are variables."""
        flags = [term.text for term in vocabulary.variables if term.expr.sort is Sort.BOOL]
        movers = [f'to_move("{player}")' for player in game.players]
        self.flags = [*flags, *(f"not {flag}" for flag in flags), *movers]
        self.games = list(origins.values())
        self._values: dict[Term, list[int]] = {}
        # A move that ends the game does not pass the turn on, so the mover says more while play goes on.
        excuses = [
            *(f"not {mover}" for mover in movers),
            *(f"game_over() or not {mover}" for mover in movers),
        ]
        excuses += [*self.flags[: 2 * len(flags)], *(f"underway or game_over() or not {m}" for m in movers)]
        self._parts = [_Part(self, term) for term in map(vocabulary.term, ["False", *excuses]) if term]

    def values(self, term: Term) -> list[int]:
        if term not in self._values:
            self._values[term] = [self._game.interpreter.evaluate(term.expr, s) for s in self.states]
        return self._values[term]

    def broken_by(self, state: State) -> Iterator[Term]:
        """Yield the guesses that the state breaks, the simplest first."""

        def value(term: Term) -> int:
            return self._game.interpreter.evaluate(term.expr, state)

        sets, sizes = list(map(value, self.sets)), list(map(value, self.numbers))
        flags = [term for term in map(self._vocabulary.term, self.flags) if term and not value(term)]
        parts = [part for part in self._parts if not value(part.excuse) and part.rows]
        names = self._game.rules.board.named
        for family in (
            lambda part: part.equations(sizes),
            lambda part: part.flags(flags),
            lambda part: part.pairs_of_sets(sets),
            lambda part: part.bounds(sizes),
            lambda part: part.covers(sets),
            lambda part: (
                "not {} & ({})".format(text, " | ".join(f'site("{name}")' for name in names(sites)))
                for text, sites in part.unvisited(sets, self._game.rules.board.everywhere)
            ),
        ):
            for part in parts:
                excuse = "" if part is self._parts[0] else f"{part.excuse.text} or "
                yield from filter(None, (self._vocabulary.term(excuse + text) for text in family(part)))


class _Part:
    """The samples in which the excuse does not hold. Each method yields what they meet and a state breaks."""

    def __init__(self, guesses: Guesses, excuse: Term) -> None:
        self._guesses, self.excuse = guesses, excuse

    @cached_property
    def rows(self) -> list[int]:
        return [row for row, excused in enumerate(self._guesses.values(self.excuse)) if not excused]

    def _column(self, term: Term) -> list[int]:
        values = self._guesses.values(term)
        return [values[row] for row in self.rows]

    @cached_property
    def _sets(self) -> list[int]:
        """Each set's samples side by side in one integer, so that one operation tests them all."""
        columns = list(map(self._column, self._guesses.sets))
        width = max((max(column) for column in columns), default=0).bit_length() // 8 + 1
        return [int.from_bytes(b"".join(value.to_bytes(width) for value in column)) for column in columns]

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.array(list(map(self._column, self._guesses.numbers)), np.int64).reshape(-1, len(self.rows))

    def _compared(self, factors: Iterable[tuple[int, int]], sign: str, constant: int) -> str:
        return comparison([(f, self._guesses.numbers[index].text) for index, f in factors], sign, constant)

    def flags(self, false: list[Term]) -> Iterator[str]:
        return (term.text for term in false if all(self._column(term)))

    def pairs_of_sets(self, own: list[int]) -> Iterator[str]:
        seen, names = self._sets, [term.text for term in self._guesses.sets]
        for a, b in permutations(range(len(own)), 2):
            if a < b and own[a] & own[b] and not seen[a] & seen[b]:
                yield f"not {names[a]} & {names[b]}"
            if own[a] & ~own[b] and not seen[a] & ~seen[b]:
                yield f"{names[a]} <= {names[b]}"

    def covers(self, own: list[int]) -> Iterator[str]:
        seen, names = self._sets, [term.text for term in self._guesses.sets]
        for a, (b, c) in product(range(len(own)), combinations(range(len(own)), 2)):
            if own[a] & ~own[b] & ~own[c] and not seen[a] & ~seen[b] & ~seen[c]:
                yield f"{names[a]} <= {names[b]} | {names[c]}"

    def unvisited(self, own: list[int], everywhere: int) -> Iterator[tuple[str, int]]:
        for term, sites in zip(self._guesses.sets, own, strict=True):
            if sites & (never := everywhere & ~reduce(or_, self._column(term))):
                yield term.text, never

    def bounds(self, own: list[int]) -> Iterator[str]:
        for factors, most in self._bounds.items():
            if sum(factor * own[index] for index, factor in factors) > most:
                yield self._compared(factors, "<=", most)

    @cached_property
    def _bounds(self) -> dict[_Sum, int]:
        """The greatest value of each number, sum and difference, and of their negatives."""
        signed, found = list(product(range(len(self._numbers)), (1, -1))), dict[_Sum, int]()
        games = np.array([self._guesses.games[row] for row in self.rows])
        pairs = ((one, other) for one, other in combinations(signed, 2) if one[0] != other[0])
        for factors in (*((one,) for one in signed), *pairs):
            sums = np.sum([factor * self._numbers[index] for index, factor in factors], axis=0)
            at_most = games[sums == sums.max()]
            is_new = len(factors) == 1 or sum(found.get((one,), math.inf) for one in factors) > sums.max()
            if is_new and (not at_most[0] or len(np.unique(at_most)) >= _GAMES_AT_A_BOUND):  # 0 has the start
                found[factors] = int(sums.max())
        return found

    def equations(self, own: list[int]) -> Iterator[str]:
        for *factors, constant in self._equations:
            if sum(map(int.__mul__, factors, own)) != -constant:
                yield self._compared(enumerate(factors), "==", -constant)

    @cached_property
    def _equations(self) -> list[list[int]]:
        """A basis of the linear equations among the variables: their factors, and then a constant."""
        columns = np.vstack([self._numbers[: self._guesses.independent], np.ones(len(self.rows), np.int64)])
        exact = np.unique(columns, axis=1).astype(object)
        # With the constant first, a number that never changes gets an equation of its own.
        return [[*row[1:], row[0]] for row in null_space(np.roll(exact @ exact.T, 1, (0, 1)).tolist())]


def null_space(matrix: list[list[int]]) -> Iterator[list[int]]:
    """Yield a basis, in whole numbers, of the vectors that a square matrix takes to 0."""
    rows, pivots = [list(map(Fraction, row)) for row in matrix], dict[int, int]()
    for column in range(len(rows)):
        at = next((i for i, row in enumerate(rows) if row[column] and i not in pivots.values()), None)
        if at is None:
            vector = [
                -rows[pivots[c]][column] if c in pivots else Fraction(c == column) for c in range(len(rows))
            ]
            scale = math.lcm(*(value.denominator for value in vector))
            yield [int(value * scale) for value in vector]
            continue
        pivot, pivots[column] = [value / rows[at][column] for value in rows[at]], at
        rows = [[a - row[column] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
