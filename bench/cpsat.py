"""What CP-SAT gains from linear constraints, hints and an objective, each alone and all together."""

import math
import statistics
import sys

from solvers import by_depth, sample

from hive_solver.analysis.batch import solve
from hive_solver.sat.backend import CPSAT_USES

TIMEOUT = 5
VARIANTS = [(), ("linear",), ("hints",), ("objective",), ("linear", "hints", "objective")]


def seconds(puzzle, uses):
    CPSAT_USES.clear()
    CPSAT_USES.update(uses)
    solution = solve(puzzle, engine="cpsat", timeout=TIMEOUT)
    if misses := solution.misses(puzzle):
        sys.exit(f"with {uses} CP-SAT is wrong about {puzzle.id}: {misses}")
    return solution.seconds


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 6
    print(f"| cases | given | seconds in all | geometric mean, against clauses alone | past {TIMEOUT} s |")
    print("|---|---|---|---|---|")
    for name, depths in (("bees-and-wasps-full", (1, 2)), ("queen-bee-wins", (2,))):
        puzzles = [puzzle for depth in depths for puzzle in sample(by_depth(name)[depth], size)]
        for puzzle in puzzles:
            seconds(puzzle, ())  # proves the lemmas and the order of moves
        times = [[seconds(puzzle, uses) for uses in VARIANTS] for puzzle in puzzles]
        for index, uses in enumerate(VARIANTS):
            own = [row[index] for row in times]
            ratio = math.exp(statistics.mean(math.log(row[index] / row[0]) for row in times))
            given = ", ".join(uses) or "clauses alone"
            print(f"| {name} | {given} | {sum(own):.1f} | {ratio:.2f} | {sum(t >= TIMEOUT for t in own)} |")
