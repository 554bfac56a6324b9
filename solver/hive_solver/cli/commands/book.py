from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from hive_model.core.errors import InputError
from hive_model.files.sources import PuzzleSource
from hive_model.files.writing import write_whole
from hive_solver.analysis.batch import Settings, Solved, solve_all
from hive_solver.booklet.book import bind
from hive_solver.booklet.lessons import lessons
from hive_solver.booklet.sheet import Order, Sheet, solved_sheet
from hive_solver.cli import arguments
from hive_solver.cli.output import complain, emit, plural, say
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Code, Status
from hive_solver.runtime.budget import LimitError
from hive_solver.runtime.workers import ordered_map


def command(
    files: arguments.Files,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The page to write; a name that ends in .pdf gets a PDF.")
    ],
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
    refuse_other_format(out, ".html", ".htm", ".pdf")
    status, sheets = Status(), []
    title = title or ("Puzzles" if str(files[0]) == "-" else PuzzleSource.named(files[0]).stem)
    if out.suffix.lower() == ".pdf":
        solved = solve_all(
            arguments.puzzles_in(files), Settings(engine, timeout), arguments.cores(jobs), scheduler
        )
        _print(solved, out, title, as_json)
    orders = [Order(puzzle, engine, timeout) for puzzle in status.accepted(arguments.puzzles_in(files))]
    with Progress(f"0 of {len(orders)} puzzles") as progress:
        results = ordered_map(
            solved_sheet, orders, jobs=arguments.cores(jobs), scheduler=scheduler, unanswered=_left_out
        )
        for sheet in status.accepted(results):
            if isinstance(sheet, LimitError):
                with progress.hidden():
                    complain(sheet, label="unknown")
                status.note(Code.UNKNOWN)
                continue
            sheets.append(sheet)
            progress.update(f"{len(sheets)} of {len(orders)} puzzles")
            with progress.hidden():
                _judge(status, sheet.id, sheet.misses, sheet.cut_short)
    if sheets:
        bound = {sheet.rules for sheet in sheets}
        games = (order.puzzle.game for order in orders if order.puzzle.game.rules.fingerprint in bound)
        write_whole(out, bind(sheets, title, lessons(games, Settings(engine, timeout))))
        if as_json:
            emit({"path": str(out), "puzzles": len(sheets)})
        else:
            say(f"{plural(len(sheets), 'puzzle')} in {out}. Open it in a browser to play or print.")
    status.exit()


def _left_out(order: Order, loss: LimitError) -> Sheet | InputError | LimitError:
    return LimitError(f"{order.puzzle.id} is left out: {loss}")


def _print(results: Iterable[Solved | InputError], out: Path, title: str, as_json: bool) -> NoReturn:
    from hive_solver.booklet.printed import printed

    status, solved = Status(), []
    with Progress("solving") as progress:
        for each in status.accepted(results):
            solved.append(each)
            progress.update(f"{len(solved)} solved")
            with progress.hidden():
                _judge(status, each.puzzle.id, each.solution.misses(each.puzzle), bool(each.solution.reason))
    if solved:
        write_whole(out, printed(solved, title))
        if as_json:
            emit({"path": str(out), "puzzles": len(solved)})
        else:
            say(f"{plural(len(solved), 'puzzle')} in {out}.")
    status.exit()


def _judge(status: Status, name: str, misses: list[str], cut_short: bool) -> None:
    for miss in misses:
        complain(f"{name}: {miss}", label="unexpected")
        status.note(Code.NEGATIVE)
    if cut_short:
        complain(f"{name}: a limit ran out, so its page is not complete", label="unknown")
        status.note(Code.UNKNOWN)
