"""Games in which every move fills a site are searched to their end."""

import random

import pytest
from small_games import minimax, reverse_hex

from hive_model import load_game
from hive_model.files.game import Position
from hive_solver import find_outcome
from hive_solver.analysis.session import Session
from hive_solver.lemmas.length import moves_left
from hive_solver.positions.playouts import playout
from hive_solver.runtime.budget import Budget

SMALL = {"columns": 4, "rows": 3, "connect": 3}


@pytest.mark.parametrize(("name", "left"), [("connect-four", 42), ("domineering", ...), ("queen-bee", None)])
def test_only_a_game_that_fills_its_board_has_a_known_length(name, left):
    game = load_game(name)
    assert moves_left(game, game.rules.start) == (len(game.rules.board.names) if left is ... else left)


def test_a_game_that_fills_its_board_only_at_first_has_none():
    game = load_game("nine-mens-morris")
    assert moves_left(game, game.rules.start) is None


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "load",
    [lambda: load_game("connect-four", SMALL), lambda: load_game("hex", {"size": 3}), reverse_hex],
    ids=["connect-four", "hex", "reverse-hex"],
)
def test_the_complete_search_equals_minimax(load, jobs):
    game, rng, verdicts = load(), random.Random(jobs), set()
    search = Session(game, jobs=jobs).guide.complete_search
    truths = [minimax(game, attacker) for attacker in range(2)]
    for _ in range(12):
        for _, state in list(playout(game.interpreter, game.rules.start, lambda _, m: rng.choice(m), 12))[2:]:
            attacker, turns = rng.randrange(2), rng.randrange(7)
            needed = search.needs(Position(game, state).ask(game.players[attacker], turns), Budget())
            assert (needed is not None) == truths[attacker](state, turns)
            assert needed is None or (needed <= turns and truths[attacker](state, needed))
            verdicts.add(needed is None)
    assert verdicts == {True, False}


def test_a_win_that_the_defender_must_hand_over_takes_the_next_turn_too():
    position = reverse_hex().start.play("a1", "a2", "b1", "b2", "b3", "a3", "c3")
    session, question = Session(position.game), position.ask("black", 3)
    assert not minimax(position.game, 0)(position.state, 0) and minimax(position.game, 0)(position.state, 1)
    assert session.guide.complete_search.needs(question, Budget()) == 1
    assert session.guide.needs(question, 0, Budget()) == 1


def test_a_board_that_must_fill_up_is_a_draw_by_search():
    moves = "g1 a1 c1 b1 d1 f1 g2 g3 e1 e2 d2 d3 e3 a2 d4 c2 g4 f2 e4 c3"
    position = load_game("connect-four").start.play(*moves.split())
    found = find_outcome(position, timeout=60)
    assert (found.verdict, found.method) == ("draw", "search")
    assert find_outcome(position.play(*found.best), timeout=60).verdict == "draw"
