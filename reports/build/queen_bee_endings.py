"""Rebuilds reports/queen-bee-endings.md and puzzles/queen-bee-endings.jsonl. It needs about 4 GB."""

from pathlib import Path

from hive_model import Puzzle, load_game
from hive_model.files.game import Position
from hive_model.files.puzzle import as_line
from hive_model.files.writing import write_whole
from hive_solver.engines.tables.armies import material_named
from hive_solver.engines.tables.tables import Tables
from hive_solver.runtime.budget import Budget

ROOT = Path(__file__).parent.parent.parent
SET = ROOT / "puzzles" / "queen-bee-endings.jsonl"
GAME = load_game("queen-bee")
ENDINGS = Tables(GAME, threads=2).endings
SMALL = ["Q v Q", "QW v Q", "QR v Q"]
LARGE = ["QW v QW", "QW v QR", "QR v QR", "QWW v QW", "QWR v QW", "QRR v QR", "QWR v QWR"]


def censuses(pieces):
    """With each player to move, or with the first if their pieces are alike."""
    material = material_named(GAME, pieces)
    ENDINGS.build(material, Budget())
    return [ENDINGS.file_of(material).census(mover) for mover in range(len(set(pieces.split(" v "))))]


def rows(pieces):
    armies = pieces.split(" v ")
    for mover, census in enumerate(censuses(pieces)):
        won, lost, drawn = (
            sum(count for result, (count, _) in census.items() if result.winner == winner)
            for winner in (mover, 1 - mover, None)
        )
        longest = max(2 * result.win_in - (result.winner == mover) for result in census if result.win_in)
        counts = " | ".join(f"{count:,}" for count in (won + lost + drawn, won, lost, drawn))
        share = drawn / (won + lost + drawn)
        yield f"| {armies[mover]} | {armies[1 - mover]} | {counts} | {share:.1%} | {longest} |"


def winning_moves(position, winner):
    after = ((move, ENDINGS.probe(position.play(move).state)) for move in position.legal_moves)
    return [move for move, result in after if result and result.winner == winner]


def finest(pieces):
    """Of the census's examples, the longest win in which only one first move wins at all."""
    wins = [
        (result, Position(GAME, state))
        for mover, census in enumerate(censuses(pieces))
        for result, (_, state) in census.items()
        if result.winner == mover
    ]
    for result, position in sorted(wins, key=lambda win: -win[0].win_in):
        if len(keys := winning_moves(position, result.winner)) == 1:
            return Puzzle(
                pieces.lower().replace(" ", "-"),
                position,
                position.to_move,
                win_in=result.win_in,
                title=f"{pieces}: only one move wins",
                expect={"verdict": "win", "win_in": result.win_in, "keys": [keys]},
                comment=f'First build its table: hive-solve tables --game queen-bee --pieces "{pieces}"',
            )
    raise AssertionError(pieces)


endings = "\n".join(row for pieces in SMALL + LARGE for row in rows(pieces))
puzzles = [finest(pieces) for pieces in LARGE]
write_whole(SET, "".join(as_line(puzzle, SET) for puzzle in puzzles))
listed = "\n".join(f"| `{puzzle.id}` | {puzzle.player} wins in {puzzle.win_in} |" for puzzle in puzzles)
write_whole(
    ROOT / "reports" / "queen-bee-endings.md",
    f"""# Queen Bee endings

Rebuild this page with `python reports/build/queen_bee_endings.py`.
It is for two players under the default options.

Q is a queen, W a worker and R a warrior. Both players have moved and no queen is in the hive. Every
placement counts, with no symmetry removed. `longest` is the longest forced result, in single moves
of both sides. A draw is a position in which neither player can force a win.

| to move | against | positions | won | lost | drawn | share drawn | longest |
|---|---|---|---|---|---|---|---|
{endings}

## As puzzles

[queen-bee-endings.jsonl](../puzzles/queen-bee-endings.jsonl) has a long win from each larger table,
in which only one first move wins at all. They are beyond the search,
so build the [table](../docs/tables.md) first.

| puzzle | in the winner's turns |
|---|---|
{listed}
""",
)
