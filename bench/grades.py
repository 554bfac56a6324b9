"""The estimated grades, against how often the guide finds the key with little search: a model's measure.

python bench/grades.py [SET.jsonl]; by default the shipped Queen Bee set. It takes about two minutes.
"""

import statistics
import sys
from pathlib import Path

from hive_model import load_puzzles
from hive_solver.compose.quality import GRADES
from hive_solver.engines.guide.adviser import Adviser
from hive_solver.engines.guide.kernels.protocol import RANDOM
from hive_solver.engines.guide.players import fixed_guide
from hive_solver.runtime.budget import Budget

SIMULATIONS = (8, 32, 128, 512, 2048)
SEEDS = 4


class CountingAdviser(Adviser):
    def first_turn(self, state, simulations, seed):
        self._plant(state)
        worker, tree = self._workers[0], self._trees[0]
        worker.job.words[RANDOM] = seed
        grow = self._guide.program.function("grow_tree", 4)
        grow(worker.job.address, tree.address, simulations, worker.arena.address)
        return self._line(state)[0]


def found_rate(adviser, puzzle):
    keys = {puzzle.position.play(*key) for key in puzzle.expect["keys"]}
    turns = [adviser.first_turn(puzzle.position.state, n, seed) for n in SIMULATIONS for seed in range(SEEDS)]
    return statistics.mean(puzzle.position.play(*puzzle.game.rules.written(turn)) in keys for turn in turns)


def ranks(values):
    ordered = sorted(values)
    return [ordered.index(value) + ordered.count(value) / 2 for value in values]


def measure(path):
    puzzles, advisers = list(load_puzzles(path)), {}
    for game in {puzzle.game for puzzle in puzzles}:
        advisers[game] = CountingAdviser(fixed_guide(game, Budget()), 1)
    return [(puzzle, found_rate(advisers[puzzle.game], puzzle)) for puzzle in puzzles]


if __name__ == "__main__":
    shipped = Path(__file__).parent.parent / "puzzles" / "queen-bee-graded.jsonl"
    measured = [(p.meta["difficulty"], rate) for p, rate in measure(next(iter(sys.argv[1:]), shipped))]
    print("| grade | puzzles | the guide finds the key |\n|---|---|---|")
    for grade in GRADES:
        if rates := [rate for difficulty, rate in measured if difficulty["grade"] == grade]:
            print(f"| {grade} | {len(rates)} | {statistics.mean(rates):.0%} |")
    scores, rates = (
        ranks([difficulty["score"] for difficulty, _ in measured]),
        ranks([r for _, r in measured]),
    )
    print(f"\nRank correlation of the score with the rate: {statistics.correlation(scores, rates):.2f}")
