"""Every engine agrees with plain minimax on random specs that use every construct of the language."""

import pickle
import random

import pytest
from random_variants import random_positions, random_variant, wins_with_history

from hive_solver.engines.portfolio import make_engine
from hive_solver.engines.tables.tables import Tables
from hive_solver.runtime.budget import Budget

MOST_TURNS = 2
QUICK = [0, 2, 4]
CASES = [pytest.param(index, marks=() if index in QUICK else pytest.mark.slow) for index in range(36)]


@pytest.mark.parametrize("index", CASES)
def test_every_engine_equals_minimax(index, tmp_path):
    rng = random.Random(index)
    game = random_variant(rng, tmp_path, index)
    assert pickle.loads(pickle.dumps(game)).rules.fingerprint == game.rules.fingerprint
    positions = random_positions(rng, game, 12)
    # Each history makes rules of its own, which are compiled anew.
    afresh = [type(position)(game, position.state) for position in positions]
    verdicts = set()
    for number, position in enumerate(
        [*afresh, *[p for p in positions if p.for_solving().game is not game][:1]]
    ):
        asked = position.for_solving()
        names = ["search", *["z3"] * (number % 2 == 0), *["cpsat"] * (number == 1)]
        engines = [make_engine(name, asked.game) for name in names]
        legal = sorted(game.interpreter.legal_moves(position.state))
        assert all(engine.legal_moves(position.state) == legal for engine in engines)
        for player in game.players:
            for turns in range(MOST_TURNS + 1):
                truth, question = wins_with_history(position, player, turns), asked.ask(player, turns)
                assert [engine.wins(question, Budget()) for engine in engines] == [truth] * len(engines)
                verdicts.add(truth)
        check_good_turns(asked, engines)
        if number in (0, len(afresh)):
            check_table(position, Tables(position.game).onward(asked, 100_000, Budget()).probe(asked.state))
    assert verdicts == {True, False}


def check_good_turns(position, engines):
    question = position.ask(position.to_move, MOST_TURNS)
    if not question.is_settled:
        ends = {after for _, after in question.interpreter.turns(question.state)}
        good = {after for after in ends if engines[0].wins(question.reached(after, True), Budget())}
        for engine in engines:
            assert {question.after(*turn).state for turn in engine.good_turns(question, Budget())} == good


def check_table(position, result):
    players = position.game.players
    least = {p: next((n for n in range(4) if wins_with_history(position, p, n)), None) for p in players}
    fastest = min((n for n in least.values() if n is not None), default=None)
    if fastest is None:
        assert result.winner is None or result.win_in > 3
    else:
        assert least[players[result.winner]] == result.win_in == fastest
