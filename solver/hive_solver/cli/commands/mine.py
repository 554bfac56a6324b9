from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.files.puzzle import as_line
from hive_model.files.writing import write_whole
from hive_solver.cli import arguments
from hive_solver.cli.output import emit, plural, say
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Status
from hive_solver.compose.fingerprints import diagram_fingerprint
from hive_solver.compose.mining import mine
from hive_solver.compose.recipe import Recipe
from hive_solver.render import scene

LENGTHS = [2, 3, 4]


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="GAMES...", callback=arguments.expanded, help="Game records, or puzzles with moves."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The set's file.")],
    win_in: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N", min=1, max=limits.TURNS, help="A length to look for.  [default: 2, 3 and 4]"
        ),
    ] = None,
    stipulation: arguments.Stipulation = "win",
    unique: arguments.Unique = "turn",
    keep_dull: arguments.KeepDull = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    timeout: Annotated[
        float | None, typer.Option(metavar="S", callback=arguments.seconds, help="Seconds for each game.")
    ] = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    refuse_overwriting(out, files, kind="puzzles")
    refuse_other_format(out, ".jsonl")
    if out.is_file() and out.stat().st_size and not force:
        raise InputError(f"{out} exists already", fix="add --force to replace it")
    status, lines, seen, games = Status(), list[str](), set[bytes](), 0
    with Progress("mining") as progress:
        for record in status.accepted(arguments.puzzles_in(files, arguments.override(game, options))):
            with status.about(record):
                if not record.moves:
                    raise InputError("this record has no moves", fix="list the game's moves under `moves`")
                games += 1
                asked = Recipe(
                    record.setup.game,
                    1,
                    source="played",
                    stipulation=stipulation,
                    unique=unique,
                    keep_dull=keep_dull,
                )
                for puzzle in mine(record, [replace(asked, win_in=n) for n in win_in or LENGTHS], timeout):
                    if (diagram := diagram_fingerprint(puzzle.game.rules, puzzle.position.state)) in seen:
                        continue
                    seen.add(diagram)
                    puzzle = replace(puzzle, id=f"m{len(seen):03}")
                    lines.append(as_line(puzzle, out))
                    with progress.hidden():
                        if as_json:
                            emit(puzzle.to_dict())
                        else:
                            missed = "found" if puzzle.meta["found"] else "missed"
                            say(
                                f"{puzzle.id}: {puzzle.source}: {scene.demand(puzzle)} ({missed} in the game)"
                            )
            progress.update(f"{plural(len(lines), 'puzzle')} in {plural(games, 'game')}")
    if lines:
        write_whole(out, "".join(lines))
    if games and not as_json:
        where = f", written to {out}" if lines else "; --keep-dull and --win-in 1 let more through"
        say(f"{plural(len(lines), 'puzzle')} in {plural(games, 'game')}{where}.")
    status.exit()
