"""Makes the graded sets in puzzles/ and their booklets in reports/: python examples/graded_sets.py"""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from hive_model import Puzzle, load_game
from hive_solver.compose.generator import generate
from hive_solver.compose.recipe import Recipe

ROOT = Path(__file__).parent.parent


def queen_bee() -> list[tuple[Recipe, int]]:
    game = load_game("queen-bee")
    counts = {2: 10, 3: 22, 4: 16, 5: 12}
    return [
        (
            Recipe(game, win_in, seed=2, source=source, margin=1, no_duals=win_in == 2, no_early_duals=True),
            count,
        )
        for win_in, count in counts.items()
        for source in ("played", "composed")
    ]


def bees_and_wasps() -> list[tuple[Recipe, int]]:
    full = Recipe(load_game("bees-and-wasps"), 2, source="played", player="wasp", unique="essential")
    hive = load_game("bees-and-wasps", {"side": 3, "bee_goal": 8, "wasp_goal": 6})
    small = Recipe(hive, 2, source="played", player="bee")
    return [
        (replace(full, seed=1, material=("workers=3..",), keep_dull=True, where="propolis"), 6),
        (replace(full, seed=2, material=("workers=2..",)), 1),
        (replace(small, seed=2, themes=("sacrifice",)), 3),
        (replace(small, seed=3), 5),
        (replace(small, seed=4, player="wasp"), 4),
    ]


def write_set(name: str, prefix: str, recipes: list[tuple[Recipe, int]]) -> None:
    puzzles: list[Puzzle] = []
    for recipe, count in recipes:
        puzzles += list(generate(recipe, count, exclude=puzzles, jobs=os.cpu_count() or 1))
        print(f"{name}: {len(puzzles)}", flush=True)
    puzzles.sort(key=lambda puzzle: puzzle.meta["difficulty"]["score"])
    numbered = (replace(puzzle, id=f"{prefix}{number:03}") for number, puzzle in enumerate(puzzles, 1))
    lines = (json.dumps(puzzle.to_dict()) + "\n" for puzzle in numbered)
    (ROOT / "puzzles" / f"{name}.jsonl").write_text("".join(lines))


def write_booklet(name: str, title: str) -> None:
    book = ["book", f"puzzles/{name}.jsonl", "--out", f"reports/{name}.html", "--title", title]
    subprocess.run([sys.executable, "-m", "hive_solver.cli", *book], cwd=ROOT, check=True)


if __name__ == "__main__":
    write_set("queen-bee-graded", "qg", queen_bee())
    write_set("bees-and-wasps-graded", "bg", bees_and_wasps())
    write_booklet("queen-bee-graded", "Queen Bee: graded puzzles")
    write_booklet("bees-and-wasps-graded", "Bees and Wasps: graded puzzles")
