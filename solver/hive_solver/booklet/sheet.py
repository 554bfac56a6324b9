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
from hive_solver.render import lines, scene
from hive_solver.widget.kit import Kit, kit_of, tokens


@dataclass(frozen=True)
class Sheet:
    id: str
    title: str
    stipulation: str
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
    grown = tree.grow(puzzle, solution, session, session.budget(timeout))
    placed, kit = tokens(position), kit_of(game)
    meta = puzzle.meta if isinstance(puzzle.meta, dict) else {}
    difficulty, themes = meta.get("difficulty"), meta.get("themes")
    things, side = scene.things(game.rules), game.rules.sides[game.players.index(solution.player)]
    question = f"{game.rules.fingerprint} {position.state} {side} {solution.win_in}"

    def seat_order(token: int) -> tuple[int, int]:
        return things[token // 2].owner or 0, token

    return Sheet(
        id=puzzle.id,
        title=puzzle.title or "",
        stipulation=_stipulation(puzzle, solution),
        setting=scene.setting(game),
        grade=str(difficulty.get("grade", "")) if isinstance(difficulty, dict) else "",
        themes=[str(theme).replace("-", " ") for theme in themes] if isinstance(themes, list) else [],
        description=scene.description(position),
        notes=", ".join(scene.notes(position)),
        legend=[(token, kit.labels[token]) for token in sorted(set(placed.values()), key=seat_order)],
        emblem=next((2 * index for index, thing in enumerate(things) if thing.owner in side), None),
        tokens=placed,
        answer=_answer(puzzle, solution, grown),
        kit=kit,
        rules=game.rules.fingerprint,
        program=program(game),
        play={
            "fingerprint": hashlib.sha256(question.encode()).hexdigest()[:16],
            "side": side,
            "state": packed_state(position.state),
            "turns": solution.win_in or 0,
            **grown.packed(game.rules),
        },
        cut_short=grown.cut_short or solution.verdict == "unknown",
        misses=solution.misses(puzzle),
    )


def _stipulation(puzzle: Puzzle, solution: Solution) -> str:
    mover, side = puzzle.position.to_move, puzzle.game.side(solution.player)
    player = " and ".join(side)
    if solution.win_in == 0:
        return f"{player} {'have' if len(side) > 1 else 'has'} won"
    if solution.win_in is None:
        return f"{mover} to play: can {player} win in {puzzle.win_in}?"
    lead = f"{player} to play and win" if [mover] == side else f"{mover} plays first; {player} to win"
    return f"{lead} in {solution.win_in}"


def _answer(puzzle: Puzzle, solution: Solution, grown: tree.Tree) -> list[str]:
    if solution.verdict != "win":
        return ["No forced win." if solution.verdict == "no-win" else "Not known."]
    moves = puzzle.game.rules.written(grown.line)
    return lines.numbered(puzzle.position, moves, solution.player) or ["The game is over."]
