"""How many verdicts get a whole proof, and how long each takes to write and to check.

Arguments name the parts to run: raids, full, opening, draw. All four take about ten minutes on one core.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hive_model import check_proof, load_puzzle, load_puzzles
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.planned import planned_session, solve_by_plan
from hive_solver.analysis.proof.writing import write_draw_proof, write_proof
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.runtime.budget import Budget, LimitError

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SECONDS = 120
"""The target, for writing and again for checking."""
SECONDS_FOR_FULL = 20
"""Less than the target, or the few that have no whole proof would take most of the run."""


def measure(name: str, write: Callable[[Path], str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder) / "proof.json", time.perf_counter()
        try:
            write(path)
        except LimitError as limit:
            print(f"| {name} | none: {limit} | {time.perf_counter() - began:.1f} | | |", flush=True)
            return False
        written = time.perf_counter()
        checked = check_proof(path)
        checking, size = time.perf_counter() - written, path.stat().st_size // 1000
    assert checked.valid and checked.claim, checked.reason
    claim = checked.claim.partition(" to move: ")[2]
    print(f"| {name} | {claim} | {written - began:.1f} | {checking:.1f} | {size:,} |", flush=True)
    return "not covered" not in claim and max(written - began, checking) <= SECONDS


def prove_expected(puzzle: Puzzle, session: Session, seconds: float, path: Path) -> str:
    """The session has not solved the puzzle, so the time includes the engine's search for the strategy."""
    expect = puzzle.expect
    solution = Solution(puzzle.id, expect["verdict"], puzzle.player, expect.get("win_in"), puzzle.win_in or 0)
    return write_proof(puzzle, solution, path, session=session, budget=Budget(seconds))


def known_cases(name: str, seconds: float, target: str) -> None:
    puzzles = list(load_puzzles(CASES / f"bees-and-wasps-{name}.jsonl"))
    session = Session(puzzles[0].game)
    whole = sum(measure(p.id, partial(prove_expected, p, session, seconds)) for p in puzzles)
    print(f"| **{name}** | **{whole} of {len(puzzles)} whole** (target: {target}) | | | |")


def opening() -> None:
    puzzle = load_puzzle(ROOT / "puzzles" / "opening" / "bees.yaml")
    session = planned_session(puzzle, ROOT / "puzzles" / "opening" / "breed-then-lay.plan.yaml")
    solution = solve_by_plan(session, puzzle, Budget(), False, None)
    measure(puzzle.id, partial(write_proof, puzzle, solution, session=session, budget=Budget(SECONDS)))


def draw() -> None:
    endings = load_puzzles(CASES / "queen-bee-endings.jsonl")
    puzzle = next(p for p in endings if p.expect["outcome"]["verdict"] == "draw")
    measure(
        puzzle.id, partial(write_draw_proof, puzzle, session=Session(puzzle.game), budget=Budget(SECONDS))
    )


PARTS = {
    "raids": partial(known_cases, "raid-wins", 100, "8"),
    "full": partial(known_cases, "full", SECONDS_FOR_FULL, "80%"),
    "opening": opening,
    "draw": draw,
}

if __name__ == "__main__":
    print("| case | claim | writing, s | checking, s | size, kB |\n|---|---|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
