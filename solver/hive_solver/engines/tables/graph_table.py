"""A table that is a graph of positions: built, kept in the cache, and asked about positions."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import astuple

from hive_model.core.rules import Rules, State
from hive_model.files.game import Position
from hive_solver.engines.native.extras import Field
from hive_solver.engines.native.kernels.protocol import BEYOND, NO_WIN
from hive_solver.engines.native.memory import Block
from hive_solver.engines.tables.graph import Graph
from hive_solver.engines.tables.material import fields_for, widened
from hive_solver.engines.tables.result import Result
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

FORMAT = 2
_MOST_WIDENINGS = 4


class GraphTable:
    def __init__(self, graph: Graph, distances: Block, doubts: Block | None) -> None:
        self._graph, self._distances, self._doubts = graph, distances, doubts

    @property
    def nodes(self) -> int:
        return self._graph.nodes

    def probe(self, state: State) -> Result | None:
        node, rules = self._graph.find(state), self._graph.rules
        if node == BEYOND:
            return None
        distances = self._distances.bytes[node :: self.nodes]
        doubts = self._doubts.bytes[node :: self.nodes] if self._doubts else bytes(len(distances))
        player = min(rules.leaders, key=distances.__getitem__)
        if distances[player] == NO_WIN:
            return None if any(doubts) else Result(None, None)
        is_doubtful = any(doubts) if rules.shares_wins else doubts[player]
        return None if is_doubtful else Result(player, distances[player])

    def distance(self, state: State, player: int) -> int | None:
        node, leader = self._graph.find(state), self._graph.rules.sides[player][0]
        distance = NO_WIN if node == BEYOND else self._distances.bytes[leader * self.nodes + node]
        return None if distance == NO_WIN else distance

    def _parts(self) -> list[bytes | memoryview]:
        header = {
            "format": FORMAT,
            "nodes": self.nodes,
            "fields": [astuple(field) for field in self._graph.fields],
        }
        return [json.dumps(header).encode() + b"\n", self._graph.keys, self._distances.bytes]

    def save(self, name: str) -> None:
        if not self._doubts:
            cache.store(name, *self._parts())

    @classmethod
    def load(cls, name: str, rules: Rules, memory: int, budget: Budget) -> GraphTable | None:
        data = cache.load(name)
        if data is None:
            return None
        line = bytes(data[:8192]).partition(b"\n")[0]
        header, body = json.loads(line), data[len(line) + 1 :]
        if header["format"] != FORMAT:
            return None
        fields = tuple(Field(*field) for field in header["fields"])
        graph = Graph(rules, fields, memory, budget)
        split = header["nodes"] * graph.key_bytes
        graph.restore(body[:split], budget)
        distances = Block(len(body) - split)
        distances.bytes[:] = body[split:]
        return cls(graph, distances, None)


def graph_name(rules: Rules, *covers: object) -> str:
    return cache.entry_name("table", rules.fingerprint, *covers)


def build_graph(
    position: Position, seed: Callable[[Graph], object], most_nodes: int, memory: int, budget: Budget
) -> GraphTable:
    rules = position.game.rules
    fields = fields_for(rules, position.state)
    for tries_left in reversed(range(_MOST_WIDENINGS)):
        graph = Graph(rules, fields, memory, budget)
        seed(graph)
        graph.explore(most_nodes, budget)
        sets = [index for index in graph.misfits if fields[index].listed is not None]
        if not sets or not tries_left:
            table = GraphTable(graph, *graph.analyse(budget))
            if (
                table.probe(position.state)
                or not graph.misfits
                or graph.nodes >= most_nodes
                or not tries_left
            ):
                break
            del table
        fields = widened(rules, fields, sets or graph.misfits)
        del graph
    return table
