"""A graph of positions in memory, and the kernel's work on it."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from hive_model.core import build
from hive_model.core.rules import Rules, State
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.extras import Extras, Field
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.kernels.protocol import BEYOND, CROWDED, EXPANDED, FIRST_NODE, NO_WIN, NODES
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.threads import run_jobs
from hive_solver.engines.tables.material import Material
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.memory import room

_SLICE = 1 << 19
"""Nodes swept or indexed between two looks at the clock; expanding goes by far fewer."""


class Graph:
    def __init__(self, rules: Rules, fields: tuple[Field, ...], memory: int, budget: Budget) -> None:
        extras = Extras(key=fields)
        memory = min(memory, room())
        self.rules, self.fields, self._memory = rules, fields, memory
        self._call = partial(_bound, compiled("retrograde", rules, extras, budget).function)
        self._layout, self.key_bytes = StateLayout(rules), 8 * extras.key_words
        self._most_moves = rules.most_moves + 2 * FIRST_NODE
        self._node_bytes = self.key_bytes + 8 + 2 * len(rules.players)
        self._job, self._blocks = Block(8 * protocol.GRAPH_WORDS), dict[int, Block]()
        self._words = self._job.words
        self._words[NODES] = self._words[EXPANDED] = FIRST_NODE
        self._most_nodes = min(2**30, memory // self._node_bytes)
        self._attach(protocol.MISFITS, len(rules.variables))
        self._index(1 << (4 * self._most_moves).bit_length(), Budget())

    @property
    def nodes(self) -> int:
        return self._words[NODES]

    @property
    def keys(self) -> memoryview:
        return self._blocks[protocol.KEYS].bytes[: self.nodes * self.key_bytes]

    @property
    def misfits(self) -> list[int]:
        return [index for index, byte in enumerate(self._blocks[protocol.MISFITS].bytes) if byte]

    @property
    def is_whole(self) -> bool:
        return (
            self._words[EXPANDED] == self.nodes and not self.misfits and not self._words[protocol.OVERFLOWS]
        )

    def _attach(self, word: int, size: int) -> Block:
        self._blocks[word] = Block(size, huge=size > 8 << 20)
        self._words[word] = self._blocks[word].address
        return self._blocks[word]

    def _index(self, slots: int, budget: Budget) -> None:
        if 4 * slots > self._memory // 2 and self.nodes > FIRST_NODE:
            raise LimitError("the table needs more memory than its cap")
        old = self._blocks.pop(protocol.KEYS, None)
        self._blocks.pop(protocol.INDEX, None)
        keys = self._attach(protocol.KEYS, slots * self.key_bytes)
        if old:
            keys.bytes[: self.nodes * self.key_bytes] = old.bytes[: self.nodes * self.key_bytes]
        del old
        self._attach(protocol.INDEX, 4 * slots)
        self._words[protocol.INDEX_MASK] = slots - 1
        self._reindex(budget)

    def _reindex(self, budget: Budget) -> None:
        for first, stop in _slices(self.nodes, budget):
            self._call("reindex", self._job.address, first, stop)

    def _reserve(self, nodes: int, budget: Budget) -> None:
        slots = 1 << (3 * (nodes + self._most_moves) // 2).bit_length()
        if slots > self._words[protocol.INDEX_MASK] + 1:
            self._index(slots, budget)

    def restore(self, keys: memoryview, budget: Budget) -> None:
        self._reserve(len(keys) // self.key_bytes, budget)
        self._blocks[protocol.KEYS].bytes[: len(keys)] = keys
        self._words[NODES] = len(keys) // self.key_bytes
        self._reindex(budget)

    def find(self, state: State, adds: bool = False) -> int:
        return self._call("find", self._job.address, self._layout.pack(state), adds)

    def add_placements(self, material: Material, budget: Budget) -> None:
        self._reserve(material.placements, budget)
        for state, site in material.beginnings():
            while self._place(material, state, site, budget) == CROWDED:
                self._reserve(self.nodes, budget)

    def _place(self, material: Material, state: State, site: int, budget: Budget) -> int:
        sites, rest = len(self.rules.board.names), material.pieces[1:]
        written, taken = Block(8 * self._layout.words), Block(sites + 8)
        written.bytes[:], taken.bytes[site] = self._layout.pack(state), 1
        entries = [
            (self._layout.first_word(piece), rest[at + 1 : at + 2] == (piece,))
            for at, piece in enumerate(rest)
        ]
        pieces = b"".join(struct.pack("=qq", *entry) for entry in [*entries, (0, 0)])
        work = partial(
            self._call, "place", self._job.address, written.address, pieces, taken.address, sites, 0
        )
        return run_jobs([(self._job, work)], budget)

    def explore(self, most_nodes: int, budget: Budget) -> None:
        """Follows every move, until all positions are found, or `most_nodes`, or the memory is full."""
        room = min(most_nodes, self._most_nodes) + _SLICE
        most_edges = min(2**31, self._memory // 4)
        firsts = self._attach(protocol.FIRST_EDGES, 4 * room).bytes.cast("I")
        self._attach(protocol.EDGES, 4 * (most_edges + self._most_moves))
        for word in (protocol.MOVERS, protocol.OUT_PLAYERS):
            self._attach(word, room)
        moves = Block((8 + self.key_bytes) * self._most_moves)
        while (done := self._words[EXPANDED]) < self.nodes < min(most_nodes, self._most_nodes):
            budget.check()
            edges = firsts[done]
            if (
                4 * edges + self.nodes * self._node_bytes + 4 * self._words[protocol.INDEX_MASK]
                > self._memory
            ):
                return
            stop = done + _SLICE // 8, min(most_edges, edges + _SLICE)
            if self._call("expand", self._job.address, *stop, moves.address) == CROWDED:
                if 16 * self._words[protocol.INDEX_MASK] > self._memory:
                    return
                self._reserve(self.nodes, budget)

    def analyse(self, budget: Budget) -> tuple[Block, Block | None]:
        """Each player's distance at each node; and unless the graph is whole, a mark on doubtful ones."""
        nodes, players = self.nodes, range(len(self.rules.players))
        self._attach(protocol.SETTLED_FOR, nodes)
        self._is_too_deep = False
        distances = self._distances(players, False, budget)
        doubts = None if self.is_whole else self._distances(players, True, budget)
        if self._is_too_deep:  # a node without a distance may still be won, further off than a byte holds
            doubts = doubts or _copy(distances)
            doubts.bytes[:] = bytes(doubts.bytes).replace(bytes([NO_WIN]), b"\0")
        if doubts:
            self._call("mark_doubts", distances.address, doubts.address, nodes * len(players))
        for word in (
            protocol.EDGES,
            protocol.FIRST_EDGES,
            protocol.MOVERS,
            protocol.OUT_PLAYERS,
            protocol.SETTLED_FOR,
        ):
            del self._blocks[word]
        return distances, doubts

    def _distances(self, players: Iterable[int], hopeful: bool, budget: Budget) -> Block:
        """With `hopeful`, every unexplored state counts as won by whoever is asked about."""
        nodes, expanded, active = self.nodes, self._words[EXPANDED], list(players)
        block = Block(nodes * len(active), huge=nodes > 1 << 22)
        for player in active:
            own = block.bytes[player * nodes : (player + 1) * nodes]
            own[:] = bytes([NO_WIN]) * nodes
            for winners in range(1 << len(active)):
                own[protocol.WON_BY + winners] = 0 if winners >> player & 1 else NO_WIN
            for member in self.rules.sides[player]:
                own[protocol.WINS_AT_ONCE + member] = 1
            if hopeful and self.rules.wins[player] is not build.FALSE:
                own[BEYOND], own[expanded:] = 0, bytes(nodes - expanded)
        for turns in range(1, NO_WIN):
            for player in list(active):
                address = block.address + player * nodes
                if not self._settle_level(address, player, turns, budget) and turns > 1:
                    active.remove(player)
                if not hopeful and not self.rules.shares_wins:
                    self._call("note_wins", self._job.address, address, player)
            if not active:
                return block
        self._is_too_deep = True
        return block

    def _settle_level(self, distances: int, player: int, turns: int, budget: Budget) -> bool:
        def sweep(attacking: bool) -> int:
            parts = _slices(self._words[EXPANDED], budget)
            return sum(
                self._call("sweep", self._job.address, distances, player, turns, attacking, *part)
                for part in parts
            )

        marked = 0
        for attacking in (True, False):  # the attacker's nodes never wait on a defender's of the same level
            while more := sweep(attacking):
                marked += more
                if attacking and not self.rules.has_long_turns:
                    break
        return bool(marked)


def _copy(block: Block) -> Block:
    copy = Block(len(block.bytes))
    copy.bytes[:] = block.bytes
    return copy


def _bound(function_of: Callable[[str, int], Callable[..., int]], name: str, *args: int | bytes) -> int:
    return function_of(name, len(args))(*args)


def _slices(stop: int, budget: Budget) -> Iterator[tuple[int, int]]:
    for first in reversed(range(FIRST_NODE, stop, _SLICE)):
        budget.check()
        yield first, min(stop, first + _SLICE)
