from __future__ import annotations

from functools import lru_cache, partial
from typing import Annotated

import typer

from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.review import DEFAULT_SECONDS, TurnReview, forced_from, reviews
from hive_solver.analysis.session import Session
from hive_solver.cli import arguments
from hive_solver.cli.boards import show_board, show_heading, turn_text
from hive_solver.cli.output import emit, plural, say
from hive_solver.cli.progress import Progress
from hive_solver.cli.status import Status
from hive_solver.runtime.budget import Budget

_SIGNS = {None: "", "mistake": "?", "blunder": "??"}
_TURN_WIDTH = 44


def command(
    files: arguments.Files,
    timeout: Annotated[
        float, typer.Option(metavar="S", callback=arguments.seconds, help="Seconds for each turn.")
    ] = DEFAULT_SECONDS,
    jobs: arguments.Jobs = None,
    game: arguments.OtherGame = None,
    options: arguments.GameOptions = None,
    as_json: arguments.Json = False,
) -> None:
    status, session_of = Status(), lru_cache(2)(partial(Session, jobs=arguments.cores(jobs)))
    for puzzle in status.accepted(arguments.puzzles_in(files, arguments.override(game, options))):
        with status.about(puzzle):
            turns = list[TurnReview]()
            with Progress(f"{puzzle.id}: preparing") as progress:
                for turn in reviews(puzzle, session_of, timeout, Budget()):
                    turns.insert(0, turn)
                    progress.update(f"{puzzle.id}: {plural(turn.turn - 1, 'turn')} to go")
            if as_json:
                for turn in turns:
                    emit(turn.to_dict())
            else:
                _show(puzzle, turns)
    status.exit()


def _standing(turn: TurnReview) -> str:
    if turn.verdict == "open":
        return ", ".join(f"{player} ~{chance:.0%}" for player, chance in turn.estimate.items())
    return f"{turn.winner} wins within {turn.within}" if turn.winner else "a draw"


def _show(puzzle: Puzzle, turns: list[TurnReview]) -> None:
    show_heading(puzzle)
    texts = [turn_text(turn.played) + _SIGNS[turn.mark] for turn in turns]
    names, width = max(len(turn.player) for turn in turns), min(max(map(len, texts)), _TURN_WIDTH)
    say(
        (f"{'':{names + 6}}{'played':{width}}  before the turn (~ is an estimate, the rest is proved)", "dim")
    )
    for turn, text in zip(turns, texts, strict=True):
        standing = _standing(turn), "dim" if turn.verdict == "open" else "green"
        say(
            f"{turn.turn:3}. {turn.player:{names}} ",
            (f"{text:{width}}", "bold red" if turn.mark else ""),
            "  ",
            standing,
        )
        if turn.mark:
            basis = "proved" if turn.proved else "estimated"
            say(
                (f"     {turn.mark.capitalize()} ({basis}): {turn.reason}.", "yellow"),
                f" Better: {turn_text(turn.best or [])}",
            )
    show_board(puzzle.position)
    if first := forced_from(turns, puzzle.position):
        say((f"Proved to be forced from turn {first.turn}: {_standing(first)}.", "bold"))
    else:
        say(("No result was proved to be forced up to the end.", "bold"))
    say()
