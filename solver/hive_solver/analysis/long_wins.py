"""Looking for any win with the guide, and for a shorter one afterwards."""

from __future__ import annotations

import contextlib
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import TYPE_CHECKING

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.files.game import Position
from hive_solver.engines.guide.engine import EFFORTS, GuidedEngine
from hive_solver.runtime.budget import Budget, LimitError

if TYPE_CHECKING:
    from hive_solver.engines.guide.adviser import Advice

_SPARE_TURNS = 3
"""Beyond those of the guide's own line."""
_LEAST_CHANCE = 0.5
_SHORT_WIN = 4
"""Up to so many turns, the fast win is mostly easier to prove than a patient one."""
_DISLIKES = (1.0, 1.5, 3.0)
"""The attempts that are next in line get time in inverse proportion to these."""
_LEAST_SECONDS = 0.4

Attempt = tuple[Question, int]
"""With the guide's effort."""


class LongWinSearch:
    def __init__(self, guide: GuidedEngine, position: Position, progress: Callable[[str], None]) -> None:
        self._guide, self._position, self._progress = guide, position, progress
        self._spent: defaultdict[Attempt, float] = defaultdict(float)
        self._failed: dict[Attempt, int] = {}
        """With the guide's rounds of learning at the time: a better guide may try again."""

    def step(self, advice: Advice, safe: list[int], won: Question | None, budget: Budget) -> Question | None:
        """A first win, or one shorter than `won`. `safe` are the turns that are ruled out."""
        most, rounds = won.turns if won else math.inf, self._guide.rounds
        attempts = [
            (question, effort)
            for question, effort in self._attempts(advice, safe, won)
            if safe[question.attacker] < question.turns < most
        ]
        while budget.remaining and (untried := [way for way in attempts if self._failed.get(way) != rounds]):
            # The first few attempts take turns, for longer each time. Each goes on where it was stopped.
            _, attempt = min(
                zip(_DISLIKES, untried, strict=False), key=lambda way: way[0] * self._spent[way[1]]
            )
            (question, effort), began = attempt, time.monotonic()
            self._progress(
                f"can {self._position.game.players[question.attacker]} win within {question.turns}?"
            )
            share = Budget(max(_LEAST_SECONDS, self._spent[attempt]), budget)
            with contextlib.suppress(LimitError):
                if (needed := self._guide.needs(question, effort, share)) is not None:
                    return question.within(needed)
            self._spent[attempt] += time.monotonic() - began
            if share.remaining:
                self._failed[attempt] = rounds
        return None

    def _attempts(self, advice: Advice, safe: list[int], won: Question | None) -> Iterator[Attempt]:
        """More effort and more turns both make a win likelier, and its proof dearer."""
        expected = self._expected_win(advice)
        if won and not (expected and expected.attacker == won.attacker and expected.turns < won.turns):
            expected = won.within(won.turns - 1)
        if not expected:
            return
        least = max(expected.turns, safe[expected.attacker] + 1)
        # Against a wide defence, failing takes as long as proving, and one more turn helps most.
        steps = _SPARE_TURNS if self._guide.has_wide_defence(expected) else 1
        ladder = sorted(product(range(_SPARE_TURNS), range(EFFORTS)), key=lambda way: way[0] + steps * way[1])
        attempts = [(expected.within(min(least + spare, limits.TURNS)), effort) for spare, effort in ladder]
        if patient := self._guide.patient_form(expected):
            attempts.insert(0 if least > _SHORT_WIN else _SPARE_TURNS, (patient, 0))
        yield from attempts

    def _expected_win(self, advice: Advice) -> Question | None:
        """The win in which the guide's line ends, if its winner is the favourite."""
        position, moves = self._position, [move for turn in advice.line for move in turn]
        for player in position.game.rules.leaders:
            question = position.ask(position.game.players[player], limits.TURNS)
            if advice.chances[player] >= _LEAST_CHANCE and question.after(*moves).is_won:
                before_last = question.after(*moves[:-1])
                return question.within(limits.TURNS - before_last.turns + 1)
        return None
