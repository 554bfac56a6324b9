"""With a slip in a copy of the source, the false verdicts that follow never pass that copy's `check`."""

import json
import shutil
from itertools import permutations

import pytest
from command_line import ROOT, saved, spawn
from small_games import PEBBLES, minimax

from hive_model import load_puzzle

SLIPS = {
    "rewriting": (
        "search",
        "core/rewrite.py",
        "found = inter(*sets)",
        "found = diff(inter(*sets), build.sites(4))",
    ),
    "lowering": (
        "z3",
        "sat/lowering.py",
        "self(args[0]), expr.value[1])",
        "self(args[0]), expr.value[1] + 1)",
    ),
    "search": ("search", "kernels/search.py", "if turns == 0 or is_out(", "if turns <= 1 or is_out("),
}
# The writer notices many a contradiction itself. Here it does not, so that `check` has to.
CARELESS_WRITER = ("proof/job.py", "if question.is_won != self.winning:", "if False:")
SITES = ["a1", "a2", "b1", "b2", "c1", "c2"]
STONES = [([red], [blue]) for red, blue in permutations(SITES, 2)]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_false_verdict_fails_check(slip, tmp_path):
    engine, *edit = SLIPS[slip]
    for package in ("model/hive_model", "solver/hive_solver"):
        shutil.copytree(ROOT / package, tmp_path / "source" / package.split("/")[1])
    for name, old, new in (edit, CARELESS_WRITER):
        [file] = (tmp_path / "source").rglob(name)
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
    (tmp_path / "pebbles.yaml").write_text(PEBBLES)
    environment = {"PYTHONPATH": str(tmp_path / "source"), "HIVE_SOLVE_CACHE": str(tmp_path / "cache")}
    puzzles = [
        {
            "id": f"p{number}-{mover}",
            "game": str(tmp_path / "pebbles.yaml"),
            "position": {"to_move": mover, "red": {"stones": red}, "blue": {"stones": blue}},
            "player": "red",
            "win_in": 1,
        }
        for number, (red, blue) in enumerate(STONES)
        for mover in ("red", "blue")
    ]
    flags = ["--engine", engine, "--jobs", 1, "--json", "--proof", tmp_path]
    solved = spawn("solve", saved(tmp_path, *puzzles), *flags, **environment).records
    truth = {}
    for puzzle in map(load_puzzle, puzzles):
        truth[puzzle.id] = "win" if minimax(puzzle.game, 0)(puzzle.position.state, 1) else "no-win"
    false = [record for record in solved if record["verdict"] != truth[record["id"]]]
    claimed = [r["proof"]["path"] for r in false if "proof" in r and "not covered" not in r["proof"]["claim"]]
    assert claimed, json.dumps(solved)
    assert [record["valid"] for record in spawn("check", *claimed, "--json", **environment).records] == [
        False
    ] * len(claimed)
