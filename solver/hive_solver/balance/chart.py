"""A sweep as an SVG chart: a row for each set of rules, with each player's share and its interval."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from hive_solver.balance.figures import Balance

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777")
_WIDTH, _LINE, _LETTER, _MARGIN = 400, 16, 7, 12


def chart(title: str, rows: Sequence[tuple[str, Balance]]) -> str:
    """`rows` have their labels, which must hold no control characters. Every bar is named beside it."""
    players = list(dict.fromkeys(player for _, found in rows for player in found.shares))
    names_at = 2 * _MARGIN + _LETTER * max(len(text) for row in rows for text in (row[0], _note(row[1])))
    left = names_at + _MARGIN + _LETTER * max(map(len, players))
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "role": "img"})

    def add(tag: str, text: str | None = None, **attributes: object) -> None:
        SubElement(svg, tag, {k.replace("_", "-"): str(v) for k, v in attributes.items()}).text = text

    def at(share: float) -> float:
        return round(left + _WIDTH * share, 1)

    heights = [_LINE * (1 + max(2, len(found.shares))) for _, found in rows]
    y, width = 3 * _LINE, max(left + _WIDTH + 5 * _MARGIN, 2 * _MARGIN + (_LETTER + 1) * len(title))
    bottom = y + sum(heights)
    svg.attrib |= {"font-size": "12", "width": str(width), "height": str(bottom + 2 * _LINE)}
    add("title", title)
    add("rect", width="100%", height="100%", fill="white")
    add("text", title, x=_MARGIN, y=_LINE + 4, font_weight="bold")
    for percent in range(0, 101, 20):
        add("path", d=f"M{at(percent / 100)} {y}V{bottom}", stroke="#ccc")
        add("text", f"{percent}%", x=at(percent / 100), y=y - 6, text_anchor="middle")
    for (label, found), height in zip(rows, heights, strict=True):
        add("path", d=f"M{_MARGIN} {y}H{at(1)}", stroke="#ccc")
        add("text", label, x=_MARGIN, y=y + _LINE + 4)
        add("text", _note(found), x=_MARGIN, y=y + 2 * _LINE + 4, fill="#555")
        for line, (player, own) in enumerate(found.shares.items(), 1):
            middle, colour = y + line * _LINE, _COLOURS[players.index(player) % len(_COLOURS)]
            add("text", player, x=names_at, y=middle + 4)
            add("path", d=f"M{at(own['low'])} {middle}H{at(own['high'])}", stroke=colour, stroke_width=3)
            add("circle", cx=at(own["share"]), cy=middle, r=4, fill=colour)
            add("text", f"{own['share']:.0%}", x=at(1) + _MARGIN, y=middle + 4)
        y += height
    add("text", "Games won in self-play, with 95% intervals", x=left, y=bottom + _LINE + 4, fill="#555")
    return tostring(svg, encoding="unicode") + "\n"


def _note(found: Balance) -> str:
    if found.forced:
        return f"proved: {found.forced['winner']} wins within {found.forced['within']}"
    rest = found.draws + found.unfinished
    return f"{rest / found.games:.0%} drawn or unfinished" if rest else ""
