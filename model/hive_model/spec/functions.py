"""The built-in functions. A docstring is the usage that an error message shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce

from hive_model.core import build, limits
from hive_model.core.board import Board, Path, Routes
from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.ir import Expr, Op
from hive_model.core.rewrite import rebuild
from hive_model.spec.compiler import Effort
from hive_model.spec.values import (
    Function,
    Value,
    Word,
    as_condition,
    as_fixed,
    as_name,
    as_number,
    as_set,
    mismatch,
)


def _flat(values: tuple[Value, ...], effort: Effort) -> Iterator[Value]:
    for value in values:
        effort.spend()
        yield from _flat(value, effort) if isinstance(value, tuple) else [value]


def _as_choice(number: Expr) -> Expr:
    """`(a if c else b) + n` as `a + n if c else b + n`, and likewise for a product."""
    if number.op in (Op.ADD, Op.SCALE):
        for index, term in enumerate(map(_as_choice, number.args)):
            if term.op is Op.ITE:
                before, after = number.args[:index], number.args[index + 1 :]
                cases = (rebuild(number, (*before, case, *after)) for case in term.args[1:])
                return build.ite(term.args[0], *cases)
    return number


def general_functions(effort: Effort) -> dict[str, Value]:
    """The built-in functions that need no board."""

    def over_all(join: Callable[..., Expr], check: Callable[[Value], Expr]) -> Function:
        return Function(lambda *values: join(*map(check, _flat(values, effort))))

    def range_(first: Value, stop: Value | None = None) -> Value:
        """write range(stop) or range(first, stop)"""
        numbers = range(as_fixed(first)) if stop is None else range(as_fixed(first), as_fixed(stop))
        effort.spend(len(numbers))
        return tuple(map(build.number, numbers))

    def letter(number: Value) -> Value:
        """write letter(number)"""
        if not 1 <= as_fixed(number) <= 26:
            raise InputError("letter() takes a number from 1 to 26")
        return Word(chr(ord("a") - 1 + as_fixed(number)))

    def count(things: Value) -> Value:
        """write count(set)"""
        return build.number(len(things)) if isinstance(things, tuple) else build.count(as_set(things))

    def least(*numbers: Expr) -> Expr:
        return reduce(lambda a, b: build.ite(build.at_most(a, b), a, b), numbers)

    def greatest(*numbers: Expr) -> Expr:
        return reduce(lambda a, b: build.ite(build.at_most(a, b), b, a), numbers)

    def overlap(*sets: Expr) -> Expr:
        effort.spend(len(sets) ** 2 // 8)
        return build.union(*(build.inter(one, build.union(*sets[:i])) for i, one in enumerate(sets)))

    return {
        "range": Function(range_),
        "letter": Function(letter),
        "count": Function(count),
        "abs": Function(lambda number: greatest(as_number(number), build.scale(-1, as_number(number)))),
        "min": over_all(least, as_number),
        "max": over_all(greatest, as_number),
        "sum": over_all(build.add, as_number),
        "any": over_all(build.or_, as_condition),
        "all": over_all(build.and_, as_condition),
        "union": over_all(build.union, as_set),
        "overlap": over_all(overlap, as_set),
    }


class Geometry:
    """The functions that a board gives."""

    def __init__(self, board: Board, opposites: dict[str, str]) -> None:
        self._board, self._opposites = board, opposites
        self._directions = tuple(board.directions)
        self._everywhere = build.sites(board.everywhere)
        self._routes: dict[tuple[Routes, int | None], Routes] = {}
        self._paths = 0

    def names(self) -> dict[str, Value]:
        functions: list[Callable[..., Value]] = [self.site, self.near, self.step, self.opposite, self.ray]
        functions += [self.walk, self.between, self.group, self.has_group]
        return {
            "sites": self._everywhere,
            "directions": tuple(Word(name, self._directions) for name in self._directions),
            **{function.__name__: Function(function) for function in functions},
        }

    def site(self, name: Value) -> Value:
        """write site("a1")"""
        if not isinstance(name, Word):
            raise mismatch("a site's name in quotes", name)
        if name.text not in self._board.index:
            raise InputError(
                f"{quoted(name.text)} is not a site", None, nearest(name.text, self._board.names)
            )
        return build.sites(1 << self._board.index[name.text])

    def near(self, origins: Value) -> Value:
        """write near(set)"""
        return build.reach(self._board.neighbours, as_set(origins))

    def step(self, origins: Value, direction: Value) -> Value:
        """write step(set, direction)"""
        return build.reach(self._steps(direction), as_set(origins))

    def opposite(self, direction: Value) -> Value:
        """write opposite(direction)"""
        return Word(self._opposites[as_name(direction, self._directions, "a direction")], self._directions)

    def ray(self, origins: Value, direction: Value, through: Value | None = None) -> Expr:
        """write ray(set, direction, through=set)"""
        passable = self._everywhere if through is None else as_set(through)
        return build.reach(self._chains(self._steps(direction), None), as_set(origins), passable)

    def walk(self, origins: Value, steps: Value, through: Value | None = None) -> Expr:
        """write walk(set, steps, through=set)"""
        length = _as_choice(as_number(steps))
        if length.op is Op.ITE:
            return build.ite(length.args[0], *(self.walk(origins, arg, through) for arg in length.args[1:]))
        if length.op is not Op.CONST:
            raise InputError("the length of a walk must be fixed, or a choice such as `2 if n > 0 else 1`")
        if length.value < 1:
            raise InputError("a walk takes at least one step")
        passable = self._everywhere if through is None else as_set(through)
        return build.reach(self._chains(self._board.neighbours, length.value), as_set(origins), passable)

    def between(self, one: Value, other: Value) -> Value:
        """write between(site, site)"""
        lines = (Word(name) for name in self._directions)
        return build.union(*(build.inter(self.ray(one, d), self.ray(other, self.opposite(d))) for d in lines))

    def group(self, seeds: Value, within: Value) -> Value:
        """write group(seeds, within=set)"""
        return build.flood(self._board.neighbours, as_set(seeds), as_set(within))

    def has_group(self, within: Value, size: Value) -> Value:
        """write has_group(set, size)"""
        return build.has_group(self._board.neighbours, as_set(within), as_fixed(size))

    def _steps(self, direction: Value) -> Routes:
        return self._board.directions[as_name(direction, self._directions, "a direction")]

    def _chains(self, steps: Routes, length: int | None) -> Routes:
        """Chains of steps that visit no site twice: of one length, or of every length."""
        if (steps, length) not in self._routes:
            onward: dict[int, list[int]] = {}
            for origin, end in steps.paths:
                onward.setdefault(origin, []).append(end)
            layer, found = list(steps.paths), list[Path]()
            while layer and (length is None or len(layer[0]) <= length):
                found += layer
                layer = [
                    (*path, end) for path in layer for end in onward.get(path[-1], ()) if end not in path
                ]
                self._paths += len(layer)
                if len(found) + len(layer) > limits.PATHS or self._paths > 5 * limits.PATHS:
                    raise InputError(
                        f"this has more paths than the limit of {limits.PATHS}", None, "take fewer steps"
                    )
            self._routes[steps, length] = Routes.of(found if length is None else layer)
        return self._routes[steps, length]
