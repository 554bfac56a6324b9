"""`--proof PATH`: a file for one puzzle, or a folder for several."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hive_model.core.errors import InputError
from hive_model.files.puzzle import Override, Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.cli import arguments
from hive_solver.cli.output_formats import refuse_other_format
from hive_solver.cli.overwriting import refuse_overwriting

if TYPE_CHECKING:
    from collections.abc import Iterable

ProofPath = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="Write a proof for `check`; for several puzzles, into this folder."),
]


def puzzles_to_prove(
    files: list[Path], proof: Path | None, rules: Override | None
) -> Iterable[Puzzle | InputError]:
    refuse_overwriting(proof, files)
    refuse_other_format(proof, ".json")
    if proof and not proof.is_dir():
        return [arguments.only_puzzle(files, "--proof with a file's name, not a folder's,", rules)]
    return arguments.puzzles_in(files, rules)


class ProofWriter:
    """Each method writes one proof, and returns its `path` and `claim`."""

    def __init__(self, path: Path, timeout: float | None) -> None:
        self._path, self._timeout = path, timeout
        self._names: set[str] = set()

    def of_solution(self, puzzle: Puzzle, solution: Solution, session: Session) -> dict[str, Any]:
        from hive_solver.analysis.proof.writing import write_proof

        path, budget = self._path_for(puzzle), session.budget(self._timeout)
        return {
            "path": str(path),
            "claim": write_proof(puzzle, solution, path, session=session, budget=budget),
        }

    def of_verdict(
        self, puzzle: Puzzle, winner: str | None, within: int | None, safe: dict[str, int], session: Session
    ) -> dict[str, Any]:
        """A win, with as much of "no sooner" as `safe` holds; or, without a winner, a draw."""
        from hive_solver.analysis.proof.writing import write_draw_proof

        if winner is not None and within is not None:
            solution = Solution(
                puzzle.id, "win", winner, within, safe[winner], least=safe[winner] >= within - 1
            )
            return self.of_solution(replace(puzzle, player=winner, win_in=within), solution, session)
        path, budget = self._path_for(puzzle), session.budget(self._timeout)
        return {"path": str(path), "claim": write_draw_proof(puzzle, path, session=session, budget=budget)}

    def _path_for(self, puzzle: Puzzle) -> Path:
        if not self._path.is_dir():
            return self._path
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", puzzle.id)[:80]
        while name.lower() in self._names:
            name += f"-{len(self._names) + 1}"
        self._names.add(name.lower())
        return self._path / f"{name}.proof.json"


def proof_notes(written: dict[str, Any]) -> list[str]:
    return [f"Proved: {written['claim']}", f"To check it: hive-solve check {written['path']}"]
