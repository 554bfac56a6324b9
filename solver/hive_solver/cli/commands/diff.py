from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from hive_model.core.errors import InputError
from hive_model.files.game import load_game
from hive_model.files.puzzle import as_line
from hive_model.files.writing import write_whole
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_witness
from hive_solver.cli.output import emit, plural, say
from hive_solver.cli.overwriting import refuse_overwriting
from hive_solver.cli.status import Code, Status
from hive_solver.verify.answers import compare_answers
from hive_solver.verify.differences import Difference, diff_games

_CODES = {"same": Code.DONE, "different": Code.NEGATIVE, "unknown": Code.UNKNOWN}


def command(
    first: Annotated[str, typer.Argument(metavar="GAME", help="A shipped game, or a spec's path.")],
    second: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="Another.  [default: GAME]")] = None,
    options: arguments.GameOptions = None,
    changes: Annotated[
        list[str] | None, typer.Option("--with", metavar="K=V", help="Set an option of the second game only.")
    ] = None,
    puzzles: Annotated[
        list[Path] | None,
        typer.Option(
            "--puzzles", metavar="FILE", callback=arguments.expanded, help="List those whose answer changes."
        ),
    ] = None,
    witness: Annotated[
        Path | None, typer.Option("--witness", metavar="PATH", help="Write the position as a puzzle file.")
    ] = None,
    timeout: arguments.Timeout = arguments.SECONDS_FOR_A_PROOF,
    as_json: arguments.Json = False,
) -> None:

    if second is None and not changes:
        raise InputError(
            "there is nothing to compare with", fix="name a second spec, or add --with NAME=VALUE"
        )
    shared, changed = arguments.pairs(options), arguments.pairs(changes, "--with")
    one = load_game(first, shared)
    other = load_game(first if second is None else second, shared | changed)
    refuse_overwriting(witness, [*one.spec.files, *other.spec.files, *(puzzles or ())], kind="positions")
    status, found = Status(), diff_games(one, other, timeout=timeout)
    status.note(_CODES[found.verdict])
    if witness and found.witness:
        write_whole(witness, as_line(found.witness, witness))
    if as_json:
        emit(found.to_dict())
    else:
        _show(found)
    results = []
    for puzzle in status.accepted(arguments.puzzles_in(puzzles or ())):
        with status.about(puzzle):
            record = compare_answers(puzzle, one.spec, other.spec, shared, changed, timeout)
            results.append(record["changed"])
            status.note({None: Code.UNKNOWN, True: Code.NEGATIVE, False: Code.DONE}[record["changed"]])
            if as_json:
                emit(record)
            elif record["changed"] is not False:
                say((f"{puzzle.id}: ", "bold"), f"{_answer(record['first'])} -> {_answer(record['second'])}")
    if puzzles and not as_json:
        unsettled = f"; {results.count(None)} unknown" if None in results else ""
        say(f"The answer changes in {results.count(True)} of {plural(len(results), 'puzzle')}{unsettled}.")
    status.exit()


def _show(found: Difference) -> None:
    style = {"same": "bold green", "different": "bold red", "unknown": "bold yellow"}[found.verdict]
    say((f"{found.verdict.capitalize()}: ", style), found.detail)
    if found.witness:
        show_witness(found.witness)
    if found.smallest:
        say(("No position with fewer filled sites differs in its winner, its moves or their results.", "dim"))


def _answer(answer: dict[str, Any]) -> str:
    if answer["verdict"] != "win":
        return f"{answer['verdict']} ({answer['reason']})" if answer["reason"] else str(answer["verdict"])
    keys = " or ".join(", ".join(key) for key in answer["keys"][:3])
    more = f" or {len(answer['keys']) - 3} more" if len(answer["keys"]) > 3 else ""
    return f"win in {answer['win_in']}" + (f" by {keys}{more}" if keys else "")
