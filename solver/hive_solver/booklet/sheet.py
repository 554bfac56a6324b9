"""One puzzle's share of a page, as plain data that a worker process can hand back."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from hive_model.core.errors import InputError
from hive_model.files.game import Game
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.batch import Settings
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.booklet import tree
from hive_solver.render import lines, scene, svg


@dataclass(frozen=True)
class Kit:
    """A game's board and tokens, which all its puzzles on a page share."""

    board: str
    tokens: tuple[str, ...]
    data: str
    """JSON, for the script."""
    layout: svg.PictureLayout
    tags: tuple[str, ...]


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
    tokens: dict[int, int]
    answer: list[str]
    kit: Kit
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
    tokens = tree.tokens(position)
    meta = puzzle.meta if isinstance(puzzle.meta, dict) else {}
    difficulty, themes = meta.get("difficulty"), meta.get("themes")
    labels, things = _labels(game), scene.things(game.rules)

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
        legend=[(token, labels[token]) for token in sorted(set(tokens.values()), key=seat_order)],
        tokens=tokens,
        answer=_answer(puzzle, solution, grown),
        kit=_kit(game),
        play={
            "side": game.rules.sides[game.players.index(solution.player)],
            "tokens": sorted(tokens.items()),
            "counts": [position.state[index] for index in scene.gauges(game.rules)],
            "steps": grown.steps,
            "line": grown.line,
            "opening": grown.opening,
            "nodes": grown.nodes,
        },
        cut_short=grown.cut_short or solution.verdict == "unknown",
        misses=solution.misses(puzzle),
    )


def _kit(game: Game) -> Kit:
    board = game.rules.board
    layout = svg.PictureLayout.of(board)
    data = {
        "players": game.players,
        "names": board.names,
        "centres": layout.centres,
        "labels": _labels(game),
        "gauges": list(scene.gauges(game.rules).values()),
    }
    drawn = tuple(svg.token(thing, out) for thing in scene.things(game.rules) for out in (False, True))
    tags = tuple(map(svg.name_tag, board.names))
    return Kit(svg.empty_board(board, layout), drawn, json.dumps(data), layout, tags)


def _labels(game: Game) -> list[str]:
    return [
        scene.label(game.rules, thing) + (" (out)" if out else "")
        for thing in scene.things(game.rules)
        for out in (False, True)
    ]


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
    moves = (grown.steps[index].notation for index in grown.line)
    return lines.numbered(puzzle.position, moves, solution.player) or ["The game is over."]
