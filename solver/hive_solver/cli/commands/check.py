from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from hive_model.core.errors import InputError, Location
from hive_model.files.writing import write_whole
from hive_model.proof.checker import ProofCheck, examine
from hive_model.proof.trusted.replay import Witness
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_board, show_list
from hive_solver.cli.output import emit, say
from hive_solver.cli.status import Code, Status


def command(
    proofs: Annotated[
        list[Path],
        typer.Argument(metavar="PROOF...", callback=arguments.expanded, help="Files that `--proof` wrote."),
    ],
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Write each formula and its refutation there, as DIMACS and LRAT."
        ),
    ] = None,
    as_json: arguments.Json = False,
) -> None:
    if export and not export.is_dir():
        raise InputError("this is not a folder", Location(str(export)), "make it first")
    status, witness = Status(), _exporter(export) if export else None
    for number, path in enumerate(proofs):
        try:
            verdict = examine(path, witness)
        except InputError as error:
            status.refuse(error)
            continue
        status.note(Code.DONE if verdict.valid else Code.NEGATIVE)
        if as_json:
            puzzle = verdict.puzzle.to_dict() | {"game": verdict.puzzle.game.name} if verdict.puzzle else None
            record = {
                "valid": verdict.valid,
                "claim": verdict.claim,
                "reason": verdict.reason,
                "puzzle": puzzle,
            }
            emit(record | {"file": str(path), "state": verdict.state})
        else:
            if number:
                say()
            _show(path, verdict)
    status.exit()


def _show(path: Path, verdict: ProofCheck) -> None:
    if verdict.claim and verdict.puzzle and verdict.state:
        say((f"Claim: {verdict.claim}.", "bold"))
        show_board(verdict.puzzle.position)
        values = verdict.state.items()
        stated = [
            f"{name} = {' '.join(v) or 'none' if isinstance(v, list) else str(v).lower()}"
            for name, v in values
        ]
        show_list("state", stated, "; ")
        say(("id".ljust(10), "bold"), f"{verdict.puzzle.id[:80]!r} (free text, and no part of the claim)")
    say(("file".ljust(10), "bold"), repr(str(path)))
    say(("The proof is valid.", "green") if verdict.valid else (f"NOT VALID: {verdict.reason}.", "red"))


def _exporter(folder: Path) -> Witness:
    numbers = count(1)

    def export(clauses: list[list[int]], steps: Iterable[bytes]) -> None:
        name, variables = f"formula-{next(numbers)}", max(abs(lit) for clause in clauses for lit in clause)
        lines = (f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
        write_whole(folder / f"{name}.cnf", f"p cnf {variables} {len(clauses)}\n{''.join(lines)}")
        write_whole(folder / f"{name}.lrat", b"\n".join([*steps, b""]).decode())

    return export
