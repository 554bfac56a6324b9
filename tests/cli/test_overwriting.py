import shutil

import pytest
from command_line import ROOT, run

from hive_model import load_puzzle

Q01 = ROOT / "puzzles" / "q01.yaml"
VECTORS = ["vectors", "--game", "hex", "--cases", 2, "--reachable-only", "--out"]
WRITERS = [
    [Q01, "--html"],
    [Q01, "--proof"],
    ["book", Q01, "--out"],
    ["show", Q01, "--svg"],
    ["export", Q01, "--out"],
    ["verify", "hex", "--junit"],
    ["verify", "hex", "--witnesses"],
    ["diff", "hex", "--with", "size=3", "--witness"],
    VECTORS,
]


KEPT = ["puzzles/q02.yaml", "puzzles/queen-bee-graded.jsonl", "specs/hex.yaml"]
KEPT += ["specs/house-rules/bees-and-wasps-crowding.yaml"]


@pytest.mark.parametrize("kept", KEPT)
@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[-1])
def test_a_forgotten_name_costs_no_puzzle_and_no_spec(command, kept, tmp_path):
    copy = tmp_path / (ROOT / kept).name
    shutil.copy(ROOT / kept, copy)
    ran = run(*command, copy)
    assert (ran.code, "would replace" in ran.err) == (2, True)
    assert copy.read_bytes() == (ROOT / kept).read_bytes()


@pytest.mark.parametrize("command", [[Q01, "--proof"], VECTORS], ids=["proof", "vectors"])
def test_an_output_replaces_its_own_kind(command, tmp_path):
    assert [run(*command, tmp_path / "out.json").code for _ in range(2)] == [0, 0]


def test_a_set_travels_with_its_spec(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    shutil.copy(ROOT / "specs" / "hex.yaml", here / "mine.yaml")
    order = ["--game", here / "mine.yaml", "--win-in", 1, "--count", 1, "--jobs", 1, "--keep-dull"]
    assert run("generate", *order, "--out", here / "set.jsonl").code == 0
    here.rename(there)
    assert load_puzzle(there / "set.jsonl").game.spec.file == str(there / "mine.yaml")
