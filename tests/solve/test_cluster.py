"""A real scheduler and real workers, as processes on the loopback address."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from command_line import PROGRAM, cases, run, saved

DASK = [sys.executable, "-m", "dask"]
DEEP = cases("queen-bee-deep")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen([*DASK, *arguments, *shared], cwd=folder, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", file)
        for _ in range(600):
            if file.exists() and file.read_text().endswith("}"):
                break
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(3)]
        import distributed

        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(3, timeout=60)
        yield address, workers


def test_one_hard_puzzle_is_split_and_answered_as_on_one_machine(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("hive_solver.solve.split._LOCAL_SECONDS", 0.005)
    for case in (DEEP[0], DEEP[25]):
        puzzle = saved(tmp_path, case)
        there, here = (run(puzzle, "--json", *flags) for flags in (["--scheduler", cluster[0]], []))
        assert there.code == 0, there.err
        assert [there.records[0][name] for name in ("verdict", "win_in", "keys")] == [
            here.records[0][name] for name in ("verdict", "win_in", "keys")
        ]


def test_generate_gives_the_same_set(cluster, tmp_path):
    order = ["generate", "--game", "queen-bee", "--win-in", 2, "--count", 3, "--seed", 5]
    assert run(*order, "--out", tmp_path / "there.jsonl", "--scheduler", cluster[0]).code == 0
    assert run(*order, "--out", tmp_path / "here.jsonl", "--jobs", 1).code == 0
    assert (tmp_path / "there.jsonl").read_text() == (tmp_path / "here.jsonl").read_text()


def test_a_worker_killed_midway_loses_and_doubles_nothing(cluster, tmp_path):
    address, workers = cluster
    with subprocess.Popen(
        [*PROGRAM, saved(tmp_path, *DEEP), "--json", "--scheduler", address], stdout=subprocess.PIPE
    ) as batch:
        lines = [batch.stdout.readline() for _ in range(2)]
        workers[0].kill()
        assert batch.poll() is None
        lines += batch.stdout.readlines()
    assert batch.returncode == 0
    assert [json.loads(line)["id"] for line in lines] == [case["id"] for case in DEEP]


def test_an_address_that_is_none_is_bad_input(tmp_path):
    ran = run(saved(tmp_path, DEEP[0]), "--scheduler", "nonsense://")
    assert ran.code == 2
    assert "dask scheduler" in ran.err
