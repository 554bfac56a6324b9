"""Games of placement in which each player must join two sides of a flat board, across the other's way."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import networkx

from hive_model.core.board import Routes, members
from hive_model.core.ir import Expr, Op
from hive_model.core.rules import Rules
from hive_solver.lemmas.placement import owned_sites


class Crossing(NamedTuple):
    """A player wins by a chain of their sites from `near` to `far`."""

    steps: Routes
    near: int
    far: int


@lru_cache(maxsize=32)
def crossings(rules: Rules) -> tuple[Crossing, ...]:
    """Each player's, if both have such a goal and it is proved that any two chains would share a site."""
    goals = [goal for pair in zip(rules.wins, owned_sites(rules), strict=False) if (goal := _crossing(*pair))]
    return tuple(goals) if len(goals) == 2 and _must_meet(*goals) else ()


def _crossing(won: Expr, own: Expr) -> Crossing | None:
    match won:
        case Expr(op=Op.ANY, args=[Expr(op=Op.INTER, args=[Expr(op=Op.CONST) as far, flood])]) if (
            flood.op is Op.FLOOD and flood.args[0].op is Op.CONST and flood.args[1] is own
        ):
            return Crossing(flood.value, flood.args[0].value, far.value)
    return None


def _must_meet(one: Crossing, other: Crossing) -> bool:
    """Add a wheel whose rim is the four sides. With two disjoint chains it is a K5, and so not planar."""
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_edges_from((path[0], path[-1]) for goal in (one, other) for path in goal.steps.paths)
    for place, sites in enumerate((one.near, other.near, one.far, other.far)):
        side, hub = -1 - place, -5
        graph.add_edges_from((side, end) for end in (hub, -1 - (place + 1) % 4, *members(sites)))
    return networkx.is_planar(graph)
