"""Long games solved outright: python bench/long_games.py [hex] [FILE]

`hex` proves the first player's win on 6x6, from an empty cache. FILE holds Connect Four positions with
`expect.outcome`, such as Pascal Pons's test sets; an id is its set's name, a hyphen and a number.
"""

import json
import os
import sys
import tempfile
from collections import defaultdict

from hive_model import load_game, load_puzzles
from hive_solver import analyse, find_outcome
from hive_solver.analysis.analyse import analyses
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget

HEX_SECONDS, LEARNING_SECONDS, SECONDS_A_POSITION = 600, 60, 5


def hex_from_the_start():
    start = load_game("hex", {"size": 6}).start
    for found in analyses(start, session=Session(start.game, jobs=2), budget=Budget(HEX_SECONDS)):
        if found.winner:
            break
    shown = {name: getattr(found, name) for name in ("verdict", "winner", "within", "best", "seconds")}
    print(f"Hex 6x6 (target: a win in {HEX_SECONDS} s): {json.dumps(shown)}", flush=True)


def connect_four(file):
    puzzles, times = list(load_puzzles(file)), defaultdict(list)
    print(f"| set | guide | settled in {SECONDS_A_POSITION} s | median | slowest settled |")
    print("|---|---|---|---|---|")
    for guide in ("from an empty cache", f"after {LEARNING_SECONDS} s more of `analyse`"):
        if times:
            analyse(puzzles[0].game.start, timeout=LEARNING_SECONDS, jobs=2)
        times.clear()
        for puzzle in puzzles:
            found = find_outcome(puzzle.position, timeout=SECONDS_A_POSITION, jobs=2).to_dict()
            is_open = found["verdict"] == "unknown"
            assert is_open or puzzle.expect["outcome"].items() <= found.items(), puzzle.id
            times[puzzle.id.rpartition("-")[0]].append(float("inf") if is_open else found["seconds"])
        for name, own in times.items():
            settled = [seconds for seconds in own if seconds < float("inf")]
            median, slowest = sorted(own)[len(own) // 2], max(settled, default=0)
            print(
                f"| {name} | {guide} | {len(settled)} of {len(own)} | {median:.2f} s | {slowest:.1f} s |",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HIVE_SOLVE_CACHE"] = scratch
        for part in sys.argv[1:] or ["hex"]:
            hex_from_the_start() if part == "hex" else connect_four(part)
