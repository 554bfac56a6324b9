"""No verdict rests on the guide: with random or hostile weights, each equals plain minimax."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_variants import random_positions, random_variant
from small_games import minimax, pebbles, reverse_hex

from hive_model import load_game
from hive_model.files.game import Position
from hive_solver.analysis.analyse import analyses
from hive_solver.analysis.session import Session
from hive_solver.positions.playouts import playout
from hive_solver.runtime.budget import Budget

GAMES = {
    "hive": lambda: load_game("bees-and-wasps", {"side": 2, "bee_goal": 4, "wasp_goal": 3}),
    "pebbles": pebbles,
    "reverse-hex": reverse_hex,
    "hex": lambda: load_game("hex", {"size": 3}),
}


@cache
def truth(game, attacker):
    return minimax(game, attacker)


@cache
def practised(game):
    session = Session(game)
    session.guide.learn(Budget(), until=3)
    return session, session.guide.prepare(Budget()).model.memory.copy()


def misguided(game, seed):
    """A session whose guide has random weights, or the opposite of those that it learned."""
    session, learned = practised(game)
    guide = session.guide.prepare(Budget())
    guide.model.memory[:] = np.random.default_rng(seed).normal(size=learned.shape) if seed % 2 else -learned
    guide.publish()
    return session


def played(game, seed):
    rng = random.Random(seed)
    moves = playout(game.interpreter, game.rules.start, lambda _, legal: rng.choice(legal), rng.randrange(16))
    return Position(game, [game.rules.start, *(state for _, state in moves)][-1])


def wins_claimed(session, position, effort):
    claimed = 0
    for attacker, player in enumerate(position.game.players):
        for turns in (1, 2, 3, 12):  # with twelve, the guide plays patiently
            needed = session.guide.needs(position.ask(player, turns), effort, Budget())
            if needed is not None and needed <= 4:
                assert needed <= turns and truth(position.game, attacker)(position.state, needed)
                claimed += 1
    return claimed


@pytest.mark.parametrize("name", GAMES)
def test_a_win_that_the_guide_proves_is_a_win(name):
    game, claims = GAMES[name](), []

    @settings(max_examples=40)
    @given(st.integers(0, 9999), st.integers(0, 9999), st.integers(0, 2))
    def check(weights, moves, effort):
        claims.append(wins_claimed(misguided(game, weights), played(game, moves), effort))

    check()
    assert sum(claims) > 20


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=8)
@given(st.integers(0, 9999), st.integers(0, 9999))
def test_an_analysis_agrees_with_minimax(name, weights, moves):
    game = GAMES[name]()
    position, session = played(game, moves), misguided(game, weights)
    for found in analyses(position, session=session, budget=Budget(0.3)):
        for attacker, player in enumerate(game.players):
            assert (
                not truth(game, attacker)(position.state, min(found.safe[player], 3)) or position.is_finished
            )
        if found.winner and found.within <= 4:
            assert truth(game, game.players.index(found.winner))(position.state, found.within)
        position.play(*found.line)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_constraint_engine_under_a_bad_guide_claims_only_wins(seed, monkeypatch):
    game = GAMES["hive"]()
    session = misguided(game, seed)
    monkeypatch.setattr(session.guide, "has_wide_defence", lambda _: True)
    answers = set()
    for position in (played(game, 100 * seed + moves) for moves in range(6)):
        for attacker, player in enumerate(game.players):
            needed = session.guide.needs(position.ask(player, 2), 0, Budget())
            assert needed is None or truth(game, attacker)(position.state, needed)
            answers.add(needed is None)
    assert answers == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("index", range(12))
def test_on_random_specs_a_proved_win_is_a_win(index, tmp_path):
    rng = random.Random(index)
    game = random_variant(rng, tmp_path, index)
    positions = [Position(game, position.state) for position in random_positions(rng, game, 20)]
    assert sum(wins_claimed(misguided(game, index), position, 1) for position in positions)
