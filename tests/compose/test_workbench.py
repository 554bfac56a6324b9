"""`study` and `mine`: each finding is held against a fresh solve."""

import pytest
from command_line import ROOT, cases, run, saved

from hive_model import load_puzzle, load_puzzles
from hive_solver import solve_puzzle

Q01 = load_puzzle(ROOT / "puzzles" / "q01.yaml").to_dict()
COOKED = {
    "game": "queen-bee",
    "position": {"to_move": "west", "west": {"queen": "c6", "workers": "f4 a3"}, "east": {"queen": "f6"}},
    "win_in": 1,
    "expect": {"keys": ["f4-f6"]},
}
KNOWN = {case["id"][-3:]: case for case in cases("stipulations")}


def studied(tmp_path, puzzle):
    ran = run("study", saved(tmp_path, puzzle), "--jobs", 1, "--json")
    assert ran.code == 0, ran.err
    return ran.records[0]


def keys_of(line):
    return solve_puzzle(load_puzzle(line), all_keys=True).keys


def lines_of(branches, before=()):
    """Every line of play in a tree, but for those after a threat."""
    for branch in (branch for branch in branches if branch["role"] != "threat"):
        turns = branch["turns"] if branch["role"] == "defence" or not branch["then"] else branch["turns"][:1]
        for turn in turns:
            yield from lines_of(branch["then"], (*before, *turn)) if branch["then"] else [(*before, *turn)]


def test_a_sound_puzzle_gets_its_grade_themes_and_twins(tmp_path):
    found = studied(tmp_path, Q01)
    assert (found["flaw"], found["idle"], found["repairs"]) == ("none", [], [])
    assert found["themes"] == ["quiet-key", "sacrifice", "decoy", "clearance"]
    assert found["twins"]
    for twin in found["twins"]:
        assert keys_of(twin["puzzle"]) == [twin["key"]] != [found["key"]]


def test_the_tree_of_a_zugzwang_answers_every_defence(tmp_path):
    puzzle = load_puzzle(ROOT / "puzzles" / "q02.yaml")
    lines = list(lines_of(studied(tmp_path, puzzle.to_dict())["tree"]))
    assert {puzzle.position.play(*line).winner for line in lines} == {"west"}
    assert sorted(line[1] for line in lines) == puzzle.position.play("e7-e5").legal_moves


def test_the_tree_is_indented():
    assert "  1. e7-e5\n    ... f3-e3\n      2. e5-e3\n" in run("study", ROOT / "puzzles" / "q02.yaml").out


def test_set_play_is_what_already_wins_after_a_pass(tmp_path):
    position = {"to_move": "west", "west": {"queen": "b2", "workers": "e5 a8"}, "east": {"queen": "f3"}}
    found = studied(tmp_path, {"game": "queen-bee", "position": position, "win_in": 2})
    assert [(each["moves"], each["answers"]) for each in found["set_play"]] == [
        (["f3-e3"], [["e5-e3"]]),
        (["f3-f4"], [["e5-f4"]]),
    ]


def test_a_cooked_puzzle_is_repaired_for_the_composers_key(tmp_path):
    found = studied(tmp_path, COOKED)
    assert (found["flaw"], found["key"], found["idle"]) == ("cook", ["f4-f6"], ["west.workers a3"])
    assert len(found["repairs"]) == 5
    for repair in found["repairs"]:
        assert (len(repair["changes"]), keys_of(repair["puzzle"])) == (1, [["f4-f6"]])


def test_every_line_of_help_play_wins(tmp_path):
    puzzle = load_puzzle(KNOWN["011"])
    lines = list(lines_of(studied(tmp_path, KNOWN["011"])["tree"]))
    assert {puzzle.position.play(*line).winner for line in lines} == {"west"}
    assert sorted({line[:1] for line in lines}) == list(map(tuple, keys_of(KNOWN["011"])))


def test_each_turn_of_a_save_is_a_key_or_a_try(tmp_path):
    tree = studied(tmp_path, KNOWN["053"])["tree"]
    turns = {
        role: sorted(t[0] for b in tree if b["role"] == role for t in b["turns"]) for role in ("key", "try")
    }
    assert turns["key"] == ["a3-a4"]
    assert sorted(turns["key"] + turns["try"]) == load_puzzle(KNOWN["053"]).position.legal_moves


@pytest.mark.parametrize("change", [{"win_in": 1}, {"moves": "c6-d6"}, {"position": "start", "win_in": 0}])
def test_any_position_can_be_studied(change, tmp_path):
    assert run("study", saved(tmp_path, {**Q01, "expect": None, **change}), "--jobs", 1).code == 0


def test_a_record_yields_the_wins_that_were_found_and_missed(tmp_path):
    line = solve_puzzle(load_puzzle(Q01)).line
    record = {"game": "queen-bee", "title": "Final", "position": Q01["position"]}
    games = saved(tmp_path, record | {"moves": line}, name="won.jsonl")
    missed = saved(tmp_path, record | {"moves": ["b6-b5"]}, name="missed.jsonl")
    for file, found in ((games, True), (missed, False)):
        out = tmp_path / f"{found}.jsonl"
        assert run("mine", file, "--out", out).code == 0
        first = next(load_puzzles(out))
        assert (first.expect["keys"], first.meta["found"], first.source) == (
            [["c6-d6"]],
            found,
            "Final, turn 1",
        )
        assert run(out, "--all-keys", "--json").code == 0
    again = run("mine", games, "--out", tmp_path / "True.jsonl")
    assert (again.code, "--force" in again.err) == (2, True)
    assert "no moves" in run("mine", saved(tmp_path, record), "--out", tmp_path / "none.jsonl").err
    assert not (tmp_path / "none.jsonl").exists()


def test_a_record_yields_a_puzzle_that_starts_inside_a_turn(tmp_path):
    shipped = load_puzzles(ROOT / "puzzles" / "bees-and-wasps-graded.jsonl")
    inside = (each for each in shipped if each.meta["key"] == {"start": "inside-turn", "unique": "turn"})
    known = min(inside, key=lambda each: len(each.moves))
    record = {"game": "bees-and-wasps", "moves": [*known.moves, *known.expect["keys"][0]]}
    out = tmp_path / "mined.jsonl"
    assert run("mine", saved(tmp_path, record), "--win-in", 2, "--out", out).code == 0
    *_, last = load_puzzles(out)
    assert (last.position, last.expect["keys"]) == (known.position, known.expect["keys"])
    assert (last.meta["key"]["start"], last.meta["found"]) == ("inside-turn", True)
