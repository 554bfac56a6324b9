"""Ctrl-C at random moments, to every engine and command: how soon each ends, and what it leaves behind.

Arguments name the runs to make; `--times N` sets the signals for each, and `--cold` empties the cache first.
"""

import argparse
import json
import os
import random
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, "-m", "hive_solver.cli"]
EARLIEST, LATEST = 0.15, 3.0
"""Seconds after the start. Before the first, Python itself is starting."""
WIDE = {"to_move": "bee", "workers": 6, "wasps": "a1 e1 i5 e9", "wasps_outside": 2, "honey": "c3 c4 d4 f6"}
INPUTS = {
    "wide.jsonl": json.dumps({"game": "bees-and-wasps", "position": WIDE, "win_in": 6}),
    "deep.jsonl": json.dumps({"game": "queen-bee", "win_in": 60}),
}
SET, GAME = ROOT / "puzzles/queen-bee-graded.jsonl", ROOT / "bench/games/bees-and-wasps-30-turns.txt"
OPENING = ROOT / "reports/bees-and-wasps-opening.proof.json"
RUNS = {
    "search": "solve deep.jsonl --engine search",
    "z3": "solve wide.jsonl --engine z3",
    "cpsat": "solve wide.jsonl --engine cpsat",
    "auto": "solve wide.jsonl",
    "batch": f"solve {SET} {SET} --engine cpsat --jobs 2 --json",
    "proofs": f"solve {SET} --proof . --jobs 1 --json",
    "analyse": "analyse wide.jsonl --timeout 60",
    "outcome": "outcome deep.jsonl",
    "review": f"review {GAME}",
    "perft": "perft deep.jsonl 12",
    "check": "check" + f" {OPENING}" * 20,
    "export": "export wide.jsonl --out formula.smt2",
    "generate": "generate --game queen-bee --win-in 3 --count 999 --jobs 2 --out set.jsonl",
    "mine": f"mine {SET} --out found.jsonl",
    "study": f"study {SET}",
    "book": f"book {SET} --out book.html --jobs 2",
    "pdf": f"book {SET} {SET} --out book.pdf --jobs 1",
    "verify": "verify bees-and-wasps",
    "diff": f"diff queen-bee --with hive=open --puzzles {SET}",
    "balance": "balance queen-bee --games 5000",
    "audit": f"audit --game bees-and-wasps --cases 300 -- {shlex.join(PROGRAM)} engine",
    "vectors": "vectors --game bees-and-wasps",
    "serve": "serve --port 0 --no-open",
}


def is_whole(path):
    if path.suffix in (".json", ".jsonl"):
        with suppress(ValueError):
            return all(map(json.loads, path.read_text().splitlines()))
        return False
    return path.suffix != ".part"


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def interrupted(command, moment, is_cold):
    """The seconds that it took to end, or None if it had ended by itself; and what went wrong."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as errors:
        for name, text in INPUTS.items():
            Path(scratch, name).write_text(text)
        child = psutil.Popen(
            [*PROGRAM, *shlex.split(command)],
            cwd=scratch,
            env=os.environ | ({"HIVE_SOLVE_CACHE": f"{scratch}/cache"} if is_cold else {}),
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        time.sleep(moment)
        if child.poll() is not None:
            return None, [] if child.returncode in (0, 1) else [f"it ended by itself with {child.returncode}"]
        family, sent = child.children(recursive=True), time.perf_counter()
        os.killpg(child.pid, signal.SIGINT)  # as a terminal does
        while child.poll() is None and time.perf_counter() < sent + 10:
            time.sleep(0.005)
        seconds = time.perf_counter() - sent
        while any(map(is_alive, family)) and time.perf_counter() < sent + 1:
            time.sleep(0.005)
        left = [process for process in [child, *family] if is_alive(process)]
        for process in left:
            process.kill()
        errors.seek(0)
        faults = [f"exit code {child.returncode}"] * (child.returncode != 130)
        faults += [f"{len(left)} processes left"] * bool(left)
        faults += [f"it printed {text[-400:]!r}" for text in [errors.read().strip()] if text]
        return seconds, faults + [
            f"{p.name} is half written" for p in Path(scratch).rglob("*") if not is_whole(p)
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("runs", nargs="*", default=list(RUNS))
    parser.add_argument("--times", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cold", action="store_true")
    asked = parser.parse_args()
    moments, failed = random.Random(asked.seed), False
    print("| run | signals | slowest end, seconds (target: 1) | faults |\n|---|---|---|---|")
    for name in asked.runs:
        ends = [
            interrupted(RUNS[name], moments.uniform(EARLIEST, LATEST), asked.cold) for _ in range(asked.times)
        ]
        times = [seconds for seconds, _ in ends if seconds is not None]
        faults = [fault for _, own in ends for fault in own]
        print(f"| {name} | {len(times)} | {max(times, default=0):.2f} | {'; '.join(faults)} |", flush=True)
        failed |= bool(faults)
    sys.exit(failed)
