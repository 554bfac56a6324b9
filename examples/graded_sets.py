"""Makes the graded sets in puzzles/ and their booklets in reports/: python examples/graded_sets.py"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hive_model import Puzzle, load_game
from hive_model.files.one_line import shortest
from hive_solver.analysis.report import parsed_moves
from hive_solver.analysis.session import Session
from hive_solver.analysis.study import Study
from hive_solver.compose.essentials import unique_keys
from hive_solver.compose.generator import Generator
from hive_solver.compose.killers import KillerEngine
from hive_solver.compose.recipe import Recipe
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget

ROOT = Path(__file__).parent.parent
PATIENCE = 900


class Part(NamedTuple):
    recipe: Recipe
    size: int
    keeps: Callable[[Puzzle], bool] | None = None


def queen_bee() -> list[Part]:
    game = load_game("queen-bee")
    counts = {2: 10, 3: 22, 4: 16, 5: 12}
    return [
        Part(
            Recipe(game, win_in, seed=2, source=source, margin=1, no_duals=win_in == 2, no_early_duals=True),
            count,
        )
        for win_in, count in counts.items()
        for source in ("played", "composed")
    ]


def propolis_matters(puzzle: Puzzle) -> bool:
    """Without the propolis on the board, the key fails, the win comes sooner, or there is a cook."""
    setup, moves = shortest(puzzle)
    bare = puzzle.game.position(setup.to_dict() | {"propolis": []}).play(*moves)
    study = Study(Session(puzzle.game, KillerEngine(native_engine(puzzle.game))))
    question = bare.ask(puzzle.player, puzzle.win_in)
    if bare.is_finished or study.wins(question.within(puzzle.win_in - 1)):
        return True
    if not study.answers(question, parsed_moves(puzzle.position, puzzle.expect["keys"][0])):
        return True
    return not unique_keys(study.rules, study.session.good_turns(question, Budget()), 2, "essential")[1]


def bees_and_wasps() -> list[Part]:
    bees = Recipe(load_game("bees-and-wasps"), 2, source="played", player="bee", material=("workers=3..",))
    wasps = replace(bees, player="wasp", unique="essential")
    hive = load_game("bees-and-wasps", {"side": 3, "bee_goal": 8, "wasp_goal": 6})
    small = Recipe(hive, 2, source="played", player="bee")
    return [
        Part(replace(bees, seed=1), 2),
        Part(replace(bees, seed=5, where="propolis"), 6, propolis_matters),
        Part(replace(bees, seed=6, where="larvae", themes=("hatching",)), 2),
        Part(replace(wasps, seed=1), 5),
        Part(replace(small, seed=2, themes=("sacrifice",)), 3),
        Part(replace(small, seed=3), 5),
        Part(replace(small, seed=4, player="wasp"), 4),
    ]


def made(part: Part, earlier: list[Puzzle]) -> list[Puzzle]:
    generator = Generator(part.recipe, jobs=os.cpu_count() or 1, patience=PATIENCE)
    for puzzle in earlier:
        generator.exclude(puzzle)
    return list(islice(filter(part.keeps, generator.puzzles()), part.size))


def write_set(name: str, prefix: str, parts: list[Part]) -> None:
    puzzles: list[Puzzle] = []
    for part in parts:
        puzzles += made(part, puzzles)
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
