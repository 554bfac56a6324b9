"""Bees and Wasps, rule by rule, with answers worked out on the board and not taken from the spec."""

import pytest

from hive_model.core.errors import InputError
from hive_model.files.game import load_game

AROUND_E5 = ["d4", "d5", "e4", "e6", "f5", "f6"]
AROUND_A1 = ["a2", "b1", "b2"]


def bee(options=None, **fields):
    return load_game("bees-and-wasps", options).position({"to_move": "bee", **fields})


def wasp(options=None, **fields):
    return bee(options, to_move="wasp", **fields)


def ends(position, origin):
    return {move.split("-")[1] for move in position.legal_moves if move.startswith(f"{origin}-")}


def cells(position, verb):
    return {move.split()[1] for move in position.legal_moves if move.startswith(f"{verb} ")}


def after(position, *moves):
    """The position once the moves are played and the turn is closed."""
    return position.play(*moves, "end").to_dict()


def eastward(position):
    """Where the wasp on e2 can stop along its own row."""
    return {end for end in ends(position, "e2") if end[0] == "e" and end != "e1"}


class TestBoard:
    @pytest.mark.parametrize(("side", "count", "edge"), [(2, 7, 6), (3, 19, 12), (5, 61, 24), (9, 217, 48)])
    def test_cells_and_edge_cells(self, side, count, edge):
        assert len(cells(bee({"side": side}), "honey")) == count
        assert len(cells(wasp({"side": side}, wasps_outside=1), "enter")) == edge

    def test_the_start(self):
        assert load_game("bees-and-wasps").start.to_dict() == {
            "to_move": "bee",
            **{name: [] for name in ("honey", "propolis", "eggs", "larvae", "babies", "wasps")},
            **{"workers": 2, "propolis_left": 2, "wasps_outside": 1, "stolen": 0, "food": 0, "opening": True},
        }


class TestBeeTurn:
    @pytest.mark.parametrize(
        ("options", "fields", "actions"),
        [
            ({}, {}, 2),
            ({}, {"workers": 0}, 0),
            ({}, {"opening": True}, 5),
            ({"opening_actions": 1}, {"opening": True}, 1),
        ],
    )
    def test_one_action_a_worker_and_end_is_always_needed(self, options, fields, actions):
        spent = bee(options, **fields).play(*(f"honey e{n + 1}" for n in range(actions)))
        assert (spent.to_move, list(spent.legal_moves)) == ("bee", ["end"])
        assert (after(spent)["to_move"], after(spent)["opening"]) == ("wasp", False)

    def test_a_point_inside_a_turn_is_no_position(self):
        assert bee().play("honey e5").to_dict() is None

    def test_honey_and_propolis_need_an_empty_cell(self):
        things = {"honey": ["a1"], "propolis": ["a2"], "eggs": ["a3"], "wasps": ["a4"]}
        position = bee(propolis_left=1, **things)
        assert len(cells(position, "honey")) == 57
        assert cells(position, "propolis") == cells(position, "honey")
        assert cells(position, "jelly") == cells(position, "honey") | {"a3"}

    def test_propolis_comes_from_the_stock(self):
        assert not cells(bee(propolis_left=1).play("propolis e5"), "propolis")
        assert after(bee(propolis_left=2), "propolis e5")["propolis_left"] == 1

    @pytest.mark.parametrize(("feeds", "stage"), [(1, "eggs"), (2, "larvae"), (3, "babies")])
    def test_jelly_raises_brood(self, feeds, stage):
        result = after(bee(workers=3), *["jelly e5"] * feeds)
        assert {name: result[name] for name in ("eggs", "larvae", "babies") if result[name]} == {
            stage: ["e5"]
        }

    def test_jelly_on_a_baby_gives_a_worker_and_frees_the_cell(self):
        result = after(bee(babies=["e5"]), "jelly e5", "honey e5")
        assert (result["workers"], result["propolis_left"], result["honey"]) == (3, 1, ["e5"])

    def test_the_freed_cell_can_win(self):
        position = bee({"bee_goal": 3}, honey=["e4", "e6"], babies=["e5"])
        assert position.play("jelly e5", "honey e5").winner == "bee"

    def test_a_newborn_acts_next_turn_or_at_once(self):
        assert list(bee(workers=1, babies=["e5"]).play("jelly e5").legal_moves) == ["end"]
        at_once = bee({"newborn": "at-once"}, workers=1, babies=["e5"]).play("jelly e5")
        assert list(at_once.play("propolis a1").legal_moves) == ["end"]

    def test_feeding_once(self):
        fed = bee({"feeding": "once"}).play("jelly e5")
        assert "e5" not in cells(fed, "jelly")
        assert "e5" in cells(fed.play("end", "end"), "jelly")

    def test_an_encased_baby_takes_no_jelly_but_an_encased_larva_does(self):
        assert "e5" not in cells(bee(babies=["e5"], propolis=AROUND_E5), "jelly")
        assert "e5" in cells(bee(babies=["e5"], propolis=AROUND_E5[1:], honey=AROUND_E5[:1]), "jelly")
        assert "e5" in cells(bee(larvae=["e5"], propolis=AROUND_E5), "jelly")

    def test_whether_the_edge_encases(self):
        assert "a1" not in cells(bee(babies=["a1"], propolis=AROUND_A1), "jelly")
        assert "a1" in cells(bee({"edge_encases": False}, babies=["a1"], propolis=AROUND_A1), "jelly")

    def test_bees_reach_a_walled_cell(self):
        assert "e5" in cells(bee(propolis=AROUND_E5), "honey")


class TestWaspTurn:
    def test_entering_is_the_wasps_action(self):
        entered = wasp(wasps_outside=1).play("enter a1")
        assert list(entered.legal_moves) == ["end"]
        assert (after(entered)["wasps"], after(entered)["wasps_outside"]) == (["a1"], 0)

    def test_entry_needs_an_empty_cell(self):
        assert len(cells(wasp(wasps_outside=1, honey=["a1"]), "enter")) == 23
        assert len(cells(wasp({"entry": "anywhere"}, wasps_outside=1, honey=["a1"]), "enter")) == 60

    def test_a_slide_goes_straight_and_stops_anywhere(self):
        assert len(ends(wasp(wasps=["e5"]), "e5")) == 24
        assert {"a1", "a5", "e1", "e9", "i5", "i9", "c3"} <= ends(wasp(wasps=["e5"]), "e5")

    @pytest.mark.parametrize("thing", ["propolis", "eggs", "larvae", "babies"])
    def test_what_stops_a_slide(self, thing):
        assert eastward(wasp(wasps=["e2"], **{thing: ["e5"]})) == {"e3", "e4"}

    def test_another_wasp_stops_it_until_it_has_left(self):
        position = wasp(wasps=["e2", "e4"])
        assert eastward(position) == {"e3"}
        assert "e4" in eastward(position.play("e4-d4"))

    def test_each_wasp_acts_once(self):
        position = wasp(wasps=["e2", "e4"]).play("e4-d4", "e2-e4")
        assert list(position.legal_moves) == ["end"]

    def test_a_sip_takes_one_cell(self):
        position = wasp(wasps=["e2"], honey=["e4", "e5"])
        assert eastward(position) == {"e3", "e4"}
        result = after(position, "e2-e4")
        assert (result["honey"], result["wasps"], result["stolen"], result["food"]) == (["e5"], ["e4"], 1, 1)

    def test_a_sip_takes_the_row_by_option(self):
        position = wasp({"sip": "row"}, wasps=["e2"], honey=["e4", "e5", "e7"])
        assert eastward(position) == {"e3", "e5"}
        assert after(position, "e2-e5")["honey"] == ["e7"]

    def test_a_raid_goes_to_the_end_of_the_unbroken_row(self):
        position = wasp(wasps=["e2"], honey=["e3", "e4", "e5", "e7", "f4"])
        assert eastward(position) == {"e5"}
        result = after(position, "e2-e5")
        assert (result["honey"], result["stolen"], result["food"]) == (["e7", "f4"], 3, 3)

    def test_a_raid_can_be_one_cell_long_and_end_at_the_edge(self):
        assert after(wasp(wasps=["e2"], honey=["e1"]), "e2-e1")["stolen"] == 1

    @pytest.mark.parametrize(("stage", "discs"), [("eggs", 1), ("larvae", 2), ("babies", 3)])
    def test_eating_brood(self, stage, discs):
        fields = {"wasps": ["e2"], stage: ["e3"]}
        assert eastward(wasp(**fields)) == {"e3"}
        result = after(wasp(**fields), "e2-e3")
        assert (result[stage], result["food"], result["stolen"], result["workers"]) == ([], discs, 0, 2)
        assert after(wasp({"brood_counts": True}, **fields), "e2-e3")["stolen"] == discs

    def test_sliding_on_to_brood_by_option(self):
        assert eastward(wasp({"brood_reach": "slide"}, wasps=["e2"], eggs=["e5"])) == {"e3", "e4", "e5"}

    def test_a_wasp_walled_in_on_the_edge_flies_to_any_empty_edge_cell(self):
        landings = ends(wasp(wasps=["a1"], propolis=AROUND_A1, honey=["i9"]), "a1")
        assert len(landings) == 24 - 4
        assert "i9" not in landings

    def test_a_wasp_walled_in_elsewhere_stays(self):
        assert list(wasp(wasps=["e5"], propolis=AROUND_E5).legal_moves) == ["end"]

    def test_a_flight_takes_nothing_that_it_passes(self):
        assert after(wasp(wasps=["a1"], honey=["a2", "a3"]), "a1-a5")["honey"] == ["a2", "a3"]

    def test_a_slide_and_a_flight_with_the_same_ends_are_one_move(self):
        assert list(wasp(wasps=["a1"]).legal_moves).count("a1-a3") == 1

    def test_recruiting_costs_three_and_ends_the_wasps_actions(self):
        assert "recruit" not in wasp(food=2).legal_moves
        once = wasp(wasps=["e5"], wasps_outside=1, food=7, stolen=7).play("recruit")
        assert list(once.legal_moves) == ["end", "recruit"]
        result = after(once, "recruit")
        assert (result["food"], result["wasps_outside"], result["stolen"]) == (1, 3, 7)

    @pytest.mark.parametrize(("stolen", "left"), [(5, 2), (1, 1)])
    def test_spent_honey_is_lost_by_option(self, stolen, left):
        assert after(wasp({"spent_honey": "lost"}, food=5, stolen=stolen), "recruit")["stolen"] == left

    def test_babies_hatch_when_the_wasp_turn_ends_unless_encased(self):
        position = bee(babies=["e5", "a1", "i9"], propolis=AROUND_E5)
        assert after(position)["babies"] == ["a1", "e5", "i9"]
        result = after(position, "end")
        assert (result["babies"], result["workers"], result["propolis_left"]) == (["e5"], 4, 2)

    def test_hatched_workers_act_at_once(self):
        position = wasp(workers=0, babies=["e5"]).play("end")
        assert list(position.play("honey e5").legal_moves) == ["end"]

    def test_compulsory_greed(self):
        position = wasp({"greed": "compulsory"}, wasps=["e2", "h8"], honey=["e3"], food=3)
        assert ends(position, "e2") == {"e3"}
        assert "h8-h7" in position.legal_moves
        assert not {"end", "recruit"} & set(position.legal_moves)
        assert {"end", "recruit"} <= set(position.play("e2-e3").legal_moves)

    def test_greed_does_not_bind_a_wasp_that_has_acted(self):
        position = wasp({"greed": "compulsory"}, wasps=["e2"], honey=["e5"]).play("e2-e4")
        assert list(position.legal_moves) == ["end"]


class TestWinning:
    def test_the_honey_must_be_connected(self):
        position = bee({"bee_goal": 3}, honey=["e4", "e5"])
        assert position.play("honey d6").winner is None
        won = position.play("honey f6")
        assert (won.winner, won.to_move, list(won.legal_moves)) == ("bee", "bee", [])

    def test_the_default_goal_is_twenty(self):
        honey = [f"e{n}" for n in range(1, 10)] + [f"d{n}" for n in range(1, 9)] + ["c1", "c2"]
        assert bee(honey=honey).winner is None
        assert bee(honey=[*honey, "c3"]).winner == "bee"

    def test_the_wasp_wins_at_once(self):
        won = wasp(wasps=["e2", "a1"], honey=["e3"], stolen=19).play("e2-e3")
        assert (won.winner, won.to_move, list(won.legal_moves)) == ("wasp", "wasp", [])

    def test_food_does_not_win(self):
        assert wasp(food=25, stolen=19).winner is None


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({}, {"eggs": ["c3"], "larvae": ["c3"]}),
        ({}, {"wasps_outside": -1}),
        ({"bee_goal": 3}, {"honey": ["a1", "a2", "a3"], "stolen": 20}),
        ({}, {"to_move": "wasp", "opening": True}),
        ({"spent_honey": "lost"}, {"stolen": 2, "food": 1}),
    ],
)
def test_impossible_positions_are_refused(options, fields):
    with pytest.raises(InputError):
        bee(options, **fields)
