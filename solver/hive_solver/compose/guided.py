"""Games played by the guide, as a source of positions where turns are too wide for weak players."""

from __future__ import annotations

from functools import reduce
from random import Random
from typing import NamedTuple

from hive_model.core.rules import MOVER, State, Turn
from hive_model.files.game import Game
from hive_solver.compose.points import Played
from hive_solver.engines.guide.players import Style, chosen_turn, fixed_guide
from hive_solver.runtime.budget import Budget

MOST_TURNS = 60
NOISES = (0.02, 0.04, 0.08)
HORIZONS = (1, 1, 2, 2, 3, 4)
PATIENCES = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 1000)


class Temperament(NamedTuple):
    """Each seat has one, so that games differ and either side wins some."""

    patience: int
    """For so many moves the player builds for the long run, and then races for the goal."""
    racing: Style


def temperaments(game: Game, random: Random) -> list[Temperament]:
    return [
        Temperament(random.choice(PATIENCES), Style(random.choice(NOISES), random.choice(HORIZONS)))
        for _ in game.players
    ]


def guided_game(game: Game, seats: list[Temperament], random: Random) -> tuple[list[Played], frozenset[int]]:
    """The turns of one game, and its winners. It stops early at a repeated position."""
    record, seen, patience = list[Played](), set(), [seat.patience for seat in seats]
    earlier, state = Turn(), game.rules.start
    while len(record) < MOST_TURNS and state not in seen and not game.interpreter.is_finished(state):
        mover = state[MOVER]
        if not (turn := _turn(game, state, Temperament(patience[mover], seats[mover].racing), random)):
            break
        patience[mover] -= len(turn)
        seen.add(state)
        record.append(Played(earlier, state, turn))
        earlier, state = earlier + turn, reduce(game.interpreter.play, turn, state)
    return record, game.interpreter.winners(state) or frozenset()


def _turn(game: Game, state: State, seat: Temperament, random: Random) -> Turn:
    guide, patient = fixed_guide(game, Budget()), Turn()
    if seat.patience > 0:
        patient = chosen_turn(guide, state, seat.racing._replace(horizon=None), random.getrandbits(62))
        if len(patient) <= seat.patience:
            return patient
        patient = patient[: seat.patience]
    rest = chosen_turn(
        guide, reduce(game.interpreter.play, patient, state), seat.racing, random.getrandbits(62)
    )
    return rest and patient + rest
