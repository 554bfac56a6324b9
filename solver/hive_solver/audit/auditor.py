"""The audit: ask, compare, shrink, and merge what has one cause."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from hive_model.core.errors import InputError
from hive_model.files.game import Game
from hive_model.files.puzzle import Puzzle
from hive_solver.audit import claims
from hive_solver.audit.case import AuditCase, Record, answer_for
from hive_solver.audit.compare import ENDS_EARLY, Mismatch, difference, malformed
from hive_solver.audit.process import EngineFaultError, EngineProcess
from hive_solver.audit.readings import Exchange, matching_reading
from hive_solver.audit.shrink import shrunk, size
from hive_solver.audit.sources import CASES, cases_of
from hive_solver.audit.targets import Coverage
from hive_solver.runtime.budget import Budget, LimitError

Adapter = Callable[[dict[str, Any]], Mapping[str, Any]]
PATIENCE_SECONDS = 5.0
CASES_AFTER_A_FINDING = 2000
_MOST_CAUSES = 10
_SHRUNK_FOR_A_CAUSE = 3
_SHRINK_SECONDS = 8
READING_SECONDS = 8


@dataclass
class AuditFinding:
    kind: str
    rule: str | None
    reason: str
    request: dict[str, Any]
    """A puzzle, as the engine was sent it."""
    expected: dict[str, Any]
    got: Any
    cases: int = 1
    """How many cases were put down to this cause."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class Audit:
    findings: list[AuditFinding] = field(default_factory=list)
    cases: int = 0
    claims: int = 0
    """The answers to "win in N" that were checked."""
    coverage: dict[str, int] = field(default_factory=dict)
    reading: dict[str, Any] | None = None
    """Options under which the engine gave no wrong answer at all."""
    reason: str | None = None
    """What ran out, if the audit was cut short."""


def audit_engine(
    game: Game,
    engine: Sequence[str] | Adapter,
    *,
    seed: int = 0,
    cases: int = CASES,
    reachable_only: bool = False,
    timeout: float | None = None,
) -> Audit:
    """`engine` is a command as a list of words, or a function from a request to its answer."""
    budget = Budget(timeout)
    stream = cases_of(game, seed, cases, reachable_only, budget)
    return Auditor(game, engine, budget, reachable_only).run(stream)


def assert_plays(
    game: Game,
    engine: Sequence[str] | Adapter,
    *,
    seed: int = 0,
    cases: int = CASES,
    reachable_only: bool = False,
) -> None:
    """For a test suite: fails with every finding, its rule and its request."""
    __tracebackhide__ = True
    audit = audit_engine(game, engine, seed=seed, cases=cases, reachable_only=reachable_only)
    if audit.findings:
        lines = [f"{f.kind} ({f.rule or 'protocol'}): {f.reason}\n    {f.request}" for f in audit.findings]
        raise AssertionError("\n".join([*lines, *([f"it plays {audit.reading}"] if audit.reading else [])]))


class Auditor:
    def __init__(
        self,
        game: Game,
        engine: Sequence[str] | Adapter,
        budget: Budget,
        from_start: bool = False,
        patience: float = PATIENCE_SECONDS,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        if isinstance(engine, str) or not engine:
            raise InputError("no engine is named", None, "give its program and arguments as separate words")
        self._game, self._budget, self._from_start, self._progress = game, budget, from_start, progress
        self._engine: Adapter = engine if callable(engine) else EngineProcess(engine, patience)
        self._audit, self._coverage = Audit(), Coverage(game)
        self._right: list[AuditCase] = []
        self._exchanges: dict[bool, list[Exchange]] = {True: [], False: []}
        self._failures: dict[tuple[str, str | None], list[AuditCase]] = {}

    def run(
        self,
        cases: Iterable[AuditCase],
        after_a_finding: int = CASES_AFTER_A_FINDING,
        replayed: Puzzle | None = None,
    ) -> Audit:
        """With `replayed`, only that puzzle's own claim is put, and nothing is shrunk."""
        audit = self._audit
        with ExitStack() as stack:
            if isinstance(self._engine, EngineProcess):
                stack.enter_context(closing(self._engine))
            try:
                self._ask_all(iter(cases), after_a_finding)
                if not self._failures and not audit.findings:
                    self._check_claims(replayed)
            except LimitError as limit:
                audit.reason = str(limit)
            self._progress("shrinking")
            self._explain(Budget(0 if replayed else _SHRINK_SECONDS))
        if audit.findings and not replayed and self._exchanges[False]:
            audit.reading = matching_reading(
                self._game, self._exchanges[False], self._exchanges[True], Budget(READING_SECONDS)
            )
        audit.coverage = dict(self._coverage.counts)
        return audit

    def _ask(self, request: Record) -> Any:
        if isinstance(self._engine, EngineProcess):
            return self._engine(request)
        try:
            answer = self._engine(copy.deepcopy(request))
        except Exception as error:
            raise EngineFaultError("crash", f"it raised {error!r}") from None
        if not isinstance(answer, Mapping):
            return answer
        return {
            name: list(value) if isinstance(value, set | frozenset | tuple) else value
            for name, value in answer.items()
        }

    def _examine(self, case: AuditCase) -> tuple[Mismatch | None, Any]:
        try:
            got = self._ask(case.request())
        except EngineFaultError as fault:
            return Mismatch(fault.kind, None, str(fault)), None
        return difference(case, got), got

    def _ask_all(self, cases: Iterator[AuditCase], left: int) -> None:
        for case in cases:
            self._budget.check()
            self._audit.cases += 1
            self._progress(f"{self._audit.cases:,} cases, {len(self._failures)} kinds of difference")
            self._coverage.note(case)
            found, got = self._examine(case)
            chatter = self._engine.chatter if isinstance(self._engine, EngineProcess) else None
            if chatter and got is not None and not self._has("chatter"):
                reason = f"it wrote {chatter} on standard output; only answers go there"
                self._note(case, Mismatch("chatter", None, reason), None)
            if not malformed(got):
                self._exchanges[not found].append((case.request(), got))
            if not found:
                self._right.append(case)
            elif found.kind in ("hang", "flood", "half-line", "memory", "malformed"):
                self._note(case, found, got)  # asking again would be slow, and teach nothing
                return
            else:
                self._failures.setdefault(found[:2], []).append(case)
                left = 0 if found.kind == "crash" else left
            left -= bool(self._failures)
            if left < 0:
                return

    def _has(self, kind: str) -> bool:
        return any(finding.kind == kind for finding in self._audit.findings)

    def _note(self, case: AuditCase, found: Mismatch, got: Any, cases: int = 1) -> None:
        self._audit.findings.append(
            AuditFinding(*found, case.request(), answer_for(case.position), got, cases)
        )

    def _explain(self, budget: Budget) -> None:
        """Shrink the failures, and report one finding for each rule and kind of mismatch."""
        smallest: dict[tuple[str, str | None], tuple[AuditCase, Mismatch, Any]] = {}
        counts: dict[tuple[str, str | None], int] = {}
        for failures in sorted(self._failures.values(), key=len, reverse=True)[:_MOST_CAUSES]:
            case, found, got = min(self._shrink(failures, budget), key=lambda result: size(result[0]))
            counts[found[:2]] = counts.get(found[:2], 0) + len(failures)
            if found[:2] not in smallest or size(case) < size(smallest[found[:2]][0]):
                smallest[found[:2]] = case, found, got
        if ENDS_EARLY in smallest:
            for cause, (_, found, got) in list(smallest.items()):
                if cause != ENDS_EARLY and found.kind in ("missing-move", "turn") and not got["moves"]:
                    counts[ENDS_EARLY] += counts[cause]
                    del smallest[cause]
        for cause, result in smallest.items():
            self._note(*result, counts[cause])

    def _shrink(self, failures: list[AuditCase], budget: Budget) -> Iterator[tuple[AuditCase, Mismatch, Any]]:
        def ends_early(case: AuditCase) -> bool | None:
            """None if the engine is right. Shrinking must not turn missing moves into an end, or back."""
            found = self._examine(case)[0]
            return None if found is None else found[:2] == ENDS_EARLY

        def fails_alike(is_early: bool, case: AuditCase) -> bool:
            return ends_early(case) == is_early

        for number, failure in enumerate(sorted(failures, key=size)[:_SHRUNK_FOR_A_CAUSE]):
            if number and not budget.remaining:
                return
            wrong = (case for case in failure.prefixes() if budget.remaining and ends_early(case) is not None)
            first = next(wrong, failure)
            fails = partial(fails_alike, bool(ends_early(first)))
            case = shrunk(first, fails, self._from_start, budget)
            found, got = self._examine(case)
            yield (
                case,
                found or Mismatch("unstable", None, "it was wrong once, and right when asked again"),
                got,
            )

    def _check_claims(self, replayed: Puzzle | None) -> None:
        """Check the engine's answers to "win in N". One that ignores or rejects `win_in` is not faulted."""
        if not self._right or (replayed and replayed.win_in is None):
            return
        first = self._right[0]
        with suppress(EngineFaultError):
            probe = self._ask(first.request() | {"player": first.position.to_move, "win_in": 0})
            if isinstance(probe, dict) and "verdict" in probe:
                self._put_claims(
                    claims.replayed(first, replayed, self._budget)
                    if replayed
                    else claims.questions(self._right, self._budget)
                )

    def _put_claims(self, questions: Iterable[claims.WinClaim]) -> None:
        for case, puzzle, truth in questions:
            self._budget.check()
            self._progress("checking its wins in N")
            request = case.request() | {"player": puzzle.player, "win_in": puzzle.win_in}
            expected = {"verdict": truth.verdict, "win_in": truth.win_in}
            try:
                got = self._ask(request)
            except EngineFaultError as fault:
                self._audit.findings.append(
                    AuditFinding(fault.kind, "win-in", str(fault), request, expected, None)
                )
                return
            self._audit.claims += 1
            if isinstance(got, dict) and (reason := claims.false_claim(puzzle, truth, got, self._budget)):
                self._audit.findings.append(AuditFinding("claim", "win-in", reason, request, expected, got))
                return
