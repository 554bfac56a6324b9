import hashlib
import json
import subprocess
import time
from dataclasses import replace

import psutil
import pytest
from command_line import PROGRAM, ROOT, run

from hive_model import load_game, load_puzzle, load_puzzles
from hive_model.core.question import Question
from hive_model.files.game import Position
from hive_solver.analysis.batch import solve
from hive_solver.analysis.report import report
from hive_solver.analysis.session import Session
from hive_solver.compose.fingerprints import diagram_fingerprint
from hive_solver.compose.generator import generate
from hive_solver.compose.recipe import Recipe
from hive_solver.engines.portfolio import make_engine
from hive_solver.positions import edits
from hive_solver.runtime.budget import Budget

QUEEN = ["--game", "queen-bee", "--win-in", 2, "--seed", 7]
SMALL = ["--game", "bees-and-wasps", "-o", "side=2", "-o", "bee_goal=4", "-o", "wasp_goal=3"]


def make(out, *flags, count=4, jobs=1):
    return run("generate", *flags, "--count", count, "--jobs", jobs, "--out", out)


def puzzles(win_in, count, **wishes):
    return list(generate(Recipe(load_game("queen-bee"), win_in, **wishes), count))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("set") / "whole.jsonl"
    assert make(out, *QUEEN, count=5).code == 0
    return out


@pytest.mark.parametrize(
    "flags",
    [
        ["--game", "queen-bee", "--win-in", 1],
        ["--game", "queen-bee", "--win-in", 3, "--player", "East"],
        ["--game", "queen-bee", "--win-in", 2, "--option", "players=3", "--source", "composed"],
        [*SMALL, "--win-in", 2, "--player", "bee"],
        [*SMALL, "--win-in", 2, "--player", "wasp"],
    ],
)
def test_each_puzzle_wins_in_exactly_n_by_its_one_key(tmp_path, flags):
    count = 1 if "composed" in flags else 2
    assert make(tmp_path / "set.jsonl", *flags, count=count).code == 0
    made = list(load_puzzles(tmp_path / "set.jsonl"))
    assert len({puzzle.id for puzzle in made}) == count
    for puzzle in made:
        solution = solve(puzzle, engine="search", all_keys=True)
        assert (solution.win_in, len(solution.keys), solution.misses(puzzle)) == (
            flags[flags.index("--win-in") + 1],
            1,
            [],
        )
        assert puzzle.position.play(*puzzle.meta["line"]).winner == puzzle.player
        assert "--player" not in flags or puzzle.player == flags[-1].lower()


@pytest.mark.parametrize(("stipulation", "verdict"), [("help", "win"), ("save", "saved")])
def test_the_other_stipulations_have_one_key_too(tmp_path, stipulation, verdict):
    assert make(tmp_path / "set.jsonl", *QUEEN, "--stipulation", stipulation, count=2).code == 0
    for puzzle in load_puzzles(tmp_path / "set.jsonl"):
        solution = solve(puzzle, all_keys=True)
        assert (puzzle.stipulation, solution.verdict, solution.keys) == (
            stipulation,
            verdict,
            puzzle.expect["keys"],
        )
        if stipulation == "help":
            assert (solution.win_in, solve(replace(puzzle, stipulation="win")).verdict) == (2, "no-win")
        else:
            assert len(solve(replace(puzzle, win_in=1), all_keys=True).keys) > len(solution.keys) == 1


def test_a_request_without_the_later_flags_keeps_its_digest():
    recipe = Recipe(load_game("queen-bee"), 2)
    parts = [recipe.game.rules.fingerprint, 2, 0, None, "auto", None, (), (), (), False, 0, False]
    assert recipe.digest == hashlib.sha256(repr(parts).encode()).hexdigest()[:10]
    assert replace(recipe, stipulation="help").digest != recipe.digest


def test_a_second_engine_agrees(whole):
    assert run(whole, "--all-keys", "--engine", "z3", "--jobs", 1, "--json").code == 0


def test_the_seed_decides_the_set_and_the_jobs_do_not(whole, tmp_path):
    make(tmp_path / "two.jsonl", *QUEEN, count=5, jobs=2)
    make(tmp_path / "other.jsonl", *QUEEN, "--seed", 8, count=1)
    assert (tmp_path / "two.jsonl").read_text() == whole.read_text()
    assert load_puzzle(tmp_path / "other.jsonl").position != next(load_puzzles(whole)).position


@pytest.mark.slow
def test_excluded_positions_are_not_made_again(whole, tmp_path):
    make(tmp_path / "new.jsonl", *QUEEN, "--exclude", whole, count=2)
    both = [*load_puzzles(whole), *load_puzzles(tmp_path / "new.jsonl")]
    assert len({diagram_fingerprint(puzzle.game.rules, puzzle.position.state) for puzzle in both}) == 7


def test_played_puzzles_carry_their_moves():
    for puzzle in puzzles(2, 2, source="played"):
        assert (puzzle.setup, puzzle.meta["source"]) == (puzzle.game.start, "played")
        assert puzzle.moves


def test_every_piece_of_a_composed_puzzle_does_work():
    for puzzle in puzzles(3, 2, source="composed"):
        game, state = puzzle.game, puzzle.position.state
        smaller = [edits.edited(game, state, edit) for edit in edits.removals(game, state)]
        assert any(smaller)
        for other in filter(None, smaller):
            changed = load_puzzle({**puzzle.to_dict(), "position": Position(game, other).to_dict()})
            assert solve(changed, all_keys=True).misses(puzzle)


def test_conditions_and_material_hold():
    wishes = {
        "where": "queen[player] & site('c4')",
        "material": ("warriors=1", "east.workers=..1"),
        "player": "west",
    }
    for puzzle in puzzles(3, 2, **wishes):
        west, east = (puzzle.position.to_dict()[seat] for seat in ("west", "east"))
        assert (west["queen"], len(west["warriors"]), len(east["warriors"])) == ("c4", 1, 1)
        assert len(east["workers"]) <= 1


def test_filters_hold():
    (puzzle,) = puzzles(3, 1, themes=("Quiet Key",), grades=("medium", "hard"), no_duals=True, margin=1)
    engine = make_engine("search", puzzle.game)
    assert "quiet-key" in puzzle.meta["themes"]
    assert puzzle.meta["difficulty"]["grade"] in ("medium", "hard")
    assert report(puzzle, solve(puzzle), Session(puzzle.game, engine)).duals == []
    attacker = puzzle.game.players.index(puzzle.player)
    assert (
        len(
            list(
                engine.good_turns(
                    Question(puzzle.game.interpreter, puzzle.position.state, attacker, 4), Budget()
                )
            )
        )
        == 1
    )


@pytest.mark.parametrize("cut", [0, 5, 200, -1])
def test_resuming_after_a_torn_line_loses_and_doubles_nothing(whole, tmp_path, cut):
    lines, out = whole.read_text().splitlines(keepends=True), tmp_path / "set.jsonl"
    out.write_text("".join(lines[:4]) + lines[4][:cut])
    assert make(out, *QUEEN, "--resume", count=5).code == 0
    assert out.read_text() == whole.read_text()


def test_resuming_after_a_kill(whole, tmp_path):
    out = tmp_path / "set.jsonl"
    flags = [*QUEEN, "--count", 10**6, "--jobs", 1, "--out", out, "--json"]
    with subprocess.Popen([*PROGRAM, "generate", *map(str, flags)], stdout=subprocess.PIPE) as child:
        first = json.loads(child.stdout.readline())
        psutil.Process(child.pid).suspend()
        time.sleep(0.05)
        second_run = make(out, *QUEEN, "--resume")
        child.kill()
    assert (second_run.code, "another run" in second_run.err) == (2, True)
    assert first == json.loads(out.read_text().splitlines()[0])
    assert make(out, *QUEEN, "--resume", count=5).code == 0
    assert out.read_text().startswith(whole.read_text())


def test_a_file_is_replaced_only_when_asked(whole, tmp_path):
    out = tmp_path / "set.jsonl"
    out.write_text(whole.read_text())
    for flags in ([], ["--resume", "--margin", 1], ["--force", "--exclude", out]):
        assert make(out, *QUEEN, *flags).code == 2
        assert out.read_text() == whole.read_text()
    assert make(out, *QUEEN, "--force", count=2).code == 0
    assert out.read_text().splitlines() == whole.read_text().splitlines()[:2]


def test_a_full_disk_keeps_the_set_that_was_to_be_replaced(whole, tmp_path):
    resource = pytest.importorskip("resource")
    out = tmp_path / "set.jsonl"
    out.write_text(whole.read_text())
    flags = [*QUEEN, "--count", 1, "--jobs", 1, "--out", out, "--force"]
    ran = subprocess.run(
        [*PROGRAM, "generate", *map(str, flags)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, "cannot be written" in ran.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [whole.read_text()]


def test_a_request_that_cannot_be_met_keeps_what_was_found(tmp_path):
    only_one = "queen[player] & site('c6') and queen['east'] & site('f6')"
    flags = [
        "--game",
        "queen-bee",
        "--win-in",
        1,
        "--player",
        "west",
        "--where",
        only_one,
        "--material",
        "pieces=2",
    ]
    assert make(tmp_path / "set.jsonl", *flags, count=1).code == 0
    ran = make(tmp_path / "set.jsonl", *flags, "--resume", "--timeout", 0.5)
    assert (ran.code, "found 1 of 4" in ran.err) == (3, True)
    assert load_puzzle(tmp_path / "set.jsonl").expect["keys"] == [["c6-hive"]]


def test_conditions_that_nothing_meets_are_proved_so(tmp_path):
    ran = make(tmp_path / "set.jsonl", *QUEEN, "--material", "workers=5")
    assert (ran.code, "proved" in ran.err, list(tmp_path.iterdir())) == (3, True, [])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--theme", "sacrifise"], "sacrifice"),
        (["--difficulty", "tricky"], "fiendish"),
        (["--where", "count(workerz[player]) > 1"], "workers"),
        (["--where", "__import__('os')"], "__import__"),
        (["--material", "workers"], "NAME=2"),
        (["--material", "drones=1"], "drones"),
        (["--player", "north"], "north"),
        (["--stipulation", "save", "--margin", 1], "--margin does not apply"),
        (["--win-in", 0], "win_in"),
        (["--option", "players"], "NAME=VALUE"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, flags, cause):
    ran = make(tmp_path / "set.jsonl", *QUEEN, *flags)
    assert (ran.code, cause in ran.err, list(tmp_path.iterdir())) == (2, True, [])


def test_a_set_in_the_first_format_still_opens(tmp_path):
    sample = ROOT / "tests" / "samples" / "generated-set-1.jsonl"
    assert run("book", sample, "--out", tmp_path / "book.html", "--jobs", 1).code == 0
    assert "(estimated)" in (tmp_path / "book.html").read_text()
