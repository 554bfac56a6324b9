from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from hive_model.proof.checker import check
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_board
from hive_solver.cli.output import emit, say
from hive_solver.cli.status import Code


def command(
    proof: Annotated[Path, typer.Argument(metavar="PROOF", help="A file that `solve --proof` wrote.")],
    as_json: arguments.Json = False,
) -> None:
    verdict = check(proof)
    if as_json:
        puzzle = verdict.puzzle.to_dict() | {"game": verdict.puzzle.game.name} if verdict.puzzle else None
        emit({"valid": verdict.valid, "claim": verdict.claim, "reason": verdict.reason, "puzzle": puzzle})
    else:
        if verdict.puzzle:
            show_board(verdict.puzzle.position)
        if verdict.claim:
            say(f"Claim: {verdict.claim}.")
        say(("The proof is valid.", "green") if verdict.valid else (f"NOT VALID: {verdict.reason}.", "red"))
    raise typer.Exit(Code.DONE if verdict.valid else Code.NEGATIVE)
