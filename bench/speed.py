"""The product beside the hand-tuned C++ yardstick; threads and batches; start-up and scaling."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
PROGRAM = [sys.executable, "-m", "hive_solver.cli"]
RUNS = 3


def write_bytecode():
    """As an installed wheel has it."""
    for package in ("model", "solver"):
        compileall.compile_dir(ROOT / package, quiet=1)


def timed(command, stdin="", **environment):
    """Wall seconds, peak megabytes and the output."""
    with (
        tempfile.TemporaryFile("w+") as feed,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as errors,
    ):
        feed.write(stdin)
        feed.seek(0)
        began = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)),
            stdin=feed,
            stdout=out,
            stderr=errors,
            env=os.environ | environment,
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed: {errors.read()}")
        out.seek(0)
        return seconds, usage.ru_maxrss / 1024, out.read()


def side_by_side(*calls, empty_cache=False, runs=RUNS):
    """The median wall time of each, taking turns, after one run each to warm the caches."""

    def seconds(call):
        with tempfile.TemporaryDirectory() as cache:
            return timed(*call, **({"HIVE_SOLVE_CACHE": cache} if empty_cache else {}))[0]

    rounds = [[seconds(call) for call in calls] for _ in range(runs + (not empty_cache))]
    return [statistics.median(times) for times in zip(*rounds[-runs:], strict=True)]


def row(what, ours, theirs, target):
    print(f"| {what} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} | {target} |", flush=True)


def against_the_yardstick(yardstick):
    deep = CASES / "queen-bee-deep.jsonl"
    queries = "".join(json.loads(line)["meta"]["yardstick"] + "\n" for line in deep.read_text().splitlines())
    print("| one thread, whole process | hive-solve | yardstick | ratio | target |\n|---|---|---|---|---|")
    row(
        "`queen-bee-deep`",
        *side_by_side(([*PROGRAM, deep, "--json", "-j1"],), ([yardstick], queries)),
        "at most 0.15",
    )
    perft = [*PROGRAM, "perft", "-", 7, "--json"], '{"game": "queen-bee"}'
    assert (
        json.loads(timed(*perft)[2])["nodes"] == json.loads(timed([yardstick], "perft 7 start")[2])["count"]
    )
    row("`perft 7`", *side_by_side(perft, ([yardstick], "perft 7 start")), "at most 1.5")


def on_two_cores():
    print("\n| whole process | one job | two jobs | speed-up | target |\n|---|---|---|---|---|")
    cases = [json.loads(line) for line in (CASES / "queen-bee-deep.jsonl").read_text().splitlines()]
    work = {
        "one hard puzzle (the opening, 10 turns)": (json.dumps({"game": "queen-bee", "win_in": 10}), 1.6),
        "a batch (`queen-bee-deep` six times)": (
            "".join(json.dumps(case) + "\n" for case in cases) * 6,
            1.8,
        ),
    }
    for what, (puzzles, target) in work.items():
        one, two = side_by_side(*(([*PROGRAM, "-", "--json", "--jobs", jobs], puzzles) for jobs in (1, 2)))
        row(what, one, two, f"at least {target}")


def start_up(folder):
    print("\n| run | seconds | peak MB |\n|---|---|---|")
    q01 = [*PROGRAM, ROOT / "puzzles" / "q01.yaml"]
    line = (CASES / "queen-bee-wins.jsonl").read_text().splitlines()[1] + "\n"
    runs = {"q01, empty cache": [timed(q01, HIVE_SOLVE_CACHE=str(folder / f"cache{i}")) for i in range(RUNS)]}
    runs["q01, warm"] = [timed(q01) for _ in range(2 * RUNS + 1)]
    runs["`--help`"] = [timed([*PROGRAM, "--help"]) for _ in range(2 * RUNS + 1)]
    for count in (300, 3000):
        (folder / "set.jsonl").write_text(line * count)
        runs[f"{count:,} puzzles of 4 turns"] = [timed([*PROGRAM, folder / "set.jsonl", "--json", "-j1"])]
    for game in ("queen-bee", "bees-and-wasps"):
        runs[f"`verify {game}`, empty cache"] = [
            timed([*PROGRAM, "verify", game], HIVE_SOLVE_CACHE=str(folder / game))
        ]
    for what, results in runs.items():
        seconds, megabytes, _ = zip(*results, strict=True)
        print(f"| {what} | {statistics.median(seconds):.2f} | {max(megabytes):.0f} |", flush=True)


if __name__ == "__main__":
    write_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "queen_bee"
        subprocess.run(
            ["g++", "-O3", "-march=native", "-o", built, ROOT / "bench/yardstick/queen_bee.cpp"], check=True
        )
        against_the_yardstick(built)
        on_two_cores()
        start_up(Path(scratch))
