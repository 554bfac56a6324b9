"""Routes and groups on bitboards: each becomes a table, a few shifts or a loop, whichever fits."""

from __future__ import annotations

from functools import reduce
from itertools import accumulate

from hive_model.core.board import Routes, members
from hive_solver.engines.native.assembly import Function, Module

_PURE = "memory(none) willreturn"
_MOST_TABLE_WORDS = 200_000


class Bitboards:
    def __init__(self, module: Module, bits: int, has_pext: bool) -> None:
        self._module, self._bits, self._has_pext = module, bits, has_pext
        self._set = f"i{bits}"
        self._numbers: dict[Routes, int] = {}

    def reach(self, f: Function, routes: Routes, origins: str, through: str, single: bool) -> str:
        name = self._name("from_one" if single else "from_all", routes)
        if name not in self._module:
            helper = self._module.function(name, [self._set] * 2, self._set, _PURE + " alwaysinline" * single)
            helper.give((self._from_one if single else self._from_all)(helper, routes, *helper.args))
        return f.call(name, self._set, f"{self._set} {origins}", f"{self._set} {through}")

    def flood(self, f: Function, routes: Routes, seeds: str, within: str) -> str:
        name, kind = self._name("flood", routes), self._set
        if name not in self._module:
            h = self._module.function(name, [kind] * 2, kind, _PURE)
            inside = h.op("and", kind, *h.args)
            found, fringe = h.slot(kind, inside), h.slot(kind, inside)
            with h.repeat(lambda: h.op("icmp ne", kind, h.load(kind, fringe), 0)):
                beside = h.op("and", kind, self.reach(h, routes, h.load(kind, fringe), "0", False), h.args[1])
                h.store(kind, h.op("and", kind, beside, h.op("xor", kind, h.load(kind, found), -1)), fringe)
                h.update(found, "or", kind, beside)
            h.give(h.load(kind, found))
        return f.call(name, kind, f"{kind} {seeds}", f"{kind} {within}")

    def largest_group(self, f: Function, routes: Routes, sites: str, above: int = 0) -> str:
        """Its size, or `above` if no group is larger."""
        name, kind = self._name("largest", routes), self._set
        if name not in self._module:
            h = self._module.function(name, [kind, "i64"], "i64", _PURE)
            rest, best = h.slot(kind, h.args[0]), h.slot("i64", h.args[1])
            with h.repeat(
                lambda: h.op("icmp ugt", "i64", h.population(kind, h.load(kind, rest)), h.load("i64", best))
            ):
                left = h.load(kind, rest)
                group = self.flood(h, routes, h.op("and", kind, left, h.op("sub", kind, 0, left)), left)
                size = h.call(
                    "llvm.umax.i64", "i64", f"i64 {h.population(kind, group)}", f"i64 {h.load('i64', best)}"
                )
                h.store("i64", size, best)
                h.update(rest, "xor", kind, group)
            h.give(h.load("i64", best))
        return f.call(name, "i64", f"{kind} {sites}", f"i64 {above}")

    def _name(self, job: str, routes: Routes) -> str:
        return f"{job}{self._numbers.setdefault(routes, len(self._numbers))}"

    def _from_one(self, f: Function, routes: Routes, origin: str, through: str) -> str:
        kind, table, site = self._set, self._module.table, f.lowest(self._set, origin)
        # One row more than there are bits: the empty set's "lowest site".
        rows = [routes.by_origin.get(index, []) for index in range(self._bits + 1)]
        if not routes.has_inner_sites:
            return f.load(kind, table((row[0][1] if row else 0 for row in rows), self._bits), site)
        masks = [reduce(int.__or__, (inner for inner, _ in row), 0) for row in rows]
        sizes = [1 << mask.bit_count() for mask in masks]
        if self._has_pext and sum(sizes) * self._bits // 64 <= _MOST_TABLE_WORDS:
            ends = [end for row, mask in zip(rows, masks, strict=True) for end in _by_occupancy(row, mask)]
            first = f.resize(f.load("i32", table(accumulate(sizes, initial=0), 32), site), "i32", "i64")
            index = self._extract(f, through, f.load(kind, table(masks, self._bits), site))
            return f.load(kind, table(ends, self._bits), f.op("add", "i64", first, index))
        starts = table(accumulate((2 * len(row) for row in rows), initial=0), 64)
        pairs = table((half for row in rows for pair in row for half in pair), self._bits)
        at, stop = (
            f.slot("i64", f.load("i64", starts, site)),
            f.load("i64", starts, f.op("add", "i64", site, 1)),
        )
        found, blocked = f.slot(kind, 0), f.op("xor", kind, through, -1)
        with f.repeat(lambda: f.op("icmp ult", "i64", f.load("i64", at), stop)):
            pair = f.element(kind, pairs, f.load("i64", at))
            clear = f.op("icmp eq", kind, f.op("and", kind, f.load(kind, pair), blocked), 0)
            f.update(found, "or", kind, f.select(clear, kind, f.load(kind, pair, 1), 0))
            f.update(at, "add", "i64", 2)
        return f.load(kind, found)

    def _extract(self, f: Function, value: str, mask: str) -> str:
        index = "0"
        for shift in reversed(range(0, self._bits, 64)):
            word, part = (
                f.resize(f.op("lshr", self._set, x, shift), self._set, "i64") for x in (value, mask)
            )
            bits = f.call("llvm.x86.bmi.pext.64", "i64", f"i64 {word}", f"i64 {part}")
            index = f.op("or", "i64", f.op("shl", "i64", index, f.population("i64", part)), bits)
        return index

    def _from_all(self, f: Function, routes: Routes, origins: str, through: str) -> str:
        kind, found = self._set, f.slot(self._set, 0)
        shifts: dict[int, int] = {}
        for path in routes.paths:
            shifts[path[-1] - path[0]] = shifts.get(path[-1] - path[0], 0) | 1 << path[0]
        if not routes.has_inner_sites and self._bits == 64 and len(shifts) > 6:
            for low in range(0, max(routes.by_origin) + 1, 8):
                table = self._module.table((routes.reach(byte << low, 0) for byte in range(256)), 64)
                byte = f.op("and", kind, f.op("lshr", kind, origins, low), 255)
                f.update(found, "or", kind, f.load(kind, table, byte))
        elif not routes.has_inner_sites and len(shifts) <= 40:
            for shift, mask in shifts.items():
                moving = f.op("and", kind, origins, mask)
                f.update(found, "or", kind, f.op("shl" if shift > 0 else "lshr", kind, moving, abs(shift)))
        else:
            with f.each_bit(kind, origins) as origin:
                f.update(found, "or", kind, self.reach(f, routes, origin, through, True))
        return f.load(kind, found)


def _by_occupancy(row: list[tuple[int, int]], mask: int) -> list[int]:
    """The ends reached, for each way that the sites of `mask` can be passable."""
    places = {site: place for place, site in enumerate(members(mask))}
    ends = [0] * (1 << len(places))
    for inner, behind in row:
        needed = index = sum(1 << places[site] for site in members(inner))
        while index < len(ends):
            ends[index] |= behind
            index = index + 1 | needed
    return ends
