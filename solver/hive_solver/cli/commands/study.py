from __future__ import annotations

from dataclasses import replace
from typing import Annotated

import typer

from hive_solver.analysis.batch import Settings
from hive_solver.cli import arguments
from hive_solver.cli.output import emit, say
from hive_solver.cli.progress import Progress
from hive_solver.cli.solutions import show_solution
from hive_solver.cli.status import Code, Status
from hive_solver.cli.studies import show_findings
from hive_solver.compose.workbench import study_puzzle


def command(
    files: arguments.Files,
    timeout: Annotated[
        float, typer.Option(metavar="S", callback=arguments.seconds, help="Seconds for each part.")
    ] = 20,
    engine: arguments.SolveEngine = "auto",
    jobs: arguments.Jobs = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    status, settings = Status(), Settings(engine, timeout)
    for index, puzzle in enumerate(
        status.accepted(arguments.puzzles_in(files, arguments.override(game, options)))
    ):
        with status.about(puzzle):
            with Progress(f"studying {puzzle.id}"):
                _, solution, session = settings.solve(puzzle, arguments.cores(jobs))
                found = study_puzzle(puzzle, solution, session, timeout)
            status.note(Code.UNKNOWN if solution.reason or found.ran_out else Code.DONE)
            if as_json:
                emit(solution.to_dict() | found.to_dict())
                continue
            if index:
                say()
            show_solution(
                puzzle, replace(solution, keys=[found.key] if found.key else [], line=[]), None, False
            )
            show_findings(found)
    status.exit()
