from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import typer

from hive_model.core.errors import InputError
from hive_model.files.game import load_game
from hive_model.files.puzzle import load_puzzles
from hive_solver.cli import arguments
from hive_solver.cli.output import complain, emit, plural, remark, say
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress, clock
from hive_solver.cli.status import Code, Status
from hive_solver.compose.generator import Generator
from hive_solver.compose.recipe import Recipe
from hive_solver.compose.sets import SetFile
from hive_solver.runtime.budget import LimitError

Words = list[str] | None


def command(
    game: arguments.GameName,
    win_in: Annotated[int, typer.Option(metavar="N", help="Each puzzle wins in exactly N.")],
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The set's file.")],
    count: Annotated[int, typer.Option(metavar="K", min=1, help="How many puzzles.")] = 10,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same set.")] = 0,
    option: arguments.GameOptions = None,
    player: Annotated[str | None, typer.Option(metavar="P", help="Who is to play and win.")] = None,
    source: Annotated[
        Literal["auto", "played", "composed"],
        typer.Option(help="auto composes where played games yield little."),
    ] = "auto",
    stipulation: arguments.Stipulation = "win",
    unique: arguments.Unique = "turn",
    where: Annotated[str | None, typer.Option(metavar="CONDITION", help="In the spec language.")] = None,
    material: Annotated[
        Words, typer.Option(metavar="NAME=A..B", help="Bounds on a variable, or on all `pieces`.")
    ] = None,
    theme: Annotated[Words, typer.Option(metavar="NAME", help="Must show; `games` lists them.")] = None,
    difficulty: Annotated[
        Words, typer.Option(metavar="GRADE", help="An estimate: easy, medium, hard or fiendish.")
    ] = None,
    no_duals: Annotated[bool, typer.Option("--no-duals", help="One way to win at every later turn.")] = False,
    no_early_duals: Annotated[
        bool, typer.Option("--no-early-duals", help="The same, except at the winning turn.")
    ] = False,
    margin: Annotated[int, typer.Option(metavar="M", help="No second key wins even in N + M.")] = 0,
    keep_dull: arguments.KeepDull = False,
    tables: Annotated[
        bool, typer.Option("--tables", help="Use the tables of endings that are built.")
    ] = False,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", callback=arguments.expanded, help="Repeat no position of this file."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a set that was begun.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="S", callback=arguments.seconds, help="Give up after S seconds without a new puzzle."
        ),
    ] = None,
    jobs: arguments.Jobs = None,
    scheduler: arguments.Scheduler = None,
    as_json: arguments.Json = False,
) -> None:
    if resume and force:
        raise InputError("--resume keeps the file and --force replaces it", fix="give one of them")
    refuse_overwriting(out, exclude or [], kind="puzzles")
    refuse_other_format(out, ".jsonl")
    recipe = Recipe(
        game=load_game(game, arguments.pairs(option)),
        win_in=win_in,
        seed=seed,
        player=player,
        source=source,
        where=where,
        material=tuple(material or ()),
        themes=_names(theme),
        grades=_names(difficulty),
        no_duals=no_duals,
        margin=margin,
        keep_dull=keep_dull,
        stipulation=stipulation,
        unique=unique,
        no_early_duals=no_early_duals,
        tables=tables,
    )
    generator = Generator(recipe, jobs=arguments.cores(jobs), scheduler=scheduler, patience=timeout)
    for file in exclude or ():
        for puzzle in load_puzzles(file):
            generator.exclude(puzzle)
    status = Status()
    with SetFile(out, "resume" if resume else "replace" if force else "refuse") as set_file:
        for puzzle in set_file.earlier():
            generator.resume_after(puzzle)
        try:
            _fill(set_file, generator, count, as_json)
        except LimitError as error:
            complain(f"found {generator.found} of {count}: {error}", label="stopped")
            status.note(Code.UNKNOWN)
    if generator.ran_out:
        remark(f"{plural(generator.ran_out, 'attempt')} ran out of time; another run may differ.")
    if generator.found and not as_json:
        say(f"{plural(generator.found, 'puzzle')} in {out}. `hive-solve book` makes a page of them.")
    status.exit()


def _names(given: Words) -> tuple[str, ...]:
    return tuple(name.strip() for names in given or () for name in names.split(","))


def _fill(set_file: SetFile, generator: Generator, count: int, as_json: bool) -> None:
    earlier = generator.found
    with Progress(f"{earlier} of {count}") as progress, closing(generator.puzzles()) as puzzles:
        while generator.found < count:
            puzzle = next(puzzles)
            set_file.add(puzzle)
            rate = (generator.found - earlier) / progress.elapsed
            left = clock((count - generator.found) / rate)
            progress.update(f"{generator.found} of {count}, {60 * rate:.3g} a minute, about {left} left")
            if as_json:
                with progress.hidden():
                    emit(puzzle.to_dict())
