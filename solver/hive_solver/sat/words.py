"""Unsigned binary words, least significant bit first."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest

from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Lit, literal

Word = tuple[Lit, ...]


def at_least(circuit: Circuit, word: Word, bound: int) -> Lit:
    if not 0 < bound < 1 << len(word):
        return literal(bound <= 0)
    result = TRUE
    for place, bit in enumerate(word):
        result = (circuit.both if bound >> place & 1 else circuit.either)(bit, result)
    return result


def combination(circuit: Circuit, terms: Iterable[tuple[Word, int]]) -> tuple[int, Word]:
    """A sum of multiples of words, as a constant plus one word."""
    low, total = 0, Word()
    for word, factor in terms:
        if factor < 0:
            low += factor * ((1 << len(word)) - 1)
            word, factor = tuple(-bit for bit in word), -factor
        for place in range(factor.bit_length()):
            if factor >> place & 1:
                total = _add(circuit, total, (FALSE,) * place + word)
    return low, total


def _add(circuit: Circuit, a: Word, b: Word) -> Word:
    bits, carry = [], FALSE
    for x, y in zip_longest(a, b, fillvalue=FALSE):
        agree = circuit.same(x, y)
        bits.append(circuit.same(agree, carry))
        carry = circuit.ite(agree, x, carry)
    return tuple(bits) if carry == FALSE else (*bits, carry)
