"""Compiling and proving lemmas cannot be stopped, but nobody has to wait for them."""

import subprocess
import sys
import threading

import pytest
from command_line import saved, spawn
from small_games import ENDLESS, PEBBLES

from hive_model import InputError
from hive_model.core import limits
from hive_model.files.game import game_from_text
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.batch import solve
from hive_solver.engines.native import program
from hive_solver.engines.native.analysis import Analysis
from hive_solver.engines.refinement import engine as symbolic
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import awaited


def test_work_that_was_left_is_not_begun_again():
    release, begun = threading.Event(), []

    def work():
        begun.append(1)
        release.wait()
        return "done"

    for _ in range(2):
        with pytest.raises(LimitError, match="being prepared"):
            awaited("slow", work, Budget(0.01))
    threading.Timer(0.5, release.set).start()
    assert (awaited("slow", work, Budget()), begun) == ("done", [1])


@pytest.fixture
def fresh_puzzle(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path))
    return Puzzle(
        "cold",
        (game := game_from_text(f"{PEBBLES}# {tmp_path}", "cold.yaml")).start,
        game.players[0],
        win_in=1,
    )


@pytest.mark.parametrize(
    ("engine", "module", "slow"), [("search", program, "_compile"), ("z3", symbolic, "proved_lemmas")]
)
def test_a_deadline_does_not_wait_for_the_preparation(engine, module, slow, fresh_puzzle, monkeypatch):
    release, real = threading.Event(), getattr(module, slow)
    monkeypatch.setattr(module, slow, lambda argument: release.wait(60) and real(argument))
    try:
        solution = solve(fresh_puzzle, engine=engine, timeout=0.05)
    finally:
        release.set()
    assert solution.verdict == "unknown"
    assert "being prepared" in solution.reason
    assert solve(fresh_puzzle, engine=engine).verdict != "unknown"


def test_rules_that_compile_to_too_much_are_refused(fresh_puzzle, monkeypatch):
    monkeypatch.setattr(limits, "INSTRUCTIONS", 500)
    with pytest.raises(InputError, match="more instructions than the limit of 500"):
        solve(fresh_puzzle, engine="search")


@pytest.mark.parametrize(("ending", "expected"), [("", (0, "finished\n")), ("drop_at_exit(3)", (3, ""))])
def test_only_the_command_drops_the_work_on_exit(ending, expected):
    script = f"""
import contextlib, time
from hive_solver.runtime.threads import *
with contextlib.suppress(LimitError):
    awaited("slow", lambda: time.sleep({60 if ending else 0.3}) or print("finished"), Budget(0))
{ending}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=50)
    assert (done.returncode, done.stdout) == expected


def test_such_rules_are_refused_from_an_estimate_before_any_code_is_written(monkeypatch):
    spec = ENDLESS.replace("score >= 3", '"any(3 * score + lamp == i for i in range(5, 400))"')
    rules = game_from_text(spec.replace("+ lamp", "+ (1 if lamp else 0)"), "wordy.yaml").rules
    Analysis(rules)
    monkeypatch.setattr(limits, "INSTRUCTIONS", 1500)
    with pytest.raises(InputError, match="more instructions than the limit of 1500"):
        Analysis(rules)


def test_a_timeout_shorter_than_the_compilation_still_fills_the_cache(tmp_path):
    (tmp_path / "spec.yaml").write_text(PEBBLES)
    puzzle = saved(tmp_path, {"game": "spec.yaml", "win_in": 1})
    ran = spawn(puzzle, "--timeout", 0.01, "--json", HIVE_SOLVE_CACHE=str(tmp_path / "cache"))
    assert (ran.code, "being prepared" in ran.records[0]["reason"]) == (3, True)
    assert len(list((tmp_path / "cache").glob("*.code"))) == 1
