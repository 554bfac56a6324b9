"""Terms as circuits, for positions that depend on moves not yet known.

A condition is a literal. A number is `Unary`, and a set has a literal for each site that it may hold.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

from hive_model.proof.trusted.circuit import NO, YES, Circuit
from hive_model.proof.trusted.flaws import Meter
from hive_model.proof.trusted.paths import Paths, members
from hive_model.proof.trusted.terms import Term

Unary = dict[int, int]
"""For each value that the number may have, in rising order: the literal that it is at least that."""


class Sites:
    """`size` works the size out from how the set was made, which spares a solver the counting."""

    def __init__(
        self, has: dict[int, int], size: Callable[[], Unary] | None = None, one: bool = False
    ) -> None:
        self.has = {site: literal for site, literal in has.items() if literal != NO}
        self.size, self.at_most_one = size, one or len(self.has) < 2
        self.counted: Unary | None = None

    @cached_property
    def certain(self) -> int:
        return sum(1 << site for site, literal in self.has.items() if literal == YES)


class Group(NamedTuple):
    """An input that stands for `has_group`. Only facts tie it to the set."""

    holds: int
    sites: Sites
    edges: Paths
    size: int


class Place:
    """A position: a value for each variable. `before` is the one that it came from."""

    def __init__(self, values: list[Any], before: Place | None = None) -> None:
        self.values, self.memo = values, dict[Any, Any]()
        self.groups: dict[Term, Group] = dict(before.groups) if before else {}


def constant(sort: str, value: int) -> Any:
    if sort == "set":
        return Sites(dict.fromkeys(members(value), YES))
    return {value: YES} if sort == "int" else YES if value else NO


def at_least(number: Unary, least: int) -> int:
    return next((literal for value, literal in number.items() if value >= least), NO)


def _trimmed(pairs: Iterable[tuple[int, int]]) -> Unary:
    """Without the values that the number is known to be above or below."""
    number: Unary = {}
    for value, literal in pairs:
        if literal == YES or not number:
            number = {value: YES}
        elif literal != NO:
            number[value] = literal
    return number


class Encoding:
    def __init__(self, work: Meter | None = None) -> None:
        self.circuit, self._work = Circuit(), Meter("steps to build one formula", work)

    def value(self, term: Term, at: Place, chosen: dict[int, Sites]) -> Any:
        if term.op == "var":
            return chosen[term.value] if term.value < 0 else at.values[term.value]
        key = (term, *(chosen[place] for place in chosen if place in term.free))
        if key not in at.memo:
            at.memo[key] = value = self._value(term, at, chosen)
            self._work.spend(1 + len(value.has) // 4 if term.sort == "set" else 1)
        return at.memo[key]

    def _value(self, term: Term, at: Place, chosen: dict[int, Sites]) -> Any:
        c, op = self.circuit, term.op
        if op == "const":
            return constant(term.sort, term.value)
        a = self.value(term.args[0], at, chosen)
        if op in ("select", "gather"):
            outer = {place: sites for place, sites in chosen.items() if place != term.value}
            each = {s: self.value(term.args[1], at, outer | {term.value: site(s)}) for s in a.has}
            if op == "select":
                return Sites({s: c.both(a.has[s], holds) for s, holds in each.items()})
            return self._some((t, c.both(a.has[s], has)) for s in each for t, has in each[s].has.items())
        if op == "if" and a in (YES, NO):
            return self.value(term.args[1 if a == YES else 2], at, chosen)
        if (op, a) in (("and", NO), ("or", YES)) or (op in ("&", "-", "reach") and not a.has):
            return a
        parts: list[Any] = [op, *(self.value(arg, at, chosen) for arg in term.args[1:])]
        match parts:
            case ("not",):
                return -a
            case "and", b:
                return c.both(a, b)
            case "or", b:
                return c.either(a, b)
            case "if", then, otherwise:
                return self.choice(a, then, otherwise)
            case "<=", b:
                return c.all(c.either(-literal, at_least(b, value)) for value, literal in a.items())
            case "+", b:
                return self._sum(a, b)
            case ("*",):
                return _times(a, term.value)
            case "|", b:
                return self._union(a, b)
            case "&", b:
                return self._common(a, b)
            case "-", b:
                return self._without(a, b)
            case ("any",):
                return c.any(a.has.values())
            case ("count",):
                return self.count(a)
            case "reach", through:
                return self._reach(term.value, a, through)
            case "flood", within:
                return self.flood(term.value, a, within, len(within.has))
            case ("group",):
                return self._group(term, a, at)
        raise AssertionError(op)

    def choice(self, test: int, a: Any, b: Any) -> Any:
        c = self.circuit
        if a is b or test in (YES, NO):
            return a if test == YES else b
        if isinstance(a, int):
            return c.choice(test, a, b)
        if isinstance(a, dict):
            self._work.spend(len(a) * len(b) // 16)
            return _trimmed((v, c.choice(test, at_least(a, v), at_least(b, v))) for v in sorted(a | b))
        self._work.spend(len(a.has) // 4)
        has = {s: c.choice(test, a.has.get(s, NO), b.has.get(s, NO)) for s in a.has | b.has}
        size = (lambda: self.choice(test, self.count(a), self.count(b))) if a.size or b.size else None
        return Sites(has, size, a.at_most_one and b.at_most_one)

    def _sum(self, a: Unary, b: Unary) -> Unary:
        self._work.spend(len(a) * len(b))
        ways: dict[int, list[int]] = {}
        for x, first in a.items():
            for y, second in b.items():
                ways.setdefault(x + y, []).append(self.circuit.both(first, second))
        pairs, more = [], NO
        unbroken = all(max(n) - min(n) < len(n) for n in (a, b))
        for total in sorted(ways, reverse=True):
            # Where no value is skipped, any greater sum meets one of this sum's own ways too.
            more = self.circuit.any([*ways[total], NO if unbroken else more])
            pairs.append((total, more))
        return _trimmed(reversed(pairs))

    def tally(self, literals: list[int]) -> Unary:
        if len(literals) < 2:
            return _trimmed([(0, YES), *((1, literal) for literal in literals)])
        half = len(literals) // 2
        return self._sum(self.tally(literals[:half]), self.tally(literals[half:]))

    def count(self, sites: Sites) -> Unary:
        if sites.counted is None:
            least, literals = sites.certain.bit_count(), [has for _, has in sorted(sites.has.items())]
            if sites.at_most_one or not sites.size:
                sites.counted = self.tally([self.circuit.any(literals)] if sites.at_most_one else literals)
            else:
                size = sites.size()
                sites.counted = _trimmed((n, at_least(size, n)) for n in range(least, len(literals) + 1))
        return sites.counted

    def _some(self, pairs: Iterable[tuple[int, int]]) -> Sites:
        ways: dict[int, list[int]] = {}
        for s, literal in pairs:
            ways.setdefault(s, []).append(literal)
        return Sites({s: self.circuit.any(literals) for s, literals in ways.items()})

    def _union(self, a: Sites, b: Sites) -> Sites:
        has = a.has | {s: self.circuit.either(a.has.get(s, NO), literal) for s, literal in b.has.items()}
        grown = (lambda: self._sum(self.count(a), self.count(self._without(b, a)))) if b.at_most_one else None
        return Sites(has, grown) if b.has else a

    def _common(self, a: Sites, b: Sites) -> Sites:
        few, many = (a.has, b.has) if len(a.has) < len(b.has) else (b.has, a.has)
        has = {s: self.circuit.both(literal, many[s]) for s, literal in few.items() if s in many}
        return Sites(has, one=a.at_most_one or b.at_most_one)

    def _without(self, a: Sites, b: Sites) -> Sites:
        def size() -> Unary:
            return self._sum(self.count(a), _times(self.count(self._common(a, b)), -1))

        changes = {s: self.circuit.both(a.has[s], -literal) for s, literal in b.has.items() if s in a.has}
        return (
            Sites(a.has | changes, size if a.size or b.at_most_one else None, a.at_most_one) if changes else a
        )

    def _reach(self, paths: Paths, origins: Sites, through: Sites) -> Sites:
        c, starts, passable, found = self.circuit, origins.has, through.has, {}
        for line in paths.lines:
            onward = NO
            for s in line:
                found[s] = onward
                onward = c.either(starts.get(s, NO), c.both(onward, passable.get(s, NO)))
        if paths.lines:
            return Sites(found)
        self._work.spend(len(paths.paths) // 8)
        return self._some(
            (path[-1], c.all([starts[path[0]], *(passable.get(s, NO) for s in path[1:-1])]))
            for path in paths.paths
            if path[0] in starts
        )

    def flood(self, edges: Paths, seeds: Sites, within: Sites, rounds: int) -> Sites:
        """Sites of `within` that are joined to the seeds: at least all that are `rounds` steps away."""
        # Sites that are there for certain and touch each other are reached together.
        blocks = {s: edges.flood(1 << s, within.certain) or 1 << s for s in within.has}
        beside = {
            b: {blocks[s] for s in members(edges.reach(b, 0) | b) if s in blocks} for b in blocks.values()
        }
        found = self._some((blocks[s], literal) for s, literal in self._common(seeds, within).has.items())
        for _ in range(min(rounds, len(beside) - 1)):
            self._work.spend(len(beside))
            near = self._some((other, has) for b, has in found.has.items() for other in sorted(beside[b]))
            found = Sites(
                {b: self.circuit.both(has, within.has[members(b)[0]]) for b, has in near.has.items()}
            )
        return Sites({s: found.has.get(block, NO) for s, block in blocks.items()})

    def _group(self, term: Term, sites: Sites, at: Place) -> int:
        c, (edges, size), earlier = self.circuit, term.value, at.groups.get(term)
        if edges.large_group(sites.certain, size):
            return YES
        if earlier and earlier.sites.has == sites.has:
            return earlier.holds
        enough = at_least(self.count(sites), size)
        if enough == NO or not edges.large_group(sum(1 << s for s in sites.has), size):
            return NO
        at.groups[term] = group = Group(c.both(c.fresh(), enough), sites, edges, size)
        for a, b in permutations([group, earlier]) if earlier else ():  # a set has the groups of its subsets
            c.facts.append(c.any([-a.holds, b.holds, *self._without(a.sites, b.sites).has.values()]))
        return group.holds

    def demand_witness(self, group: Group) -> None:
        """Add the fact that if there is a large group, some site lies in one."""
        seed = Sites(self.circuit.at_most_one(group.sites.has), one=True)
        self.circuit.facts.append(self.circuit.either(-group.holds, self._is_large(group, seed)))

    def admit_witness(self, group: Group, seed: int) -> None:
        """Add the fact that if this site lies in a large group, there is one."""
        self.circuit.facts.append(self.circuit.either(group.holds, -self._is_large(group, site(seed))))

    def _is_large(self, group: Group, seed: Sites) -> int:
        # Each round reaches another site until the group is complete, so size - 1 of them are enough.
        reached = self.flood(group.edges, seed, group.sites, group.size - 1)
        return at_least(self.count(reached), group.size)


_SITES: dict[int, Sites] = {}


def site(index: int) -> Sites:
    return _SITES.setdefault(index, Sites({index: YES}))


def _times(number: Unary, factor: int) -> Unary:
    if factor > 0:
        return {factor * value: literal for value, literal in number.items()}
    return {factor * value: -at_least(number, value + 1) for value in reversed(number)}
