"""The values of the spec language. Only an `Expr` can depend on the position; the rest are fixed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from hive_model.core import build
from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.work import spend


@dataclass(frozen=True)
class Word:
    """A name: of a player, a direction or an option's value, or text in quotes."""

    text: str
    among: tuple[str, ...] = ()
    """The values that it could have had, so that comparing it with a misspelling is an error."""


@dataclass(frozen=True)
class Function:
    call: Callable[..., Value]


@dataclass(frozen=True)
class Table:
    entries: Mapping[str | int, Value]


Value: TypeAlias = "Expr | Word | Table | Function | tuple[Value, ...]"

SORT_NAMES = {Sort.BOOL: "a condition", Sort.INT: "a number", Sort.SET: "a set of sites"}
_CONVERSIONS = {
    ("a number", Sort.SET): "count(...) gives the size of a set",
    ("a number", Sort.BOOL): "write `1 if ... else 0`",
    ("a condition", Sort.INT): "compare it, as in `n > 0`",
    ("a list", Sort.SET): "work on the whole set, as in `a -= near(b)` or `{s for s in a if ...}`",
}


def describe(value: Value) -> str:
    if isinstance(value, Expr):
        return SORT_NAMES[value.sort]
    if isinstance(value, Word):
        return f"the name {quoted(value.text)}"
    return {Table: "a table", Function: "a function", tuple: "a list"}[type(value)]


def mismatch(wanted: str, value: Value) -> InputError:
    fixes = {Table: "pick one entry, as in name[mover]", Function: "call it with its arguments"}
    fix = fixes.get(type(value))
    if isinstance(value, Expr):
        fix = _CONVERSIONS.get((wanted, value.sort))
    elif isinstance(value, Word) and wanted == SORT_NAMES[Sort.SET]:
        fix = (
            "to count names, write sum(1 for ... if ...)"
            if value.among
            else f'write site("{value.text[:16]}")'
        )
    return InputError(f"expected {wanted}, found {describe(value)}", None, fix)


def as_sort(value: Value, sort: Sort) -> Expr:
    """A set or a list counts as a condition: that it has a member."""
    if isinstance(value, Expr) and value.sort is sort:
        return value
    if sort is Sort.BOOL and isinstance(value, tuple):
        return build.truth(bool(value))
    if sort is Sort.BOOL and isinstance(value, Expr) and value.sort is Sort.SET:
        return build.any_(value)
    raise mismatch(SORT_NAMES[sort], value)


def as_condition(value: Value) -> Expr:
    return as_sort(value, Sort.BOOL)


def as_number(value: Value) -> Expr:
    return as_sort(value, Sort.INT)


def as_set(value: Value) -> Expr:
    return as_sort(value, Sort.SET)


def as_fixed(value: Value, sort: Sort = Sort.INT) -> int:
    expr = as_sort(value, sort)
    if expr.op is not Op.CONST:
        cause = "this must be fixed by the options and the board, but it depends on the position"
        each = "go through its values, as in `any(n == k and ... for k in range(9))`"
        raise InputError(cause, None, each if sort is Sort.INT else None)
    return int(expr.value)


def as_list(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, tuple):
        raise mismatch("a list", value)
    return value


def as_key(value: Value) -> str | int:
    return value.text if isinstance(value, Word) else as_fixed(value)


def as_name(value: Value, known: tuple[str, ...], what: str) -> str:
    if not isinstance(value, Word):
        raise mismatch(what, value)
    if value.text not in known:
        raise InputError(f"{quoted(value.text)} is not {what}", None, nearest(value.text, known))
    return value.text


def same(left: Value, right: Value) -> Expr:
    if isinstance(left, Expr) and isinstance(right, Expr) and left.sort is right.sort:
        return build.equal(left, right)
    if isinstance(left, Word) and isinstance(right, Word):
        for one, other in ((left, right), (right, left)):
            if one.among and not other.among:
                as_name(other, one.among, "a value that this can have")
        return build.truth(left.text == right.text)
    if isinstance(left, Expr) and left.sort is Sort.SET and isinstance(right, Word):
        raise mismatch(SORT_NAMES[Sort.SET], right)
    raise InputError(f"{describe(left)} cannot be compared with {describe(right)}")


def choose(condition: Expr, then: Value, otherwise: Value) -> Value:
    spend(1)
    if isinstance(then, Expr) and isinstance(otherwise, Expr) and then.sort is otherwise.sort:
        return build.ite(condition, then, otherwise)
    if (
        isinstance(then, Table)
        and isinstance(otherwise, Table)
        and then.entries.keys() == otherwise.entries.keys()
    ):
        return Table(
            {key: choose(condition, value, otherwise.entries[key]) for key, value in then.entries.items()}
        )
    if type(then) is not type(otherwise) or isinstance(then, Expr):
        raise InputError(f"one branch gives {describe(then)} and the other {describe(otherwise)}")
    return then if _alike(then, otherwise) or as_fixed(condition, Sort.BOOL) else otherwise


def _alike(one: Value, other: Value) -> bool:
    """Equality that counts against the limit on work, since nested lists can be huge."""
    spend(1)
    if one is not other and isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_alike, one, other))
    if one is not other and isinstance(one, Table) and isinstance(other, Table):
        keys = one.entries.keys()
        return keys == other.entries.keys() and all(_alike(one.entries[k], other.entries[k]) for k in keys)
    return one is other or one == other
