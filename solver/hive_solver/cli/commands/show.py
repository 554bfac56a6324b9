from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from hive_model.files.writing import write_whole
from hive_solver.cli.arguments import Files, GameOptions, Json, OtherGame, only_puzzle, override, puzzles_in
from hive_solver.cli.boards import show_board, show_heading
from hive_solver.cli.output import emit, say
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.status import Status
from hive_solver.render import scene, svg, text


def command(
    files: Files,
    svg_path: Annotated[
        Path | None, typer.Option("--svg", metavar="PATH", help="Also write the board as an SVG picture.")
    ] = None,
    game: OtherGame = None,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    status = Status()
    refuse_overwriting(svg_path, files)
    rules = override(game, options)
    puzzles = [only_puzzle(files, "--svg", rules)] if svg_path else puzzles_in(files, rules)
    for index, puzzle in enumerate(status.accepted(puzzles)):
        position = puzzle.position
        if svg_path:
            write_whole(svg_path, svg.draw(position, puzzle.title))
        if as_json:
            facts = {**position.standing, "position": position.to_dict()}
            emit({"id": puzzle.id, **facts, "board": text.draw(position)})
            continue
        if index:
            say()
        show_heading(puzzle)
        say()
        show_board(position)
        say(scene.caption(position))
    status.exit()
