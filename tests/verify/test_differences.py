import pytest
from toy_game import toy

from hive_model import load_game
from hive_model.files.puzzle import parse_puzzle
from hive_model.spec.nodes import Node
from hive_solver.verify.differences import diff_games


def view(witness, game):
    position = parse_puzzle(Node.of(witness.to_dict()), "witness", game=game).position
    return position.legal_moves, position.winner, position.to_move, position.state[2:5]


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [("cell not in taken", "'all(cell not in stones[p] for p in players)'")],
        [("left > 0", "left != 0")],
        [("cell not", "spot not"), ("{cell}", "{spot}"), ("|= cell", "|= spot - taken")],
    ],
)
def test_other_words_for_the_same_rules(edits):
    assert diff_games(toy(), toy("", *edits)).verdict == "same"


@pytest.mark.parametrize(
    ("edit", "filled"),
    [
        (("cell not in taken", "'cell not in taken | near(stones[mover])'"), 1),
        (("cell not in taken", "cell not in taken and count(taken) != 4"), 4),
        (("laid += 1", "laid += 1 if laid != 777 else 2"), 0),
        (("has_group(stones[player], 3)", "has_group(stones[player], 4)"), 3),
        (("  end:\n", "  rest: {notation: rest}\n  end:\n"), 0),
    ],
)
def test_a_difference_is_the_smallest_and_replays_on_both(edit, filled):
    first, second = toy(), toy("", edit)
    for one, other in ((first, second), (second, first)):
        found = diff_games(one, other)
        assert (found.verdict, found.smallest) == ("different", True)
        assert view(found.witness, one) != view(found.witness, other)
        assert sum(stones.bit_count() for stones in found.witness.setup.state[2:4]) == filled


def test_a_difference_in_a_turn_variable_is_followed_until_it_shows():
    found = diff_games(toy(), toy(pair=True))
    assert len(found.witness.moves) == 1 and found.detail.startswith("only the second allows")
    assert diff_games(toy(), toy("", ("left -= 1", "left -= 2"))).verdict == "unknown"


def test_a_position_that_only_one_accepts():
    fussy = toy("", ("    apart:", "    few: {holds: laid < 99, else: too many}\n    apart:"))
    assert diff_games(fussy, toy()).detail.startswith("only the second accepts it")
    assert diff_games(toy(), fussy).detail.startswith("only the first accepts it")


REORDERED = [
    ('{x: "range(1, 4)", y: "range(1, 3)"}', '{y: "range(1, 3)", x: "range(1, 4)"}'),
    ("step: [1, 0], opposite: left", "step: [0, 1], opposite: left"),
    ("step: [0, 1], opposite: down", "step: [1, 0], opposite: down"),
    ("  laid: {type: count}\n", ""),
    ("\nstate:\n", "\nstate:\n  laid: {type: count}\n"),
]


def test_sites_and_variables_are_matched_by_name():
    first, second = toy(), toy("", *REORDERED)
    assert first.rules.board.names != second.rules.board.names
    assert diff_games(first, second).verdict == diff_games(second, first).verdict == "same"
    rare = toy(
        "",
        *REORDERED,
        ("cell not in taken", """'cell not in taken and (laid != 77 or cell != site("b1"))'"""),
    )
    for one, other in ((first, rare), (rare, first)):
        found = diff_games(one, other)
        assert found.detail.endswith("allows b1") and found.witness.game is one
        assert view(found.witness, one)[0] != view(found.witness, other)[0]


def test_state_that_only_one_spec_has():
    extra = ("  laid: {type: count}", "  laid: {type: count}\n  rested: {type: flag}")
    found = diff_games(toy(), toy("", extra))
    assert found.verdict == "same" and "do not share the fields rested" in found.detail
    rare = toy("", extra, ("laid += 1", "laid += 1 if laid != 777 else 2"))
    assert "rested" not in diff_games(rare, toy()).witness.to_dict()["position"]
    assert (
        diff_games(
            toy(), toy("", ("left: {type", "spare: {type"), ("left >", "spare >"), ("left -=", "spare -="))
        ).verdict
        != "different"
    )
    once = "notation: end\n    effects: rested = True"
    rule = ("left > 0", "left > 0 and not rested")
    assert diff_games(toy(), toy("", extra, rule, ("notation: end", once))).verdict == "different"


def test_a_limit_gives_unknown():
    assert diff_games(toy(), toy("", ("left > 0", "left != 0")), timeout=1e-9).verdict == "unknown"


def test_two_honey_cells_tell_a_sip_from_a_row():
    found = diff_games(*(load_game("bees-and-wasps", {"sip": sip}) for sip in ("one", "row")))
    assert found.smallest and len(found.witness.setup.to_dict()["honey"]) == 2
