"""Boards as SVG. Shape says whose a thing is and a letter says what it is, so colour is never needed."""

from __future__ import annotations

import math
import re
import textwrap
from dataclasses import dataclass
from html import escape

from hive_model.core.board import Board
from hive_model.files.game import Position
from hive_solver.render import scene

UNIT = 50
"""The distance between the two closest sites."""
INK, PAPER, CELL, LINE = "#1d1a14", "#fffdf7", "#f6eedb", "#a89a7a"
FONT = 'font-family="system-ui,Helvetica,Arial,sans-serif" text-anchor="middle"'
# Hues that the colour-blind can tell apart, light and dark by turns so that they differ in grey too.
FILLS = (
    ("#ffc533", "#b98d5f", "#ffffff"),
    ("#16365c", "#2e6da4", "#4a4a4a"),
    ("#8fd0f5", "#d5edfb", "#ffffff"),
    ("#a23b00", "#5e2200", "#4a4a4a"),
    ("#7fd9bf", "#d2f2e9", "#ffffff"),
    ("#7d3560", "#471e37", "#4a4a4a"),
)
NAMED_FILLS = {
    "black": ("#222222", "#ffffff"),
    "white": ("#ffffff", INK),
    "red": ("#b3261e", "#ffffff"),
    "yellow": ("#ffd83d", INK),
    "blue": ("#16365c", "#ffffff"),
    "green": ("#7fd9bf", INK),
}
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class PictureLayout:
    centres: list[tuple[float, float]]
    width: int
    height: int

    @classmethod
    def of(cls, board: Board) -> PictureLayout:
        points = [(x, -y * board.stretch) for x, y in board.points]
        distances = (math.dist(a, b) for index, a in enumerate(points) for b in points[:index])
        scale = UNIT / min(filter(None, distances), default=1)
        left, top, margin = min(x for x, _ in points), min(y for _, y in points), 0.7 * UNIT
        centres = [
            (round((x - left) * scale + margin, 1), round((y - top) * scale + margin, 1)) for x, y in points
        ]
        return cls(centres, *(math.ceil(max(axis) + margin) for axis in zip(*centres, strict=True)))


def draw(position: Position, title: str | None = None, caption: str | None = None, byline: str = "") -> str:
    """A whole SVG file: the board, then the title, the caption or who is to move, the counts and a legend."""
    board, out = position.game.rules.board, scene.players_out(position)
    layout = PictureLayout.of(board)
    width = max(layout.width, 320)
    pieces = "".join(
        _at(*layout.centres[site], token(thing, thing.owner in out) + name_tag(board.names[site]))
        for site, thing in scene.occupants(position).items()
    )
    parts = [_at((width - layout.width) / 2, 0, empty_board(board, layout) + pieces)]
    y = layout.height
    headline = ": ".join(filter(None, [title, caption or scene.caption(position)]))
    notes = ", ".join(note.replace(" ", "\u00a0") for note in scene.notes(position))
    for text, size, weight in ((headline, 16, 700), (byline, 13, 400), (notes, 13, 400)):
        for line in textwrap.wrap(text, int(width / size / 0.6)):
            y += size + 6
            parts.append(
                _at(width / 2, y, f'<text font-size="{size}" font-weight="{weight}">{xml(line)}</text>')
            )
    key, y = _legend(position, out, width, y + 24)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" viewBox="0 0 {width} {y}" '
        f'role="img" fill="{INK}" {FONT}><title>{xml(headline)}</title>'
        f'<desc>{xml(scene.description(position))}</desc><rect width="100%" height="100%" fill="{PAPER}"/>\n'
        + "\n".join([*parts, key])
        + "\n</svg>\n"
    )


def empty_board(board: Board, layout: PictureLayout) -> str:
    if board.style == "points":
        ends = ((layout.centres[a], layout.centres[b]) for a, b in board.neighbours.paths if a < b)
        lines = "".join(f"M{a[0]:g} {a[1]:g}L{b[0]:g} {b[1]:g}" for a, b in ends)
        under, shape = f'<path d="{lines}" stroke="{LINE}" stroke-width="2.5"/>', '<circle r="14"/>'
    elif board.style == "hexagons":
        under, shape = (
            "",
            f'<polygon points="{_corners(6, UNIT / math.sqrt(3), _hexagon_turn(board, layout))}"/>',
        )
    else:
        under, shape = "", f'<polygon points="{_corners(4, UNIT / math.sqrt(2), 45)}"/>'
    cells = "".join(_at(x, y, shape) for x, y in layout.centres)
    names = "".join(
        f'<text x="{x:g}" y="{y + 4:g}">{xml(name)}</text>'
        for name, (x, y) in zip(board.names, layout.centres, strict=True)
    )
    return (
        f'{under}<g fill="{CELL}" stroke="{LINE}" stroke-width="1.5">{cells}</g>'
        f'<g font-size="11" fill="#675c45" {FONT}>{names}</g>'
    )


def token(thing: scene.Thing, out: bool = False) -> str:
    """One thing, drawn about the origin. That of a player who is out is hollow and dashed."""
    if thing.owner is None:
        fill, letter, outline = "#d0d0d0", INK, f'polygon points="{_corners(8, 19, 22.5)}"'
    else:
        seat = thing.owner % len(FILLS)
        fill, letter = FILLS[seat][min(thing.shade, 2)], "#ffffff" if seat % 2 else INK
        fill, letter = NAMED_FILLS[thing.colour] if thing.colour else (fill, letter)
        outline = _outlines()[seat]
    dashes = ""
    if out:
        fill, letter, dashes = PAPER, "#555555", ' stroke-dasharray="4 3"'
    ring = f'<{outline} transform="scale(.8)" fill="none" stroke="{letter}" stroke-width="1.5"/>'
    return (
        f'<{outline} fill="{fill}" stroke="{INK}" stroke-width="1.5"{dashes}/>{ring if thing.unique else ""}'
        f'<text y="6" font-size="17" font-weight="700" fill="{letter}" {FONT}>{xml(thing.symbol)}</text>'
    )


def name_tag(name: str) -> str:
    """A site's name, small enough to hang under the thing that hides it."""
    half = 3 + 2.8 * len(name)
    return (
        f'<rect x="{-half:g}" y="13" width="{2 * half:g}" height="11" rx="3" fill="{PAPER}" stroke="{LINE}"/>'
        f'<text y="21.7" font-size="9" fill="{INK}" {FONT}>{xml(name)}</text>'
    )


def xml(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))


def _outlines() -> tuple[str, ...]:
    corners = (_corners(4, 24, 0), _corners(5, 22, -90), _corners(6, 21, 0), _corners(5, 22, 90))
    square = 'rect x="-17" y="-17" width="34" height="34" rx="5"'
    return ('circle r="19"', square, *(f'polygon points="{points}"' for points in corners))


def _legend(position: Position, out: set[int], width: int, y: int) -> tuple[str, int]:
    shown = sorted(
        set(scene.occupants(position).values()), key=lambda thing: (thing.owner or 0, thing.variable)
    )
    parts, x = [], 12.0
    for thing in shown:
        label = scene.label(position.game.rules, thing)
        room = 36 + 6.8 * len(label)
        if x + room > width and x > 12:
            x, y = 12, y + 26
        icon = f'<g transform="scale(.5)">{token(thing, thing.owner in out)}</g>'
        parts.append(
            _at(x + 10, y, f'{icon}<text x="15" y="4" font-size="12" text-anchor="start">{xml(label)}</text>')
        )
        x += room
    return "".join(parts), y + 20


def _hexagon_turn(board: Board, layout: PictureLayout) -> float:
    """The angle of a cell's first corner: 30 degrees off the line to any neighbour."""
    for start, end in board.neighbours.paths[:1]:
        (x0, y0), (x1, y1) = layout.centres[start], layout.centres[end]
        return 30 * round(math.degrees(math.atan2(y1 - y0, x1 - x0)) / 30) + 30
    return 30


def _corners(count: int, radius: float, turn: float) -> str:
    angles = (math.radians(turn + 360 * corner / count) for corner in range(count))
    return " ".join(f"{radius * math.cos(angle):.1f},{radius * math.sin(angle):.1f}" for angle in angles)


def _at(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{content}</g>'
