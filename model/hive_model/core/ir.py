"""The intermediate form: the expressions that every back end reads.

There are three sorts. A single site is a set with one member, a player is an integer. Nodes are
interned, so equal expressions are one object; build them with `hive_model.core.build`, which folds.
"""

from __future__ import annotations

import threading
import zlib
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any
from weakref import WeakValueDictionary

from hive_model.core.work import spend


class Sort(IntEnum):
    BOOL = 0
    INT = 1
    SET = 2


class Op(IntEnum):
    CONST = 0  # value: an int (0 or 1 for a truth value, one bit a site for a set)
    VAR = 1  # value: the index of a state variable
    PARAM = 2  # value: a name; a set of exactly one site, bound by a move or by GATHER
    NOT = 3
    AND = 4  # two or more arguments, as are OR, ADD, UNION and INTER
    OR = 5
    ITE = 6  # (condition, then, otherwise), of any sort
    EQ = 7  # two integers
    LE = 8  # two integers
    ADD = 9
    SCALE = 10  # value * the argument
    UNION = 11
    INTER = 12
    DIFF = 13
    ANY = 14  # the set has a member
    COUNT = 15
    REACH = 16  # value: Routes; (origins, through); see Routes.reach
    FLOOD = 17  # value: Routes of single steps, both ways; (seeds, within); see Routes.flood
    GROUP = 18  # value: (Routes as for FLOOD, size); the set has a connected group of `size` or more
    GATHER = 19  # value: a name; (domain, body); the union of body, with the name bound to each site


class Expr:
    __slots__ = ("__weakref__", "args", "depth", "digest", "op", "params", "single", "sort", "value", "vars")

    op: Op
    sort: Sort
    args: tuple[Expr, ...]
    value: Any
    params: frozenset[str]
    """The free parameters."""
    vars: frozenset[int]
    """The state variables that it reads."""
    single: bool
    """A set that is known to have at most one member."""
    depth: int
    digest: int
    """A structural hash that is the same in every run."""

    def __repr__(self) -> str:
        value = [] if self.value is None else [getattr(self.value, "digest", self.value)]
        return f"{self.op.name.lower()}({', '.join(map(str, [*value, *self.args]))})"


_interned: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()
_interning = threading.Lock()
"""Folding takes two constants that are not one object to differ."""


def node(op: Op, sort: Sort, args: tuple[Expr, ...] = (), value: Any = None, single: bool = False) -> Expr:
    spend(1 + len(args))
    key = (op, sort, args, value, single)
    known = _interned.get(key)
    if known is not None:
        return known
    expr = Expr()
    expr.op, expr.sort, expr.args, expr.value, expr.single = key
    params, read, depth, digests = _NONE, _NONE, 0, [op, sort, _NO_VALUE if value is None else _digest(value)]
    for arg in args:  # sets are shared where they can be, since most nodes add nothing to them
        params = params if arg.params <= params else params | arg.params
        read = read if arg.vars <= read else read | arg.vars
        depth = depth if arg.depth <= depth else arg.depth
        digests.append(arg.digest)
    if isinstance(value, str):
        params = args[0].params | (args[1].params - {value}) if op is Op.GATHER else frozenset([value])
    elif not args and op is Op.VAR:
        read = frozenset([value])
    expr.params, expr.vars, expr.depth, expr.digest = params, read, depth + 1, hash(tuple(digests))
    with _interning:
        return _interned.setdefault(key, expr)


def _digest(value: Any) -> int:
    if isinstance(value, tuple):
        return hash(tuple(map(_digest, value)))
    return int(value.digest) if hasattr(value, "digest") else zlib.crc32(repr(value).encode())


_NONE: frozenset[Any] = frozenset()
_NO_VALUE = _digest(None)


def walk(roots: Iterable[Expr]) -> Iterator[Expr]:
    """Every node under the roots, once, arguments first."""
    seen: set[Expr] = set()
    stack = [(root, False) for root in roots]
    while stack:
        expr, expanded = stack.pop()
        if expanded:
            yield expr
        elif expr not in seen:
            spend(1)
            seen.add(expr)
            stack.append((expr, True))
            stack.extend((arg, False) for arg in expr.args)
