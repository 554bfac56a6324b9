"""The puzzles and sets in puzzles/."""

import pytest
from command_line import ROOT, run

from hive_model import load_puzzles
from hive_solver.compose.fingerprints import diagram_fingerprint

FOLDER = ROOT / "puzzles"
SINGLES = [FOLDER / f"q{n:02}.yaml" for n in range(1, 13)] + [FOLDER / f"b{n:02}.yaml" for n in range(1, 7)]
SETS = {FOLDER / "queen-bee-graded.jsonl": 100, FOLDER / "bees-and-wasps-graded.jsonl": 40}


@pytest.mark.parametrize(
    "files", [SINGLES, *([file] for file in SETS)], ids=["singles", *(file.stem for file in SETS)]
)
def test_each_meets_its_expect_with_one_key(files):
    ran = run("solve", *files, "--all-keys", "--engine", "search", "--jobs", 1, "--json")
    puzzles = [puzzle for file in files for puzzle in load_puzzles(file)]
    assert ran.code == 0
    assert all(puzzle.expect.keys() == {"verdict", "win_in", "keys"} for puzzle in puzzles)
    assert [len(record["keys"]) for record in ran.records] == [1] * len(puzzles)


@pytest.mark.parametrize(("file", "least"), SETS.items())
def test_a_set_is_graded_and_repeats_nothing(file, least):
    puzzles = list(load_puzzles(file))
    scores = [puzzle.meta["difficulty"]["score"] for puzzle in puzzles]
    assert scores == sorted(scores)
    assert (
        len({diagram_fingerprint(p.game.rules, p.position.state) for p in puzzles}) == len(puzzles) >= least
    )


@pytest.mark.slow
@pytest.mark.parametrize(("file", "deepest"), list(zip(SETS, (3, 2), strict=True)))
def test_a_constraint_solver_agrees(tmp_path, file, deepest):
    lines = zip(file.read_text().splitlines(keepends=True), load_puzzles(file), strict=True)
    (tmp_path / "some.jsonl").write_text("".join(line for line, puzzle in lines if puzzle.win_in <= deepest))
    assert run(tmp_path / "some.jsonl", "--all-keys", "--engine", "z3", "--json").code == 0
