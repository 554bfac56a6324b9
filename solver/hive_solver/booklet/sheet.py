"""One puzzle's share of a page, as plain data that a worker process can hand back."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

from hive_model.core.errors import InputError
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.batch import Settings
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.booklet import tree
from hive_solver.booklet.program import packed_state, program
from hive_solver.booklet.stipulations import grow_unopposed, own_turns
from hive_solver.booklet.wording import answer, demand, grade_of, themes_of
from hive_solver.render import scene
from hive_solver.widget.kit import Kit, kit_of, tokens


@dataclass(frozen=True)
class Sheet:
    id: str
    title: str
    stipulation: str
    byline: str
    comment: str
    setting: str
    grade: str
    themes: list[str]
    description: str
    notes: str
    legend: list[tuple[int, str]]
    emblem: int | None
    """A token of the solver's."""
    tokens: dict[int, int]
    answer: list[str]
    kit: Kit
    rules: str
    """The fingerprint of the rules. Sheets that have the same share their kit and program."""
    program: dict[str, Any]
    play: dict[str, Any]
    cut_short: bool
    misses: list[str]


class Order(NamedTuple):
    puzzle: Puzzle
    engine: str
    timeout: float | None


def solved_sheet(order: Order) -> Sheet | InputError:
    puzzle, engine, timeout = order
    try:
        return make_sheet(*Settings(engine, timeout).solve(puzzle), timeout)
    except InputError as error:
        return error.at(puzzle.where)


def make_sheet(puzzle: Puzzle, solution: Solution, session: Session, timeout: float | None) -> Sheet:
    game, position = puzzle.game, puzzle.position
    grow = tree.grow if puzzle.stipulation == "win" else grow_unopposed
    grown = grow(puzzle, solution, session, session.budget(timeout))
    placed, kit = tokens(position), kit_of(game)
    things, side = scene.things(game.rules), game.rules.sides[game.players.index(solution.player)]
    question = f"{game.rules.fingerprint} {position.state} {side} {solution.win_in}"
    question += "" if puzzle.stipulation == "win" else f" {puzzle.stipulation} {puzzle.win_in}"

    def seat_order(token: int) -> tuple[int, int]:
        return things[token // 2].owner or 0, token

    return Sheet(
        id=puzzle.id,
        title=puzzle.title or "",
        stipulation=demand(puzzle, solution),
        byline=scene.byline(puzzle),
        comment=puzzle.comment or "",
        setting=scene.setting(game),
        grade=grade_of(puzzle),
        themes=themes_of(puzzle),
        description=scene.description(position),
        notes=", ".join(scene.notes(position)),
        legend=[(token, kit.labels[token]) for token in sorted(set(placed.values()), key=seat_order)],
        emblem=next((2 * index for index, thing in enumerate(things) if thing.owner in side), None),
        tokens=placed,
        answer=answer(puzzle, solution, game.rules.written(grown.line)),
        kit=kit,
        rules=game.rules.fingerprint,
        program=program(game),
        play={
            "fingerprint": hashlib.sha256(question.encode()).hexdigest()[:16],
            "side": side,
            "state": packed_state(position.state),
            "turns": own_turns(solution),
            "stipulation": puzzle.stipulation,
            **grown.packed(game.rules),
        },
        cut_short=grown.cut_short or solution.verdict == "unknown",
        misses=solution.misses(puzzle),
    )
