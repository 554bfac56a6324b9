from __future__ import annotations

import json
import shlex
import signal
import sys
import threading
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import typer

from hive_model.core.errors import InputError
from hive_model.files.game import Game, load_game
from hive_model.files.puzzle import load_puzzle
from hive_model.files.writing import write_whole
from hive_solver.audit.auditor import Audit, AuditFinding, Auditor
from hive_solver.audit.case import AuditCase
from hive_solver.audit.sources import cases_of
from hive_solver.audit.targets import ENOUGH
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_board, show_list
from hive_solver.cli.junit import Test, junit_xml
from hive_solver.cli.output import emit, plural, say, table
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Code
from hive_solver.render.scene import option_text
from hive_solver.runtime.budget import Budget

FOLDER = Path("audit-findings")


def command(
    engine: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="The engine; no shell is used.")
    ],
    game: Annotated[
        str | None, typer.Option(metavar="GAME", help="A shipped game, or a spec's path.")
    ] = None,
    option: arguments.GameOptions = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same cases.")] = 0,
    cases: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many to ask.  [default: 6000]")
    ] = None,
    reachable_only: Annotated[
        bool, typer.Option("--reachable-only", help="Only games from the start.")
    ] = False,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Ask just this saved finding.")] = None,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where findings are saved.")] = FOLDER,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    patience: Annotated[
        float, typer.Option(metavar="S", callback=arguments.seconds, help="For one answer.")
    ] = 5.0,
    timeout: arguments.Timeout = None,
    as_json: arguments.Json = False,
) -> None:

    if (game is None) == (replay is None):
        raise InputError("audit takes either --game or --replay", fix="a saved finding names its own game")
    refuse_overwriting(junit)
    if threading.current_thread() is threading.main_thread():  # so that the engine is ended with us
        for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    puzzle, budget = load_puzzle(replay) if replay else None, Budget(timeout)
    rules = puzzle.game if puzzle else load_game(game or "", arguments.pairs(option))
    with Progress("making cases") as progress:
        stream = [AuditCase.of(puzzle)] if puzzle else cases_of(rules, seed, cases, reachable_only, budget)
        audit = Auditor(rules, engine, budget, reachable_only, patience, progress.update).run(
            stream, replayed=puzzle
        )
    for finding in audit.findings:
        file = replay or _save(finding, out)
        again = shlex.join(["hive-solve", "audit", "--replay", str(file), "--", *engine])
        if as_json:
            emit({**finding.to_dict(), "file": str(file), "replay": again})
        else:
            _show(finding, again)
    if junit:
        write_whole(junit, _junit(rules, audit))
    _summarise(audit, as_json, with_coverage=not replay)
    raise typer.Exit(Code.NEGATIVE if audit.findings else Code.UNKNOWN if audit.reason else Code.DONE)


def _save(finding: AuditFinding, folder: Path) -> Path:
    """Named by its content, so that no earlier finding is ever replaced."""

    meta = {"kind": finding.kind, "rule": finding.rule, "expected": finding.expected, "got": finding.got}
    text = json.dumps({"format": 1, "title": finding.reason, **finding.request, "meta": meta}) + "\n"
    path = folder / f"{finding.kind}-{sha256(text.encode()).hexdigest()[:8]}.json"
    write_whole(path, text)
    return path


def _show(finding: AuditFinding, again: str) -> None:
    say((f"{finding.kind}{f' ({finding.rule})' if finding.rule else ''}: ", "bold red"), finding.reason)
    if finding.rule:
        puzzle = load_puzzle(finding.request)
        if puzzle.moves:
            if not (from_start := puzzle.setup == puzzle.game.start):
                show_board(puzzle.setup)
            show_list("From start" if from_start else "Then", puzzle.moves, ", ", 11)
        show_board(puzzle.position)
    say(("Replay    ", "bold"), again)
    say()


def _summarise(audit: Audit, as_json: bool, with_coverage: bool) -> None:

    if as_json:
        emit({"summary": True, **vars(audit), "findings": len(audit.findings)})
        return
    if with_coverage and not audit.findings:
        rows = (
            [name, f"{count}+" if count >= ENOUGH else str(count or "none")]
            for name, count in audit.coverage.items()
        )
        table(["rule", "cases"], rows)
    if audit.reading:
        options = ", ".join(f"`{name}: {option_text(value)}`" for name, value in audit.reading.items())
        say((f"This engine plays {options}", "bold"), ": under that reading all its answers were right.")
    claims = f" and {plural(audit.claims, 'claim')} of a win" if audit.claims else ""
    cut = f" Cut short: {audit.reason}." if audit.reason else ""
    say((plural(len(audit.findings), "finding"), "bold"), f" in {plural(audit.cases, 'case')}{claims}.{cut}")


def _junit(game: Game, audit: Audit) -> str:

    failures = [
        Test(f"{f.kind}: {f.rule or 'protocol'}", "failure", f"{f.reason}\n{json.dumps(f.request)}")
        for f in audit.findings
    ]
    rest = [
        Test(name, None if count else "skipped", "" if count else "no case met it")
        for name, count in audit.coverage.items()
    ]
    cut = [Test("the whole audit", "error", audit.reason)] if audit.reason else []
    return junit_xml(f"audit {game.name}", [*failures, *cut, *rest])
