"""Which tables a table rests on, and what building them will need."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from hive_model.core.rules import Rules, State
from hive_solver.engines.native.kernels.index_format import MOST_GROUPS
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.tables.builder import table_program
from hive_solver.engines.tables.index import Index, IndexList
from hive_solver.engines.tables.material import Material, NoIndexError
from hive_solver.positions.symmetry import symmetries
from hive_solver.runtime.budget import Budget

MOST_TABLES = 400
MOST_POSITIONS = 1 << 40
_SAMPLES = 20_000
_BITS_ON_DISK = 3
"""For each position. Roughly what the shipped games need."""


@dataclass(frozen=True)
class Needs:
    tables: int
    positions: int
    memory: int
    """In bytes, at most, for the largest build."""

    @property
    def disk(self) -> int:
        """An estimate, in bytes."""
        return self.positions * _BITS_ON_DISK // 8


def require_an_index(rules: Rules) -> None:
    if not StateLayout(rules).set_words:
        raise NoIndexError("an index needs two players, one move a turn, no shared wins and at most 64 sites")


def index_of(material: Material) -> Index:
    rules = material.rules
    require_an_index(rules)
    if (
        len(set(material.pieces)) > MOST_GROUPS
        or (index := Index(material, symmetries(rules))).size > MOST_POSITIONS
    ):
        raise NoIndexError(f"it has more positions than the limit of {MOST_POSITIONS:,}")
    return index


class Survey:
    """Finds the tables below each one from a sample of its positions. A build reports any that it missed."""

    def __init__(self) -> None:
        self.below: dict[Material, list[Material]] = {}

    def note_move(self, material: Material, after: State) -> None:
        reached = Material.at(material.rules, after)
        if reached == material or reached in self.below[material]:
            raise NoIndexError("two pieces can share a site, or a turn leaves something for the next")
        self.below[material].append(reached)

    def layers(
        self, top: Material, is_built: Callable[[Material], bool], budget: Budget
    ) -> list[list[Material]]:
        """The tables that are missing. Each rests only on those of earlier layers."""
        missing, waiting = dict[Material, list[Material]](), [top]
        while waiting:
            material = waiting.pop()
            if material not in missing and not is_built(material):
                if len(missing) == MOST_TABLES:
                    raise NoIndexError(f"it rests on more tables than the limit of {MOST_TABLES}")
                missing[material] = self._below(material, budget)
                waiting += missing[material]
        order, layers = TopologicalSorter(missing), []
        try:
            order.prepare()
        except CycleError:
            raise NoIndexError("pieces, counts or flags can change and then change back") from None
        while ready := order.get_ready():
            layers.append([material for material in ready if material in missing])
            order.done(*ready)
        return [layer for layer in layers if layer]

    def needs(self, layers: list[list[Material]]) -> Needs:
        missing = [material for layer in layers for material in layer]
        held = (sum(2 * index_of(each).size for each in [own, *self.below[own]]) for own in missing)
        return Needs(len(missing), sum(2 * index_of(each).size for each in missing), max(held, default=0))

    def _below(self, material: Material, budget: Budget) -> list[Material]:
        if material in self.below:
            return self.below[material]
        index, rules = index_of(material), material.rules
        find, layout = table_program(rules, budget).function("find_stranger", 7), StateLayout(rules)
        moves, after = Block(8 * rules.most_moves + 8), Block(8 * layout.words)
        stride = index.size // _SAMPLES + 1
        while math.gcd(stride, index.size) > 1:
            stride += 1
        self.below[material] = []
        try:
            for mover in (0, 1):
                own, place = IndexList([(index, mover, 0)]), 0
                while place < index.size:
                    budget.check()
                    known = [index, *map(index_of, self.below[material])]
                    listed = IndexList((each, player, 0) for each in known for player in (1 - mover, mover))
                    bounds = place, index.size, stride
                    place = find(own.addresses[0], listed.address, *bounds, moves.address, after.address)
                    if place < index.size:
                        self.note_move(material, layout.unpack(bytes(after.bytes)))
        except BaseException:
            del self.below[material]
            raise
        return self.below[material]
