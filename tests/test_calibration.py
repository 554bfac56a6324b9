"""Published results for small boards; docs/calibration.md gives the sources."""

import pytest

from hive_model import load_game, load_puzzle
from hive_solver import perft, solve_puzzle
from hive_solver.analysis.outcome import outcome


@pytest.mark.parametrize(
    ("game", "columns", "rows", "more", "winner", "turns"),
    [
        ("connect-four", 3, 3, {"connect": 2}, "red", 2),
        ("connect-four", 4, 4, {"connect": 3}, "red", 5),
        ("connect-four", 5, 5, {"connect": 3}, "red", 5),
        ("connect-four", 6, 6, {"connect": 3}, "red", 5),
        ("breakthrough", 2, 4, {}, "white", 4),
        ("breakthrough", 2, 5, {}, "white", 5),
        ("breakthrough", 3, 4, {}, "white", 6),
        ("breakthrough", 2, 6, {}, "black", 8),
        ("domineering", 3, 3, {}, "vertical", 2),
        ("domineering", 3, 5, {}, "vertical", 4),
        ("domineering", 4, 4, {}, "vertical", 4),
        ("domineering", 5, 4, {}, "vertical", 5),
        ("domineering", 4, 6, {}, "vertical", 6),
        ("domineering", 6, 4, {}, "vertical", 6),
    ],
)
def test_the_depth_of_the_win(game, columns, rows, more, winner, turns):
    found = outcome(load_game(game, {"columns": columns, "rows": rows, **more}).start)
    assert (found.winner, found.win_in) == (winner, turns)


@pytest.mark.parametrize(
    ("size", "black", "white", "turns"),
    [(3, "a1", "b1 c2", 3), (4, "c4 d2", "a1 b4 d1", 4), (4, "c1 d4", "a4 d2", 4)],
)
@pytest.mark.parametrize("engine", ["search", "z3"])
def test_piet_heins_hex_puzzles(size, black, white, turns, engine):
    position = {"to_move": "black", "black": {"stones": black}, "white": {"stones": white}}
    puzzle = load_puzzle({"game": "hex", "options": {"size": size}, "position": position, "win_in": 5})
    assert solve_puzzle(puzzle, engine=engine).win_in == turns


def test_the_move_counts_of_english_draughts():
    start = load_game("english-draughts").start
    assert [perft(start, n, turns=True) for n in range(1, 8)] == [7, 49, 302, 1469, 7361, 36768, 179740]
    assert perft(start, 5, "interpreter", turns=True) == 7361


def test_a_mill_takes_a_man_outside_a_mill():
    men = {"white": {"men": "a1 d1", "in_hand": 5}, "black": {"men": "a7 d7 g7 b4", "in_hand": 4}}
    position = load_game("nine-mens-morris").position({"to_move": "white", **men})
    assert position.play("g1").legal_moves == ["take b4"]
    assert [position.play(*moves).to_move for moves in (["g1"], ["g1", "take b4"], ["g4"])] == [
        "white",
        "black",
        "black",
    ]
    assert perft(position, 1, turns=True) == 18
