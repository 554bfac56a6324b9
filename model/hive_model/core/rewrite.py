"""Substitution, and the removal of quantifiers over sites.

A condition on one site becomes the set of the sites that meet it. That is what turns a move's
requirements into a few operations on whole sets, for the interpreter and for bitboards alike.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import count

from hive_model.core import build
from hive_model.core.board import Routes, set_of
from hive_model.core.build import ALL, EMPTY, FALSE, TRUE, and_, any_, diff, inter, ite, not_, parts, union
from hive_model.core.ir import Expr, Op, Sort, node, walk

_serial = count()
_MOST_SPLITS = 4

_PLAIN: dict[Op, Callable[..., Expr]] = {
    Op.NOT: not_,
    Op.AND: and_,
    Op.OR: build.or_,
    Op.ITE: ite,
    Op.EQ: build.equal,
    Op.LE: build.at_most,
    Op.ADD: build.add,
    Op.UNION: union,
    Op.INTER: inter,
    Op.DIFF: diff,
    Op.ANY: any_,
    Op.COUNT: build.count,
}
_VALUED: dict[Op, Callable[..., Expr]] = {Op.SCALE: build.scale, Op.REACH: build.reach, Op.FLOOD: build.flood}


def fresh_site() -> Expr:
    return build.param(f"?{next(_serial)}")


def rebuild(expr: Expr, args: tuple[Expr, ...]) -> Expr:
    """The same operation on other arguments."""
    if args == expr.args:
        return expr
    if expr.op is Op.GATHER:
        return gather(build.param(expr.value), args[0], args[1])
    if expr.op is Op.GROUP:
        return build.has_group(expr.value[0], args[0], expr.value[1])
    return _PLAIN[expr.op](*args) if expr.op in _PLAIN else _VALUED[expr.op](expr.value, *args)


def substituter(replacements: Mapping[Expr, Expr]) -> Callable[[Expr], Expr]:
    """A function that makes all the replacements at once, and shares its work between calls."""
    done = dict(replacements)
    names = frozenset[str]().union(*(expr.params for pair in replacements.items() for expr in pair))

    def visit(expr: Expr) -> Expr:
        if expr not in done:
            if expr.op is Op.GATHER and expr.value in names:
                site = fresh_site()
                body = substitute(expr.args[1], {build.param(expr.value): site})
                done[expr] = gather(site, visit(expr.args[0]), visit(body))
            else:
                done[expr] = rebuild(expr, tuple(map(visit, expr.args)))
        return done[expr]

    return visit


def substitute(expr: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    return substituter(replacements)(expr)


def consequences(fact: Expr, holds: bool = True) -> dict[Expr, Expr]:
    """Replacements that are right wherever `fact` is known to hold (or known not to)."""
    if fact.op is Op.NOT:
        return consequences(fact.args[0], not holds)
    found = {} if fact.op is Op.CONST else {fact: build.truth(holds)}
    if fact.op is (Op.AND if holds else Op.OR):
        for arg in fact.args:
            found |= consequences(arg, holds)
    return found


def select(site: Expr, domain: Expr, condition: Expr) -> Expr:
    """The sites of `domain` that meet `condition`."""
    solver, guards, sets, unsolved = _Solver(site), [], [domain], []
    for part in parts(condition, Op.AND):
        if site.value not in part.params:
            guards.append(part)
        elif (solved := solver.solve(part)) is not None:
            sets.append(solved)
        else:
            unsolved.append(part)
    found = inter(*sets)
    if unsolved:
        found = _binder(site, found, ite(and_(*unsolved), site, EMPTY))
    return ite(and_(*guards), found, EMPTY)


def gather(site: Expr, domain: Expr, body: Expr, splits: int = _MOST_SPLITS) -> Expr:
    """The union of `body` over the sites of `domain`."""
    if domain is EMPTY or body is site:
        return domain
    if site.value not in body.params:
        return ite(any_(domain), body, EMPTY)
    moving = [arg for arg in body.args if site.value in arg.params]
    if body.op is Op.UNION:
        return union(*(gather(site, domain, arg, splits) for arg in body.args))
    if body.op is Op.ITE and site.value not in body.args[0].params:
        return ite(body.args[0], *(gather(site, domain, arg, splits) for arg in body.args[1:]))
    if body.op is Op.ITE and body.args[1:] == (site, EMPTY):
        return select(site, domain, body.args[0])
    if len(moving) == 1 and (
        body.op is Op.INTER or (body.op in (Op.DIFF, Op.REACH) and moving[0] is body.args[0])
    ):
        inner = gather(site, domain, moving[0], splits)
        return rebuild(body, tuple(inner if arg is moving[0] else arg for arg in body.args))
    if splits and (case := case_of(site, [body])):
        test, inside = case
        return union(
            gather(site, inter(domain, inside), substitute(body, {test: TRUE}), splits - 1),
            gather(site, diff(domain, inside), substitute(body, {test: FALSE}), splits - 1),
        )
    return _binder(site, domain, body)


def case_of(site: Expr, exprs: list[Expr]) -> tuple[Expr, Expr] | None:
    """A test on `site` alone that the expressions branch on, and the set of the sites that pass it."""
    for branch in reversed([expr for expr in walk(exprs) if expr.op is Op.ITE]):
        for test in walk([branch.args[0]]):
            if test.op is Op.ANY and test.params == site.params and (inside := _Solver(site).solve(test)):
                return test, inside
    return None


def _binder(site: Expr, domain: Expr, body: Expr) -> Expr:
    if domain is EMPTY:
        return EMPTY
    # The name depends on the body alone, so equal quantifiers are one node.
    taken = {expr.value for expr in walk([body]) if expr.op is Op.GATHER} | (body.params - site.params)
    name = next(name for name in (f"#{index}" for index in count()) if name not in taken)
    body = body if name == site.value else substitute(body, {site: build.param(name)})
    return node(Op.GATHER, Sort.SET, (domain, body), name)


class _UnsolvedError(Exception):
    pass


class _Solver:
    """Turns a condition on one site into a set, where whole-set operations can say the same."""

    def __init__(self, site: Expr) -> None:
        self._site = site
        self._steps = 0

    def solve(self, condition: Expr) -> Expr | None:
        self._steps = 0
        try:
            return self._where(condition)
        except _UnsolvedError:
            return None

    def _fixed(self, expr: Expr) -> bool:
        self._steps += 1
        if self._steps > 5000:  # shared parts are visited once for each use, which could take for ever
            raise _UnsolvedError
        return self._site.value not in expr.params

    def _choose(self, condition: Expr, then: Expr, otherwise: Expr) -> Expr:
        if self._fixed(condition):
            return ite(condition, then, otherwise)
        inside = self._where(condition)
        return union(inter(inside, then), diff(otherwise, inside))

    def _where(self, condition: Expr) -> Expr:
        if self._fixed(condition):
            return ite(condition, ALL, EMPTY)
        args = condition.args
        match condition.op:
            case Op.NOT:
                return _complement(self._where(args[0]))
            case Op.AND:
                return inter(*map(self._where, args))
            case Op.OR:
                return _either([self._where(arg) for arg in args])
            case Op.ITE:
                return self._choose(args[0], self._where(args[1]), self._where(args[2]))
            case Op.ANY:
                return self._meets(args[0], ALL)
        raise _UnsolvedError

    def _meets(self, expr: Expr, target: Expr) -> Expr:
        """The sites for which `expr` shares a member with `target`, which does not depend on the site."""
        if self._fixed(expr):
            return ite(any_(inter(expr, target)), ALL, EMPTY)
        args = expr.args
        match expr.op:
            case Op.PARAM:
                return target
            case Op.UNION:
                return union(*(self._meets(arg, target) for arg in args))
            case Op.ITE:
                return self._choose(args[0], self._meets(args[1], target), self._meets(args[2], target))
            case Op.REACH if self._fixed(args[1]):
                return self._meets(args[0], build.reach(expr.value.reversed, target, args[1]))
            case Op.DIFF if self._fixed(args[1]):
                return self._meets(args[0], diff(target, args[1]))
            case Op.DIFF | Op.INTER if self._site in parts(args[0] if expr.op is Op.DIFF else expr, Op.INTER):
                return inter(target, self._holds_itself(expr))
            case Op.DIFF if self._fixed(args[0]) and (left := inter(args[0], target)).single:
                return diff(ite(any_(left), ALL, EMPTY), self._meets(args[1], left))
            case Op.INTER:
                moving = [arg for arg in args if not self._fixed(arg)]
                target = inter(target, *(arg for arg in args if arg not in moving))
                if len(moving) == 1 or target.single:
                    return inter(*(self._meets(arg, target) for arg in moving))
                return self._meets_all(moving, target)
        raise _UnsolvedError

    def _meets_all(self, sets: list[Expr], target: Expr) -> Expr:
        """As `_meets`, for an intersection in which one set is fixed but for the site that is added to it."""
        for grown in sets:
            old = union(*(part for part in parts(grown, Op.UNION) if part is not self._site))
            if self._fixed(old):
                others = inter(*(other for other in sets if other is not grown))
                at_the_site = inter(target, self._holds_itself(others))
                return union(self._meets(others, inter(target, old)), at_the_site)
        raise _UnsolvedError

    def _holds_itself(self, expr: Expr, shift: Routes | None = None) -> Expr:
        """The sites s that are members of `expr` when the parameter is s; or that `shift` takes to one."""
        if self._fixed(expr):
            return build.reach(shift.reversed, expr) if shift else expr
        if expr is self._site:
            return (
                build.sites(set_of(first for first, last in shift.paths if first == last)) if shift else ALL
            )
        if expr.op is Op.ITE:
            return self._choose(expr.args[0], *(self._holds_itself(arg, shift) for arg in expr.args[1:]))
        if expr.op in (Op.UNION, Op.INTER, Op.DIFF):
            return _PLAIN[expr.op](*(self._holds_itself(arg, shift) for arg in expr.args))
        if expr.op is Op.REACH and not expr.value.has_inner_sites and expr.value.reversed.is_function:
            back = expr.value.reversed.shortcuts
            return self._holds_itself(expr.args[0], _one_after_another(shift, back) if shift else back)
        raise _UnsolvedError


def _one_after_another(first: Routes, second: Routes) -> Routes:
    """Each must take a site to at most one other, over no inner sites."""
    onward = {path[0]: path[-1] for path in second.paths}
    return Routes.of((start, onward[end]) for start, end in first.paths if end in onward)


def _is_complement(expr: Expr) -> bool:
    return expr.op is Op.DIFF and expr.args[0] is ALL


def _complement(expr: Expr) -> Expr:
    return expr.args[1] if _is_complement(expr) else diff(ALL, expr)


def _either(sets: list[Expr]) -> Expr:
    """A union, written as one complement where it holds any, so that it merges into an intersection."""
    excluded = [expr.args[1] for expr in sets if _is_complement(expr)]
    rest = union(*(expr for expr in sets if not _is_complement(expr)))
    return diff(ALL, diff(inter(*excluded), rest)) if excluded else rest


def on_board(expr: Expr, everywhere: int) -> Expr:
    """The expression with its constant sets cut down to the board, and no needless cut to the board."""
    nodes, board = list(walk([expr])), build.sites(everywhere)
    loose = [part for part in nodes if part.op is Op.CONST and part.sort is Sort.SET and part.value < 0]
    changes = {part: build.sites(part.value & everywhere) for part in loose} or {
        part: inter(*(arg for arg in part.args if arg is not board))
        for part in nodes
        if part.op is Op.INTER and board in part.args
    }
    changed = substitute(expr, changes) if changes else expr  # which leaves alone what names a bound site
    return expr if changed is expr else on_board(changed, everywhere)
