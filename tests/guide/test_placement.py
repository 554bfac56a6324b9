"""The search with must-play zones."""

import random

import pytest
from small_games import minimax

from hive_model import load_game
from hive_model.files.game import Position, game_from_text
from hive_solver import find_outcome
from hive_solver.analysis.session import Session
from hive_solver.engines.guide import adviser
from hive_solver.lemmas.crossing import crossings
from hive_solver.lemmas.placement import fills_seem_to_decide, is_placement_game
from hive_solver.positions.playouts import playout
from hive_solver.runtime.budget import Budget, LimitError

JOINED = "group(near_side[player], within=stones[player]) & far_side[player]"


def hex_won_by(condition, size=3):
    text = load_game("hex").spec.text.replace(JOINED, condition)
    return game_from_text(text, "variant.yaml", {"size": size})


@pytest.mark.parametrize(("size", "jobs", "stones"), [(3, 1, 0), (4, 2, 7)])
def test_it_equals_minimax(size, jobs, stones):
    game, rng, verdicts = load_game("hex", {"size": size}), random.Random(jobs), set()
    search = Session(game, jobs=jobs).placement_search(Budget())
    truths = [minimax(game, attacker) for attacker in range(2)]
    for _ in range(8):
        played = playout(game.interpreter, game.rules.start, lambda _, moves: rng.choice(moves), 16)
        for _, state in list(played)[stones:]:
            attacker, turns = rng.randrange(2), rng.randrange(6)
            needed = search.needs(Position(game, state).ask(game.players[attacker], turns), Budget())
            assert (needed is not None) == truths[attacker](state, turns)
            assert needed is None or (needed <= turns and truths[attacker](state, needed))
            verdicts.add(needed is None)
    assert verdicts == {True, False}


def test_the_first_player_wins_hex_on_25_cells():
    start = load_game("hex").start
    assert Session(start.game).placement_search(Budget()).needs(start.ask("black", 13), Budget(60))


def test_virtual_connections_change_no_verdict():
    game, plain = load_game("hex"), hex_won_by(f"{JOINED} and count(stones[player]) >= 2", size=5)
    assert crossings(game.rules) and not crossings(plain.rules)
    search, plain_search = (Session(own).placement_search(Budget()) for own in (game, plain))
    rng, verdicts = random.Random(1), set()
    for _ in range(60):
        moves = rng.sample(game.rules.board.names, rng.randrange(4, 9))
        player, turns = rng.choice(game.players), (25 - len(moves)) // 2 + rng.randrange(2)
        needed = search.needs(game.start.play(*moves).ask(player, turns), Budget())
        assert plain_search.wins(plain.start.play(*moves).ask(player, needed or turns), Budget()) == bool(
            needed
        )
        verdicts.add(bool(needed))
    assert verdicts == {True, False}


def test_chains_that_can_pass_each_other_are_no_crossing():
    text = load_game("hex").spec.text.replace("  draw:", "    leap: {step: [1, 1], opposite: back}\n  draw:")
    rules = game_from_text(text, "variant.yaml", {"size": 3}).rules
    assert is_placement_game(rules, rules.start) and not crossings(rules)


@pytest.mark.parametrize(
    ("opening", "wins"), [pytest.param("a1", False, marks=pytest.mark.slow), ("c4", True)]
)
def test_hex_on_36_cells_has_the_known_openings(opening, wins):
    after = load_game("hex", {"size": 6}).start.play(opening)
    assert Session(after.game).placement_search(Budget()).wins(after.ask("black", 17), Budget(120)) == wins


@pytest.mark.parametrize(
    "game",
    [
        lambda: load_game("connect-four"),
        lambda: hex_won_by("count(stones[player]) == 3"),
        lambda: hex_won_by("count(union(stones[p] for p in players)) >= 9"),
    ],
    ids=["not any free site", "a further site harms", "the other side's sites count"],
)
def test_other_games_are_not_taken_for_games_of_placement(game):
    assert not is_placement_game(game().rules, game().rules.start)


def test_where_both_sides_can_win_another_search_takes_over():
    game = hex_won_by("count(stones[player]) >= 3")
    assert is_placement_game(game.rules, game.rules.start)
    with pytest.raises(LimitError, match="do not exclude"):
        Session(game).placement_search(Budget()).needs(game.start.ask("white", 4), Budget())
    found = find_outcome(game.start, timeout=60)
    assert (found.winner, found.win_in) == ("black", 3)


@pytest.mark.parametrize(
    ("game", "decide"),
    [
        (lambda: load_game("hex"), True),
        (lambda: load_game("connect-four"), False),
        (lambda: hex_won_by("count(stones[player]) >= 3"), False),
        (lambda: hex_won_by("count(stones[player]) >= 7"), False),
    ],
    ids=["hex", "not placement", "both win", "nobody wins"],
)
def test_fills_are_used_only_where_a_full_board_has_one_winner(game, decide):
    assert fills_seem_to_decide(game().rules) == decide


def test_an_unlearned_guide_opens_hex_with_a_winning_move(monkeypatch):
    monkeypatch.setattr(adviser, "_MOST_SIMULATIONS", 20_000)
    game = load_game("hex", {"size": 4})
    session = Session(game)
    session.guide.prepare(Budget())
    advice = session.guide.advise(game.rules.start, Budget())
    after = game.start.ask("black", 8).after(*advice.line[0])
    assert session.placement_search(Budget()).needs(after, Budget()) and advice.chances[0] > 0.7
