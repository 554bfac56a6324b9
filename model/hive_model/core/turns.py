"""Listing whole turns, over any representation of a position."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from hive_model.core.rules import Move, Turn

Place = TypeVar("Place", bound=Hashable)
Successor = tuple[Move, Place, bool]
"""A move, where it leads, and whether the turn stops there."""


def list_turns(
    start: Place,
    successors: Callable[[Place], Iterable[Successor[Place]]],
    keep: Callable[[Place], bool] = lambda _: True,
    shortest_first: bool = False,
) -> Iterator[tuple[Turn, Place]]:
    """Yield each place where the turn can stop, once, with a way to it through places that `keep` accepts."""
    seen, end = {(start, False)}, 0 if shortest_first else -1
    unfinished = deque([(Turn(), iter(successors(start)))])
    while unfinished:
        turn, onward = unfinished[end]
        if (successor := next(onward, None)) is None:
            del unfinished[end]
            continue
        move, place, stops = successor
        if (place, stops) not in seen:
            seen.add((place, stops))
            if not keep(place):
                continue
            if stops:
                yield (*turn, move), place
            else:
                unfinished.append(((*turn, move), iter(successors(place))))


def stops_first(successors: Iterable[Successor[Place]]) -> Iterator[Successor[Place]]:
    """The same successors, with those that stop the turn in front."""
    later = []
    for successor in successors:
        if successor[2]:
            yield successor
        else:
            later.append(successor)
    yield from later
