"""Where a game's learned weights are kept."""

from hive_model.files.game import Game
from hive_solver.runtime import cache


def weights_entry(game: Game, seed: int = 0) -> str:
    return cache.entry_name("weights", game.rules.fingerprint, seed)
