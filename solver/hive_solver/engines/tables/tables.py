"""The tables of a session: indexed where the rules allow it, and otherwise graphs."""

from __future__ import annotations

from collections.abc import Callable

from hive_model.files.game import Game, Position
from hive_solver.engines.native.memory import memory_cap
from hive_solver.engines.tables.endings import Endings
from hive_solver.engines.tables.graph_table import GraphTable, build_graph, graph_name
from hive_solver.engines.tables.material import Material, NoIndexError
from hive_solver.engines.tables.result import EndgameTable
from hive_solver.runtime.budget import Budget

TABLE_MEGABYTES = 3900


class Tables:
    """Builds tables or reads them from the cache. Of the graphs it holds on to the one that was used last."""

    def __init__(self, game: Game, megabytes: int | None = None, threads: int = 1) -> None:
        self._rules, self._memory = game.rules, memory_cap(TABLE_MEGABYTES, megabytes)
        self.endings = Endings(game, self._memory, threads)
        self._latest: dict[str, GraphTable] = {}

    def cached_ending(self, material: Material, budget: Budget) -> EndgameTable | None:
        if self.endings.file_of(material):
            return self.endings
        name = graph_name(self._rules, material.pieces, material.bare)
        if name not in self._latest and (table := GraphTable.load(name, self._rules, self._memory, budget)):
            self._latest = {name: table}
        return self._latest.get(name)

    def ending(
        self, position: Position, budget: Budget, progress: Callable[[str], None] = lambda _: None
    ) -> EndgameTable:
        """For every placement of the position's pieces, and all that they lead to."""
        material = Material.of(position)
        if table := self.cached_ending(material, budget):
            return table
        self._latest = {}
        try:
            self.endings.build(material, budget, progress)
            return self.endings
        except NoIndexError:
            graph = build_graph(
                position, lambda graph: graph.add_placements(material, budget), 2**30, self._memory, budget
            )
        graph.save(graph_name(self._rules, material.pieces, material.bare))
        return graph

    def onward(self, position: Position, most_nodes: int, budget: Budget) -> GraphTable:
        """For what can be reached from one position, nearest first."""
        name, memory = graph_name(self._rules, position.state), self._memory
        table = GraphTable.load(name, self._rules, memory, budget)
        if table is None:
            table = build_graph(
                position, lambda graph: graph.find(position.state, adds=True), most_nodes, memory, budget
            )
            table.save(name)
        return table
