"""Looking for any win with the guide, and for a shorter one afterwards."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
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


class LongWinSearch:
    def __init__(self, guide: GuidedEngine, position: Position, progress: Callable[[str], None]) -> None:
        self._guide, self._position, self._progress = guide, position, progress
        self.won: Question | None = None
        """The shortest win that is proved."""
        self._failed: set[tuple[Question, int, int]] = set()

    def step(self, advice: Advice, safe: list[int], budget: Budget) -> bool:
        """Whether a first or a shorter win was proved. `safe` are the turns that are ruled out."""
        for question, effort in self._attempts(advice, safe):
            attempt = question, effort, self._guide.rounds
            if attempt in self._failed or question.turns <= safe[question.attacker]:
                continue
            self._progress(
                f"can {self._position.game.players[question.attacker]} win within {question.turns}?"
            )
            with contextlib.suppress(LimitError):
                if (needed := self._guide.needs(question, effort, budget)) is not None:
                    self.won = question.within(needed)
                    return True
            if not budget.remaining:
                break
            self._failed.add(attempt)
        return False

    def _attempts(self, advice: Advice, safe: list[int]) -> Iterator[tuple[Question, int]]:
        """Each with its effort. More effort and more turns both make a win likelier, and its proof dearer."""
        if self.won:
            yield from ((self.won.within(self.won.turns - 1), effort) for effort in range(EFFORTS))
        elif expected := self._expected_win(advice):
            least = max(expected.turns, safe[expected.attacker] + 1)
            ladder = [(effort, spare) for effort in range(EFFORTS) for spare in range(_SPARE_TURNS)]
            for effort, spare in sorted(ladder, key=sum):
                yield expected.within(min(least + spare, limits.TURNS)), effort

    def _expected_win(self, advice: Advice) -> Question | None:
        """The win in which the guide's line ends, if its winner is the favourite."""
        position, moves = self._position, [move for turn in advice.line for move in turn]
        for player in position.game.rules.leaders:
            question = position.ask(position.game.players[player], limits.TURNS)
            if advice.chances[player] >= _LEAST_CHANCE and question.after(*moves).is_won:
                before_last = question.after(*moves[:-1])
                return question.within(limits.TURNS - before_last.turns + 1)
        return None
