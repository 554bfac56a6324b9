"""What a column or a sheet needs: credits, one puzzle of a set, the one-line form, and pictures."""

import random
import struct

import pytest
from command_line import ROOT, cases, run, saved

from hive_model import Puzzle, load_game, load_puzzle
from hive_model.files.one_line import one_line

SAMPLE = ROOT / "tests" / "samples" / "puzzle-2.yaml"


def test_credits_are_read_shown_and_written_back():
    puzzle = load_puzzle(SAMPLE)
    assert (puzzle.author, puzzle.date, puzzle.stipulation) == ("hive-solve", "2026-12-26", "save")
    assert load_puzzle(puzzle.to_dict()) == puzzle
    assert (puzzle.to_dict()["format"], load_puzzle({"game": "hex"}).to_dict()["format"]) == (2, 1)
    solved, shown = run(SAMPLE), run("show", SAMPLE)
    assert solved.code == 0
    assert "hive-solve, the test cases, 2026-12-26" in shown.out
    assert (puzzle.comment in solved.out, puzzle.comment in shown.out) == (True, False)


def test_one_puzzle_is_picked_by_its_id(tmp_path):
    puzzles = [{"id": "a#1", "game": "hex"}, {"id": "bad", "game": "none"}, {"id": 12, "game": "queen-bee"}]
    file = saved(tmp_path, *puzzles, name="set#1.jsonl")
    for wanted in ("a#1", "12"):
        ran = run("show", f"{file}#{wanted}", "--json")
        assert (ran.code, [record["id"] for record in ran.records]) == (0, [wanted])
    missing = run("show", f"{file}#a#2")
    assert missing.code == 2
    assert "no puzzle has the id 'a#2'; did you mean 'a#1'" in missing.err


def same_question(puzzle):
    again = load_puzzle(one_line(puzzle))
    return all(
        getattr(again, n) == getattr(puzzle, n) for n in ("position", "player", "win_in", "stipulation")
    )


@pytest.mark.parametrize("name", ["moves", "stipulations"])
def test_the_line_of_a_known_case_reads_back(name):
    assert all(same_question(load_puzzle(case)) for case in cases(name)[::7])


@pytest.mark.parametrize("name", ["bees-and-wasps", "nine-mens-morris", "english-draughts", "hex"])
def test_the_line_of_a_played_position_reads_back(name):
    game, rng, moves = load_game(name), random.Random(1), ()
    position = game.start
    while position.legal_moves and len(moves) < 25:
        assert same_question(Puzzle("", game.start, game.players[0], moves))
        moves += (rng.choice(position.legal_moves),)
        position = position.play(moves[-1])
    assert moves


def test_the_line_is_an_argument():
    (line,) = run("show", ROOT / "puzzles" / "q01.yaml", "--line").out.splitlines()
    assert run(line, "--json").records[0]["win_in"] == 3
    assert "the argument:1" in run(line.replace("queen:", "quen:")).err


def test_a_png_takes_any_title(tmp_path):
    file = saved(tmp_path, {"game": "queen-bee", "title": '#read("x") <b> & $ \ud800', "author": "]]"})
    assert run("show", file, "--png", tmp_path / "board.png").code == 0
    picture = (tmp_path / "board.png").read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert min(struct.unpack(">II", picture[16:24])) > 800
