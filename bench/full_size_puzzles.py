"""Bees and Wasps puzzles from games on the full board: how fast they come, and what the shipped set shows.

Arguments name the parts to run: bee, bee-dull, wasp, wasp-dull, bee-3, wasp-3, shipped. Each but the last
stops at 20 puzzles or after ten minutes; `--seconds S` shortens that. The first self-play is timed apart.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from hive_examples.graded_sets import propolis_matters

from hive_model import load_game, load_puzzles
from hive_model.files.one_line import shortest
from hive_solver.engines.guide.players import fixed_guide
from hive_solver.runtime.budget import Budget

JOBS, COUNT = 2, 20
BEES, WASPS = ["--player", "bee"], ["--player", "wasp", "--unique", "essential"]
RUNS = {
    "bee": [*BEES, "--win-in", "2"],
    "bee-dull": [*BEES, "--win-in", "2", "--keep-dull"],
    "wasp": [*WASPS, "--win-in", "2"],
    "wasp-dull": [*WASPS, "--win-in", "2", "--keep-dull"],
    "bee-3": [*BEES, "--win-in", "3", "--keep-dull"],
    "wasp-3": [*WASPS, "--win-in", "3", "--keep-dull"],
}
THEMES = ["wall", "prison", "hatching", "sacrifice", "bridge", "recruit"]


def generate(name, seconds):
    flags = ["--game", "bees-and-wasps", "--source", "played", "--material", "workers=3..", "--seed", "1"]
    flags += ["--count", str(COUNT), "--jobs", str(JOBS), "--timeout", "600", *RUNS[name]]
    with tempfile.TemporaryDirectory() as folder:
        out, began = Path(folder) / "set.jsonl", time.perf_counter()
        command = [sys.executable, "-m", "hive_solver.cli", "generate", *flags, "--out", out]
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run(command, capture_output=True, timeout=seconds)
        made = len(out.read_text().splitlines()) if out.exists() else 0
    print(f"| {name} | {made} of {COUNT} | {time.perf_counter() - began:.0f} |", flush=True)


def shipped():
    files = sorted((Path(__file__).parent.parent / "puzzles").glob("bees-and-wasps-*.jsonl"))
    puzzles = [puzzle for file in files for puzzle in load_puzzles(file)]
    puzzles = [puzzle for puzzle in puzzles if puzzle.game.options == load_game("bees-and-wasps").options]
    shown = Counter(theme for puzzle in puzzles for theme in puzzle.meta["themes"])
    print(
        f"\nOf {len(puzzles)} shipped at full size: " + ", ".join(f"{name} {shown[name]}" for name in THEMES)
    )
    walled = [puzzle for puzzle in puzzles if shortest(puzzle)[0].to_dict()["propolis"]]
    print(
        f"{len(walled)} have propolis; it matters in {sum(map(propolis_matters, walled))} (target: a third)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=[*RUNS, "shipped"])
    parser.add_argument("--seconds", type=float, default=600)
    asked = parser.parse_args()
    if runs := [part for part in asked.parts if part != "shipped"]:
        began = time.perf_counter()
        fixed_guide(load_game("bees-and-wasps"), Budget(), JOBS)
        print(f"Self-play, or loading it from the cache: {time.perf_counter() - began:.0f} s\n")
        print(f"| run | puzzles | seconds on {JOBS} cores (target: 600) |\n|---|---|---|")
    for run in runs:
        generate(run, asked.seconds)
    if "shipped" in asked.parts:
        shipped()
