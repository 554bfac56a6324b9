"""Rebuilds reports/queen-bee-endings-and-opening.md. It needs about 4 GB."""

from pathlib import Path

from hive_solver.engines.tables.table import Result, Tables

from hive_model import Puzzle, load_game
from hive_model.files.writing import write_whole
from hive_solver import solve_puzzle
from hive_solver.engines.tables.material import Material
from hive_solver.runtime.budget import Budget

GAME = load_game("queen-bee")
OPENING_TURNS = 10
ARMIES = [
    ("", ""),
    ("W", ""),
    ("R", ""),
    ("W", "W"),
    ("W", "R"),
    ("R", "R"),
    ("WW", "W"),
    ("WR", "W"),
    ("RR", "R"),
]


def side(army, sites):
    return {
        "queen": next(sites),
        "workers": [next(sites) for _ in range(army.count("W"))],
        "warriors": [next(sites) for _ in range(army.count("R"))],
    }


def rows(west, east):
    sites = iter(GAME.rules.board.names)
    position = GAME.position({"to_move": "west", "west": side(west, sites), "east": side(east, sites)})
    table = Tables().ending(position, Budget())
    for mover, (own, other) in enumerate([(west, east), (east, west)][: 1 + (west != east)]):
        census = {
            result: count
            for result, count in table.census(Material.of(position), mover).items()
            if result.win_in != 0
        }
        won, lost = (sum(n for result, n in census.items() if result.winner == p) for p in (mover, 1 - mover))
        longest = max(2 * result.win_in - (result.winner == mover) for result in census if result.win_in)
        counts = (sum(census.values()), won, lost, census.get(Result(None, None), 0), longest)
        yield f"| Q{own} | Q{other} | {' | '.join(f'{count:,}' for count in counts)} |"


def opening(player):
    found = solve_puzzle(Puzzle("opening", GAME.start, player, win_in=OPENING_TURNS), jobs=2)
    result = f"wins in {found.win_in}" if found.win_in else f"no forced win within {found.searched} turns"
    return f"| {player} | {result} |"


endings = "\n".join(row for armies in ARMIES for row in rows(*armies))
openings = "\n".join(map(opening, GAME.players))
write_whole(
    Path(__file__).parent.parent / "queen-bee-endings-and-opening.md",
    f"""# Queen Bee: endings and the opening

Rebuild this page with `python reports/build/queen_bee.py`. All of it is for two players under the
default options.

## Endings

Q is a queen, W a worker and R a warrior. Both players have moved and no queen is in the hive. Every
placement counts, with no symmetry removed. `longest` is the longest forced result, in single moves
of both sides. A draw is a position in which neither player can force a win.

| to move | against | positions | won | lost | drawn | longest |
|---|---|---|---|---|---|---|
{endings}

## The opening

West moves first. The search examines every defence.

| player | from the start |
|---|---|
{openings}
""",
)
