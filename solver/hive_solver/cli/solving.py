"""What `solve` does with each solution: the report, the cross-check, the proof, the page, the printing."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hive_model.core.errors import InputError
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.batch import Settings
from hive_solver.analysis.report import Report, report
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.cli.output import complain, emit, say
from hive_solver.cli.progress import Progress
from hive_solver.cli.proofs import ProofWriter, proof_notes
from hive_solver.cli.solutions import show_solution
from hive_solver.cli.status import Code, Status
from hive_solver.runtime.budget import Budget

if TYPE_CHECKING:
    from hive_solver.booklet.sheet import Sheet

DEFENCES_SECONDS = 2.0
"""The most spent on listing defences that nobody asked for."""


def _cut_short(solution: Solution) -> bool:
    return solution.verdict == "unknown" or solution.reason is not None


@dataclass
class Run:
    progress: Progress
    settings: Settings
    full_report: bool
    proof: Path | None
    html: bool
    cross_check: bool
    as_json: bool
    status: Status = field(default_factory=Status)
    sheets: list[Sheet] = field(default_factory=list)
    done: int = 0

    @property
    def tally(self) -> str:
        return f"{self.done} done, " if self.done else ""

    def finish(self, puzzle: Puzzle, solution: Solution, session: Session) -> None:
        record, studied = solution.to_dict(), None
        faults = [("unexpected", miss) for miss in solution.misses(puzzle)]
        notes: list[str] = []
        with self.status.about(puzzle):
            studied = self._report(puzzle, solution, session)
            if studied and self.full_report:
                record["report"] = studied.to_dict()
        if self.cross_check:
            with self.status.about(puzzle):
                faults += self._cross_check(puzzle, record, notes)
        if self._writer and solution.verdict != "unknown":
            with self.status.about(puzzle):
                self.progress.update(f"{self.tally}writing the proof")
                record["proof"] = written = self._writer.of_solution(puzzle, solution, session)
                notes += proof_notes(written)
        if self.html:
            with self.status.about(puzzle):
                self._add_sheet(puzzle, solution, session, notes)
        with self.progress.hidden():
            if self.as_json:
                emit(record)
            else:
                if self.done:
                    say()
                show_solution(puzzle, solution, studied, self.full_report)
                for note in notes:
                    say(note)
            for label, fault in faults:
                complain(f"{puzzle.where or puzzle.id}: {fault}", label=label)
        self.status.note(Code.NEGATIVE if faults else Code.UNKNOWN if _cut_short(solution) else Code.DONE)
        self.done += 1

    def _report(self, puzzle: Puzzle, solution: Solution, session: Session) -> Report | None:
        if puzzle.stipulation != "win":
            if self.full_report:
                cause = f"--report is about a forced win, and this puzzle asks `{puzzle.stipulation}`"
                raise InputError(cause, fix="`hive-solve study` shows its whole solution")
            return None
        if not self.full_report and (
            self.as_json or self.settings.plan or solution.reason or not solution.win_in
        ):
            return None
        self.progress.update(f"{self.tally}studying the defences")
        budget = Budget(None if self.full_report else DEFENCES_SECONDS, session.budget(self.settings.timeout))
        studied = report(puzzle, solution, session, budget, brief=not self.full_report)
        if self.full_report and not budget.remaining:
            self.status.note(Code.UNKNOWN)
        return studied

    def _cross_check(
        self, puzzle: Puzzle, record: dict[str, object], notes: list[str]
    ) -> list[tuple[str, str]]:
        from hive_solver.analysis.cross_check import cross_check

        self.progress.update(f"{self.tally}cross-checking")
        checked = cross_check(puzzle, timeout=self.settings.timeout, all_keys=self.settings.all_keys)
        verdicts = [{"engine": s.engine, "verdict": s.verdict, "win_in": s.win_in} for s in checked.solutions]
        record["cross_check"] = {"engines": verdicts, "disagreements": list(checked.disagreements)}
        said = (
            f"{s.engine} {s.verdict}{'' if s.win_in is None else f' in {s.win_in}'}"
            for s in checked.solutions
        )
        notes.append(f"Cross-check: {', '.join(said)}.")
        if any(solution.verdict == "unknown" for solution in checked.solutions):
            self.status.note(Code.UNKNOWN)
        return [("ENGINES DISAGREE", str(disagreement)) for disagreement in checked.disagreements]

    @cached_property
    def _writer(self) -> ProofWriter | None:
        return ProofWriter(self.proof, self.settings.timeout) if self.proof else None

    def _add_sheet(self, puzzle: Puzzle, solution: Solution, session: Session, notes: list[str]) -> None:
        from hive_solver.booklet.sheet import make_sheet

        self.progress.update(f"{self.tally}making the page")
        self.sheets.append(make_sheet(puzzle, solution, session, self.settings.timeout))
        if self.sheets[-1].cut_short:
            notes.append("A limit ran out, so its page is not complete.")
            self.status.note(Code.UNKNOWN)
