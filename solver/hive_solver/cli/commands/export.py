from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

from hive_model.files.writing import write_whole
from hive_solver.analysis.export import moves_formula, win_formula
from hive_solver.cli import arguments
from hive_solver.cli.output import emit, say
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.runtime.budget import Budget

CP_SAT_SUFFIXES = (".pbtxt", ".textproto", ".txt")


def command(
    file: arguments.File,
    question: Annotated[
        Literal["win", "moves"],
        typer.Option(case_sensitive=False, help="The puzzle's win in N, or the legal moves of its position."),
    ] = "win",
    form: Annotated[
        Literal["smtlib", "cpsat"] | None,
        typer.Option(
            "--format", case_sensitive=False, help="[default: cpsat for a .pbtxt file, else smtlib]"
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Write to this file.")] = None,
    timeout: arguments.Timeout = None,
    as_json: arguments.Json = False,
) -> None:
    refuse_overwriting(out, [file])
    refuse_other_format(out, ".smt2", ".pbtxt")
    puzzle = arguments.only_puzzle([file], "export")
    form = form or ("cpsat" if out and out.suffix.lower() in CP_SAT_SUFFIXES else "smtlib")
    formula = (win_formula if question == "win" else moves_formula)(puzzle, Budget(timeout))
    text = formula.smt_lib() if form == "smtlib" else formula.cp_sat()
    if out:
        write_whole(out, text)
    if as_json:
        record = {"id": puzzle.id, "question": question, "format": form, "meaning": formula.meaning}
        emit(record | ({"path": str(out)} if out else {"text": text}))
    elif out:
        say(f"Wrote {out}: {formula.variables:,} variables, {len(formula.clauses):,} clauses.")
        say(formula.meaning)
    else:
        for line in text.splitlines():
            say(line)
