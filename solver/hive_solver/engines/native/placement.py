"""The search with must-play zones, and the machine functions for games of placement."""

from __future__ import annotations

from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from hive_solver.lemmas.crossing import Crossing

_MOST_CROSSED_SITES = 62
"""With the two sides, the nodes of kernels/connections.py fill a word."""


class PlacementSearch(CompleteSearch):
    """Only for states of which `is_placement_game` holds."""

    def __init__(self, game: Game, jobs: int, megabytes: int | None, budget: Budget) -> None:
        program = compiled("placement", game.rules, Extras(), budget, __name__)
        self._workers = [Worker(protocol.JOB_WORDS, program.function("room_bytes", 0)()) for _ in range(jobs)]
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


def _crossings(e: Emitter) -> tuple[Crossing, ...]:
    from hive_solver.lemmas.crossing import crossings

    return crossings(e.rules) if len(e.rules.board.names) <= _MOST_CROSSED_SITES else ()


def write_has_crossings(e: Emitter) -> None:
    e.module.function("has_crossings", [], traits="alwaysinline").give(int(bool(_crossings(e))))


def write_side_sites(e: Emitter) -> None:
    f = e.module.function("side_sites", ["i64"] * 2, traits="alwaysinline")
    for player in f.switch(f.args[0], e.players):
        _, near, far = _crossings(e)[player] if _crossings(e) else (None, 0, 0)
        f.give(f.select(f.op("icmp eq", "i64", f.args[1], 0), "i64", near, far))


def write_beside(e: Emitter) -> None:
    f, goals = e.module.function("beside", ["i64"] * 2, traits="alwaysinline"), _crossings(e)
    for player in f.switch(f.args[0], e.players):
        f.give(e.target.bitboards.reach(f, goals[player].steps, f.args[1], "0", False) if goals else 0)
