"""Which requests need the guide's games."""

from __future__ import annotations

from functools import lru_cache
from random import Random

from hive_model.core.rules import State
from hive_model.files.game import Game
from hive_solver.analysis.study import skipped
from hive_solver.compose.conditions import nearest_position
from hive_solver.compose.judge import WIDEST_TURN
from hive_solver.compose.played import turn_width
from hive_solver.compose.recipe import Recipe
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget

WIDEST_COMPOSED_TURN = 2_000
"""Local search seldom makes a key unique among more turns than this."""


@lru_cache(maxsize=16)
def is_guided(recipe: Recipe) -> bool:
    """`played` needs it where turns are too wide to search; `auto` only if the conditions force that."""
    game = recipe.game
    if recipe.source == "composed" or recipe.stipulation != "win" or not game.rules.has_long_turns:
        return False
    if _widest_turn(game, game.rules.start) <= WIDEST_TURN:
        return False
    if recipe.source == "played" or not (recipe.where or recipe.material):
        return recipe.source == "played"
    bare = (0,) * len(game.rules.start)
    least = (
        nearest_position(game, p, recipe.condition(p), bare, Random(0), Budget()) for p in recipe.attackers
    )
    return min((_widest_turn(game, state) for state in least if state), default=0) > WIDEST_COMPOSED_TURN


def _widest_turn(game: Game, state: State) -> float:
    """Of the round that follows the present turn, which may be a long first one."""
    engine, widths = native_engine(game), []
    for _ in game.players:
        state = skipped(game, state)
        widths.append(turn_width(game, engine, state))
    return max(widths)
