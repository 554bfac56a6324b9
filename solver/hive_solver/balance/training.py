"""A guide for each set of rules, learned in a fixed number of rounds and handed about as bytes."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from hive_model.files.game import Game
from hive_solver.engines.guide.guide import Guide
from hive_solver.engines.guide.learning import Learner
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

_SEED = 2
"""Apart from those of `analyse` and `generate`, whose cached weights have had other amounts of self-play."""
_ROUNDS_A_REPORT = 10


class _UnsavedGuide(Guide):
    def save(self) -> None:
        """Learning that was cut short would go on differently from an unbroken run, so it is not kept."""


def learned_weights(
    game: Game, rounds: int, jobs: int = 1, progress: Callable[[int], None] = lambda _: None
) -> bytes:
    guide = _UnsavedGuide(game, Budget(), _SEED)
    learner = Learner(guide, jobs)
    while guide.rounds < rounds:
        progress(guide.rounds)
        learner.learn(Budget(), min(rounds, guide.rounds + _ROUNDS_A_REPORT))
    return guide.dump()


def weights_entry(game: Game, rounds: int) -> str:
    return cache.entry_name("weights", "balance", game.rules.fingerprint, rounds)


@lru_cache(maxsize=2)
def guide_with(game: Game, weights: bytes) -> Guide:
    guide = _UnsavedGuide(game, Budget(), _SEED)
    guide.restore(weights)
    guide.publish()
    return guide
