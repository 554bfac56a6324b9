"""The puzzles and sets in puzzles/."""

import pytest
from command_line import ROOT, run

from hive_model import load_game, load_puzzles
from hive_solver import solve_puzzle
from hive_solver.compose.fingerprints import diagram_fingerprint

FOLDER = ROOT / "puzzles"
SINGLES = [FOLDER / f"q{n:02}.yaml" for n in range(1, 13)] + [FOLDER / f"b{n:02}.yaml" for n in range(1, 7)]
QUEEN, BEES = FOLDER / "queen-bee-graded.jsonl", FOLDER / "bees-and-wasps-graded.jsonl"
STUDIES = FOLDER / "bees-and-wasps-studies.jsonl"
SETS = {QUEEN: 100, BEES: 25}


def is_wide(puzzle):
    """Played on the full board, where listing every key takes many seconds."""
    return puzzle.game.options == load_game("bees-and-wasps").options and bool(puzzle.moves)


@pytest.mark.parametrize(
    ("files", "wide"),
    [
        (SINGLES, False),
        ([QUEEN], False),
        ([BEES], False),
        pytest.param([BEES, STUDIES], True, marks=pytest.mark.slow),
    ],
    ids=["singles", "queen-bee", "small hives", "full hives"],
)
def test_each_meets_its_expect_with_one_key(files, wide):
    puzzles = [puzzle for file in files for puzzle in load_puzzles(file) if is_wide(puzzle) == wide]
    assert puzzles
    for puzzle in puzzles:
        solution = solve_puzzle(puzzle, engine="search", all_keys=True)
        assert puzzle.expect.keys() == {"verdict", "win_in", "keys"}
        assert (solution.verdict, solution.misses(puzzle)) == ("win", []), puzzle.id
        if len(solution.keys) > 1:
            assert wide and all(set(puzzle.meta["key"]["essential"]) <= set(key) for key in solution.keys)


def test_every_puzzle_of_the_bees_set_arises_in_play():
    puzzles = [*load_puzzles(BEES), *load_puzzles(STUDIES)]
    assert all(puzzle.setup == puzzle.game.start and puzzle.moves for puzzle in puzzles)
    assert {puzzle.player for puzzle in filter(is_wide, puzzles)} == {"bee", "wasp"}
    shown = {theme for puzzle in filter(is_wide, puzzles) for theme in puzzle.meta["themes"]}
    assert shown >= {"wall", "prison", "hatching", "sacrifice", "bridge", "recruit"}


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
    (tmp_path / "some.jsonl").write_text(
        "".join(line for line, p in lines if p.win_in <= deepest and not is_wide(p))
    )
    assert run(tmp_path / "some.jsonl", "--all-keys", "--engine", "z3", "--json").code == 0


@pytest.mark.slow
def test_the_four_bee_endings_are_solved_from_their_tables(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path / "cache"))
    lines = (FOLDER / "queen-bee-endings.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "four.jsonl").write_text("".join(lines[:3]))
    assert run("tables", tmp_path / "four.jsonl").code == 0
    ran = run("solve", tmp_path / "four.jsonl", "--all-keys", "--json", "--timeout", 60)
    assert (ran.code, [len(record["keys"]) for record in ran.records]) == (0, [1, 1, 1])
