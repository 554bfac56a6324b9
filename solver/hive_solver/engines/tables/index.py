"""A ranking of the placements of one set of pieces. native/kernels/index_format.py describes its words."""

from __future__ import annotations

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

from hive_model.core.board import set_of
from hive_model.core.rules import State
from hive_solver.engines.native.kernels import index_format as words
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.tables.material import Material
from hive_solver.positions.symmetry import Permutation


class Anchors(NamedTuple):
    placements: list[tuple[int, ...]]
    """For each block, the sites of its anchors."""
    weights: list[int]
    """For each block, the placements that it stands for."""
    classes: array[int]
    sets: array[int]
    mappings: array[int]


@lru_cache(maxsize=16)
def _anchors(mappings: tuple[Permutation, ...], pieces: int, are_alike: bool) -> Anchors:
    def key(sites: Iterable[int]) -> int:
        first, second, *_ = *(sorted(sites) if are_alike else sites), 64, 64
        return first * words.KEY_RADIX + second

    sites = range(len(mappings[0]))
    inverses = [tuple(sorted(sites, key=mapping.__getitem__)) for mapping in mappings]
    classes: dict[int, int] = {}
    placements, weights, sets = list[tuple[int, ...]](), [], array("Q")
    for placement in (combinations if are_alike else permutations)(sites, pieces):
        if key(placement) not in classes:
            known = len(classes)
            for number, inverse in enumerate(inverses):  # the identity comes first
                classes.setdefault(key(inverse[site] for site in placement), 256 * len(placements) + number)
            placements.append(placement)
            weights.append(len(classes) - known)
            sets.extend([set_of(placement[:1]), set_of(placement[1:])])
    table = array("I", (classes.get(number, 0) for number in range(words.KEY_RADIX**2)))
    padded = (bytes(each).ljust(64, b"\0") for pair in zip(mappings, inverses, strict=True) for each in pair)
    return Anchors(placements, weights, table, sets, array("B", b"".join(padded)))


@cache
def _binomials() -> array[int]:
    return array("q", (math.comb(sites, pieces) for pieces in range(65) for sites in range(64)))


def address_of(numbers: array[int]) -> int:
    return numbers.buffer_info()[0]


class Index:
    """The positions with the first player to move come first, and then as many with the second."""

    def __init__(self, material: Material, mappings: Sequence[Permutation]) -> None:
        self.material, self.mappings, rules = material, tuple(mappings), material.rules
        counts = Counter(material.pieces)
        order = sorted(
            counts, key=lambda index: (counts[index], rules.variables[index].type != "site", index)
        )
        singles, pairs = ([index for index in order if counts[index] == count] for count in (1, 2))
        self._anchored = 2 * pairs[:1] if pairs and len(singles) < 2 else singles[:2]
        are_alike = len(set(self._anchored)) < len(self._anchored)
        self.anchors = _anchors(self.mappings, len(self._anchored), are_alike)
        free = len(rules.board.names) - len(self._anchored)
        self._groups: list[tuple[int, int, int]] = []
        for variable in (index for index in order if index not in self._anchored):
            self._groups.append((variable, counts[variable], math.comb(free, counts[variable])))
            free -= counts[variable]
        self.blocks = len(self.anchors.placements)
        self.block_size = math.prod(placements for _, _, placements in self._groups)
        self.size = self.blocks * self.block_size
        """For one player to move."""

    def written(self, mover: int, values: int = 0) -> array[int]:
        """As the kernels read it, for as long as this object lives. `values` is the whole table's address."""
        layout, anchored = StateLayout(self.material.rules), self._anchored
        groups = [(layout.first_word(variable), *rest) for variable, *rest in self._groups]
        fields = {
            words.VALUES: values + mover * self.size,
            words.BLOCK_SIZE: self.block_size,
            words.FIRST_ANCHOR: layout.first_word(anchored[0]) if anchored else 0,
            words.SECOND_ANCHOR: layout.first_word(anchored[-1]) if anchored else 0,
            words.ANCHOR_MASK: -bool(anchored),
            words.ANCHOR_CLASSES: address_of(self.anchors.classes),
            words.BLOCK_ANCHORS: address_of(self.anchors.sets),
            words.MAPPINGS: address_of(self.anchors.mappings),
            words.BINOMIALS: address_of(_binomials()),
            words.PIECES: len(self.material.pieces),
            words.GROUPS: len(groups),
            words.ROW_SIZE: groups[-1][-1] if groups else 1,
            **dict(enumerate((number for group in groups for number in group), words.GROUP_LIST)),
        }
        head = array("q", (fields.get(word, 0) for word in range(words.SIGNATURE)))
        return head + array("q", layout.pack(self._signature(mover)))

    def _signature(self, mover: int) -> State:
        state = list(self.material.at_start_of_turn(mover))
        for variable, count in Counter(self.material.pieces).items():
            state[variable] = count
        return tuple(state)


class IndexList:
    """Indexes in a list that 0 ends. It keeps alive all that they point to."""

    def __init__(self, entries: Iterable[tuple[Index, int, int]], *kept: object) -> None:
        """Each entry is an index, the player to move, and the address of the table's values."""
        listed = list(entries)
        self._written = [index.written(mover, values) for index, mover, values in listed]
        self.addresses = array("q", [*map(address_of, self._written), 0])
        self.address, self._kept = address_of(self.addresses), (listed, kept)
