"""The cap on memory holds for the whole run, and reaching it costs one answer."""

import os
import subprocess
import sys

import pytest
from command_line import saved, spawn

from hive_model import load_game
from hive_solver.analysis.session import Session
from hive_solver.runtime import memory
from hive_solver.runtime.budget import Budget, LimitError

WIDE = {"to_move": "bee", "workers": 6, "wasps": "a1 e1 i5 e9", "wasps_outside": 2, "honey": "c3 c4 d4 f6"}
HARD = {"game": "bees-and-wasps", "position": WIDE, "win_in": 6}
QUEENS = {"to_move": "west", "west": {"queen": "b6"}, "east": {"queen": "f6"}}
EASY = {"game": "queen-bee", "position": QUEENS, "win_in": 2}


@pytest.fixture
def held(monkeypatch):
    """The megabytes that the process seems to hold, under a cap of 1,000."""
    megabytes = [100]
    monkeypatch.setenv("HIVE_SOLVE_MEMORY", "1000")
    monkeypatch.setattr(memory, "used", lambda: megabytes[0] << 20)
    monkeypatch.setattr(memory, "reserves", [])
    monkeypatch.setattr(memory, "_SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(memory, "_next_look", 0)
    return megabytes


def test_the_cap_ends_the_questions_under_way_and_no_later_one(held):
    session = Session(load_game("queen-bee"))
    running = Budget(5, session.budget())
    running.check()
    held[0] = 950
    with pytest.raises(LimitError, match="memory ran out at the cap of 1,000 MB"):
        running.check()
    held[0] = 100
    session.budget().check()
    assert running.is_out_of_memory and not running.remaining


def test_what_can_be_spared_goes_first(held):
    class Hoard:
        def shed(self):
            held[0] = 100

    memory.shedders.add(hoard := Hoard())
    held[0] = 950
    Budget().check()
    assert held == [100] and hoard


def test_jobs_share_the_cap_and_are_fewer_where_it_is_tight(held):
    assert memory.affordable_workers(64) == 4
    own, each = memory.shares(3)
    assert own == each == 250 << 20
    held[0] = 700
    assert memory.affordable_workers(64) == 0


@pytest.mark.parametrize(
    "limit", ["memory.max", "jobs/memory.max", "memory/memory.limit_in_bytes", "jobs/ours/memory.max"]
)
def test_a_containers_limit_counts(limit, tmp_path):
    files = {"proc/self/cgroup": "0::/jobs/ours\n", "sys/fs/cgroup/jobs/ours/memory.max": "max\n"}
    for name, text in (files | {f"sys/fs/cgroup/{limit}": "123456789\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory.machine_bytes(tmp_path) == 123456789 < memory.machine_bytes(tmp_path / "none")


@pytest.mark.parametrize("engine", ["z3", pytest.param("cpsat", marks=pytest.mark.slow)])
def test_a_solver_stops_at_the_cap_and_the_batch_goes_on(engine, tmp_path):
    ran = spawn(saved(tmp_path, HARD, EASY), "--engine", engine, "--json", HIVE_SOLVE_MEMORY="200")
    assert (ran.code, [record["verdict"] for record in ran.records]) == (3, ["unknown", "win"])
    assert "memory ran out at the cap of 200 MB" in ran.records[0]["reason"]


def test_work_that_heeds_no_budget_is_ended():
    script = """
import sys, time
from hive_solver.cli import __main__, main, watchdog
watchdog._SECONDS_PAST_THE_CAP = 0.1
main._run = lambda _: (b"x" * (250 << 20), time.sleep(50))
sys.exit(__main__.run())
"""
    environment = os.environ | {"HIVE_SOLVE_MEMORY": "200"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.returncode, "memory ran out" in done.stderr) == (3, True)
