"""A normal form for conditions, under which a line or a connection is the same read from either end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from itertools import product

from hive_model.core.board import members
from hive_model.core.ir import Expr, Op

Pattern = frozenset[tuple[int, int]]
"""Pairs of a state variable and a site that it must hold."""
_MOST_PATTERNS = 16
"""For one site."""


class _TooIntricateError(Exception):
    pass


def normal_form(condition: Expr, sites: int) -> Hashable:
    """Conditions with equal forms hold in the same states. `sites` is the size of the board."""
    if condition.op in (Op.AND, Op.OR, Op.NOT):
        return condition.op, frozenset(normal_form(part, sites) for part in condition.args)
    if condition.op is not Op.ANY:
        return condition
    [found] = condition.args
    if found.op is Op.INTER and len(found.args) == 2:
        for flood, targets in (found.args, found.args[::-1]):
            if flood.op is Op.FLOOD and flood.value.reversed is flood.value:
                return Op.FLOOD, flood.value, flood.args[1], frozenset([flood.args[0], targets])
    try:
        return frozenset().union(*_patterns(found, sites).values())
    except _TooIntricateError:
        return condition


def _patterns(expr: Expr, sites: int) -> dict[int, set[Pattern]]:
    """For each site, the patterns of which any one puts it in the set."""
    found: defaultdict[int, set[Pattern]] = defaultdict(set)
    if expr.op is Op.VAR:
        found.update({site: {frozenset([(expr.value, site)])} for site in range(sites)})
    elif expr.op is Op.CONST:
        found.update({site: {frozenset()} for site in members(expr.value)})
    elif expr.op is Op.INTER and len(expr.args) <= 3:
        parts = [_patterns(part, sites) for part in expr.args]
        for site in range(sites):
            found[site] = {Pattern().union(*ways) for ways in product(*(part[site] for part in parts))}
    elif expr.op is Op.REACH and not expr.value.has_inner_sites:
        origins = _patterns(expr.args[0], sites)
        for path in expr.value.paths:
            found[path[-1]] |= origins[path[0]]
    else:
        raise _TooIntricateError
    if any(len(patterns) > _MOST_PATTERNS for patterns in found.values()):
        raise _TooIntricateError
    return found
