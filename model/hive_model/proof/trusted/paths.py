"""Paths on a board. A set of sites is an int with one bit a site."""

from __future__ import annotations

from collections.abc import Iterable

from hive_model.core import limits
from hive_model.proof.trusted.flaws import need


def members(sites: int) -> list[int]:
    found = []
    while sites:
        found.append((sites & -sites).bit_length() - 1)
        sites &= sites - 1
    return found


class Paths:
    """`lines` is set where the paths are all the stretches of some straight lines that share no site."""

    def __init__(self, paths: Iterable[tuple[int, ...]]) -> None:
        self.paths = sorted(set(paths))
        self.lines: list[tuple[int, ...]] = []
        self._ends: dict[int, dict[int, int]] = {}
        self._chains: dict[int | None, Paths] = {}
        for first, *inner, last in self.paths:
            ends, crossed = self._ends.setdefault(1 << first, {}), sum(1 << site for site in inner)
            ends[crossed] = ends.get(crossed, 0) | 1 << last

    def reach(self, origins: int, through: int) -> int:
        """The ends of the paths that start in `origins` and cross only `through`."""
        found, blocked = 0, ~through
        while origins:
            origin = origins & -origins
            origins ^= origin
            if origin in self._ends:
                for crossed, ends in self._ends[origin].items():
                    if not crossed & blocked:
                        found |= ends
        return found

    def flood(self, seeds: int, within: int) -> int:
        found = fringe = seeds & within
        while fringe:
            fringe = self.reach(fringe, 0) & within & ~found
            found |= fringe
        return found

    def large_group(self, sites: int, size: int) -> int:
        """A connected group of `size` or more, which must be at least 1; empty if there is none."""
        while sites.bit_count() >= size:
            group = self.flood(sites & -sites, sites)
            if group.bit_count() >= size:
                return group
            sites ^= group
        return 0

    def chains(self, length: int | None) -> Paths:
        """These single steps, joined into paths that visit no site twice: of one length, or of any."""
        if length not in self._chains:
            layer, found = self.paths, list[tuple[int, ...]]()
            while layer and (length is None or len(layer[0]) <= length):
                found += layer
                layer = [
                    (*path, end)
                    for path in layer
                    for end in members(self.reach(1 << path[-1], 0))
                    if end not in path
                ]
                need(len(found) + len(layer) <= limits.PATHS, "a walk has too many paths")
            self._chains[length] = chains = Paths(found if length is None else layer)
            starts, ends = {a for a, _ in self.paths}, {b for _, b in self.paths}
            lines = list({path[0]: path for path in found if path[0] not in ends}.values())
            simple = len(starts) == len(ends) == len(self.paths) == sum(len(line) - 1 for line in lines)
            chains.lines = lines if simple and length is None else []
        return self._chains[length]
