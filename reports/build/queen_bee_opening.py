"""Rebuilds reports/queen-bee-opening.md. An argument sets the seconds for each player."""

import os
import sys
from pathlib import Path

from hive_model import Puzzle, load_game
from hive_model.files.writing import write_whole
from hive_solver import solve_puzzle

GAME = load_game("queen-bee")
TURNS, MEGABYTES = 12, 6000
SECONDS = int(sys.argv[1]) if sys.argv[1:] else 3600


def row(player):
    found = solve_puzzle(Puzzle("opening", GAME.start, player, win_in=TURNS), jobs=2, timeout=SECONDS)
    result = f"wins in {found.win_in}" if found.win_in else f"no forced win within {found.searched} turns"
    note = ", and then the time ran out" if found.verdict == "unknown" else ""
    print(player, result, found.seconds, flush=True)
    return f"| {player} | {result}{note} | {found.seconds:,.0f} |"


os.environ["HIVE_SOLVE_MEMORY"] = str(MEGABYTES)
rows = "\n".join(map(row, GAME.players))
write_whole(
    Path(__file__).parent.parent / "queen-bee-opening.md",
    f"""# The opening of Queen Bee

Rebuild this page with `python reports/build/queen_bee_opening.py`.
It is for two players under the default options. West moves first.
The search examines every defence, on two cores and in {MEGABYTES:,} MB. There is no certificate.

| player | from the start | seconds |
|---|---|---|
{rows}
""",
)
