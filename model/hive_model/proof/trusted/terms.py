"""Terms, and their values in a position.

A frame is a list: the state's variables, a memo, and a place for each site that is being chosen.
A `var` term reads one place; those of chosen sites are numbered from the end, as -1, -2 and so on.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from operator import itemgetter
from typing import Any

from hive_model.proof.trusted.paths import members

CHOSEN = 16
_BLANK = [0] * CHOSEN
MEMO = -CHOSEN - 1

State = tuple[int, ...]
Frame = list[Any]


def frame_of(state: State) -> Frame:
    return [*state, {}, *_BLANK]


class Term:
    """`sort` is `bool`, `int` or `set`. Build one with `folding`, so that equal terms are one object."""

    def __init__(self, op: str, sort: str, args: tuple[Term, ...], value: Any) -> None:
        self.op, self.sort, self.args, self.value = op, sort, args, value
        free = [arg.free for arg in args]
        if op in ("select", "gather"):
            free[1] -= {value}
        self.free: frozenset[int] = frozenset([value] if op == "var" else []).union(*free)
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)

    @cached_property
    def run(self) -> Callable[[Frame], int]:
        """Gives the term's value in a frame."""
        run, chosen = _meaning(self), [place for place in self.free if place < 0]
        if self.depth < (6 if chosen else 3):
            return run
        name, sites = object(), itemgetter(*chosen) if chosen else None

        def remembered(f: Frame) -> int:
            key = (name, sites(f)) if sites else name
            value: int | None = f[MEMO].get(key)
            if value is None:
                value = f[MEMO][key] = run(f)
            return value

        return remembered


def _meaning(term: Term) -> Callable[[Frame], int]:
    value = term.value
    if term.op == "select":  # the sites of a set that meet a condition
        domain, keep = term.args[0].run, _filter(term.args[1], value)
        return lambda f: keep(f, domain(f))
    parts: tuple[Any, ...] = (term.op, *(arg.run for arg in term.args))
    match parts:
        case ("const",):
            return lambda f: value
        case ("var",):
            return itemgetter(value)
        case "not", a:
            return lambda f: not a(f)
        case "and", a, b:
            return lambda f: a(f) and b(f)
        case "or", a, b:
            return lambda f: a(f) or b(f)
        case "if", test, a, b:
            return lambda f: a(f) if test(f) else b(f)
        case "<=", a, b:
            return lambda f: a(f) <= b(f)
        case "+", a, b:
            return lambda f: a(f) + b(f)
        case "*", a:
            return lambda f: value * a(f)
        case "|", a, b:
            return lambda f: a(f) | b(f)
        case "&", a, b:
            return lambda f: a(f) & b(f)
        case "-", a, b:
            return lambda f: a(f) & ~b(f)
        case "any", a:
            return lambda f: a(f) != 0
        case "count", a:
            return lambda f: a(f).bit_count()
        case "reach", origins, through:
            return lambda f: value.reach(origins(f), through(f))
        case "flood", seeds, within:
            return lambda f: value.flood(seeds(f), within(f))
        case "group", a:
            return lambda f: value[0].large_group(a(f), value[1]) != 0
        case "gather", sites, body:
            return lambda f: _union(f, value, sites(f), body)
    raise AssertionError(term.op)


def _union(f: Frame, place: int, sites: int, body: Callable[[Frame], int]) -> int:
    found, outer = 0, f[place]
    for site in members(sites):
        f[place] = 1 << site
        found |= body(f)
    f[place] = outer
    return found


def _filter(test: Term, place: int, levels: int = 8) -> Callable[[Frame, int], int]:
    """Gives those of some sites that pass the test when each in turn stands in `place`."""
    run = test.run
    if place not in test.free:
        return lambda f, sites: sites if run(f) else 0
    if test.op == "not" and levels:
        failing = _filter(test.args[0], place, levels - 1)
        return lambda f, sites: sites & ~failing(f, sites)
    if test.op in ("and", "or") and levels:
        a, b = (_filter(arg, place, levels - 1) for arg in test.args)
        if test.op == "and":
            return lambda f, sites: (kept := a(f, sites)) and b(f, kept)
        return lambda f, sites: sites if (kept := a(f, sites)) == sites else kept | b(f, sites & ~kept)
    if test.op == "any" and test.args[0].op == "&":
        site, other = test.args[0].args
        if (site.op, site.value) == ("var", place) and place not in other.free:  # `site in other`
            others = other.run
            return lambda f, sites: sites & others(f)
    return lambda f, sites: _union(f, place, sites, lambda g: g[place] if run(g) else 0)
