"""The meaning of each operation of the intermediate form."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from hive_model.core.board import members
from hive_model.core.ir import Expr, Op
from hive_model.core.rules import State


class Frame:
    """A state, the sites that parameters stand for, and the values worked out so far."""

    __slots__ = ("of_sites", "of_state", "sites", "state")

    def __init__(self, state: State, sites: dict[str, int], of_state: dict[Expr, int]) -> None:
        self.state, self.sites, self.of_state = state, sites, of_state
        self.of_sites: dict[Expr, int] = {}

    def binding(self, name: str, site: int) -> Frame:
        return Frame(self.state, {**self.sites, name: 1 << site}, self.of_state)


Meaning = Callable[[Frame], int]


class Meanings(dict[Expr, Meaning]):
    """Each expression as a function of a frame, built when it is first asked for."""

    def __missing__(self, expr: Expr) -> Meaning:
        meaning = _meaning(expr, [self[arg] for arg in expr.args])
        if expr.depth > (4 if expr.params else 1):
            meaning = _remembered(expr, meaning)
        self[expr] = meaning
        return meaning


def _remembered(expr: Expr, meaning: Meaning) -> Meaning:
    has_params = bool(expr.params)

    def recall(frame: Frame) -> int:
        known = frame.of_sites if has_params else frame.of_state
        value = known.get(expr)
        if value is None:
            value = known[expr] = meaning(frame)
        return value

    return recall


_PAIRWISE: dict[Op, Callable[[Meaning, Meaning], Meaning]] = {
    Op.AND: lambda a, b: lambda f: a(f) and b(f),
    Op.OR: lambda a, b: lambda f: a(f) or b(f),
    Op.EQ: lambda a, b: lambda f: 1 if a(f) == b(f) else 0,
    Op.LE: lambda a, b: lambda f: 1 if a(f) <= b(f) else 0,
    Op.ADD: lambda a, b: lambda f: a(f) + b(f),
    Op.UNION: lambda a, b: lambda f: a(f) | b(f),
    Op.INTER: lambda a, b: lambda f: a(f) & b(f),
    Op.DIFF: lambda a, b: lambda f: a(f) & ~b(f),
}


def _meaning(expr: Expr, args: list[Meaning]) -> Meaning:
    value = expr.value
    if expr.op in _PAIRWISE:
        while len(args) > 2:  # a balanced tree, so that a long sum needs no deep stack
            args = [reduce(_PAIRWISE[expr.op], args[i : i + 2]) for i in range(0, len(args), 2)]
        return _PAIRWISE[expr.op](*args)
    match expr.op, args:
        case Op.CONST, []:
            return lambda f: value
        case Op.VAR, []:
            return lambda f: f.state[value]
        case Op.PARAM, []:
            return lambda f: f.sites[value]
        case Op.NOT, [a]:
            return lambda f: 1 - a(f)
        case Op.ITE, [condition, then, otherwise]:
            return lambda f: then(f) if condition(f) else otherwise(f)
        case Op.SCALE, [a]:
            return lambda f: value * a(f)
        case Op.ANY, [a]:
            return lambda f: 1 if a(f) else 0
        case Op.COUNT, [a]:
            return lambda f: a(f).bit_count()
        case Op.REACH, [origins, through]:
            return lambda f: value.reach(origins(f), through(f))
        case Op.FLOOD, [seeds, within]:
            return lambda f: value.flood(seeds(f), within(f))
        case Op.GROUP, [a]:
            return lambda f: int(value[0].has_group(a(f), value[1]))
        case Op.GATHER, [domain, body]:
            return lambda f: reduce(int.__or__, (body(f.binding(value, s)) for s in members(domain(f))), 0)
    raise AssertionError(expr)
