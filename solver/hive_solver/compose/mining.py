"""Puzzles from a game that somebody played: its positions with a forced win and one key."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hive_model.core.rules import MOVER, Turn
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.solution import place_after
from hive_solver.compose.composer import judge_for, sound_puzzle
from hive_solver.compose.judge import ACCEPTED, NO_WIN, TOO_FAST, Judge
from hive_solver.compose.points import Played, Point, points_within
from hive_solver.compose.recipe import Recipe


def mine(record: Puzzle, recipes: Sequence[Recipe], seconds: float | None = None) -> Iterator[Puzzle]:
    """Yield at most one puzzle for each turn of the record, by the first recipe that accepts it.

    Unless it is known to hold no win, a turn is also tried with all but one of its moves made.
    """
    rules = record.setup.game.rules
    judges = [judge_for(recipe, seconds) for recipe in recipes]
    for number, played in enumerate(_turns(record), 1):
        found = (each for judge in judges for each in _accepted(judge, played))
        for judge, point in found:
            puzzle = sound_puzzle(
                judge.recipe, record.setup, point.moves, point.state, judge.accepted[point.state]
            )
            if puzzle.game is not record.setup.game:
                break  # it was judged without its history, which would bar repetitions
            yield _credited(puzzle, record, number, rules.written(point.rest))
            break


def _turns(record: Puzzle) -> Iterator[Played]:
    """Each turn of the record, and at the end the one that was never finished."""
    position, earlier, turn = record.setup, Turn(), Turn()
    start = position.state
    for text in record.moves:
        move = position.parse_move(text)
        position, turn = position.after(move), (*turn, move)
        if position.game.rules.kinds[move.kind].ends_turn or position.is_finished:
            yield Played(earlier, start, turn)
            earlier, start, turn = earlier + turn, position.state, ()
    if not position.is_finished:
        yield Played(earlier, start, turn)


def _accepted(judge: Judge, played: Played) -> Iterator[tuple[Judge, Point]]:
    if played.state[MOVER] not in judge.conditions:
        return
    points = [Point(played.earlier, played.state, played.turn)]
    if not NO_WIN <= judge.score(played.state) < TOO_FAST:
        points += points_within(judge.game.interpreter, played, 1)
    yield from ((judge, point) for point in points if judge.score(point.state) == ACCEPTED)


def _credited(puzzle: Puzzle, record: Puzzle, number: int, played: list[str]) -> Puzzle:
    reached = {place_after(puzzle.position, key) for key in puzzle.expect["keys"]}
    return replace(
        puzzle,
        source=", ".join(filter(None, [record.title or record.id, record.source, f"turn {number}"])),
        date=record.date,
        written=record.written,
        meta={
            "source": "record",
            **puzzle.meta,
            "played": played,
            "found": place_after(puzzle.position, played) in reached,
        },
    )
