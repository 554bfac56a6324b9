"""A real scheduler and real workers, as processes on the loopback address."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import distributed
import pytest
from command_line import PROGRAM, cases, run, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_games import PLAYERS, least_fixed_point, tiny_games

from hive_model.core.question import Question
from hive_solver.cli.solving import Run
from hive_solver.engines.split import SplitEngine
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

DASK = [sys.executable, "-m", "dask"]
DEEP = cases("queen-bee-deep")
ENDLESS = {"game": "queen-bee", "win_in": 60}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster"), 2) as own:
        yield own


@contextmanager
def started(folder, count):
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
        workers = [
            start("worker", address, "--nthreads", "1", "--no-nanny", "--name", f"worker-{n}")
            for n in range(count)
        ]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=60)
        yield address, workers


def test_one_hard_puzzle_is_split_and_answered_as_on_one_machine(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("hive_solver.engines.split._LOCAL_SECONDS", 0.005)
    for case in (DEEP[3], DEEP[25]):
        puzzle = saved(tmp_path, case)
        there, here = (run(puzzle, "--json", *flags) for flags in (["--scheduler", cluster[0]], []))
        assert there.code == 0, there.err
        assert [there.records[0][name] for name in ("verdict", "win_in", "keys")] == [
            here.records[0][name] for name in ("verdict", "win_in", "keys")
        ]


def test_tables_are_built_as_on_one_machine(cluster, tmp_path, monkeypatch):
    contents = []
    for place, flags in (("there", ["--scheduler", cluster[0]]), ("here", [])):
        monkeypatch.setattr("hive_solver.engines.tables.material.cache_folder", (tmp_path / place).resolve)
        assert run("tables", "--game", "queen-bee", "--pieces", "QW v QR", *flags).code == 0
        contents.append({file.name: file.read_bytes() for file in (tmp_path / place).rglob("*.table")})
    assert (len(contents[0]), contents[0]) == (4, contents[1])


def test_generate_gives_the_same_set(cluster, tmp_path):
    order = ["generate", "--game", "queen-bee", "--win-in", 2, "--count", 3, "--seed", 5]
    assert run(*order, "--out", tmp_path / "there.jsonl", "--scheduler", cluster[0]).code == 0
    assert run(*order, "--out", tmp_path / "here.jsonl", "--jobs", 1).code == 0
    assert (tmp_path / "there.jsonl").read_text() == (tmp_path / "here.jsonl").read_text()


def test_balance_gives_the_same_figures(cluster, monkeypatch):
    order = ["balance", "hex", "--option", "size=3", "--rounds", 3, "--games", 30, "--playouts", 0, "--json"]
    here = run(*order, "--jobs", 1).records
    load = cache.load
    monkeypatch.setattr(
        cache, "load", lambda name: None if name.endswith(("balance", "weights")) else load(name)
    )
    assert here and run(*order, "--scheduler", cluster[0]).records == here


def test_a_worker_killed_midway_loses_and_doubles_nothing(cluster, tmp_path):
    address, workers = cluster
    with subprocess.Popen(
        [*PROGRAM, saved(tmp_path, *DEEP[:20]), "--json", "--scheduler", address], stdout=subprocess.PIPE
    ) as batch:
        lines = [batch.stdout.readline() for _ in range(2)]
        workers[0].kill()
        assert batch.poll() is None
        lines += batch.stdout.readlines()
    assert batch.returncode == 0
    assert [json.loads(line)["id"] for line in lines] == [case["id"] for case in DEEP[:20]]


@pytest.fixture
def lone_worker(tmp_path):
    with started(tmp_path, 1) as own:
        yield own


def test_a_worker_with_other_code_is_refused_and_a_batch_without_workers_ends(
    lone_worker, tmp_path, monkeypatch
):
    address, (worker,) = lone_worker
    batch = [saved(tmp_path, DEEP[0], ENDLESS, ENDLESS), "--json", "--scheduler", address]
    with distributed.Client(address, set_as_default=False) as client:
        own = "import hive_solver.runtime.cache as c; c.kept, c.source_digest = c.source_digest, lambda: b''"
        client.run(exec, own, {})
        ran = run(*batch)
        assert (ran.code, ran.out) == (2, "") and "the worker 'worker-0' at tcp://" in ran.err
        client.run(exec, "import hive_solver.runtime.cache as c; c.source_digest = c.kept", {})

    monkeypatch.setattr("hive_solver.runtime.cluster.SECONDS_WITHOUT_WORKERS", 0.5)
    finish = Run.finish
    monkeypatch.setattr(Run, "finish", lambda *result: (worker.kill(), finish(*result)))
    ran = run(*batch)
    assert (ran.code, len(ran.records)) == (3, 3)
    assert ran.records[0]["verdict"] == "win"
    assert all("no worker for 0.5 s" in record["reason"] for record in ran.records[1:])


def test_an_address_that_is_none_is_bad_input(tmp_path):
    ran = run(saved(tmp_path, DEEP[0]), "--scheduler", "nonsense://")
    assert ran.code == 2
    assert "dask scheduler" in ran.err


def test_the_verdict_is_the_local_one_where_a_turn_loops_sticks_or_puts_the_attacker_out(monkeypatch):
    monkeypatch.setattr("hive_solver.engines.split._LOCAL_SECONDS", 0)

    @settings(max_examples=60)
    @given(tiny_games().filter(lambda game: game.rules.has_long_turns), st.sampled_from(PLAYERS))
    def compare(game, player):
        engine = SplitEngine(client, "search", game)
        monkeypatch.setattr(engine, "_local", Minimax())
        question = game.start.ask(player, 2)
        assert engine.wins(question, Budget()) == (question in least_fixed_point(question))

    class Minimax:
        """Stands in for the engines, here and on the workers, which would compile each game."""

        def wins(self, question, budget):
            budget.check()
            return question in least_fixed_point(question)

    class Client:
        client = SimpleNamespace(status="closed")

        def submit(self, function, engine, game, asked, *_):
            return Minimax().wins(Question(game.interpreter, *asked), Budget())

        def result(self, won, budget):
            return won

    client = Client()
    compare()


@pytest.mark.parametrize(
    ("player", "inside"),
    [("red", 'out["red"] = True'), ("blue", "lamp = True"), ("blue", "lamp = False")],
    ids=["the attacker is out", "the defender is stuck", "the defender loops"],
)
def test_a_real_cluster_finds_no_win_there_either(cluster, tmp_path, monkeypatch, player, inside):
    monkeypatch.setattr("hive_solver.engines.split._LOCAL_SECONDS", 0)
    (tmp_path / "spec.yaml").write_text(f"""
board: {{coordinates: {{x: range(1)}}, name: a, draw: {{style: squares, x: x, y: 0}}}}
players: [red, blue]
state: {{lamp: {{type: flag}}, ready: {{type: flag}}, done: {{type: flag}}, out: {{type: flag, per: player}}}}
moves:
  inside:
    by: {player}
    notation: inside
    ends_turn: false
    requires: {{dark: {{holds: not lamp, else: lit}}}}
    effects: [ready = True, '{inside}']
  end:
    notation: end
    requires: {{dark: {{holds: not lamp, else: lit}}}}
    effects: ['out["red"] = False', 'done = mover == "red" and (ready or {player == "blue"})']
turns: {{out: "out[player]"}}
wins: {{done: {{by: red, holds: done}}}}
""")
    puzzle = saved(
        tmp_path, {"game": "spec.yaml", "position": {"to_move": player}, "player": "red", "win_in": 1}
    )
    there, here = (run(puzzle, "--json", "--engine", "search", *f) for f in (["--scheduler", cluster[0]], []))
    assert there.records[0]["verdict"] == here.records[0]["verdict"] == "no-win"
