from __future__ import annotations

from hive_solver.cli import arguments
from hive_solver.cli.boards import show_list
from hive_solver.cli.output import emit, say
from hive_solver.cli.status import Code, Status
from hive_solver.verify.reaching import reach_position

_VERDICTS = {
    "reachable": ("can arise", "green", Code.DONE),
    "unreachable": ("cannot arise", "red", Code.NEGATIVE),
    "unknown": ("unknown", "yellow", Code.UNKNOWN),
}


def command(
    files: arguments.Files,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    timeout: arguments.Timeout = arguments.SECONDS_FOR_A_PROOF,
    as_json: arguments.Json = False,
) -> None:
    status = Status()
    for puzzle in status.accepted(arguments.puzzles_in(files, arguments.override(game, options))):
        with status.about(puzzle):
            found = reach_position(puzzle, timeout=timeout)
            words, style, code = _VERDICTS[found.verdict]
            status.note(code)
            if as_json:
                emit({"id": puzzle.id, **found.to_dict()})
                continue
            say((f"{puzzle.id}: ", "bold"), (words, style), (f"  {found.method}", "dim"))
            if found.moves:
                show_list("From start", found.moves, ", ", 11)
            if found.invariant:
                show_list("It breaks", found.invariant.split(), " ")
    status.exit()
