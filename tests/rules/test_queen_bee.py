"""Queen Bee, rule by rule, with answers worked out on the board and not taken from the spec."""

import pytest

from hive_model.core.board import members
from hive_model.core.errors import InputError
from hive_model.files.game import load_game

RING = ["c5", "c6", "c7", "d5", "d6", "d7"]


def at(options=None, to_move="west", **sides):
    return load_game("queen-bee", options).position({"to_move": to_move, **sides})


def start(**options):
    return load_game("queen-bee", options).start


def ends(position, origin):
    return {move.split("-")[1] for move in position.legal_moves if move.startswith(f"{origin}-")}


def side(queen, workers=(), warriors=(), **rest):
    return {"queen": queen, "workers": list(workers), "warriors": list(warriors), **rest}


FAR = side("f6")


class TestBoard:
    board = load_game("queen-bee").rules.board

    def beside(self, site):
        return {
            self.board.names[i] for i in members(self.board.neighbours.reach(1 << self.board.index[site], 0))
        }

    def test_it_has_55_sites_and_78_edges(self):
        assert len(self.board.names) == 55
        assert len(self.board.neighbours.paths) == 2 * 78

    @pytest.mark.parametrize(
        ("site", "others"),
        [
            ("hive", " ".join(RING)),
            ("a6", "a5 a7"),
            ("a3", "a4 b3"),
            ("b6", "b5 b7 c6"),
            ("c5", "c4 c6 d5 hive"),
            ("c6", "b6 c5 c7 hive"),
            ("c11", "c10 d11"),
            ("d2", "d1 d3 e2"),
            ("f9", "e9 f8"),
        ],
    )
    def test_neighbours(self, site, others):
        assert self.beside(site) == set(others.split())


class TestSetUp:
    @pytest.mark.parametrize(
        ("seat", "queen", "outer", "inner"),
        [
            ("west", "a6", "a4 a5 a7 a8", "b5 b6 b7"),
            ("northwest", "b10", "a9 b9 c10 c11", "b8 c8 c9"),
            ("northeast", "e10", "d11 d10 e9 f9", "d9 d8 e8"),
            ("east", "f6", "f8 f7 f5 f4", "e7 e6 e5"),
            ("southeast", "e2", "f3 e3 d2 d1", "e4 d4 d3"),
            ("southwest", "b2", "c1 c2 b3 a3", "c3 c4 b4"),
        ],
    )
    def test_each_seat_under_each_army(self, seat, queen, outer, inner):
        seats = [seat, "east" if seat == "west" else "west"]
        outer, inner = sorted(outer.split()), sorted(inner.split())
        assert start(seats=seats).to_dict()[seat] == side(queen, outer, inner, moved=False, out=False)
        assert start(seats=seats, army="kendo").to_dict()[seat] == side(
            queen, inner, outer, moved=False, out=False
        )

    @pytest.mark.parametrize(
        ("options", "order"),
        [
            ({}, "west east"),
            ({"players": 3}, "west northeast southeast"),
            ({"players": 4}, "west northwest east southeast"),
            ({"seats": ["southwest", "east", "northwest"]}, "northwest east southwest"),
        ],
    )
    def test_play_goes_clockwise_from_the_first_seat(self, options, order):
        position, movers = start(**options), []
        for _ in range(len(order.split()) + 1):
            movers.append(position.to_move)
            position = position.play(position.legal_moves[0])
        assert movers == [*order.split(), order.split()[0]]


class TestMoving:
    def test_each_bee_goes_exactly_its_distance(self):
        assert ends(at(west=side("b6"), east=FAR), "b6") == {"b5", "b7", "c6"}
        assert ends(at(west=side("c11", ["a6"]), east=FAR), "a6") == {"a4", "b5", "a8", "b7"}
        assert ends(at(west=side("c11", [], ["a6"]), east=FAR), "a6") == {"a3", "b4", "b6", "a9", "b8"}

    def test_two_paths_with_the_same_ends_are_one_move(self):
        assert list(at(west=side("c11", [], ["a6"]), east=FAR).legal_moves).count("a6-b6") == 1

    @pytest.mark.parametrize("sides", [(["a6", "a5"], []), (["a6"], ["a5"])])
    def test_any_bee_blocks(self, sides):
        assert ends(at(west=side("c11", sides[0]), east=side("f6", sides[1])), "a6") == {"a8", "b7"}

    def test_a_warrior_is_blocked_at_its_second_step_too(self):
        assert ends(at(west=side("c11", [], ["a6"]), east=side("f6", ["b5"])), "a6") == {
            "a3",
            "a9",
            "b8",
            "b6",
        }

    def test_nobody_lands_on_their_own_bee(self):
        assert "a4" not in ends(at(west=side("a4", ["a6"]), east=FAR), "a6")

    def test_only_the_movers_bees_move(self):
        assert at(west=side("a6"), east=FAR).why_illegal("f6-f5") is not None

    def test_whoever_has_a_move_may_not_pass(self):
        assert start().why_illegal("pass") is not None


class TestCapturing:
    def test_the_captured_bee_is_gone(self):
        after = at(west=side("c11", ["a6"]), east=side("f6", ["a4"], ["e6"])).play("a6-a4").to_dict()
        assert (after["west"]["workers"], after["east"]["workers"]) == (["a4"], [])
        assert after["east"]["warriors"] == ["e6"]

    def test_not_on_ones_own_first_move(self):
        fresh = at(west=side("c11", ["a6"], moved=False), east=side("f6", ["a4"]))
        assert "a6-a4" not in fresh.legal_moves
        assert "a6-a4" in fresh.play("c11-c10", "f6-f5").legal_moves

    def test_a_player_who_has_not_moved_can_be_captured(self):
        assert "a6-a4" in at(west=side("c11", ["a6"]), east=side("f6", ["a4"], moved=False)).legal_moves

    def test_a_player_without_a_queen_is_skipped_and_their_bees_stay(self):
        position = at(
            {"players": 3}, west=side("c11", ["a6"]), northeast=side("a4", ["b7"]), southeast=side("e2")
        ).play("a6-a4")
        assert (position.winner, position.to_move) == (None, "southeast")
        assert position.to_dict()["northeast"] == side(None, ["b7"], moved=True, out=True)

    def test_their_bees_block_and_can_be_captured(self):
        position = at(
            {"players": 3}, west=side("c11", ["a6"]), northeast=side(None, ["a5", "a8"]), southeast=side("e2")
        )
        assert ends(position, "a6") == {"a8", "b7"}


class TestWinning:
    def test_a_queen_in_the_hive_wins_and_the_turn_does_not_pass(self):
        won = at(west=side("c6"), east=FAR).play("c6-hive")
        assert (won.winner, won.to_move, list(won.legal_moves)) == ("west", "west", [])

    def test_the_last_player_left_wins(self):
        won = at(west=side("c11", ["a6"]), east=side("a4", ["f6"])).play("a6-a4")
        assert (won.winner, won.to_move, list(won.legal_moves)) == ("west", "west", [])

    def test_a_seat_left_out_of_the_position_is_out(self):
        assert at(west=side("a6")).winner == "west"

    def test_the_move_passes_from_a_player_who_is_out(self):
        position = at({"players": 3}, west=side("a6", out=True), northeast=side("e10"), southeast=side("e2"))
        assert position.to_move == "northeast"


class TestHive:
    def worker_ends(self, hive, site):
        return ends(at({"hive": hive}, west=side("a6", [site]), east=FAR), site)

    def test_queens_only(self):
        assert self.worker_ends("queens-only", "c6") == {"b5", "b7", "c4", "c8", "d5", "d7"}
        assert "hive" not in self.worker_ends("queens-only", "b6")

    def test_through(self):
        assert self.worker_ends("through", "c6") == {"b5", "b7", "c4", "c8", "c5", "c7", "d5", "d6", "d7"}
        assert "hive" not in self.worker_ends("through", "b6")

    def test_open(self):
        assert "hive" in self.worker_ends("open", "b6")
        assert at({"hive": "open"}, west=side("a6", ["b6"]), east=FAR).play("b6-hive").winner is None

    def test_a_queen_that_captures_in_the_open_hive_wins(self):
        assert (
            at({"hive": "open"}, west=side("c6"), east=side("f6", ["hive"])).play("c6-hive").winner == "west"
        )

    @pytest.mark.parametrize("hive", ["through", "open"])
    def test_a_warrior_may_not_go_round_a_triangle(self, hive):
        assert "c6" not in ends(at({"hive": hive}, west=side("a6", [], ["c6"]), east=FAR), "c6")


class TestStuck:
    def boxed_in(self, stuck):
        return at({"stuck": stuck}, west=side("a6", moved=False), east=side("f6", ["a5", "a7"]))

    def test_the_only_move_is_to_pass_and_it_counts_as_the_first(self):
        position = self.boxed_in("pass")
        assert list(position.legal_moves) == ["pass"]
        assert ends(position.play("pass", "f6-f5"), "a6") == {"a5", "a7"}

    def test_out_on_loading(self):
        position = self.boxed_in("out")
        assert position.winner == "east"
        assert position.to_dict()["west"] == side("a6", moved=False, out=True)

    def test_out_as_part_of_the_move_just_made(self):
        position = at({"stuck": "out"}, "east", west=side("a6", moved=False), east=side("f6", ["a5", "a9"]))
        assert position.winner is None
        assert (position.play("a9-a7").winner, position.play("a9-a7").to_move) == ("east", "east")

    def test_the_next_player_is_tested_too(self):
        position = at(
            {"stuck": "out", "players": 3},
            west=side("c1", ["a5", "a7", "f5", "f7"]),
            northeast=side("a6", moved=False),
            southeast=side("f6", moved=False),
        )
        assert position.play("c1-c2").winner == "west"


@pytest.mark.parametrize(
    "sides",
    [
        {"west": side("a6"), "east": FAR, "northwest": side("b10")},
        {"west": side("a6", ["a6"]), "east": FAR},
        {"west": side("a6"), "east": side("f6", ["a6"])},
        {"west": side(None, ["a4"]), "east": side("f6", out=True)},
        {"west": side("hive", out=True), "east": FAR},
        {"west": side("a6", ["hive"]), "east": FAR},
        {"west": side("a6", ["a3", "a4", "a5", "a7", "a8"]), "east": FAR},
        {"west": side("a6", [], ["a3", "a4", "a5", "a7"]), "east": FAR},
    ],
)
def test_impossible_positions_are_refused(sides):
    with pytest.raises(InputError):
        at(**sides)


def test_a_kendo_army_has_four_warriors_and_three_workers():
    four = ["a3", "a4", "a5", "a7"]
    assert at({"army": "kendo"}, west=side("a6", [], four), east=FAR).to_dict()["west"]["warriors"] == four
    with pytest.raises(InputError):
        at({"army": "kendo"}, west=side("a6", four), east=FAR)
