"""Puzzles and positions, as commands show them to a person."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Sequence

from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.cli.output import say
from hive_solver.render import lines, scene, text


def show_heading(puzzle: Puzzle) -> None:
    say(
        (f"{puzzle.id}: {puzzle.title}" if puzzle.title else puzzle.id, "bold"),
        (f"  ({scene.setting(puzzle.game)})", "dim"),
    )
    if byline := scene.byline(puzzle):
        say((byline, "dim"))


def show_board(position: Position) -> None:
    for line in text.styled(position, shutil.get_terminal_size().columns):
        say(*line)


def show_list(label: str, items: Sequence[str], gap: str = "  ", indent: int = 10) -> None:
    """Items after a label, folded to the terminal's width between items and not inside one."""
    joined = gap.join(item.replace(" ", "\0") for item in items)
    room = max(shutil.get_terminal_size().columns - indent, 10)
    for line in textwrap.wrap(joined, room, break_long_words=False, break_on_hyphens=False) or [""]:
        say((label.ljust(indent), "bold"), line.replace("\0", " "))
        label = ""


def show_play(position: Position, best: Sequence[str] | None, line: Sequence[str]) -> None:
    if best:
        show_list("Best", best, gap=", ")
    if best and len(line) > len(best):
        show_list("Line", lines.numbered(position, line, position.to_move), gap=" ")


def show_witness(witness: Puzzle) -> None:
    if not witness.meta["reachable"]:
        show_list("witness", ["composed: not shown to arise from the start"])
        show_board(witness.setup)
    if witness.moves:
        show_list("from start" if witness.meta["reachable"] else "moves", witness.moves, ", ", 11)
    if witness.moves or witness.meta["reachable"]:
        show_board(witness.position)
    if "attempt" in witness.meta:
        show_list("attempt", [witness.meta["attempt"]])


def turn_text(moves: Sequence[str]) -> str:
    return ", ".join(moves)
