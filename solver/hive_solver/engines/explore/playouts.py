"""Random games from the start. Each weighs the kinds of move afresh, so rare ones get their turn."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from random import Random

from hive_model.core.rules import State
from hive_solver.engines.explore.goals import Goals
from hive_solver.engines.explore.kernels import protocol as p
from hive_solver.engines.native.layout import CASE_BITS
from hive_solver.engines.native.memory import Block
from hive_solver.positions.shrinking import gaps, shrink
from hive_solver.runtime.budget import Budget

MOVES = 3_000_000
"""Tried in one search."""
LONGEST = 1 << 14
_SECONDS_TO_SHRINK = 5
_COST_OF_A_GAME = 100
"""In moves: what Python spends on starting one."""
_SAMPLED_GAMES = 400
_SAMPLED_STRETCHES = (1, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233)

_Line = Callable[[], list[int] | None]
"""A candidate is replayed only when it is asked for."""


class NativePlayouts:
    def __init__(self, goals: Goals) -> None:
        rules, layout = goals.rules, goals.layout
        self._goals, self._chance, self._start = goals, Random(0), layout.pack(rules.start)
        self._job, self._weights = Block(8 * p.PLAYOUT_WORDS), Block(8 * p.MOST_KINDS)
        self._state, self._line = Block(8 * layout.words), Block(8 * LONGEST)
        self._play_out, self._replay = goals.function("play_out", 6), goals.function("replay", 4)
        words = self._job.words
        words[p.KINDS], words[p.KIND_SHIFT] = len(rules.kinds), 2 * layout.site_bits + CASE_BITS
        words[p.WEIGHTS] = self._weights.address

    def search(self, goal: int, budget: Budget) -> list[int] | None:
        """The moves of a game that meets the goal, as machine code numbers them."""
        left = MOVES
        while left > 0:
            budget.check()
            tries = self._chance.choice((1, 1, 3, 12))
            self._begin(tries)
            most = LONGEST if self._chance.random() < 0.03 else LONGEST >> self._chance.randint(4, 9)
            if self._play(goal, most):
                return list(self._line.words[: self._job.words[p.LENGTH]])
            left -= _COST_OF_A_GAME + tries * self._job.words[p.LENGTH]
        return None

    def samples(self, budget: Budget) -> Iterator[list[State]]:
        """Yield some states of each of a few hundred games."""
        for _ in range(_SAMPLED_GAMES):
            budget.check()
            self._begin(1)
            states = []
            for most in _SAMPLED_STRETCHES:
                self._play(p.NO_GOAL, self._chance.randint(1, most))
                states.append(self._goals.layout.unpack(bytes(self._state.bytes)))
            yield states

    def shrunk(self, codes: Sequence[int], goal: int, budget: Budget) -> list[int]:
        """A line to the goal from which no stretch of moves can be cut, or the best when the time is up."""

        def without(line: list[int], gap: range) -> list[int] | None:
            moves = array("q", line[: gap.start] + line[gap.stop :])
            length = self._replay(self._start, goal, moves.buffer_info()[0], len(moves))
            return None if length < 0 else list(moves[:length])

        def shorter(candidate: _Line) -> Iterator[_Line]:
            line = candidate() or []
            return (cache(partial(without, line, gap)) for gap in gaps(len(line)))

        first: _Line = partial(list, codes)
        return shrink(first, shorter, lambda line: line(), Budget(_SECONDS_TO_SHRINK, budget))() or []

    def _begin(self, tries: int) -> None:
        self._state.bytes[:] = self._start
        self._job.words[p.TRIES] = tries
        for kind in range(len(self._goals.rules.kinds)):
            self._weights.words[kind] = self._chance.choice((1, 30, 300, 1000))

    def _play(self, goal: int, most: int) -> int:
        job, state, line = self._job.address, self._state.address, self._line.address
        return self._play_out(job, state, goal, line, most, self._goals.arena.address)
