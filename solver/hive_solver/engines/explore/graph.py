"""The states that follow from one, listed breadth first or nearest to a goal first."""

from __future__ import annotations

from hive_model.core.rules import Move, State
from hive_solver.engines.explore.goals import Goals
from hive_solver.engines.explore.kernels import protocol as p
from hive_solver.engines.native.memory import Block
from hive_solver.runtime.budget import Budget

MOST_STATES = 1 << 20
_BYTES_OF_STATES = 128 << 20
_EDGES_FOR_A_STATE = 8
_MOVES_BETWEEN_CHECKS = 50_000


class StateGraph:
    def __init__(
        self,
        goals: Goals,
        start: State,
        budget: Budget,
        goal: int = p.NO_GOAL,
        guided: bool = False,
        most: int = MOST_STATES,
    ) -> None:
        """It grows until a state meets the goal, there are no more, or there is no more room."""
        self._goals, self._layout, self._job = goals, goals.layout, Block(8 * p.HEADER_WORDS)
        most = min(most, _BYTES_OF_STATES // (8 * self._layout.words))
        edges, slots = _EDGES_FOR_A_STATE * most, 2 << most.bit_length()
        sizes = {p.STATES: 8 * self._layout.words * most, p.SLOTS: 4 * slots, p.SOURCES: 8 * edges}
        self._arrays = {
            word: Block(sizes.get(word, 8 * most) + 8) for word in range(p.STATES, p.HEADER_WORDS)
        }
        words, graph = self._job.words, self._job.address
        words[p.MOST_NODES], words[p.MOST_EDGES], words[p.SLOT_MASK] = most, edges, slots - 1
        words[p.GUIDED] = guided
        for word, array in self._arrays.items():
            words[word] = array.address
        self._node_of(start)
        result, grow = (
            0 if goals.function("admit", 2)(graph, goal) else p.UNFINISHED,
            goals.function("grow", 4),
        )
        while result == p.UNFINISHED:
            budget.check()
            result = grow(graph, goal, _MOVES_BETWEEN_CHECKS, goals.arena.address)
        self.size: int = words[p.NODE_COUNT]
        self.is_complete = result == p.EXHAUSTED
        self.codes = self._codes_to(result) if result <= p.NODE else None
        """The moves to the goal, as machine code numbers them. Unless it is guided, no line is shorter."""

    def dead_end(self, goal: int, among: int) -> list[Move] | None:
        """A line to a state that meets `among`, and from which no line meets the goal."""
        self._goals.function("mark", 2)(self._job.address, goal)
        node = self._goals.function("first_unmarked", 2)(self._job.address, among)
        return None if node < 0 else list(map(self._layout.move, self._codes_to(node)))

    def has_circle(self) -> bool:
        """Some line goes on for ever. After this call, `goes_on` says from which states."""
        self._goals.function("mark", 2)(self._job.address, p.NO_GOAL)
        return self._is_unmarked(0)

    def goes_on(self, state: State) -> bool:
        """The state must be in the graph."""
        return self._is_unmarked(self._node_of(state))

    def _is_unmarked(self, node: int) -> bool:
        return any(self._arrays[p.NEEDS].bytes[4 * node : 4 * node + 4])

    def _node_of(self, state: State) -> int:
        return self._goals.function("node_of", 2)(self._job.address, self._layout.pack(state))

    def _codes_to(self, node: int) -> list[int]:
        codes = []
        while node:
            code, node = divmod(self._arrays[p.PARENTS].words[node], 1 << p.NODE_BITS)
            codes.append(code)
        return codes[::-1]
