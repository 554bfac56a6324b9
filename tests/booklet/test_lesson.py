"""The words for a new player, and the gauges, come from the spec."""

import pytest
from command_line import ROOT, run, saved

from hive_model import InputError, load_game
from hive_model.files.game import game_from_text
from hive_solver.widget.gauges import readings
from hive_solver.widget.lesson import lesson


def test_the_rules_follow_the_options():
    assert "Only a queen may enter" in lesson(load_game("queen-bee"))
    open_hive = lesson(load_game("queen-bee", {"hive": "open"}))
    assert "Only a queen may enter" not in open_hive and "or stop there" in open_hive


def test_a_spec_without_teaching_names_its_wins_and_moves():
    text = lesson(load_game("connect-four"))
    assert "line of discs" in text and "&lt;cell&gt;" in text


def test_a_house_rule_that_adds_no_words_says_whose_they_are():
    silent = game_from_text("extends: queen-bee\nremove: [wins.queen-in-hive]", "house.yaml")
    assert "These words are those of Queen Bee" in lesson(silent)
    spoken = lesson(load_game(ROOT / "specs" / "house-rules" / "bees-and-wasps-swarm.yaml"))
    assert "as soon as they have 8 workers" in spoken and "These words" not in spoken


def test_a_slip_in_the_words_is_placed():
    with pytest.raises(InputError, match=r"house.yaml:3.*did you mean 'queen'"):
        lesson(game_from_text("extends: queen-bee\nteaching:\n  things: {quen: x}", "house.yaml"))


def test_a_practice_puzzle_that_is_no_win_is_left_out_with_a_warning(tmp_path):
    (tmp_path / "own.yaml").write_text(load_game("hex").spec.text + "teaching: {practice: {moves: z9}}\n")
    file = saved(tmp_path, {"game": "own.yaml", "options": {"size": 2}, "win_in": 2})
    ran = run("book", file, "--out", tmp_path / "book.html", "--jobs", 1)
    assert ran.code == 0 and "the practice puzzle is not a valid win" in ran.err
    assert 'class="practice"' not in (tmp_path / "book.html").read_text()


def test_the_gauges():
    queens = load_game("queen-bee").position(
        {"to_move": "west", "west": {"queen": "c6"}, "east": {"queen": "f6"}}
    )
    assert [text for _, text in readings(queens)] == [
        "west, queen in hive: distance 1",
        "east, queen in hive: distance 5",
    ]
    written = {"to_move": "wasp", "honey": "a1 a2 c5", "wasps": "e1 e9", "wasps_outside": 1, "stolen": 4}
    assert [text for _, text in readings(load_game("bees-and-wasps").position(written).play("e1-e2"))][
        :3
    ] == [
        "actions left: 2",
        "bee, honey group: 2 of 20",
        "wasp, honey stolen: 4 of 20",
    ]
