import pytest
from toy_game import toy

from hive_model import load_game
from hive_model.files.game import game_from_text
from hive_solver.verify.verification import verify_game

NO_END = ("notation: end", "notation: end\n    requires: {laid: {holds: underway, else: lay a stone}}")
FREE = "      free-cell: {holds: cell not in taken, else: it is taken}\n"


def check(name, *edits, properties=""):
    [finding] = verify_game(toy(properties, *edits), only=[name])
    return finding


def test_sound_rules_pass_every_check():
    found = {finding.name: finding.status for finding in verify_game(toy())}
    assert found.pop("counters-fit") == "bounded"
    assert set(found.values()) == {"proved"} and len(found) == 11


def test_a_position_without_a_move():
    finding = check("always-a-move", NO_END)
    assert finding.failed
    assert (finding.witness.position.legal_moves, finding.witness.position.winner) == ([], None)


def test_a_spec_may_intend_it_but_only_where_it_says():
    finding = check("always-a-move", NO_END, properties="always-a-move: {intended: taken == sites}")
    assert (finding.status, finding.intended, finding.failed) == ("refuted", True, False)
    assert check("always-a-move", NO_END, properties="always-a-move: {intended: laid == 6}").failed


def test_a_move_that_spells_another():
    assert check("one-result", ("notation: end", "notation: a1")).method == "a1 is both place and end"


def test_two_winners():
    finding = check("one-winner", ("has_group(stones[player], 3)", "laid > 1"))
    assert finding.failed and len(finding.witness.moves) == 3


def test_a_move_that_breaks_the_position():
    finding = check("stays-valid/apart", (FREE, ""))
    assert finding.failed and finding.witness.moves[0] == finding.witness.moves[2]


def test_a_turn_that_can_go_on_for_ever():
    wait = ("  end:\n", "  wait: {notation: wait, ends_turn: false}\n  end:\n")
    finding = check("turns-end", wait)
    assert finding.failed and finding.witness.moves[-1] == "wait"
    count = ("  end:\n", "  wait: {notation: wait, ends_turn: false, effects: laid += 1}\n  end:\n")
    assert check("turns-end", count).status == "unknown"


def test_a_turn_may_be_bounded_by_the_board_alone():
    assert "count(sites - stones[red])" in check("turns-end", ("      left -= 1\n", "")).method


def test_counters():
    assert check("counters-fit", ("laid += 1", "laid = count(taken)")).status == "proved"
    bounded = check("counters-fit", ("laid += 1", "laid += 1000"))
    moves = int(bounded.method.split()[2].replace(",", ""))
    assert bounded.status == "bounded" and 2_000_000 < moves <= (2**31 - 1 - 10**6) // 1000
    finding = check("counters-fit", ("notation: end", "notation: end\n    effects: laid = 1000 * laid + 1"))
    assert finding.failed and finding.witness.meta["attempt"] == "end"


def test_a_move_that_can_never_be_played():
    assert check("playable/place", ("left > 0", "left > 1")).failed


def test_a_requirement_that_is_dead_or_implied():
    extra = "      not-own: {holds: 'cell not in stones[mover]', else: own}\n"
    assert check("needed/place/not-own", (FREE, FREE + extra)).method == "implied by free-cell"
    for condition in ("laid >= 0", "laid == laid"):
        extra = f"      counted: {{holds: {condition}, else: never}}\n"
        assert check("needed/place/counted", (FREE, FREE + extra)).method.startswith("dead")


def test_the_witness_of_a_requirement_breaks_just_that():
    witness = check("needed/place/stone-left").witness
    position = witness.position
    broken = witness.game.interpreter.broken(position.state, position.parse_move(witness.meta["attempt"]))
    assert [need.name for need in broken] == ["stone-left"]


def test_an_option_that_changes_nothing_or_only_beside_another():
    declared = ("options:\n", "options:\n  big: {default: false}\n")
    assert check("matters/big=true", declared).failed
    beside = ("2 if options.pair", "(3 if options.big else 2) if options.pair")
    assert check("matters/big=true", declared, beside).witness.game.options["pair"] is True


def test_a_false_lemma_is_refuted():
    lemmas = "lemmas:\n  {}: {{turns: 1, no_win_if: 'count(stones[player]) < {}'}}\n"
    text = load_game("hex").spec.text + lemmas.format("few", 4)
    statuses = [
        finding.status
        for size in (3, 5)
        for finding in verify_game(game_from_text(text, "hex.yaml", {"size": size}), only=["lemma/*"])
    ]
    assert statuses == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("name", "options"),
    [("hex", {"size": 4}), ("breakthrough", {}), ("domineering", {}), ("connect-four", {})],
)
def test_the_calibration_games(name, options):
    found = verify_game(load_game(name, options))
    unproved = {finding.name: finding.status for finding in found if finding.status != "proved"}
    assert unproved == ({"always-a-move": "refuted"} if name == "connect-four" else {})


@pytest.mark.parametrize(
    ("name", "only"),
    [
        ("queen-bee", ["first-move-is-peaceful", "capture", "stays-valid/*", "needed/*", "scenario/*"]),
        ("bees-and-wasps", ["propolis-*", "no-jelly-on-babies", "turns-end", "scenario/*"]),
        pytest.param("queen-bee", [], marks=pytest.mark.slow),
        pytest.param("bees-and-wasps", [], marks=pytest.mark.slow),
    ],
)
def test_the_shipped_games(name, only):
    found = list(verify_game(load_game(name), only=only, timeout=None))
    assert len(found) > 25 and not any(finding.failed for finding in found)
    assert {finding.name for finding in found if finding.status != "proved"} <= {"counters-fit"}
