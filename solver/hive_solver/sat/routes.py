"""Paths, floods and connected groups over symbolic sets."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hive_model.core.board import Path, Routes, members
from hive_solver.sat import numbers, sites
from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Clause, Lit
from hive_solver.sat.sites import Sites


class Branch(NamedTuple):
    """A site on the way back from a path's end."""

    site: int
    is_origin: bool
    before: tuple[int, ...]
    """Indices of the branches that lead here."""
    origins: int
    """Where the paths through this branch start."""


@lru_cache(maxsize=512)
def _trie(routes: Routes) -> tuple[list[Branch], dict[int, tuple[int, ...]]]:
    """The paths read backwards, with equal subtrees merged, so that a ray's sites share gates."""
    branches: list[Branch] = []
    indices: dict[Branch, int] = {}

    def by_last(paths: list[Path]) -> dict[int, list[Path]]:
        groups: dict[int, list[Path]] = {}
        for path in filter(None, paths):
            groups.setdefault(path[-1], []).append(path[:-1])
        return groups

    def grow(paths: list[Path]) -> tuple[int, ...]:
        found = []
        for site, rests in sorted(by_last(paths).items()):
            before, origins = grow(rests), (() in rests) << site
            for index in before:
                origins |= branches[index].origins
            branch = Branch(site, () in rests, before, origins)
            if branch not in indices:
                indices[branch] = len(branches)
                branches.append(branch)
            found.append(indices[branch])
        return tuple(found)

    # A path of one site starts where it ends.
    paths = [path * 2 if len(path) == 1 else path for path in routes.paths]
    return branches, {end: grow(rests) for end, rests in by_last(paths).items()}


def reach(circuit: Circuit, routes: Routes, origins: Sites, through: Sites) -> Sites:
    sure = routes.reach(origins.sure, through.sure)
    unsettled = routes.reach(origins.maybe, through.maybe) & ~sure
    if not unsettled:
        return Sites(sure)
    branches, ends = _trie(routes)
    known: dict[int, Lit] = {}

    def arrives(indices: tuple[int, ...]) -> Lit:
        return circuit.any([leaves(index) for index in indices if branches[index].origins & origins.maybe])

    def leaves(index: int) -> Lit:
        if index not in known:
            site, is_origin, before, _ = branches[index]
            passes = (
                circuit.both(through[site], arrives(before)) if before and through[site] != FALSE else FALSE
            )
            known[index] = circuit.either(origins[site], passes) if is_origin else passes
        return known[index]

    return Sites(sure, [(end, arrives(ends[end])) for end in members(unsettled)])


class Blocks:
    """The possible members of a set as a graph, in which sure members that touch are one node."""

    def __init__(self, routes: Routes, within: Sites, left: int) -> None:
        self.masks: list[int] = []
        self.present: list[Lit] = []
        self.of_site: dict[int, int] = {}
        while left:
            lowest = left & -left
            mask = routes.flood(lowest, within.sure & left) or lowest
            self.of_site |= dict.fromkeys(members(mask), len(self.masks))
            self.masks.append(mask)
            self.present.append(within[lowest.bit_length() - 1])
            left &= ~mask
        self.beside = [
            sorted({self.of_site[s] for s in members(routes.reach(mask, 0) & ~mask) if s in self.of_site})
            for mask in self.masks
        ]

    def spread(self, circuit: Circuit, seeds: list[Lit], steps: int) -> list[Lit]:
        """The blocks that a chain of present blocks joins to a seed; all those within `steps`."""
        found = list(map(circuit.both, seeds, self.present))
        for _ in range(min(steps, len(found) - 1)):
            wider = [
                circuit.both(present, circuit.any([here, *[found[other] for other in beside]]))
                if here != present
                else here
                for here, present, beside in zip(found, self.present, self.beside, strict=True)
            ]
            if wider == found:
                break
            found = wider
        return found

    def sites(self, lits: list[Lit]) -> Sites:
        return Sites(0, [(site, lits[block]) for site, block in sorted(self.of_site.items())])


def flood(circuit: Circuit, routes: Routes, seeds: Sites, within: Sites) -> Sites:
    blocks = Blocks(routes, within, routes.flood(seeds.maybe, within.maybe))
    seeded = [circuit.any(seeds[site] for site in members(mask)) for mask in blocks.masks]
    return blocks.sites(blocks.spread(circuit, seeded, len(seeded)))


def has_group(circuit: Circuit, routes: Routes, within: Sites, size: int) -> Lit:
    """A literal for "the set has a group of this size". Each polarity is encoded on first use."""
    if size <= 0 or routes.has_group(within.sure, size):
        return TRUE
    if not routes.has_group(within.maybe, size):
        return FALSE

    def clauses(value: bool) -> Iterator[Clause]:
        return (_one_is_large if value else _all_are_small)(circuit, routes, within, size)

    key = ("group", routes, size, within.sure, tuple(within.open.items()))
    if key not in circuit.shared:
        circuit.shared[key] = circuit.define(clauses)
    group: Lit = circuit.shared[key]
    return group


def _anchors(routes: Routes, within: Sites, size: int) -> Iterator[tuple[int, int]]:
    """Yield blocks of which every large group holds one, each with the sites that its group may use."""
    left = within.maybe
    while left:
        room = routes.flood(left & -left, left)
        if room.bit_count() < size:
            left &= ~room
            continue
        blocks = Blocks(routes, within, room)
        best = max(
            range(len(blocks.masks)),
            key=lambda b: ((blocks.masks[b] & within.sure).bit_count(), len(blocks.beside[b])),
        )
        yield blocks.masks[best], room
        left &= ~blocks.masks[best]


def _one_is_large(circuit: Circuit, routes: Routes, within: Sites, size: int) -> Iterator[Clause]:
    """Clauses that some anchor is connected to enough members."""
    count = sites.size(circuit, within)
    enough = numbers.at_least(circuit, count, size)
    yield (enough,)
    if enough == FALSE:
        return
    anchors = list(_anchors(routes, within, size))
    blocks = Blocks(routes, within, routes.flood(sum(mask for mask, _ in anchors), within.maybe))
    chosen = dict(zip((mask for mask, _ in anchors), circuit.at_most_one(len(anchors)), strict=True))
    yield list(chosen.values())
    joined = blocks.spread(circuit, [chosen.get(mask, FALSE) for mask in blocks.masks], size - 1)
    # Counting the members left out keeps the bound small where the set is barely large enough.
    left_out = sites.difference(circuit, within, blocks.sites(joined))
    left_out.sizing = None
    yield (numbers.at_least(circuit, numbers.subtract(circuit, count, sites.size(circuit, left_out)), size),)


def _all_are_small(circuit: Circuit, routes: Routes, within: Sites, size: int) -> Iterator[Clause]:
    """Clauses that the set is small, or that each anchor lies in a small, closed component."""
    few = -numbers.at_least(circuit, sites.size(circuit, within), size) if within.sizing else FALSE
    if few == TRUE:
        return
    for anchor, room in _anchors(routes, within, size):
        blocks = Blocks(routes, within, room)
        inside = [
            present if mask == anchor else circuit.fresh()
            for mask, present in zip(blocks.masks, blocks.present, strict=True)
        ]
        for here, beside in zip(inside, blocks.beside, strict=True):
            for other in beside:
                yield -here, -blocks.present[other], inside[other]
        weights = [
            numbers.scale(numbers.indicator(lit), mask.bit_count())
            for lit, mask in zip(inside, blocks.masks, strict=True)
        ]
        yield few, -numbers.at_least(circuit, numbers.total(circuit, weights), size)
