"""The `board` and `regions` sections."""

from __future__ import annotations

import math
import re
from itertools import pairwise, product

from hive_model.core import build, limits
from hive_model.core.board import Board, Path, Routes, set_of
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Sort
from hive_model.spec.compiler import Scope
from hive_model.spec.nodes import Node
from hive_model.spec.values import Table, Value, as_fixed, as_list

_FARTHEST = 500


class BoardPlan:
    """A board from a grid or from named sites, with what is needed to pick regions by their coordinates."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self._cells: dict[tuple[int, ...], Scope] = {}
        """The sites that have coordinates, which come first."""
        self._axes: list[str] = []
        self._names: list[str] = []
        self._points: list[tuple[int, int]] = []
        fields = node.fields(
            ["coordinates", "where", "name", "sites", "edges", "directions", "draw", "extra"]
        )
        draw = self._named_sites(fields, scope) if "sites" in fields else self._grid(node, fields, scope)
        extra = fields.get("extra", Node(None)).entries()
        self._names += [_checked_name(name, entry) for name, entry in extra.items()]
        names, points = self._names, self._points
        if not 0 < len(names) <= limits.SITES or len(set(names)) < len(names):
            raise node.error(f"a board needs 1 to {limits.SITES} sites, each with a name of its own")
        self._index = {name: index for index, name in enumerate(names)}
        directions: dict[str, Routes] = {}
        self.opposites: dict[str, str] = {}
        for name, entry in fields.get("directions", Node(None)).entries().items():
            back, routes = self._direction(name, entry)
            if {name, back} & directions.keys() or name == back:
                raise entry.error(f"the direction {name} or its opposite is declared twice")
            directions |= {name: routes, back: routes.reversed}
            self.opposites |= {name: back, back: name}
        edges = [path for routes in directions.values() for path in routes.paths]
        edges += [pair for pair, _ in self._steps_along(fields.get("edges", Node(None)))]
        for name, entry in extra.items():
            site = entry.fields(["joins", "x", "y"], ["x", "y"])
            points.append((scope.fixed(site["x"]), scope.fixed(site["y"])))
            for word in site.get("joins", Node(None)).words():
                edges.append(
                    (self._index[name], self._index[word.choice([n for n in names if n != name], "a site")])
                )
        if len(set(points)) < len(points) or any(abs(n) > _FARTHEST for point in points for n in point):
            raise fields["sites" if "sites" in fields else "draw"].error(
                f"each site must be drawn at a point of its own, within {_FARTHEST} of the origin"
            )
        style = (
            draw["style"].choice(["points", "hexagons", "squares"], "a style")
            if "style" in draw
            else "points"
        )
        neighbours = Routes.of([*edges, *(edge[::-1] for edge in edges)])
        self.board = Board(tuple(names), neighbours, directions, tuple(points), _stretch(draw), style)

    def _grid(self, node: Node, fields: dict[str, Node], scope: Scope) -> dict[str, Node]:
        """Add the sites of a grid. Returns the fields of `draw`."""
        if "coordinates" not in fields:
            raise node.error("board has no coordinates", "add `coordinates: ...`, or name its `sites`")
        node.fields(fields, ["coordinates", "name", "draw"])
        self._cells = _cells(fields, scope)
        self._axes = list(fields["coordinates"].entries())
        draw = fields["draw"].fields(["style", "x", "y", "stretch"], ["style", "x", "y"])
        self._names += [_name(fields["name"], cell) for cell in self._cells.values()]
        self._points += [(cell.fixed(draw["x"]), cell.fixed(draw["y"])) for cell in self._cells.values()]
        return draw

    def _named_sites(self, fields: dict[str, Node], scope: Scope) -> dict[str, Node]:
        """Add sites that are listed by name. Returns the fields of `draw`."""
        for name in ("coordinates", "where", "name"):
            if name in fields:
                raise InputError(
                    f"a board of named sites has no {name}",
                    fields[name].key_where,
                    f"remove either {name} or sites",
                )
        sites = fields["sites"]
        if isinstance(sites.value, dict):
            self._axes = ["x", "y"]
            for name, entry in sites.value.items():
                point = tuple(word.integer(-_FARTHEST, _FARTHEST) for word in entry.words())
                if len(point) != 2:
                    raise entry.error(f"the site {name} needs two coordinates", f"write `{name}: [x, y]`")
                if point in self._cells:
                    raise entry.error(
                        f"{name} stands where another site does", "give each a point of its own"
                    )
                self._cells[point] = scope.binding({"x": build.number(point[0]), "y": build.number(point[1])})
                self._names.append(_checked_name(name, entry))
                self._points.append((point[0], point[1]))
        else:
            self._names += [_checked_name(word.text(), word) for word in sites.words()]
            self._points += _ring(len(self._names))
        return fields.get("draw", Node(None)).fields(["style", "stretch"])

    def _site(self, word: Node) -> int:
        index = self._index.get(word.text())
        return self._index[word.choice(self._names, "a site")] if index is None else index

    def _steps_along(self, lines: Node) -> list[tuple[Path, Node]]:
        """Each pair of consecutive sites in the lines, with the line that it stands in."""
        steps: list[tuple[Path, Node]] = []
        for line in lines.items():
            sites = list(map(self._site, line.words()))
            if len(sites) < 2 or any(a == b for a, b in pairwise(sites)):
                raise line.error(
                    "a line joins two sites or more, each to a different one",
                    "write its sites with spaces between, as in `[a1 b1 c1, a2 b2]`",
                )
            steps += [(pair, line) for pair in pairwise(sites)]
        return steps

    def _direction(self, name: str, node: Node) -> tuple[str, Routes]:
        fields = node.fields(["step", "where", "lines", "opposite"])
        if ("step" in fields) == ("lines" in fields) or {"where", "lines"} <= fields.keys():
            raise node.error(
                f"the direction {name} takes either a step, perhaps with where, or lines",
                "write `step: [1, 0]`, or `lines: [a1 b1 c1, a2 b2]`",
            )
        pairs = self._along(name, fields["lines"]) if "lines" in fields else self._by_step(fields)
        return fields["opposite"].text() if "opposite" in fields else f"-{name}", Routes.of(pairs)

    def _along(self, name: str, lines: Node) -> list[Path]:
        onward: dict[int, int] = {}
        back: dict[int, int] = {}
        for (start, end), line in self._steps_along(lines):
            if onward.setdefault(start, end) != end or back.setdefault(end, start) != start:
                site = self._names[start if onward[start] != end else end]
                raise line.error(
                    f"the direction {name} forks at {site}",
                    "put one of the lines in another direction, or in edges",
                )
        return list(onward.items())

    def _by_step(self, fields: dict[str, Node]) -> list[Path]:
        self._need_coordinates(fields["step"], "list its `lines`")
        step = [item.integer(-limits.SITES, limits.SITES) for item in fields["step"].words()]
        if len(step) != len(self._axes) or not any(step):
            raise fields["step"].error(
                f"a step takes one number for each of {', '.join(self._axes)}, not all 0"
            )
        index = {point: number for number, point in enumerate(self._cells)}
        pairs: list[Path] = []
        for point, cell in self._cells.items():
            target = tuple(a + b for a, b in zip(point, step, strict=True))
            if target in index and ("where" not in fields or cell.fixed(fields["where"], Sort.BOOL)):
                pairs.append((index[point], index[target]))
        return pairs

    def _need_coordinates(self, node: Node, instead: str) -> None:
        if not self._cells:
            raise node.error("the sites have no coordinates", f"give each its `[x, y]`, or {instead}")

    def region(self, node: Node) -> Value:
        """A list of sites, `where` with a condition on the coordinates, or a table of regions."""
        if not isinstance(node.value, dict):
            return build.sites(set_of(map(self._site, node.words())))
        if list(node.value) == ["where"]:
            self._need_coordinates(node.value["where"], "list the region's sites")
            cells = enumerate(self._cells.values())
            return build.sites(
                set_of(index for index, cell in cells if cell.fixed(node.value["where"], Sort.BOOL))
            )
        return Table({key: self.region(entry) for key, entry in node.value.items()})


def _ring(count: int) -> list[tuple[int, int]]:
    """Points for sites without coordinates: clockwise from the top."""
    radius, angles = max(2, count // 2), (math.tau * index / count for index in range(count))
    return [(round(radius * math.sin(angle)), round(radius * math.cos(angle))) for angle in angles]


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
