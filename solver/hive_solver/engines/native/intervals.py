"""Interval arithmetic on expressions, over all the choices of one site at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.board import Routes
from hive_model.core.build import ALL, EMPTY, and_, any_, diff, inter, ite, not_, parts, union
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rewrite import rebuild


class Range(NamedTuple):
    least: Expr
    most: Expr


class _SetRange(NamedTuple):
    elsewhere: Range
    """Bounds on the members other than the site itself."""
    there: Range
    """Bounds on the sites s that are members when the site is s."""

    @property
    def whole(self) -> Range:
        return Range(
            inter(self.elsewhere.least, self.there.least), union(self.elsewhere.most, self.there.most)
        )


_ANYTHING = Range(EMPTY, ALL)


class SiteBounds:
    """`of_condition` gives the sites for which a condition must hold, and those for which it may."""

    def __init__(self, site: Expr) -> None:
        self._site = site
        self.of_condition, self._of_set = cache(self._condition), cache(self._set)

    def _condition(self, expr: Expr) -> Range:
        if self._site.value not in expr.params:
            return Range(ite(expr, ALL, EMPTY), ite(expr, ALL, EMPTY))
        match expr.op:
            case Op.NOT:
                return _combined(Op.DIFF, [Range(ALL, ALL), self.of_condition(expr.args[0])])
            case Op.AND | Op.OR:
                op = Op.INTER if expr.op is Op.AND else Op.UNION
                return _combined(op, [self.of_condition(arg) for arg in expr.args])
            case Op.ITE:
                test, then, otherwise = expr.args
                return self.of_condition(build.or_(and_(test, then), and_(not_(test), otherwise)))
            case Op.ANY:
                elsewhere, there = self._of_set(expr.args[0])
                others = ite(any_(elsewhere.least), diff(ALL, elsewhere.least), EMPTY)
                most = self._reaching(expr.args[0]) or ite(any_(elsewhere.most), ALL, there.most)
                return Range(union(there.least, others, self._aside(expr.args[0])), most)
        return _ANYTHING

    def _reaching(self, expr: Expr) -> Expr | None:
        """If the set lies on routes from the site: the sites from which it may have a member."""
        for reached, ends in _routed(expr):
            origins, through = map(self._of_set, reached.args)
            if origins.elsewhere.most is EMPTY:
                back = build.reach(reached.value.reversed, self._of_set(ends).whole.most, through.whole.most)
                return inter(origins.there.most, back)
        return None

    def _aside(self, expr: Expr) -> Expr:
        """If the set is the ends of routes: the sites that leave it a member, by lying off those routes."""
        for reached, ends in _routed(expr):
            origins, through, targets = (self._of_set(own).elsewhere.least for own in (*reached.args, ends))
            hit = inter(build.reach(reached.value, origins, through), targets)
            crossed = inter(_crossed(reached.value, origins), _crossed(reached.value.reversed, hit))
            return ite(any_(hit), diff(ALL, union(origins, crossed, hit)), EMPTY)
        return EMPTY

    def _set(self, expr: Expr) -> _SetRange:
        if self._site.value not in expr.params:
            return _SetRange(Range(expr, expr), Range(expr, expr))
        if expr is self._site:
            return _SetRange(Range(EMPTY, EMPTY), Range(ALL, ALL))
        if expr.op is Op.GATHER:
            return _SetRange(_ANYTHING, _ANYTHING)
        inner = [self._of_set(arg) for arg in expr.args if arg.sort is Sort.SET]
        if expr.op in (Op.REACH, Op.FLOOD):  # which only grow with their arguments
            bounds = Range(*(rebuild(expr, ends) for ends in zip(*(own.whole for own in inner), strict=True)))
            return _SetRange(bounds, bounds)
        halves = [list(half) for half in zip(*inner, strict=True)]
        if expr.op is Op.ITE:
            return _SetRange(*(self._either(expr.args[0], *half) for half in halves))
        return _SetRange(*(_combined(expr.op, half) for half in halves))

    def _either(self, test: Expr, then: Range, otherwise: Range) -> Range:
        if self._site.value in test.params:
            return Range(inter(then.least, otherwise.least), union(then.most, otherwise.most))
        return Range(ite(test, then.least, otherwise.least), ite(test, then.most, otherwise.most))


def _routed(expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Yield each way to read the set as the sites that are both reached by routes and in another set."""
    kept, removed = expr.args if expr.op is Op.DIFF else (expr, EMPTY)
    for reached in (part for part in parts(kept, Op.INTER) if part.op is Op.REACH):
        yield reached, diff(inter(*(part for part in parts(kept, Op.INTER) if part is not reached)), removed)


def _crossed(routes: Routes, origins: Expr) -> Expr:
    """The inner sites of the routes from these origins."""
    return build.reach(Routes.of((path[0], site) for path in routes.paths for site in path[1:-1]), origins)


def _combined(op: Op, ranges: list[Range]) -> Range:
    least, most = zip(*ranges, strict=True)
    if op is Op.DIFF:
        return Range(diff(least[0], most[1]), diff(most[0], least[1]))
    combine = union if op is Op.UNION else inter
    return Range(combine(*least), combine(*most))
