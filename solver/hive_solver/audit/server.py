"""The product's own side of the audit protocol."""

from __future__ import annotations

from hive_model.files.documents import parse_document
from hive_model.files.game import game_of
from hive_model.files.puzzle import parse_puzzle
from hive_model.spec.spec import Spec
from hive_solver.analysis.batch import solve
from hive_solver.audit.case import Record, answer_for


def answer(line: str, spec: Spec | None = None, timeout: float | None = None) -> Record:
    """`spec` is played whatever game the request names."""
    request = parse_document(line, "<stdin>")
    game = game_of(spec, request.entries().get("options")) if spec else None
    puzzle = parse_puzzle(request, "request", game=game)
    found = answer_for(puzzle.position)
    if puzzle.win_in is not None:
        solution = solve(puzzle, timeout=timeout)
        found |= {"verdict": solution.verdict, "win_in": solution.win_in, "keys": solution.keys}
    return found
