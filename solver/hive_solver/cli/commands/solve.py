from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from hive_model.core.errors import InputError
from hive_model.files.writing import write_whole
from hive_solver.analysis.batch import Settings, solve_all
from hive_solver.cli import arguments
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.cli.proofs import ProofPath, puzzles_to_prove
from hive_solver.cli.solving import Run


def command(
    files: arguments.Files,
    engine: arguments.SolveEngine = "auto",
    timeout: arguments.Timeout = None,
    jobs: arguments.Jobs = None,
    all_keys: Annotated[bool, typer.Option("--all-keys", help="Find every key, not just one.")] = False,
    full_report: Annotated[
        bool, typer.Option("--report", help="The composer's report: cooks, defences, duals and tries.")
    ] = False,
    proof: ProofPath = None,
    html: Annotated[Path | None, typer.Option(metavar="PATH", help="Write a page to play it on.")] = None,
    cross_check: Annotated[
        bool, typer.Option("--cross-check", help="Run every engine, and fail if two disagree.")
    ] = False,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Restrict the attacker to this plan's moves.")
    ] = None,
    scheduler: arguments.Scheduler = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    if plan and (full_report or html):
        raise InputError("--report and --html weigh every move, and --plan only some", fix="leave one out")
    for output in (proof, html):
        refuse_overwriting(output, [*files, *filter(None, [plan])])
    refuse_other_format(html, ".html", ".htm")
    puzzles = puzzles_to_prove(files, proof, arguments.override(game, options))
    settings = Settings(engine, timeout, all_keys, plan)
    with Progress("solving") as progress:
        run = Run(progress, settings, full_report, proof, bool(html), cross_check, as_json)
        results = solve_all(
            puzzles,
            settings,
            arguments.cores(jobs),
            scheduler,
            lambda turns: progress.update(f"{run.tally}looking for a win in {turns}"),
        )
        for result in results:
            if isinstance(result, InputError):
                with progress.hidden():
                    run.status.refuse(result)
            else:
                run.finish(*result)
            progress.update(f"{run.tally}solving")
    if html and run.sheets:
        from hive_solver.booklet.book import bind

        first = run.sheets[0]
        write_whole(
            html, bind(run.sheets, (first.title or first.id) if len(run.sheets) == 1 else files[0].stem)
        )
    run.status.exit()
