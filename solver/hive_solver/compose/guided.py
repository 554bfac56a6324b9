"""Games played by the guide, as a source of positions where turns are too wide for weak players."""

from __future__ import annotations

from functools import reduce
from random import Random

from hive_model.core.rules import MOVER, Turn
from hive_model.files.game import Game
from hive_solver.compose.points import Played
from hive_solver.engines.guide.players import Style, chosen_turn, fixed_guide
from hive_solver.runtime.budget import Budget

MOST_TURNS = 60
NOISES = (0.02, 0.04, 0.08)
HORIZONS = (1, 2, 3, 4)
PATIENCE = (1, 2, 2, 3, 3, 4, 5, 6, MOST_TURNS)
"""How many turns a player builds for the long run, before racing for the goal."""


def guided_game(game: Game, random: Random) -> tuple[list[Played], frozenset[int]]:
    """The turns of one game, and its winners. It stops early at a repeated position.

    Each seat draws a temperament, so that games differ and either side wins some.
    """
    guide, record, seen = fixed_guide(game, Budget()), list[Played](), set()
    styles = [Style(random.choice(NOISES), random.choice(HORIZONS)) for _ in game.players]
    patience = [random.choice(PATIENCE) * len(game.players) for _ in game.players]
    earlier, state = Turn(), game.rules.start
    while len(record) < MOST_TURNS and state not in seen and not game.interpreter.is_finished(state):
        style = styles[state[MOVER]]
        style = style._replace(horizon=None) if len(record) < patience[state[MOVER]] else style
        if not (turn := chosen_turn(guide, state, style, random.getrandbits(62))):
            break
        seen.add(state)
        record.append(Played(earlier, state, turn))
        earlier, state = earlier + turn, reduce(game.interpreter.play, turn, state)
    return record, game.interpreter.winners(state) or frozenset()
