"""A game's ground rules as JSON, for the page's own interpreter (rules.js)."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from hive_model.core.board import Routes
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rules import Move, MoveKind, Rules, State, Template, Update
from hive_model.files.game import Game
from hive_solver.render import scene
from hive_solver.widget.gauges import gauges


@lru_cache(maxsize=16)
def program(game: Game) -> dict[str, Any]:
    """Expressions are indices into `nodes`, each of which is [operation, sort, value, *arguments]."""
    rules, graph = game.rules, _Graph()
    return {
        "names": rules.board.names,
        "kinds": [graph.kind(kind) for kind in rules.kinds],
        "handover": [graph.update(update) for update in rules.handover],
        "finished": graph.index(rules.finished),
        "won": [graph.index(won) for won in rules.won],
        "out": [graph.index(out) for out in rules.out],
        "things": [[thing.variable, thing.owner] for thing in scene.things(rules)],
        "gauges": [
            [
                gauge.kind,
                graph.template(gauge.text),
                graph.index(gauge.shown),
                gauge.player,
                graph.index(gauge.lack),
            ]
            for gauge in gauges(game)
        ],
        "nodes": graph.nodes,
        "routes": [routes.paths for routes in graph.routes],
    }


def packed_state(state: State) -> list[str]:
    """As text, since a set of sites is too large for a JSON number."""
    return list(map(str, state))


def packed_moves(rules: Rules, moves: Iterable[Move]) -> list[int]:
    """Each move as one number, whose digits are its kind and then its sites."""
    kinds, sites = len(rules.kinds), len(rules.board.names)
    return [
        move.kind + kinds * sum(site * sites**place for place, site in enumerate(move.sites))
        for move in moves
    ]


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[list[Any]] = []
        self.routes: dict[Routes, int] = {}
        self._indices: dict[Expr, int] = {}

    def index(self, root: Expr) -> int:
        for expr in walk([root]):
            if expr not in self._indices:
                self._indices[expr] = len(self.nodes)
                sort = {Sort.SET: "set", Sort.INT: "int", Sort.BOOL: "bool"}[expr.sort]
                self.nodes.append([expr.op.name, sort, self._value(expr), *map(self._indices.get, expr.args)])
        return self._indices[root]

    def update(self, update: Update) -> list[tuple[int, int]]:
        return [(variable, self.index(expr)) for variable, expr in update.items()]

    def template(self, template: Template) -> list[str | int]:
        return [part if isinstance(part, str) else self.index(part) for part in template]

    def kind(self, kind: MoveKind) -> dict[str, Any]:
        return {
            "player": kind.player,
            "shape": kind.shape,
            "params": kind.params,
            "domains": [self.index(domain) for domain in kind.domains],
            "playable": self.index(kind.playable),
            "needs": [
                [need.name, self.index(need.holds), self.template(need.reason), sorted(need.params)]
                for need in kind.requirements
                if need.is_stated
            ],
            "effects": self.update(kind.effects),
            "endsTurn": kind.ends_turn,
        }

    def _value(self, expr: Expr) -> object:
        if expr.op in (Op.REACH, Op.FLOOD):
            return self.routes.setdefault(expr.value, len(self.routes))
        if expr.op is Op.GROUP:
            return [self.routes.setdefault(expr.value[0], len(self.routes)), expr.value[1]]
        return str(int(expr.value)) if expr.op in (Op.CONST, Op.SCALE) else expr.value
