"""How fast Z3 and CP-SAT settle the known cases, by depth, and how fast `check` replays a win in 5.

Each row is an even sample of its cases; an argument sets the sample's size.
"""

import statistics
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from hive_model.files.puzzle import Puzzle, load_puzzles
from hive_model.proof.checker import check
from hive_solver.analysis.batch import solve
from hive_solver.analysis.proof.writing import write_proof
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget

CASES = Path(__file__).parent.parent / "tests" / "cases"
TIMEOUT = 20
TARGETS = {("queen-bee-wins", 2): "median under 2", ("queen-bee-wins", 3): "median under 20"}


def by_depth(name: str) -> dict[int, list[Puzzle]]:
    """A win counts at its own depth, and a puzzle without one at the depth that it asks about."""
    groups = defaultdict(list)
    for puzzle in load_puzzles(CASES / f"{name}.jsonl"):
        groups[puzzle.expect.get("win_in") or puzzle.win_in].append(puzzle)
    return dict(sorted(groups.items()))


def sample(puzzles: list[Puzzle], size: int) -> list[Puzzle]:
    return puzzles[:: -(-len(puzzles) // size)]


def solving(size: int) -> None:
    print(f"| cases | depth | engine | settled in {TIMEOUT} s | median, s | slowest, s | target, s |")
    print("|---|---|---|---|---|---|---|")
    for name in ("queen-bee-wins", "bees-and-wasps-full"):
        for depth, puzzles in by_depth(name).items():
            chosen = sample(puzzles, size if depth <= 3 else size // 2)
            for engine in ("z3", "cpsat"):
                solutions = [solve(puzzle, engine=engine, timeout=TIMEOUT) for puzzle in chosen]
                for puzzle, solution in zip(chosen, solutions, strict=True):
                    if misses := solution.misses(puzzle):
                        sys.exit(f"{engine} is wrong about {puzzle.id}: {misses}")
                settled = sum(solution.verdict != "unknown" for solution in solutions)
                seconds = [solution.seconds for solution in solutions]
                print(
                    f"| {name} | {depth} | {engine} | {settled} of {len(solutions)} "
                    f"| {statistics.median(seconds):.2f} | {max(seconds):.2f} "
                    f"| {TARGETS.get((name, depth), '')} |",
                    flush=True,
                )


def checking(size: int) -> None:
    print("| win in 5, a round into | proof, kB | shown least | writing, s | check, s (target: under 10) |")
    print("|---|---|---|---|---|")
    for deep in sample([p for p in by_depth("queen-bee-deep")[6] if p.expect["verdict"] == "win"], size):
        moves = (*deep.moves, *solve(deep, engine="search").line[: len(deep.game.players)])
        puzzle = replace(deep, moves=moves, win_in=5, expect={})
        solution = solve(puzzle, engine="search")
        with tempfile.TemporaryDirectory() as folder:
            path, began = Path(folder) / "proof.json", time.perf_counter()
            write_proof(puzzle, solution, path, session=Session(puzzle.game, "search"), budget=Budget())
            written = time.perf_counter()
            verdict = check(path)
            if not verdict.valid or solution.win_in != 5:
                sys.exit(f"{deep.id}: {verdict.reason or verdict.claim}")
            print(
                f"| {deep.id} | {path.stat().st_size // 1000} | {'no sooner' in verdict.claim} "
                f"| {written - began:.1f} | {time.perf_counter() - written:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    cases_a_row = max(2, int(sys.argv[1])) if sys.argv[1:] else 10
    solve(next(load_puzzles(CASES / "bees-and-wasps-full.jsonl")))  # proves the lemmas
    solving(cases_a_row)
    print()
    checking(cases_a_row)
