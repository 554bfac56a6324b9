from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from hive_model.core.errors import InputError
from hive_model.files.game import Game, load_game
from hive_solver.cli import arguments
from hive_solver.cli.output import emit, plural, remark, say, table
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Status
from hive_solver.engines.tables.armies import material_named
from hive_solver.engines.tables.endings import Endings
from hive_solver.engines.tables.material import Material, tables_folder
from hive_solver.engines.tables.storage import TableFile, stored_tables
from hive_solver.engines.tables.tables import Tables
from hive_solver.runtime.budget import Budget, LimitError


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            callback=arguments.expanded,
            help="Build the tables for the pieces of these puzzles.",
        ),
    ] = None,
    pieces: Annotated[
        list[str] | None,
        typer.Option(metavar="SET", help='Build the table for these pieces of --game, as in "QW v QR".'),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what a build would need.")] = False,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    jobs: arguments.Jobs = None,
    scheduler: arguments.Scheduler = None,
    as_json: arguments.Json = False,
) -> None:
    named = load_game(game, arguments.pairs(options)) if game and (pieces or not files) else None
    if not named and (pieces or (options and not files)):
        raise InputError("no game is named", fix="add --game; `hive-solve games` lists them")
    if not files and not pieces:
        _list(list(stored_tables(named.rules if named else None)), as_json)
        return
    status, built = Status(), list[TableFile]()

    def wanted() -> Iterator[tuple[Game, Material]]:
        yield from [(named, material_named(named, text)) for text in pieces or ()] if named else ()
        for puzzle in status.accepted(arguments.puzzles_in(files or (), arguments.override(game, options))):
            yield puzzle.game, Material.of(puzzle.position)

    for each, material in dict.fromkeys(wanted()):
        endings = Tables(each, threads=arguments.cores(jobs)).endings
        try:
            _announce(endings, material, dry_run, as_json)
            if not dry_run:
                with Progress(material.name) as progress:
                    endings.build(material, Budget(), progress.update, scheduler)
                built.append(_stored(endings, material))
        except LimitError as error:
            status.refuse(
                InputError(
                    f"no table for {material.name}: {error}", fix="`outcome` may still settle a position"
                )
            )
    if built:
        _list(built, as_json)
    status.exit()


def _stored(endings: Endings, material: Material) -> TableFile:
    file = endings.file_of(material)
    if not file or not isinstance(file.source, Path):
        raise InputError(f"{tables_folder()} cannot be written", fix="set HIVE_SOLVE_CACHE to another folder")
    return file


def _announce(endings: Endings, material: Material, dry_run: bool, as_json: bool) -> None:
    needs = endings.needs(material, Budget())
    if dry_run and as_json:
        sizes = {"entries": needs.positions, "memory_bytes": needs.memory, "disk_bytes": needs.disk}
        emit({"pieces": material.name, "tables": needs.tables, **sizes})
    elif needs.tables:
        (say if dry_run else remark)(
            f"{material.name}: {plural(needs.tables, 'table')} to build, with {needs.positions:,} entries. "
            f"It needs up to {_size(needs.memory)} of memory, and about {_size(needs.disk)} of disk."
        )
    elif dry_run:
        say(f"{material.name}: built already.")


def _list(files: list[TableFile], as_json: bool) -> None:
    records = sorted((file.summary for file in files), key=lambda r: (r["game"], r["positions"], r["pieces"]))
    if as_json:
        for record in records:
            emit(record)
    elif records:
        table(["game", "pieces", "positions", "drawn", "longest win", "file"], map(_row, records))
        say(f"Kept in {tables_folder()}.")
    else:
        say("No tables yet. Build one with `hive-solve tables FILE`, or with --game and --pieces.")


def _row(record: dict[str, Any]) -> list[str]:
    game = " ".join([record["game"], *(f"{name}={value}" for name, value in record["options"].items())])
    drawn, longest = record["draws"] / max(1, record["positions"]), plural(record["longest"], "turn")
    return [
        game,
        record["pieces"],
        f"{record['positions']:,}",
        f"{drawn:.1%}",
        longest,
        _size(record["bytes"]),
    ]


def _size(size: int) -> str:
    return f"{size / 2**20:,.0f} MB" if size >= 10 << 20 else f"{-(-size // 1024):,} kB"
