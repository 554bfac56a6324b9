"""The `board` and `regions` sections, and the functions that a board gives."""

from __future__ import annotations

import math
import re
from itertools import pairwise, product
from typing import Any

from hive_model.core import limits
from hive_model.proof.trusted.expressions import Scope, condition, fixed
from hive_model.proof.trusted.flaws import need
from hive_model.proof.trusted.folding import FALSE, TRUE, const, join, make, replaced
from hive_model.proof.trusted.paths import Paths
from hive_model.proof.trusted.terms import Term
from hive_model.spec.nodes import Node

NOTHING = Node(None)


class Board:
    def __init__(self, node: Node, scope: Scope) -> None:
        fields = node.fields(
            ["coordinates", "where", "name", "sites", "edges", "directions", "draw", "extra"]
        )
        self._cells: dict[tuple[int, ...], Scope] = {}
        extra = fields.get("extra", NOTHING).entries()
        self.names = [
            *(self._named(fields["sites"], scope) if "sites" in fields else self._grid(fields, scope)),
            *extra,
        ]
        need(len(set(self.names)) == len(self.names) <= limits.SITES, "the board's sites are badly named")
        need(all(re.fullmatch(r"[a-z0-9]+", name) for name in self.names), "a site is badly named")
        self.everywhere = const("set", (1 << len(self.names)) - 1)
        self._steps: dict[str, Paths] = {}
        self._opposites: dict[str, str] = {}
        for name, entry in fields.get("directions", NOTHING).entries().items():
            direction = entry.fields(["step", "where", "lines", "opposite"])
            back = direction["opposite"].text() if "opposite" in direction else f"-{name}"
            pairs = self._along(direction["lines"]) if "lines" in direction else self._pairs(direction)
            self._steps |= {name: Paths(pairs), back: Paths(pair[::-1] for pair in pairs)}
            self._opposites |= {name: back, back: name}
        edges = [pair for steps in self._steps.values() for pair in steps.paths]
        edges += self._along(fields.get("edges", NOTHING))
        for name, entry in extra.items():
            joined = entry.fields(["joins", "x", "y"]).get("joins", NOTHING).words()
            edges += [(self.names.index(name), self._index(word)) for word in joined]
        self._edges = Paths([*edges, *(edge[::-1] for edge in edges)])

    def _grid(self, fields: dict[str, Node], scope: Scope) -> list[str]:
        axes = {name: scope.read(axis.text()) for name, axis in fields["coordinates"].entries().items()}
        need(math.prod(map(len, axes.values())) <= 4 * limits.SITES, "the board is too large")
        for point in product(*axes.values()):
            if applies(fields, cell := scope.binding(dict(zip(axes, point, strict=True))), "where"):
                self._cells[tuple(map(fixed, point))] = cell
        return [_filled(fields["name"].text(), cell) for cell in self._cells.values()]

    def _named(self, sites: Node, scope: Scope) -> list[str]:
        if not isinstance(sites.value, dict):
            return [word.text() for word in sites.words()]
        for entry in sites.value.values():
            x, y = (word.integer(-limits.WRITTEN_COUNT) for word in entry.words())
            need((x, y) not in self._cells, "two sites stand on one point")
            self._cells[x, y] = scope.binding({"x": const("int", x), "y": const("int", y)})
        return list(sites.value)

    def _along(self, lines: Node) -> list[tuple[int, ...]]:
        return [pair for line in lines.items() for pair in pairwise(map(self._index, line.words()))]

    def _pairs(self, direction: dict[str, Node]) -> list[tuple[int, ...]]:
        step = [word.integer(-limits.SITES, limits.SITES) for word in direction["step"].words()]
        index = {point: number for number, point in enumerate(self._cells)}
        return [
            (index[point], index[target])
            for point, cell in self._cells.items()
            if (target := tuple(map(sum, zip(point, step, strict=True)))) in index
            and applies(direction, cell, "where")
        ]

    def _index(self, word: Node) -> int:
        return self.names.index(word.choice(self.names, "a site"))

    def sites(self, node: Node) -> int:
        return sum({1 << self._index(word) for word in node.words()})

    def region(self, node: Node) -> Any:
        if not isinstance(node.value, dict):
            return const("set", self.sites(node))
        if list(node.value) != ["where"]:
            return {name: self.region(entry) for name, entry in node.value.items()}
        cells = enumerate(self._cells.values())
        return const("set", sum(1 << index for index, cell in cells if applies(node.value, cell, "where")))

    def functions(self) -> dict[str, Any]:
        everywhere, edges = self.everywhere, self._edges

        def ray(origins: Term, direction: str, through: Term = everywhere) -> Term:
            return make("reach", origins, through, value=self._steps[direction].chains(None))

        def walk(origins: Term, steps: Term, through: Term = everywhere) -> Term:
            if steps.op == "const":
                return make("reach", origins, through, value=edges.chains(steps.value))
            test = _choice(steps)[0]
            cases = (walk(origins, replaced(steps, {test: value}), through) for value in (TRUE, FALSE))
            return make("if", test, *cases)

        def between(one: Term, other: Term) -> Term:
            return join("|", (make("&", ray(one, d), ray(other, self._opposites[d])) for d in self._steps))

        def has_group(within: Term, size: Term) -> Term:
            return make("group", within, value=(edges, fixed(size))) if fixed(size) > 0 else TRUE

        return {
            "sites": everywhere,
            "directions": tuple(self._steps),
            "site": lambda name: const("set", 1 << self.names.index(name)),
            "near": lambda origins: make("reach", origins, everywhere, value=edges),
            "step": lambda origins, direction: make(
                "reach", origins, everywhere, value=self._steps[direction]
            ),
            "opposite": lambda direction: self._opposites[direction],
            "group": lambda seeds, within: make("flood", seeds, within, value=edges),
            "ray": ray,
            "walk": walk,
            "between": between,
            "has_group": has_group,
        }


def applies(fields: dict[str, Node], scope: Scope, name: str = "when") -> bool:
    return name not in fields or bool(fixed(condition(scope.read(fields[name].text()))))


def _choice(number: Term) -> list[Term]:
    """The conditions that choose among the fixed numbers in a sum."""
    return [number.args[0]] if number.op == "if" else [test for arg in number.args for test in _choice(arg)]


def _filled(template: str, cell: Scope) -> str:
    def filling(hole: re.Match[str]) -> str:
        value = cell.read(hole[1])
        return value if isinstance(value, str) else str(fixed(value))

    return re.sub(r"\{((?:[^{}]|\{[^{}]*\})*)\}", filling, template)
