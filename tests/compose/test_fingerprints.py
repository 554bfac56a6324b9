import pytest

from hive_model import load_game
from hive_solver.compose.fingerprints import diagram_fingerprint
from hive_solver.positions.symmetry import board_symmetries


def queen_bee(to_move, west, east):
    game = load_game("queen-bee")
    sides = {
        seat: {"queen": sites[0], "workers": sites[1:]} for seat, sites in (("west", west), ("east", east))
    }
    return diagram_fingerprint(game.rules, game.position({"to_move": to_move, **sides}).state)


@pytest.mark.parametrize("game", ["queen-bee", "bees-and-wasps"])
def test_a_hexagon_has_twelve(game):
    assert len(board_symmetries(load_game(game).rules.board)) == 12


def test_mirrors_rotations_and_changes_of_seat_look_alike():
    assert (
        queen_bee("west", ["a6", "a4"], ["f5"])
        == queen_bee("west", ["a6", "a8"], ["f7"])
        == queen_bee("west", ["b10", "a9"], ["d2"])
        == queen_bee("east", ["a7"], ["f6", "f8"])
    )


def test_other_positions_do_not():
    others = [("west", ["a6", "a4"], ["f5"]), ("west", ["a6", "a4"], ["f7"]), ("east", ["a6", "a4"], ["f5"])]
    assert len({queen_bee(*position) for position in others}) == 3
