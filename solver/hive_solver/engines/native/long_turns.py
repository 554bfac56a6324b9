"""Win in N where a turn can go round in a circle, or runs deeper than the compiled search goes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hive_solver.engines.native.threads import TooDeepError
from hive_solver.runtime.budget import Budget, LimitError

MOST_MOVES = 20_000
"""In one line, between two of the attacker's turns or inside one."""


class Place(NamedTuple):
    state: bytes
    turns: int


class Step(NamedTuple):
    place: Place
    ends_turn: bool
    won: bool | None
    """None unless the question is settled there."""


class LongTurnSearch:
    """Walks such turns itself, one state at a time, and asks the kernel again where each ends."""

    def __init__(
        self,
        kernel: Callable[[Place], bool],
        steps: Callable[[Place], Iterator[Step]],
        is_attacking: Callable[[Place], bool],
        budget: Budget,
    ) -> None:
        self._kernel, self._steps, self._is_attacking, self._budget = kernel, steps, is_attacking, budget
        self._known: dict[Place, bool] = {}

    def wins(self, place: Place) -> bool:
        if place in self._known:
            return self._known[place]
        try:
            return self._kernel(place)
        except TooDeepError:
            won = (
                self._some_turn_wins(place) if self._is_attacking(place) else self._every_defence_loses(place)
            )
        self._known[place] = won
        return won

    def _some_turn_wins(self, start: Place) -> bool:
        """Breadth first, so that a run of moves without an end hides no win."""
        came_from: dict[Place, Place | None] = {start: None}
        waiting = deque([(start, 0)])
        while waiting:
            place, depth = waiting.popleft()
            self._check(depth)
            for after, _, won in self._steps(place):
                if won is None and after.turns == place.turns and after not in self._known:
                    if after not in came_from:
                        came_from[after] = place
                        waiting.append((after, depth + 1))
                elif self.wins(after) if won is None else won:
                    on_the_way: Place | None = place
                    while on_the_way:
                        self._known[on_the_way], on_the_way = True, came_from[on_the_way]
                    return True
        self._known |= dict.fromkeys(came_from, False)
        return False

    def _every_defence_loses(self, start: Place) -> bool:
        """Defenders hold if they can get stuck, or go round for ever."""
        line: dict[Place, list[Step]] = {}
        place, holds = start, False
        while not holds:
            self._check(len(line))
            if place not in line:
                # The turns that stop soonest go first: the others may have no end.
                line[place] = sorted(
                    self._steps(place), key=lambda step: step.ends_turn or step.won is not None
                )
                holds = not line[place]
            elif not line[place]:
                self._known[line.popitem()[0]] = True
                if not line:
                    return True
                place = next(reversed(line))
            else:
                after, _, won = line[place].pop()
                if won is not None or after in self._known or self._is_attacking(after):
                    holds = not (self.wins(after) if won is None else won)
                else:
                    place, holds = after, after in line
        self._known |= dict.fromkeys(line, False)
        return False

    def _check(self, moves: int) -> None:
        self._budget.check()
        if moves > MOST_MOVES:
            raise LimitError(f"a line of play runs past the limit of {MOST_MOVES:,} moves")
