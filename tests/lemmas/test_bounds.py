"""Counting bounds that are derived from the rules."""

import pytest
from command_line import ROOT, run, saved
from hypothesis import given, settings
from small_games import minimax, positions

from hive_model import load_game
from hive_model.files.game import game_from_text
from hive_solver.lemmas import pricing
from hive_solver.lemmas.bounds import NAME, Prices, priced_lemmas
from hive_solver.lemmas.proved import derived_prices, proved_lemmas
from hive_solver.runtime.budget import Budget

SWARM = ROOT / "specs" / "house-rules" / "bees-and-wasps-swarm.yaml"
SHOP = """
board: {sites: a b c d e f g h i j k l}
players: [red, blue]
state: {stones: {type: sites, per: player}, coins: {type: count, per: player}}
moves:
  buy:
    notation: "{cell}"
    ends_turn: false
    requires: {paid: {holds: "coins[mover] >= 2", else: too dear}}
    effects: ["stones[mover] |= cell", "coins[mover] -= 2"]
  end: {notation: end, effects: "coins[mover] += 3"}
wins: {rich: {holds: "count(stones[player]) >= 6"}}
"""


def test_the_prices_are_the_least_that_hold():
    game = game_from_text(SHOP, "shop.yaml")
    first, second, *_ = pricing.find_prices(game, 0, Budget())
    # A coin is half a stone, and each turn but the last brings three.
    assert first == [Prices(2, [[0, 0, 0, 1, 0]] * 2)]
    assert second == [Prices(2, [[3, 0, 0, 1, 0]] * 2)]
    assert {(lemma.name, lemma.player) for lemma in proved_lemmas(game)} == {(NAME, 0), (NAME, 1)}


def test_prices_that_are_too_low_are_not_used(monkeypatch):
    right, low = [Prices(2, [[0, 0, 0, 1, 0]] * 2)], [Prices(2, [[2, 0, 0, 1, 0]] * 2)]
    monkeypatch.setattr(pricing, "find_prices", lambda *_: [right, low])
    assert derived_prices(game_from_text(SHOP, "shop.yaml"), 0) == [right]


@pytest.mark.slow
def test_no_bound_holds_where_minimax_wins():
    verdicts = set()

    @settings(max_examples=10)
    @given(positions("bees-and-wasps"))
    def check(position):
        game = position.game
        for player in (0, 1):
            for lemma in priced_lemmas(game, player, derived_prices(game, player))[:2]:
                holds = game.interpreter.evaluate(lemma.holds, position.state) and not position.is_finished
                assert not (holds and minimax(game, player)(position.state, lemma.turns))
                verdicts.add(bool(holds))

    check()
    assert verdicts == {True, False}


def test_a_new_way_to_win_replaces_the_inherited_lemma(tmp_path):
    position = {"to_move": "bee", "workers": 7, "babies": ["b2"]}
    puzzle = {"game": str(SWARM), "options": {"side": 3}, "position": position, "win_in": 1}
    ran = run(saved(tmp_path, puzzle), "--json")
    assert ran.code == 0
    assert '"win_in": 1' in ran.out
    (line,) = ran.err.splitlines()
    assert "bees-and-wasps.yaml:" in line
    assert "too-little-honey is set aside" in line
    assert "derived bounds take its place" in line
    game = load_game(SWARM, {"side": 3})
    assert {lemma.name for lemma in proved_lemmas(game)} == {NAME, "too-little-loot"}
