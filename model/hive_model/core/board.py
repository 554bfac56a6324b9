"""Boards, and the routes that a board fixes. A set of sites is an int with one bit a site."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar
from weakref import WeakValueDictionary

from hive_model.core.work import spend

Path = tuple[int, ...]


def members(sites: int) -> Iterator[int]:
    """The indices in a set of sites, lowest first."""
    while sites:
        lowest = sites & -sites
        yield lowest.bit_length() - 1
        sites ^= lowest


def set_of(indices: Iterable[int]) -> int:
    return sum({1 << index for index in indices})


class Routes:
    """Paths fixed by the board. Each runs from its first site, over the inner ones, to its last.

    Build one with `Routes.of`: equal routes are then one object.
    """

    _known: ClassVar[WeakValueDictionary[tuple[Path, ...], Routes]] = WeakValueDictionary()

    def __init__(self, paths: tuple[Path, ...]) -> None:
        self.paths = paths
        self.has_inner_sites = max(map(len, paths), default=0) > 2
        self._avoiding: dict[int, Routes] = {}

    @classmethod
    def of(cls, paths: Iterable[Path]) -> Routes:
        key = tuple(sorted(dict.fromkeys(paths)))  # not a set, since most come nearly sorted
        spend(len(key))
        return cls._known.get(key) or cls._known.setdefault(key, cls(key))

    @cached_property
    def digest(self) -> int:
        return zlib.crc32(repr(self.paths).encode())

    @cached_property
    def is_function(self) -> bool:
        return len({path[0] for path in self.paths}) == len(self.paths)

    @cached_property
    def reversed(self) -> Routes:
        return Routes.of(path[::-1] for path in self.paths)

    @cached_property
    def shortcuts(self) -> Routes:
        """The same routes without their inner sites."""
        return Routes.of((path[0], path[-1]) for path in self.paths)

    @cached_property
    def inner_sites(self) -> int:
        return set_of(site for path in self.paths for site in path[1:-1])

    def avoiding(self, sites: int) -> Routes:
        """The paths that cross none of `sites`."""
        if sites not in self._avoiding:
            barred = set(members(sites & self.inner_sites))
            self._avoiding[sites] = Routes.of([path for path in self.paths if barred.isdisjoint(path[1:-1])])
        return self._avoiding[sites]

    @cached_property
    def by_origin(self) -> dict[int, list[tuple[int, int]]]:
        """For each first site, pairs of (inner sites, the last sites behind them)."""
        ends: dict[int, dict[int, int]] = {}
        for path in self.paths:
            behind, inner = ends.setdefault(path[0], {}), set_of(path[1:-1])
            behind[inner] = behind.get(inner, 0) | 1 << path[-1]
        return {origin: list(behind.items()) for origin, behind in ends.items()}

    def reach(self, origins: int, through: int) -> int:
        """The last sites of the paths that start in `origins` and whose inner sites are in `through`."""
        found, blocked, by_origin = 0, ~through, self.by_origin
        for origin in members(origins):
            for inner, ends in by_origin.get(origin, ()):
                if not inner & blocked:
                    found |= ends
        return found

    def flood(self, seeds: int, within: int) -> int:
        """The sites of `within` that a chain of steps inside it joins to `seeds & within`."""
        found = fringe = seeds & within
        while fringe:
            fringe = self.reach(fringe, 0) & within & ~found
            found |= fringe
        return found

    def has_group(self, sites: int, size: int) -> bool:
        while sites.bit_count() >= size:
            group = self.flood(sites & -sites, sites)
            if group.bit_count() >= size:
                return True
            sites ^= group
        return False


@dataclass(frozen=True, eq=False)
class Board:
    names: tuple[str, ...]
    neighbours: Routes
    """Every edge, both ways."""
    directions: Mapping[str, Routes]
    points: tuple[tuple[int, int], ...]
    """Where each site is drawn: x to the right, y upward, y to be multiplied by `stretch`."""
    stretch: float
    style: str
    """`points` (sites joined by lines), `hexagons` or `squares`."""

    @cached_property
    def everywhere(self) -> int:
        return (1 << len(self.names)) - 1

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    def named(self, sites: int) -> list[str]:
        return sorted(self.names[index] for index in members(sites))
