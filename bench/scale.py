"""Time and memory of analyse, review, balance and check, at a usual size and at ten times that.

Arguments name the commands to measure. Each row first runs a small job, so that compiling and learning
are not measured. The memory is the largest process's.
"""

import json
import sys
import tempfile

from speed import PROGRAM, ROOT, timed

from hive_model import load_puzzle

SET = (ROOT / "puzzles" / "queen-bee-graded.jsonl").read_text().splitlines(keepends=True)
GAME = load_puzzle(ROOT / "bench" / "games" / "bees-and-wasps-30-turns.txt").to_dict()
OPENING = ROOT / "reports" / "bees-and-wasps-opening.proof.json"


def puzzles(count):
    return ["analyse", "-"], "".join(SET[:: len(SET) // count])


def seconds(count):
    return ["analyse", "-", "--timeout", count], json.dumps({"game": "bees-and-wasps"})


def records(count):
    return ["review", "-", "--timeout", 0.2], (json.dumps(GAME) + "\n") * count


def games(count):
    # Each size has its own seed, or the cache would hold some of its games.
    flags = ["--playouts", 8, "--rounds", 20, "--nodes", 0, "--no-thought", "--seed", count]
    return ["balance", "queen-bee", "--games", count, *flags], ""


def proofs(count):
    return ["check", *[OPENING] * count], ""


ROWS = [
    ("analyse", "{:,} Queen Bee puzzles, each to a proved win", puzzles, 12),
    ("analyse", "the start of Bees and Wasps, for {:,} s", seconds, 3),
    ("review", "{:,} x a Bees and Wasps game of 30 turns, 0.2 s a turn", records, 1),
    ("balance", "{:,} games of Queen Bee, 8 playouts a turn", games, 200),
    ("check", "{:,} x the proof of the Bees' win from the start", proofs, 1),
]


def measured(job, size, cache):
    arguments, stdin = job(size)
    return timed([*PROGRAM, *arguments, "--json"], stdin, HIVE_SOLVE_CACHE=cache)[:2]


if __name__ == "__main__":
    print("| command | work | seconds | peak MB | ten times that: seconds | peak MB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as cache:
        for command, work, job, size in ROWS:
            if command in sys.argv[1:] or not sys.argv[1:]:
                measured(job, min(size, 12), cache)
                cells = ("{:.1f} | {:.0f}".format(*measured(job, n, cache)) for n in (size, 10 * size))
                print(f"| `{command}` | {work.format(size)} | {' | '.join(cells)} |", flush=True)
