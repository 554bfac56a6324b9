from __future__ import annotations

from functools import lru_cache, partial

from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.analyse import DEFAULT_SECONDS, Analysis, analyses
from hive_solver.analysis.session import Session
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_board, show_heading, show_list, show_play, turn_text
from hive_solver.cli.output import emit, plural, say
from hive_solver.cli.progress import Progress
from hive_solver.cli.proofs import ProofPath, ProofWriter, proof_notes, puzzles_to_prove
from hive_solver.cli.status import Status
from hive_solver.runtime.threads import finish_preparations


def command(
    files: arguments.Files,
    timeout: arguments.Timeout = DEFAULT_SECONDS,
    jobs: arguments.Jobs = None,
    proof: ProofPath = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    writer = ProofWriter(proof, None) if proof else None
    status, session_of = Status(), lru_cache(1)(partial(Session, jobs=arguments.cores(jobs)))
    is_open = False
    for puzzle in status.accepted(puzzles_to_prove(files, proof, arguments.override(game, options))):
        with status.about(puzzle):
            session, proved = session_of(puzzle.game), {}
            with Progress(puzzle.id) as progress:
                for found in analyses(puzzle, session=session, budget=session.budget(timeout)):
                    progress.update(f"{puzzle.id}: {_in_brief(found)}")
                if writer and found.verdict != "open":
                    progress.update(f"{puzzle.id}: writing the proof")
                    with status.about(puzzle):
                        proved["proof"] = writer.of_verdict(
                            puzzle, found.winner, found.within, found.safe, session
                        )
            is_open |= found.verdict == "open"
            if as_json:
                emit(found.to_dict() | proved)
            else:
                _show(puzzle, found, proof_notes(proved["proof"]) if proved else [])
    if is_open:  # or short runs would never get the guide compiled
        with Progress("compiling the rules for the next run"):
            finish_preparations()
    status.exit()


def _chances(found: Analysis) -> list[str]:
    return [f"{player} {chance:.0%}" for player, chance in found.estimate.items()]


def _claim(found: Analysis) -> str:
    if found.verdict == "draw":
        return "a draw: nobody can force a win"
    if not found.within:
        return f"{found.winner} has won"
    return f"{found.winner} wins {'in' if found.least else 'within'} {plural(found.within, 'turn')}"


def _in_brief(found: Analysis) -> str:
    state = (
        f"estimate {', '.join(_chances(found))}" if found.verdict == "open" else f"proved, {_claim(found)}"
    )
    return f"{state}; best {turn_text(found.best or [])}"


def _show(puzzle: Puzzle, found: Analysis, notes: list[str]) -> None:
    show_heading(puzzle)
    show_board(puzzle.position)
    took = (f"  ({found.seconds:.2f} s)", "dim")
    if found.verdict == "open":
        say(
            ("Open: no win is proved. The chances, the best turn and the line are estimates.", "yellow"), took
        )
        show_list("Chances", _chances(found), gap=", ")
    else:
        doubt = "; a faster win is not ruled out" if found.winner and not found.least else ""
        say((f"Proved: {_claim(found)}{doubt}.", "bold green"), took)
    show_play(puzzle.position, found.best, found.line)
    if not found.least and found.verdict != "draw":
        held = [(p, turns) for p, turns in found.safe.items() if turns and found.winner in (None, p)]
        if held:
            show_list("Proved", [f"{p} cannot win within {plural(turns, 'turn')}" for p, turns in held], "; ")
    for note in notes:
        say(note)
    say()
