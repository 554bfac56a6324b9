"""Which way an update can move an expression, read off the syntax. Unsure means both ways."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Flag
from functools import reduce
from operator import or_

from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.core.rules import Update


class Trend(Flag):
    NONE = 0
    UP = 1
    DOWN = 2
    BOTH = 3

    @property
    def reversed(self) -> Trend:
        return {Trend.UP: Trend.DOWN, Trend.DOWN: Trend.UP}.get(self, self)


def may_become_true(conditions: Sequence[Expr], update: Update) -> frozenset[int]:
    """The indices of those that, false before the update, may hold after it."""
    trends: dict[Expr, Trend] = {}
    for expr in walk(conditions):
        if expr.op is Op.VAR:
            trends[expr] = _change(update.get(expr.value, expr), expr, {})
        else:
            trends[expr] = _follow(expr, [trends[arg] for arg in expr.args])
    return frozenset(index for index, condition in enumerate(conditions) if Trend.UP in trends[condition])


def _follow(expr: Expr, args: list[Trend]) -> Trend:
    if expr.op is Op.NOT or (expr.op is Op.SCALE and expr.value < 0):
        return args[0].reversed
    if expr.op is Op.DIFF:
        return args[0] | args[1].reversed
    if expr.op is Op.LE:
        return args[0].reversed | args[1]
    if (expr.op is Op.EQ and any(args)) or (expr.op is Op.ITE and args[0]):
        return Trend.BOTH
    return reduce(or_, args, Trend.NONE)


def _change(new: Expr, old: Expr, known: dict[Expr, Trend]) -> Trend:
    if new is old:
        return Trend.NONE
    if new not in known:
        args = [_change(arg, old, known) for arg in new.args]
        trend = Trend.BOTH
        if new.op is Op.ITE:
            trend = args[1] | args[2]
        elif new.op is Op.CONST and new.sort is not Sort.INT and not new.value:
            trend = Trend.DOWN
        elif new.op in (Op.UNION, Op.OR) and any(Trend.DOWN not in arg for arg in args):
            trend = Trend.UP
        elif (new.op in (Op.INTER, Op.AND) and any(Trend.UP not in arg for arg in args)) or (
            new.op is Op.DIFF and Trend.UP not in args[0]
        ):
            trend = Trend.DOWN
        known[new] = trend
    return known[new]
