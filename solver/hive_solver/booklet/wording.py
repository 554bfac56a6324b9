"""What a booklet says of a puzzle, on the page and in print."""

from __future__ import annotations

from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.solution import Solution
from hive_solver.render import lines, scene


def demand(puzzle: Puzzle, solution: Solution) -> str:
    side = puzzle.game.side(solution.player)
    if solution.win_in == 0:
        return f"{' and '.join(side)} {'have' if len(side) > 1 else 'has'} won"
    if solution.win_in is not None or solution.verdict == "saved":
        return scene.demand(puzzle, solution.win_in)
    aim = {"win": "win in", "help": "win with help in", "save": "stop every forced win in"}[
        puzzle.stipulation
    ]
    return f"{puzzle.position.to_move} to play: can {' and '.join(side)} {aim} {puzzle.win_in}?"


def answer(puzzle: Puzzle, solution: Solution, line: list[str]) -> list[str]:
    if solution.verdict in ("win", "saved"):
        return lines.numbered(puzzle.position, line, solution.player) or ["The game is over."]
    no_win = "No win, even with help." if puzzle.stipulation == "help" else "No forced win."
    return [{"no-win": no_win, "lost": "No turn holds."}.get(solution.verdict, "Not known.")]


def grade_of(puzzle: Puzzle) -> str:
    difficulty = puzzle.meta.get("difficulty") if isinstance(puzzle.meta, dict) else None
    return str(difficulty.get("grade", "")) if isinstance(difficulty, dict) else ""


def themes_of(puzzle: Puzzle) -> list[str]:
    themes = puzzle.meta.get("themes") if isinstance(puzzle.meta, dict) else None
    return [str(theme).replace("-", " ") for theme in themes] if isinstance(themes, list) else []
