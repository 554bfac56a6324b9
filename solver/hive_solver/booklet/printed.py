"""The booklet as a PDF: how to play, the diagrams, and the answers."""

from __future__ import annotations

from collections.abc import Sequence

from hive_solver.analysis.batch import Solved
from hive_solver.booklet.lessons import commonest_games
from hive_solver.booklet.wording import answer, demand, grade_of, themes_of
from hive_solver.render import scene, svg
from hive_solver.render.typesetting import Entry, as_pdf
from hive_solver.widget.lesson import lesson_paragraphs


def printed(solved: Sequence[Solved], title: str) -> bytes:
    games = commonest_games(puzzle.game for puzzle, _, _ in solved)
    rules = [(f"How to play {scene.setting(game)}", lesson_paragraphs(game)) for game in games]
    entries = [
        Entry(
            heading=puzzle.title or puzzle.id,
            grade=grade_of(puzzle) and f"{grade_of(puzzle)} (estimated)",
            byline=", ".join(filter(None, [scene.setting(puzzle.game), scene.byline(puzzle)])),
            picture=svg.draw(puzzle.position, caption=demand(puzzle, solution)),
            description=scene.description(puzzle.position),
            answer=" ".join(answer(puzzle, solution, solution.line)),
            remarks="; ".join(filter(None, [", ".join(themes_of(puzzle)), puzzle.comment])),
        )
        for puzzle, solution, _ in solved
    ]
    return as_pdf(title, rules, entries)
