from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from hive_model.core.errors import InputError
from hive_model.files.game import Game, load_game
from hive_model.files.puzzle import as_line
from hive_model.files.specs import shipped_games
from hive_model.files.writing import write_whole
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_list, show_witness
from hive_solver.cli.junit import Test, junit_xml
from hive_solver.cli.output import emit, say
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.status import Code, Status
from hive_solver.render.scene import options_text
from hive_solver.verify.findings import Finding
from hive_solver.verify.verification import verify_game

_STYLES = {"proved": "green", "bounded": "yellow", "intended": "yellow", "unknown": "bold yellow"}


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME]", help="A shipped game, or a spec's path.  [default: all shipped]"),
    ] = None,
    options: arguments.GameOptions = None,
    cover: Annotated[
        Literal["chosen", "each", "all"],
        typer.Option("--cover", help="The chosen options; also each other value; or every combination."),
    ] = "chosen",
    scenarios: Annotated[
        list[Path] | None,
        typer.Option(
            "--scenarios", metavar="FILE", callback=arguments.expanded, help="Run these scenarios too."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="NAME", help="Just these; * is a wildcard.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option("--depth", metavar="N", min=0, max=200, help="Search all games of N moves.")
    ] = None,
    witnesses: Annotated[
        Path | None, typer.Option("--witnesses", metavar="PATH", help="Write the witnesses as a puzzle file.")
    ] = None,
    junit: Annotated[Path | None, typer.Option("--junit", metavar="PATH", help="Write JUnit XML.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a claim that is only bounded.")] = False,
    timeout: arguments.Timeout = arguments.SECONDS_FOR_A_PROOF,
    as_json: arguments.Json = False,
) -> None:

    if game is None and (options or scenarios or only):
        raise InputError("--option, --scenarios and --only need a GAME", fix="name the game after `verify`")
    games = [
        load_game(name, arguments.pairs(options)) for name in (shipped_games() if game is None else [game])
    ]
    read = [*(file for one in games for file in one.spec.files), *(scenarios or ())]
    refuse_overwriting(junit, read)
    refuse_overwriting(witnesses, read, kind="positions")
    status, found = Status(), list[tuple[str, "Finding"]]()
    for one in games:
        tally, first = Counter[str](), len(found)
        for finding in verify_game(
            one, scenarios=scenarios or (), only=only or (), cover=cover, depth=depth, timeout=timeout
        ):
            found.append((one.name, finding))
            tally[_word(finding)] += 1
            status.note(
                Code.NEGATIVE
                if _fails(finding, strict)
                else Code.UNKNOWN
                if finding.status == "unknown"
                else Code.DONE
            )
            if as_json:
                emit({**finding.to_dict(), "game": one.name})
            else:
                _show(finding, one, drawn=bool(only))
        if not as_json:
            say((f"{one.spec.title}: ", "bold"), ", ".join(f"{n} {word}" for word, n in tally.most_common()))
            _show_unproved([finding for _, finding in found[first:]], strict)
            say((_coverage(one, cover), "dim"))
    if witnesses:
        write_whole(witnesses, "".join(as_line(f.witness, witnesses) for _, f in found if f.witness))
    if junit:
        write_whole(
            junit, junit_xml(", ".join(one.name for one in games), [_test(*pair, strict) for pair in found])
        )
    status.exit()


def _fails(finding: Finding, strict: bool) -> bool:
    return finding.failed or (strict and finding.status == "bounded")


def _show_unproved(findings: list[Finding], strict: bool) -> None:
    for status, meaning in (
        ("bounded", "only checked for so many moves" + ("" if strict else "; --strict fails on this")),
        ("unknown", "a limit ran out, or no method applies"),
    ):
        if names := list(dict.fromkeys(finding.name for finding in findings if finding.status == status)):
            say(("Not proved: ", "bold yellow"), f"{', '.join(names)} ({meaning}).")


def _test(game: str, finding: Finding, strict: bool) -> Test:
    name = f"{game}/{finding.name}" + (f" ({options_text(finding.options)})" if finding.options else "")
    detail = f"{_word(finding)}: {finding.method}"
    detail += f"\n{json.dumps(finding.witness.to_dict())}" if finding.witness else ""
    if _fails(finding, strict) or finding.status == "unknown":
        return Test(name, "error" if finding.status == "unknown" else "failure", detail)
    return Test(name, "skipped" if finding.status == "bounded" else None, detail)


def _word(finding: Finding) -> str:
    return "vacuous" if finding.vacuous else "intended" if finding.intended else finding.status


def _coverage(game: Game, cover: str) -> str:
    wider = {
        "each": ", and each other listed value in turn",
        "all": ", with the listed values in every combination",
    }
    return f"Options covered: {options_text(game.changed_options) or 'the defaults'}{wider.get(cover, '')}."


def _show(finding: Finding, game: Game, drawn: bool) -> None:
    word = _word(finding)
    options = (
        f" ({options_text(finding.options) or 'defaults'})" if finding.options != game.changed_options else ""
    )
    say(
        (word.ljust(10), _STYLES.get(word, "bold red")), finding.name, options, (f"  {finding.method}", "dim")
    )
    if finding.failed or drawn:
        if finding.about:
            show_list("claim", finding.about.split(), " ")
        if finding.witness:
            show_witness(finding.witness)
        say()
