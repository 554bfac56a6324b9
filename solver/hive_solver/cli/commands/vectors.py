from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from hive_model.files.game import load_game
from hive_model.files.writing import write_whole
from hive_solver.audit.case import answer_for
from hive_solver.audit.sources import cases_of
from hive_solver.cli import arguments
from hive_solver.cli.output import emit, plural, say
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.runtime.budget import Budget


def command(
    game: arguments.GameName,
    option: arguments.GameOptions = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the audit's cases.")] = 0,
    cases: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many.  [default: 6000]")] = None,
    reachable_only: Annotated[
        bool, typer.Option("--reachable-only", help="Only games from the start.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE.jsonl", help="Default: standard output.")] = None,
    as_json: arguments.Json = False,
) -> None:

    refuse_overwriting(out, kind="positions")
    refuse_other_format(out, ".jsonl")
    rules = load_game(game, arguments.pairs(option))
    records = (
        {"format": 1, "id": f"{rules.name}-{number}", **case.request(), "expect": answer_for(case.position)}
        for number, case in enumerate(cases_of(rules, seed, cases, reachable_only, Budget()), 1)
    )
    if out is None:
        for record in records:
            emit(record)
        return
    with Progress("making cases"):
        lines = [json.dumps(record, separators=(",", ":")) + "\n" for record in records]
    write_whole(out, "".join(lines))
    if as_json:
        emit({"path": str(out), "cases": len(lines)})
    else:
        say(f"{plural(len(lines), 'case')} in {out}.")
