"""Time and memory of Queen Bee tables, each in a process of its own with an empty cache."""

import json
import sys
import tempfile

from speed import timed

ENDINGS = {
    "queen and worker each": ({"queen": "d1", "workers": "c8"}, {"queen": "e8", "workers": "b4"}),
    "queen, worker and warrior against queen and worker": (
        {"queen": "a6", "workers": "a4", "warriors": "a8"},
        {"queen": "f6", "workers": "e6"},
    ),
}
BUILD = """
import json, sys
from hive_model import load_game
from hive_solver.runtime.budget import Budget
from hive_solver.engines.tables.table import Tables
position = load_game("queen-bee").position(json.load(sys.stdin))
table = Tables().ending(position, Budget())
assert table.probe(position.state)
print(table.nodes)
"""

if __name__ == "__main__":
    print("| ending | nodes | building, s | peak MB | from the cache, s |\n|---|---|---|---|---|")
    for name, (west, east) in ENDINGS.items():
        position = json.dumps({"to_move": "east", "west": west, "east": east})
        with tempfile.TemporaryDirectory() as cache:
            seconds, megabytes, nodes = timed([sys.executable, "-c", BUILD], position, HIVE_SOLVE_CACHE=cache)
            again = timed([sys.executable, "-c", BUILD], position, HIVE_SOLVE_CACHE=cache)[0]
        print(f"| {name} | {int(nodes):,} | {seconds:.1f} | {megabytes:.0f} | {again:.1f} |", flush=True)
