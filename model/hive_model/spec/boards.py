"""The `board` and `regions` sections."""

from __future__ import annotations

import math
import re
from itertools import product

from hive_model.core import build, limits
from hive_model.core.board import Board, Routes, set_of
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Sort
from hive_model.spec.compiler import Scope
from hive_model.spec.nodes import Node
from hive_model.spec.values import Table, Value, as_fixed, as_list


class BoardPlan:
    """A board from its coordinates, with what is needed to pick regions by them."""

    def __init__(self, node: Node, scope: Scope) -> None:
        fields = node.fields(
            ["coordinates", "where", "name", "directions", "draw", "extra"], ["coordinates", "name", "draw"]
        )
        self._cells = _cells(fields, scope)
        self._axes = list(fields["coordinates"].entries())
        self._index = {point: index for index, point in enumerate(self._cells)}
        draw = fields["draw"].fields(["style", "x", "y", "stretch"], ["style", "x", "y"])
        names = [_name(fields["name"], cell) for cell in self._cells.values()]
        points = [(cell.fixed(draw["x"]), cell.fixed(draw["y"])) for cell in self._cells.values()]
        directions: dict[str, Routes] = {}
        self.opposites: dict[str, str] = {}
        for name, entry in fields.get("directions", Node(None)).entries().items():
            back, routes = self._direction(name, entry)
            if {name, back} & directions.keys() or name == back:
                raise entry.error(f"the direction {name} or its opposite is declared twice")
            directions |= {name: routes, back: routes.reversed}
            self.opposites |= {name: back, back: name}
        edges = [path for routes in directions.values() for path in routes.paths]
        extra = fields.get("extra", Node(None)).entries()
        names += [_checked_name(name, entry) for name, entry in extra.items()]
        if not 0 < len(names) <= limits.SITES or len(set(names)) < len(names):
            raise node.error(f"a board needs 1 to {limits.SITES} sites, each with a name of its own")
        for name, entry in extra.items():
            site = entry.fields(["joins", "x", "y"], ["x", "y"])
            points.append((scope.fixed(site["x"]), scope.fixed(site["y"])))
            for word in site.get("joins", Node(None)).words():
                pair = names.index(name), names.index(word.choice([n for n in names if n != name], "a site"))
                edges += [pair, pair[::-1]]
        if len(set(points)) < len(points) or any(abs(number) > 500 for point in points for number in point):
            raise fields["draw"].error(
                "each site must be drawn at a point of its own, within 500 of the origin"
            )
        style = draw["style"].choice(["points", "hexagons", "squares"], "a style")
        self.board = Board(tuple(names), Routes.of(edges), directions, tuple(points), _stretch(draw), style)

    def _direction(self, name: str, node: Node) -> tuple[str, Routes]:
        fields = node.fields(["step", "where", "opposite"], ["step"])
        step = [item.integer(-limits.SITES, limits.SITES) for item in fields["step"].words()]
        if len(step) != len(self._axes) or not any(step):
            raise fields["step"].error(
                f"a step takes one number for each of {', '.join(self._axes)}, not all 0"
            )
        pairs = []
        for point, cell in self._cells.items():
            target = tuple(a + b for a, b in zip(point, step, strict=True))
            if target in self._index and ("where" not in fields or cell.fixed(fields["where"], Sort.BOOL)):
                pairs.append((self._index[point], self._index[target]))
        return fields["opposite"].text() if "opposite" in fields else f"-{name}", Routes.of(pairs)

    def region(self, node: Node) -> Value:
        """A list of sites, `where` with a condition on the coordinates, or a table of regions."""
        if not isinstance(node.value, dict):
            names = self.board.names
            return build.sites(set_of(names.index(word.choice(names, "a site")) for word in node.words()))
        if list(node.value) == ["where"]:
            cells = enumerate(self._cells.values())
            return build.sites(
                set_of(index for index, cell in cells if cell.fixed(node.value["where"], Sort.BOOL))
            )
        return Table({key: self.region(entry) for key, entry in node.value.items()})


def _cells(fields: dict[str, Node], scope: Scope) -> dict[tuple[int, ...], Scope]:
    axes = {}
    for name, node in fields["coordinates"].entries().items():
        try:
            axes[name] = [as_fixed(value) for value in as_list(scope.value(node))]
        except InputError as error:
            raise error.at(node.where) from None
    if math.prod(map(len, axes.values())) > 4 * limits.SITES:
        raise fields["coordinates"].error(f"the board is larger than the limit of {limits.SITES} sites")
    cells = {
        point: scope.binding(dict(zip(axes, map(build.number, point), strict=True)))
        for point in product(*axes.values())
    }
    return {
        point: cell
        for point, cell in cells.items()
        if "where" not in fields or cell.fixed(fields["where"], Sort.BOOL)
    }


def _name(node: Node, cell: Scope) -> str:
    parts = cell.template(node)
    return _checked_name("".join(str(part.value) if isinstance(part, Expr) else part for part in parts), node)


def _checked_name(name: str, node: Node) -> str:
    if not re.fullmatch(r"[a-z0-9]{1,16}", name):
        raise node.error(f"{name!r} cannot name a site", "use up to 16 small letters and digits")
    return name


def _stretch(draw: dict[str, Node]) -> float:
    if "stretch" not in draw:
        return 1.0
    if (
        not re.fullmatch(r"\d(\.\d+)?", draw["stretch"].text(), re.ASCII)
        or float(draw["stretch"].text()) < 0.1
    ):
        raise draw["stretch"].error("stretch must be a number from 0.1 to 9.9")
    return float(draw["stretch"].text())
