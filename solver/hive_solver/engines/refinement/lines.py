"""Abstract game trees: what one side learns when a turn of its own is refuted."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from hive_model.core.rules import Turn
from hive_solver.engines.refinement.replies import Reply


class Edge(NamedTuple):
    player: int
    reply: Reply | None = None
    """The other side's turn; None where this side chooses."""


Lines = Mapping[Edge, "Lines"]
"""The lines of play that a side must survive. Where a line stops, the side is taken to survive."""


class Answer(NamedTuple):
    attacker_wins: bool
    lines: Lines
    """What the losing side could not survive."""
    turn: Turn | None = None
    """The mover's good turn, if there is one."""


def merged(a: Lines, b: Lines) -> Lines:
    return {**a, **{edge: merged(a[edge], below) if edge in a else below for edge, below in b.items()}}


def pruned(lines: Lines, most_choices: int) -> Lines:
    """The tree cut to the greatest depth at which it holds at most so many choices."""
    if _choices(lines) <= most_choices:
        return lines
    depth = 1
    while _choices(_top(lines, depth + 1)) <= most_choices:
        depth += 1
    return _top(lines, depth)


def _choices(lines: Lines) -> int:
    return sum((edge.reply is None) + _choices(below) for edge, below in lines.items())


def _top(lines: Lines, depth: int) -> Lines:
    return {edge: _top(below, depth - 1) for edge, below in lines.items()} if depth else {}
