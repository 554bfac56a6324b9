"""Making an example as small as it will go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from hive_solver.runtime.budget import Budget

T = TypeVar("T")
_SHORT_GAP = 4


def shrink(
    value: T,
    smaller: Callable[[T], Iterable[T | None]],
    keeps: Callable[[T], object],
    budget: Budget | None = None,
) -> T:
    """Take each candidate of `smaller` that `keeps` accepts, until there is none or the budget ends.

    After a success the candidates go on from the same index, since the earlier ones mostly fail again.
    """
    first = 0
    while True:
        for index, candidate in enumerate(islice(smaller(value), first, None), first):
            if budget and not budget.remaining:
                return value
            if candidate is not None and keeps(candidate):
                value, first = candidate, index
                break
        else:
            if not first:
                return value
            first = 0


def gaps(length: int) -> Iterator[range]:
    """Yield the stretches to try cutting from a sequence: halves, quarters and so on, then all short ones."""
    width = length // 2
    while width > _SHORT_GAP:
        yield from (range(first, first + width) for first in range(0, length - width + 1, width))
        width //= 2
    for width in range(_SHORT_GAP, 0, -1):
        yield from (range(first, first + width) for first in reversed(range(length - width)))
