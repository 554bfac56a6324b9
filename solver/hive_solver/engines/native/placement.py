"""The search with must-play zones, and the machine functions for games of placement."""

from __future__ import annotations

from hive_model.core.question import Question
from hive_model.files.game import Game
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.complete import CompleteSearch
from hive_solver.engines.native.emitter import Emitter
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.lowering import Values
from hive_solver.engines.native.runner import Worker
from hive_solver.lemmas.placement import owned_sites
from hive_solver.runtime.budget import Budget, LimitError


class PlacementSearch(CompleteSearch):
    """Only for states of which `is_placement_game` holds."""

    def __init__(self, game: Game, jobs: int, megabytes: int | None, budget: Budget) -> None:
        program = compiled("placement", game.rules, Extras(), budget, __name__)
        self._workers = [Worker(protocol.JOB_WORDS) for _ in range(jobs)]
        super().__init__(game, program, "place", self._workers, megabytes)

    def needs(self, question: Question, budget: Budget) -> int | None:
        """Raises `LimitError` for good once it has met a win that does not exclude the defender's."""
        try:
            return super().needs(question, budget)
        finally:
            if any(worker.job.words[protocol.BOTH_CAN_WIN] for worker in self._workers):
                raise LimitError("the two wins do not exclude each other")


def write_all_sites(e: Emitter) -> None:
    sites = e.rules.board.everywhere if owned_sites(e.rules) else 0
    e.module.function("all_sites", [], traits="alwaysinline").give(sites)


def write_sites_of(e: Emitter) -> None:
    f, values = e.begin("sites_of", 2)
    for player, inner in e.each_player(f, values, f.args[1]):
        f.give(inner[owned_sites(e.rules)[player]] if owned_sites(e.rules) else 0)


def write_wins_with(e: Emitter) -> None:
    f = e.module.function("wins_with", ["i64"] * 2, traits="alwaysinline")
    if owned := owned_sites(e.rules):
        values = Values(f, e.target, {own.value: f.args[1] for own in owned})
        e.give_condition(f, values, f.args[0], e.rules.wins)
    else:
        f.give(0)
