"""Boards in ASCII. Brackets say whose a thing is, so colour only repeats what the characters say."""

from __future__ import annotations

import math
import textwrap
from itertools import groupby, pairwise

from hive_model.core.board import Board
from hive_model.files.game import Position
from hive_solver.render import scene

Span = tuple[str, str]
"""Text and its Rich style."""

BRACKETS = ("()", "[]", "{}", "<>", "||", "::", "==", "++")
COLOURS = ("yellow", "bright_blue", "magenta", "cyan", "green", "red")
EMPTY = "."


def draw(position: Position, width: int = 80) -> str:
    """The board and its legend, as plain text."""
    return "\n".join("".join(text for text, _ in line) for line in styled(position, width))


def styled(position: Position, width: int = 80) -> list[list[Span]]:
    """The lines of the drawing. Empty sites are named if `width` allows; a board too wide is left out."""
    board, out = position.game.rules.board, scene.players_out(position)
    marks = {site: _mark(thing, out) for site, thing in scene.occupants(position).items()}
    names = {site: (name, "dim") for site, name in enumerate(board.names)}
    dots = dict.fromkeys(names, (EMPTY, "dim"))
    for labels, gap in ((names | marks, 2), (names | marks, 1), (dots | marks, 1), (dots | marks, 0)):
        canvas = _canvas(board, labels, gap, width)
        if canvas is not None:
            return [*_lines(canvas), [], *_legend(position, out, width)]
    return _legend(position, out, width)


def _mark(thing: scene.Thing, out: set[int]) -> Span:
    if thing.owner is None:
        return thing.symbol, "bold"
    brackets = BRACKETS[thing.owner % len(BRACKETS)]
    weight = "dim" if thing.owner in out else "bold"
    return f"{brackets[0]}{thing.symbol}{brackets[1]}", f"{weight} {_colour(thing.owner, thing.colour)}"


def _colour(owner: int, named: str | None) -> str:
    # Black or white would vanish on some terminals.
    return "default" if named in ("black", "white") else named or COLOURS[owner % len(COLOURS)]


def _canvas(
    board: Board, labels: dict[int, Span], gap: int, width: int
) -> dict[tuple[int, int], Span] | None:
    """A character for each (row, column), or None if the board does not fit."""
    joined = board.style == "points"
    widest = max(3, *(len(text) for text, _ in labels.values()))
    ordered = sorted((y, x) for x, y in board.points)
    closest = min((b[1] - a[1] for a, b in pairwise(ordered) if a[0] == b[0] and a != b), default=1)
    scale = math.ceil((widest + gap) / closest)
    left = min(x for x, _ in board.points)
    heights = sorted({y for _, y in board.points}, reverse=True)
    places = [
        (heights.index(y) * (2 if joined else 1), (x - left) * scale + widest // 2) for x, y in board.points
    ]
    if max(column for _, column in places) + (widest + 1) // 2 > width:
        return None
    canvas: dict[tuple[int, int], Span] = {}
    if joined:
        for start, end in board.neighbours.paths:
            _join(canvas, places[start], places[end])
    for site, (text, style) in labels.items():
        row, centre = places[site]
        for offset, character in enumerate(text):
            canvas[row, centre - len(text) // 2 + offset] = (character, style)
    return canvas


def _join(canvas: dict[tuple[int, int], Span], start: tuple[int, int], end: tuple[int, int]) -> None:
    rows, columns = end[0] - start[0], end[1] - start[1]
    if rows == 0:
        for column in range(start[1] + 1, end[1]):
            canvas[start[0], column] = ("-", "dim")
    for step in range(1, rows):
        stroke = "|" if columns == 0 else "\\" if columns > 0 else "/"
        place = (start[0] + step, start[1] + round(columns * step / rows))
        crossed = {stroke, canvas.get(place, ("", ""))[0]} == {"/", "\\"}
        canvas[place] = ("X" if crossed else stroke, "dim")


def _lines(canvas: dict[tuple[int, int], Span]) -> list[list[Span]]:
    lines = []
    margin = min(column for _, column in canvas)
    for row in range(max(row for row, _ in canvas) + 1):
        last = max((column for at, column in canvas if at == row), default=-1)
        cells = [canvas.get((row, column), (" ", "")) for column in range(margin, last + 1)]
        runs = groupby(cells, key=lambda cell: cell[1])
        lines.append([("".join(character for character, _ in run), style) for style, run in runs])
    return lines


def _legend(position: Position, out: set[int], width: int) -> list[list[Span]]:
    rules, players = position.game.rules, position.game.players
    owners = {thing.owner for thing in scene.things(rules)} - {None}
    lines: list[list[Span]] = []
    for owner in [*range(len(players)), None]:
        owned = scene.inventory(position, owner)
        if not owned and owner not in owners:
            continue
        name = "neutral" if owner is None else players[owner] + (" (out)" if owner in out else "")
        listed = ", ".join(f"{_mark(thing, out)[0]} {thing.name} {' '.join(sites)}" for thing, sites in owned)
        style = "" if owner is None else _colour(owner, scene.named_colour(rules, owner))
        lines += _wrapped(f"{name}: {listed or 'nothing on the board'}", style, width)
    return lines + _wrapped(", ".join(scene.notes(position)), "", width)


def _wrapped(text: str, style: str, width: int) -> list[list[Span]]:
    lines = textwrap.wrap(text, max(width, 12), subsequent_indent="  ", break_on_hyphens=False)
    return [[(line, style)] for line in lines]
