from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from hive_model.core import limits
from hive_model.core.errors import InputError, Location
from hive_model.files.specs import find_spec
from hive_solver.audit.server import answer
from hive_solver.cli import arguments
from hive_solver.cli.output import emit
from hive_solver.cli.status import Status


def command(
    spec: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play this spec, whatever is asked for.")
    ] = None,
    timeout: arguments.Timeout = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:

    status, served, number = Status(), find_spec(spec) if spec else None, 0
    while line := sys.stdin.buffer.readline(limits.DOCUMENT_CHARACTERS + 1):
        number, rest = number + 1, line
        while rest and not rest.endswith(b"\n"):  # one request too long gets one refusal
            rest = sys.stdin.buffer.readline(limits.DOCUMENT_CHARACTERS)
        try:
            if text := line.decode("utf-8-sig", "replace").strip():
                emit(answer(text, served, timeout))
        except InputError as error:
            in_request = error.where is None or error.where.file == "<stdin>"
            placed = InputError(error.cause, Location("<stdin>", number), error.fix) if in_request else error
            emit({"error": str(placed)})
            status.refuse(placed)
    status.exit()
