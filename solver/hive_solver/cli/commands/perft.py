from __future__ import annotations

import time
from typing import Annotated, Literal

import typer

from hive_model.core import limits
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.perft import divide as divided
from hive_solver.analysis.perft import perft
from hive_solver.cli.arguments import File, GameOptions, Json, OtherGame, override, puzzles_in
from hive_solver.cli.output import emit, plural, say, table
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Status


def command(
    file: File,
    depth: Annotated[
        int,
        typer.Argument(metavar="DEPTH", min=0, max=limits.TURNS, help="In moves, unless --turns is given."),
    ],
    divide: Annotated[
        bool, typer.Option("--divide", help="Also give the count under each first move.")
    ] = False,
    turns: Annotated[bool, typer.Option("--turns", help="Count DEPTH in whole turns.")] = False,
    engine: Annotated[
        Literal["interpreter", "search"], typer.Option(case_sensitive=False, help="What counts.")
    ] = "search",
    game: OtherGame = None,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    status = Status()
    for puzzle in status.accepted(puzzles_in([file], override(game, options))):
        with status.about(puzzle):
            _count(puzzle, depth, divide, turns, engine, as_json)
    status.exit()


def _count(puzzle: Puzzle, depth: int, divide: bool, turns: bool, engine: str, as_json: bool) -> None:
    began = time.perf_counter()
    with Progress(f"{puzzle.id}: counting to depth {depth}"):
        shares = divided(puzzle.position, depth, engine=engine, turns=turns) if divide and depth else {}
        nodes = sum(shares.values()) if shares else perft(puzzle.position, depth, engine=engine, turns=turns)
    seconds = round(time.perf_counter() - began, 3)
    if as_json:
        record = {"id": puzzle.id, "depth": depth, "nodes": nodes, "seconds": seconds}
        emit({**record, "divide": shares} if divide else record)
        return
    if shares:
        table(["move", "nodes"], ([move, str(count)] for move, count in sorted(shares.items())))
    say(
        (f"{puzzle.id}: ", "bold"),
        f"{plural(nodes, 'sequence')} of {plural(depth, 'turn' if turns else 'move')} ({seconds:.2f} s)",
    )
