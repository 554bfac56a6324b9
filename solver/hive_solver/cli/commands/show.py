from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from hive_model.files.one_line import one_line
from hive_model.files.puzzle import Puzzle
from hive_model.files.writing import write_whole
from hive_solver.cli.arguments import Files, GameOptions, Json, OtherGame, only_puzzle, override, puzzles_in
from hive_solver.cli.boards import show_board, show_heading
from hive_solver.cli.output import emit, say
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.status import Status
from hive_solver.render import scene, svg, text
from hive_solver.verify.arising import broken_invariants


def command(
    files: Files,
    svg_path: Annotated[
        Path | None, typer.Option("--svg", metavar="PATH", help="Also write the board as an SVG picture.")
    ] = None,
    png: Annotated[Path | None, typer.Option(metavar="PATH", help="Also write it as a PNG picture.")] = None,
    line: Annotated[bool, typer.Option("--line", help="Print each puzzle as one line, to paste.")] = False,
    game: OtherGame = None,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    status = Status()
    for output in (svg_path, png):
        refuse_overwriting(output, files)
        refuse_other_format(output, ".svg", ".png")
    rules = override(game, options)
    puzzles = [only_puzzle(files, "--svg or --png", rules)] if svg_path or png else puzzles_in(files, rules)
    for index, puzzle in enumerate(status.accepted(puzzles)):
        position = puzzle.position
        if svg_path:
            _draw(puzzle, svg_path, is_png=svg_path.suffix.lower() == ".png")
        if png:
            _draw(puzzle, png, is_png=png.suffix.lower() != ".svg")
        if as_json:
            facts = {**position.standing, "position": position.to_dict()}
            facts["cannot_arise"] = [claim.name for claim in broken_invariants(position)]
            emit({"id": puzzle.id, **facts, "board": text.draw(position), "one_line": one_line(puzzle)})
            continue
        if line:
            say(one_line(puzzle))
            continue
        if index:
            say()
        show_heading(puzzle)
        say()
        show_board(position)
        say(scene.caption(position))
        for claim in broken_invariants(position):
            about = f" ({claim.about})" if claim.about else ""
            say(
                ("Note: ", "yellow"),
                f"this cannot arise in play: it breaks the proved property {claim.name}{about}.",
            )
    status.exit()


def _draw(puzzle: Puzzle, path: Path, is_png: bool) -> None:
    if is_png:
        from hive_solver.render.typesetting import as_png

        drawing = svg.draw(puzzle.position, puzzle.title, scene.demand(puzzle), scene.byline(puzzle))
        write_whole(path, as_png(drawing))
    else:
        write_whole(path, svg.draw(puzzle.position, puzzle.title))
