"""All that `study` finds out about a position of one's own."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any, TypeVar

from hive_model.core.rules import Turn
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.report import MOST_STATES, Defence, parsed_moves
from hive_solver.analysis.saving import threats_to
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution, after_turn
from hive_solver.analysis.solution_tree import Branch, TreeWriter
from hive_solver.analysis.study import Study
from hive_solver.compose.quality import Appraisal
from hive_solver.compose.soundness import Examiner, Flaw
from hive_solver.compose.variants import Variant, Variants, flaw_name
from hive_solver.runtime.budget import LimitError

T = TypeVar("T")
MOST_REPAIRS, MOST_TWINS = 5, 5


@dataclass
class Findings:
    key: list[str] = field(default_factory=list)
    """The composer's own, if `expect` names one that works."""
    flaw: str | None = None
    difficulty: dict[str, Any] | None = None
    themes: list[str] = field(default_factory=list)
    set_play: list[Defence] = field(default_factory=list)
    tree: list[Branch] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)
    repairs: list[Variant] = field(default_factory=list)
    twins: list[Variant] = field(default_factory=list)
    omitted: dict[str, str] = field(default_factory=dict)
    """For each part that may be incomplete, why."""
    ran_out: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "ran_out"}


def study_puzzle(puzzle: Puzzle, solution: Solution, session: Session, seconds: float | None) -> Findings:
    """Each part has so many seconds. A puzzle with no solution has at most a tree."""
    bench = _Bench(puzzle, solution, session, seconds)
    if solution.reason or puzzle.position.is_finished or solution.verdict == "no-win":
        return bench.found
    bench.attempt("tree", bench.tree)
    if solution.verdict == "lost" or (solution.verdict == "saved" and not solution.keys):
        return bench.found
    if puzzle.stipulation == "win" and solution.keys:
        bench.attempt("difficulty", bench.appraise)
        bench.attempt("set_play", bench.set_play)
    bench.attempt("flaw", bench.examine)
    if puzzle.moves and puzzle.game.rules.repetition:
        bench.found.omitted["variants"] = "a change would alter the history that repetitions are counted in"
        return bench.found
    for name, part in (("idle", bench.idle), ("repairs", bench.repairs), ("twins", bench.twins)):
        if bench.flaw is None and name != "twins":
            bench.found.omitted[name] = "its own soundness is not settled"
        else:
            bench.attempt(name, part)
    return bench.found


class _Bench:
    def __init__(self, puzzle: Puzzle, solution: Solution, session: Session, seconds: float | None) -> None:
        turns = solution.searched if solution.win_in is None else solution.win_in
        self._puzzle, self._solution, self._seconds = replace(puzzle, win_in=turns), solution, seconds
        self._study, self._start = Study(session), puzzle.position.ask(puzzle.player, turns)
        self._examiner = Examiner(self._study, puzzle.stipulation, self._start.attacker, turns)
        intended = (key for key in puzzle.expect.get("keys", ()) if key not in solution.false_keys)
        key = (
            next((key for key in intended if after_turn(puzzle.position, key)), None)
            if solution.keys
            else None
        )
        self.found = Findings(key or next(iter(solution.keys), []))
        self._key: Turn = parsed_moves(puzzle.position, self.found.key)
        self.flaw: Flaw | None = None

    def attempt(self, name: str, part: Callable[[], None]) -> None:
        self._study.budget = self._study.session.budget(self._seconds)
        try:
            part()
        except LimitError as limit:
            self.found.omitted[name] = str(limit)
            self.found.ran_out |= not self._study.budget.remaining

    def tree(self) -> None:
        writer, start, into = TreeWriter(self._study), self._start, self.found.tree
        if self._puzzle.stipulation == "save":
            writer.saves(start, threats_to(self._puzzle.game, start.state, start.turns), into)
        elif self._puzzle.stipulation == "help":
            writer.helped_win(start, into)
        else:
            writer.forced_win(start, into, self._key)
        if writer.gap:
            self.found.omitted["tree"] = writer.gap

    def appraise(self) -> None:
        appraisal = Appraisal(self._study, self._start, self._key)
        self.found.themes, self.found.difficulty = appraisal.themes, appraisal.difficulty._asdict()

    def set_play(self) -> None:
        """The defences that would already be met in time, if the attacker could pass."""
        study = self._study
        passed = study.skip(self._start).within(self._start.turns - 1)
        if passed.is_settled or passed.attacking:
            return
        replies, complete = study.replies(passed, MOST_STATES)
        for reply, result in replies:
            if (least := study.least(result)) is not None:
                answers = [study.written(study.fastest_turn(result))] if least else []
                self.found.set_play.append(Defence(study.written(reply), least, answers))
        if not complete:
            self.found.omitted["set_play"] = "only the shortest defences were tried"

    def examine(self) -> None:
        self.flaw = self._examiner.flaw(self._start.state, self._key)
        self.found.flaw = flaw_name(self.flaw)

    def idle(self) -> None:
        _collect(self._variants().idle(self.flaw or Flaw.NONE), self.found.idle)

    def repairs(self) -> None:
        if self.flaw:
            _collect(islice(self._variants().repairs(self.flaw), MOST_REPAIRS), self.found.repairs)

    def twins(self) -> None:
        if self._key:
            _collect(islice(self._variants().twins(), MOST_TWINS), self.found.twins)

    def _variants(self) -> Variants:
        return Variants(self._puzzle, self._examiner, self._key)


def _collect(items: Iterable[T], into: list[T]) -> None:
    """One at a time, so that a limit keeps those that came before it."""
    for item in items:
        into.append(item)
