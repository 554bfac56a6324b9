"""Input past each limit: how soon it is refused, under a cap on memory, beside a good puzzle."""

import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

PROGRAM = [sys.executable, "-m", "hive_solver.cli"]
CAP_MEGABYTES = {"moves": 400, "solve": 1000}
"""Of address space, for each command. `solve` maps LLVM too."""
RUNS = 3
GOOD = "game: queen-bee\n"


def spec(effects="pass", win="score > 9", size=20, kinds=1, **definitions):
    return json.dumps(
        {
            "board": {
                "coordinates": {"x": f"range({size})", "y": f"range({size})"},
                "name": "x{x}y{y}",
                "directions": {"right": {"step": [1, 0]}, "up": {"step": [0, 1]}},
                "draw": {"style": "squares", "x": "x", "y": "y"},
            },
            "players": ["red", "blue"],
            "state": {"stones": {"type": "sites"}, "score": {"type": "count"}},
            "definitions": definitions,
            "moves": {
                f"go{i}": {"notation": f"go{i}", "effects": effects.replace("KIND", str(i))}
                for i in range(kinds)
            },
            "wins": {"won": {"holds": win}},
        }
    )


def repeated(statement):
    return spec(effects=f"for i in range(9000):\n  {statement}")


def pairs(join, term):
    return spec(win=f"{join}({term} for i in range(300) for j in range(300))")


PUZZLES = {
    "file size": "# " + "x" * (65 << 20),
    "lines": "\n" * 1_000_001,
    "a document's size": GOOD + "title: " + "x" * (60 << 20),
    "another kind of file": "{\n" * 900_000,
    "nesting": GOOD + "meta: " + "[" * 500,
    "values": GOOD + "meta: [" + "1," * 60_000 + "]",
    "aliases": GOOD
    + "meta:\n  a0: &a0 [1]\n"
    + "".join(f"  a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(20)),
    "a counter": "game: bees-and-wasps\noptions: {bee_goal: 1000001}",
    "depth": GOOD + "win_in: 201",
}
SPECS = {
    "sites": spec(size=45),
    "names": spec(**{f"d{i}": "score" for i in range(1000)}),
    "an expression's length": spec(win="score + " * 2000 + "1 > 9"),
    "an expression's depth": spec(win="-" * 300 + "score > 9"),
    "a definition by itself": spec(win="again", again="not again"),
    "depth after grounding": repeated("stones = near(stones)"),
    "paths": spec(win="walk(stones, 30)"),
    "terms: paths": spec(
        win="any(walk(stones, 4, through=sites - walk(site('x9y9'), i) - walk(site('x3y3'), j)) "
        "for i in range(1, 5) for j in range(1, 5))"
    ),
    "terms: a growing sum": repeated("score += 1 if count(stones) > i else 0"),
    "terms: a growing union": repeated("stones |= site('x0y0') if score > i else nowhere"),
    "terms: overlap": spec(win="overlap([stones if score > i else nowhere for i in range(600)])"),
    "terms: comparisons": spec(win="any(i in long for i in long)", long="range(9000)"),
    "steps: assignments": repeated("score = i + i + 1"),
    "steps: max": spec(win="max([score + i for i in range(14000)]) > 9"),
    "steps: constants": pairs("any", "i + j < 0"),
    "steps: all": pairs("all", "score != 300 * i + j"),
    "steps: sum": pairs("sum", "1 if score > 300 * i + j else 0"),
    "steps: union": pairs("union", "stones if score > 300 * i + j else nowhere"),
    "steps: quantifiers": spec(
        win="any(any(near(s) & stones and score > i for s in stones) for i in range(9000))"
    ),
    "loops": spec(win="any(count(group(a, stones - b)) == 9 for a in sites for b in sites)"),
}
TOO_MUCH_CODE = spec(
    "score += KIND", "any(count(stones) + i == score for i in range(1500))", size=8, kinds=30
)


def timed(folder, puzzle, rules="", command="moves"):
    (folder / "puzzle.yaml").write_text(puzzle)
    (folder / "spec.json").write_text(rules)
    capped = partial(resource.setrlimit, resource.RLIMIT_AS, (CAP_MEGABYTES[command] << 20,) * 2)
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        ran = subprocess.run(
            [*PROGRAM, command, "puzzle.yaml"], cwd=folder, preexec_fn=capped, capture_output=True
        )
        times.append(time.perf_counter() - began)
    return statistics.median(times), ran


if __name__ == "__main__":
    inputs = {name: (text,) for name, text in PUZZLES.items()}
    inputs |= {name: ("game: spec.json", text) for name, text in SPECS.items()}
    unfinished = "{game: spec.json, position: {to_move: red, score: 9000}, win_in: 2}"
    inputs["instructions"] = unfinished, TOO_MUCH_CODE, "solve"
    with tempfile.TemporaryDirectory() as scratch:
        usual, _ = timed(Path(scratch), GOOD)
        print(f"A good puzzle takes {usual:.2f} s.\n\n| past the limit on | seconds | ratio |\n|---|---|---|")
        for name, texts in inputs.items():
            seconds, ran = timed(Path(scratch), *texts)
            assert ran.returncode == 2 and re.search(rb"limit|1 to|0 to|in a row", ran.stderr), (name, ran)
            print(f"| {name} | {seconds:.2f} | {seconds / usual:.1f} |", flush=True)
