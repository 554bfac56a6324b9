"""The search for the stipulation `help`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_model.core.turns import Successor, list_turns
from hive_model.files.game import Game
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels.protocol import ENDED
from hive_solver.engines.native.searcher import Searcher
from hive_solver.lemmas.proved import proved_lemmas, repeat_warnings
from hive_solver.runtime.budget import Budget

Place = tuple[bytes, int]


class HelpEngine(NativeEngine):
    """`wins` says whether the attacker can win in time if everybody helps."""

    def __init__(self, game: Game) -> None:
        repeat_warnings(game)
        super().__init__(game.rules, Extras(partial(proved_lemmas, game)))

    def _ready(self, budget: Budget | None = None) -> Searcher:
        if self._searcher is None:
            program = compiled("cooperation", self._rules, self._extras, budget or Budget())
            self._searcher = Searcher(program, self._rules, 1, None)
        return self._searcher

    def wins(self, question: Question, budget: Budget) -> bool:
        return self._reaches(question.attacker, budget, (self._layout.pack(question.state), question.turns))

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        """Yield the turns that keep the win within reach, whoever is to move."""

        def successors(place: Place) -> Iterator[Successor[Place]]:
            for move, after, result in self._successors(place[0], question):
                yield (
                    move,
                    (after, question.reached(question.state, bool(result & ENDED)).turns),
                    bool(result),
                )

        if question.turns:
            start = self._layout.pack(question.state), question.turns
            keep = partial(self._reaches, question.attacker, budget)
            yield from (turn for turn, _ in list_turns(start, successors, keep))

    def _reaches(self, attacker: int, budget: Budget, place: Place) -> bool:
        return self._ready(budget).wins(place[0], attacker, place[1], budget)
