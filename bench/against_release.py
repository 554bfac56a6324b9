"""The same work on main and on the first release, taking turns. It needs git and a package index."""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from speed import CASES, ROOT, side_by_side

RELEASE = "38a4dc0"
LEAST_RUNS, LEAST_SECONDS = 5, 15
"""For each version on each row. The median of five short runs moves by a fifth."""


@contextmanager
def installed(commit):
    """That commit's `hive-solve`, in a folder of its own. An editable install would start more slowly."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        source = f"git+{ROOT.resolve().as_uri()}@{commit}"
        subprocess.run([Path(folder, "bin", "pip"), "install", "-q", source], check=True)
        yield [Path(folder, "bin", "hive-solve")]


def sample(name, step, most_turns):
    cases = map(json.loads, (CASES / f"{name}.jsonl").read_text().splitlines())
    return "".join([json.dumps(case) + "\n" for case in cases if case["win_in"] <= most_turns][::step])


def work(folder):
    """For each row: the arguments, the input, and whether the cache is empty."""
    generate = ["generate", "--out", folder / "set.jsonl", "--force", "--game"]
    q01, solve = [ROOT / "puzzles" / "q01.yaml"], ["-", "--json"]
    return {
        "`queen-bee-deep`, one job": ([CASES / "queen-bee-deep.jsonl", "--json", "-j1"], "", False),
        "`perft 7`": (["perft", "-", 7], '{"game": "queen-bee"}', False),
        "the opening, 9 turns": (solve, '{"game": "queen-bee", "win_in": 9}', False),
        "q01, empty cache": (q01, "", True),
        "q01, warm": (q01, "", False),
        "`--help`": (["--help"], "", False),
        "1,000 puzzles of 4 turns": (
            [*solve, "-j1"],
            sample("queen-bee-wins", 1, 9).splitlines(True)[1] * 1000,
            False,
        ),
        "Bees and Wasps at full size": (solve, sample("bees-and-wasps-full", 4, 2), False),
        "Queen Bee on Z3": ([*solve, "--engine", "z3"], sample("queen-bee-wins", 6, 2), False),
        "Queen Bee on CP-SAT": ([*solve, "--engine", "cpsat"], sample("queen-bee-wins", 6, 2), False),
        "`verify queen-bee`, empty cache": (["verify", "queen-bee"], "", True),
        "generate 40 Queen Bee wins in 3": (
            [*generate, "queen-bee", "--win-in", 3, "--count", 40],
            "",
            False,
        ),
    }


if __name__ == "__main__":
    print("| whole process | now | the release | ratio |\n|---|---|---|---|")
    with (
        installed("main") as latest,
        installed(RELEASE) as released,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for what, (arguments, stdin, is_cold) in work(Path(scratch)).items():
            if sys.argv[1:] and not any(word in what for word in sys.argv[1:]):
                continue
            calls = [([*program, *arguments], stdin) for program in (latest, released)]
            (seconds,) = side_by_side(calls[0], empty_cache=is_cold, runs=1)
            runs = max(LEAST_RUNS, round(LEAST_SECONDS / seconds))
            now, then = side_by_side(*calls, empty_cache=is_cold, runs=runs)
            print(f"| {what} | {now:.2f} s | {then:.2f} s | {now / then:.2f} |", flush=True)
