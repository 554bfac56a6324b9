from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

from hive_model.files.puzzle import Puzzle, judged_name
from hive_solver.analysis.outcome import Outcome, outcome_in
from hive_solver.analysis.session import Session
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_board, show_heading, show_play
from hive_solver.cli.output import complain, emit, plural, say
from hive_solver.cli.progress import Progress
from hive_solver.cli.proofs import ProofPath, ProofWriter, proof_notes, puzzles_to_prove
from hive_solver.cli.status import Code, Status

DEFAULT_SECONDS = 300.0


def command(
    files: arguments.Files,
    timeout: arguments.Timeout = DEFAULT_SECONDS,
    jobs: arguments.Jobs = None,
    proof: ProofPath = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    writer = ProofWriter(proof, timeout) if proof else None
    status, session_of = Status(), lru_cache(1)(partial(Session, jobs=arguments.cores(jobs)))
    for puzzle in status.accepted(puzzles_to_prove(files, proof, arguments.override(game, options))):
        with status.about(puzzle):
            expected = _expected(puzzle)
            with Progress(puzzle.id) as progress:
                session = session_of(puzzle.game)
                found = outcome_in(session, puzzle.position, session.budget(timeout), progress.update)
                proved = {}
                win = found.winner_within or {"player": found.winner, "turns": found.win_in}
                if writer and (found.verdict != "unknown" or found.winner_within):
                    with status.about(puzzle):
                        proved["proof"] = writer.of_verdict(
                            puzzle, win["player"], win["turns"], found.safe, session
                        )
            if as_json:
                emit({"id": puzzle.id, **found.to_dict(), **proved})
            else:
                _show(puzzle, found)
                for note in proof_notes(proved["proof"]) if proved else ():
                    say(note)
            status.note(Code.UNKNOWN if found.verdict == "unknown" else _judge(puzzle, expected, found))
    status.exit()


def _expected(puzzle: Puzzle) -> dict[str, Any]:
    def judged(fields: object, names: list[str]) -> dict[str, Any]:
        pairs = fields.items() if isinstance(fields, dict) else ()
        return {name: value for key, value in pairs if (name := judged_name(key, names, puzzle.where))}

    return judged(judged(puzzle.expect, ["outcome"]).get("outcome"), ["verdict", "winner", "win_in"])


def _judge(puzzle: Puzzle, expected: dict[str, Any], found: Outcome) -> Code:
    record = found.to_dict()
    for name, value in expected.items():
        if str(value).lower() != str(record[name]).lower():
            cause = f"expected the outcome's {name} to be {value}, found {record[name]}"
            complain(f"{puzzle.where or puzzle.id}: {cause}", label="unexpected")
            return Code.NEGATIVE
    return Code.DONE


def _show(puzzle: Puzzle, found: Outcome) -> None:
    show_heading(puzzle)
    show_board(puzzle.position)
    how = f" ({found.method}, {found.seconds:.2f} s)"
    if found.verdict == "draw":
        say(("A draw: nobody can force a win.", "bold"), how)
    elif found.winner:
        say(
            (
                f"{found.winner} wins in {found.win_in}." if found.win_in else f"{found.winner} has won.",
                "bold green",
            ),
            how,
        )
    else:
        say((f"Unknown: {found.reason}.", "bold yellow"), " Settled so far:")
        if win := found.winner_within:
            say(
                f"  {win['player']} wins within {plural(win['turns'], 'turn')}; a faster win is not ruled out"
            )
        for player, turns in found.safe.items():
            claim = f"cannot win within {plural(turns, 'turn')}"
            say(f"  {player} {claim if turns else 'may yet win in 1'}")
    show_play(puzzle.position, found.best, found.line)
    say()
