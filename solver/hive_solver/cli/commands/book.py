from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from hive_model.files.writing import write_whole
from hive_solver.analysis.batch import Settings
from hive_solver.booklet.book import bind
from hive_solver.booklet.lessons import lessons
from hive_solver.booklet.sheet import Order, solved_sheet
from hive_solver.cli import arguments
from hive_solver.cli.output import complain, emit, plural, say
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Code, Status
from hive_solver.runtime.workers import ordered_map


def command(
    files: arguments.Files,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="[default: the first file's name]")
    ] = None,
    timeout: arguments.Timeout = None,
    engine: arguments.SolveEngine = "auto",
    jobs: arguments.Jobs = None,
    scheduler: arguments.Scheduler = None,
    as_json: arguments.Json = False,
) -> None:
    refuse_overwriting(out, files)
    status, sheets = Status(), []
    orders = [Order(puzzle, engine, timeout) for puzzle in status.accepted(arguments.puzzles_in(files))]
    with Progress(f"0 of {len(orders)} puzzles") as progress:
        results = ordered_map(solved_sheet, orders, jobs=arguments.cores(jobs), scheduler=scheduler)
        for sheet in status.accepted(results):
            sheets.append(sheet)
            progress.update(f"{len(sheets)} of {len(orders)} puzzles")
            with progress.hidden():
                for miss in sheet.misses:
                    complain(f"{sheet.id}: {miss}", label="unexpected")
                    status.note(Code.NEGATIVE)
                if sheet.cut_short:
                    complain(f"{sheet.id}: the time ran out, so its page is not complete", label="unknown")
                    status.note(Code.UNKNOWN)
    if sheets:
        bound = {sheet.rules for sheet in sheets}
        games = (order.puzzle.game for order in orders if order.puzzle.game.rules.fingerprint in bound)
        title = title or ("Puzzles" if str(files[0]) == "-" else files[0].stem)
        write_whole(out, bind(sheets, title, lessons(games, Settings(engine, timeout))))
        if as_json:
            emit({"path": str(out), "puzzles": len(sheets)})
        else:
            say(f"{plural(len(sheets), 'puzzle')} in {out}. Open it in a browser to play or print.")
    status.exit()
