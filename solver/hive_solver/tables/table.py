"""Tables: built, kept in the cache, and asked about positions."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import astuple
from typing import NamedTuple

from hive_model.game import Position
from hive_model.rules import Rules, State
from hive_solver import cache
from hive_solver.budget import Budget
from hive_solver.native.guidance import Field
from hive_solver.native.kernels.protocol import BEYOND, NO_WIN
from hive_solver.native.memory import Block, memory_cap
from hive_solver.tables.graph import Graph
from hive_solver.tables.material import Material, fields_for, widened

FORMAT = 1
TABLE_MEGABYTES = 3500
_MOST_WIDENINGS = 4


class Result(NamedTuple):
    """An exact result. Without a winner, nobody can force a win."""

    winner: int | None
    win_in: int | None


class Table:
    def __init__(self, graph: Graph, distances: Block, doubts: Block | None) -> None:
        self._graph, self._distances, self._doubts = graph, distances, doubts

    @property
    def nodes(self) -> int:
        return self._graph.nodes

    def probe(self, state: State) -> Result | None:
        """None where the table does not settle it."""
        node, result = self._graph.find(state), Result(None, None)
        if node == BEYOND:
            return None
        for player in range(len(self._graph.rules.players)):
            at = player * self.nodes + node
            if self._distances.bytes[at] != NO_WIN:
                return (
                    None
                    if self._doubts and self._doubts.bytes[at]
                    else Result(player, self._distances.bytes[at])
                )
        return None if self._doubts and any(self._doubts.bytes[node :: self.nodes]) else result

    def census(self, material: Material, mover: int) -> dict[Result, int]:
        """The number of placements with each result, with no symmetry removed."""
        assert not self._doubts, "only a whole table has a census"
        rows = self._graph.tally(material, mover, self._distances)
        return {Result(winner, None if winner is None else turns): count for winner, turns, count in rows}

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
    def load(cls, name: str, rules: Rules, budget: Budget) -> Table | None:
        data = cache.load(name)
        if data is None:
            return None
        line = bytes(data[:8192]).partition(b"\n")[0]
        header, body = json.loads(line), data[len(line) + 1 :]
        if header["format"] != FORMAT:
            return None
        fields = tuple(Field(*field) for field in header["fields"])
        graph = Graph(rules, fields, memory_cap(TABLE_MEGABYTES), budget)
        split = header["nodes"] * graph.key_bytes
        graph.restore(body[:split], budget)
        distances = Block(len(body) - split)
        distances.bytes[:] = body[split:]
        return cls(graph, distances, None)


def _name(rules: Rules, *covers: object) -> str:
    return cache.entry_name("table", rules.fingerprint, *covers)


_latest: dict[str, Table] = {}


def cached_ending(material: Material, budget: Budget) -> Table | None:
    name = _name(material.rules, material.pieces, material.bare)
    if name not in _latest and (table := Table.load(name, material.rules, budget)):
        _latest.clear()
        _latest[name] = table
    return _latest.get(name)


def ending_table(position: Position, budget: Budget) -> Table:
    """For every placement of the position's pieces, and all that they lead to."""
    material = Material.of(position)
    if table := cached_ending(material, budget):
        return table
    _latest.clear()
    table = _build(position, lambda graph: graph.add_placements(material, budget), 2**30, budget)
    table.save(_name(material.rules, material.pieces, material.bare))
    return table


def onward_table(position: Position, most_nodes: int, budget: Budget) -> Table:
    """For what can be reached from one position, nearest first."""
    name = _name(position.game.rules, position.state)
    table = Table.load(name, position.game.rules, budget)
    if table is None:
        table = _build(position, lambda graph: graph.find(position.state, adds=True), most_nodes, budget)
        table.save(name)
    return table


def _build(position: Position, seed: Callable[[Graph], object], most_nodes: int, budget: Budget) -> Table:
    rules = position.game.rules
    fields = fields_for(rules, position.state)
    for tries_left in reversed(range(_MOST_WIDENINGS)):
        graph = Graph(rules, fields, memory_cap(TABLE_MEGABYTES), budget)
        seed(graph)
        graph.explore(most_nodes, budget)
        sets = [index for index in graph.misfits if fields[index].listed is not None]
        if not sets or not tries_left:
            table = Table(graph, *graph.analyse(budget))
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
