"""The search for the stipulation `help`."""

from __future__ import annotations

from functools import partial

from hive_model.core.question import Question
from hive_model.files.game import Game
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.searcher import Searcher
from hive_solver.lemmas.proved import proved_lemmas, repeat_warnings
from hive_solver.runtime.budget import Budget


class HelpEngine(NativeEngine):
    """`wins` says whether the attacker can win in time if everybody helps. A good turn keeps that so."""

    def __init__(self, game: Game) -> None:
        repeat_warnings(game)
        super().__init__(game.rules, Extras(partial(proved_lemmas, game)))

    def _ready(self, budget: Budget | None = None) -> Searcher:
        if self._searcher is None:
            program = compiled("cooperation", self._rules, self._extras, budget or Budget())
            self._searcher = Searcher(program, self._rules, 1, None)
        return self._searcher

    def _is_attacking(self, question: Question) -> bool:
        return True
