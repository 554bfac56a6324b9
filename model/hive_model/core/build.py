"""Constructors for the intermediate form. Each folds what is known, so options cost nothing."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import and_ as bit_and
from operator import attrgetter
from operator import or_ as bit_or

from hive_model.core.board import Routes, set_of
from hive_model.core.ir import Expr, Op, Sort, node
from hive_model.core.work import spend

_CONST, _INT, _SET = Op.CONST, Sort.INT, Sort.SET
"""For the hottest paths: Python 3.11 is slow to look up an enum's member."""


def const(sort: Sort, value: int) -> Expr:
    return node(_CONST, sort, (), int(value), sort is _SET and value >= 0 and not value & (value - 1))


def truth(value: bool) -> Expr:
    spend(1)
    return TRUE if value else FALSE


def number(value: int) -> Expr:
    return node(_CONST, _INT, (), int(value))


def sites(value: int) -> Expr:
    return const(Sort.SET, value)


TRUE, FALSE, EMPTY = const(Sort.BOOL, 1), const(Sort.BOOL, 0), sites(0)
ALL = sites(-1)
"""Every site of any board. A negative constant is a set of all but a few sites; ground rules hold none."""


def variable(index: int, sort: Sort, single: bool = False) -> Expr:
    return node(Op.VAR, sort, (), index, single)


def param(name: str) -> Expr:
    return node(Op.PARAM, Sort.SET, (), name, True)


def parts(expr: Expr, op: Op) -> tuple[Expr, ...]:
    """The expression as the arguments of an n-ary `op`."""
    return expr.args if expr.op is op else (expr,)


def _split(op: Op, args: Iterable[Expr]) -> tuple[list[int], list[Expr]]:
    known, rest = [], []
    for arg in args:
        for part in arg.args if arg.op is op else (arg,):
            if part.op is _CONST:
                known.append(part.value)
            else:
                rest.append(part)
    return known, rest


_ORDER = attrgetter("depth", "digest")
"""A fixed order makes equal sums one node; shallow first lets evaluation stop early."""


def _join(op: Op, neutral: Expr, args: Iterable[Expr], single: bool = False) -> Expr:
    kept = sorted([arg for arg in args if arg is not neutral], key=_ORDER)
    if len(kept) > 1:
        return node(op, neutral.sort, tuple(kept), None, single)
    return kept[0] if kept else neutral


def not_(arg: Expr) -> Expr:
    if arg.op is Op.CONST:
        return truth(not arg.value)
    return arg.args[0] if arg.op is Op.NOT else node(Op.NOT, Sort.BOOL, (arg,))


def _connective(op: Op, neutral: Expr, args: tuple[Expr, ...]) -> Expr:
    if len(args) < 2:
        return args[0] if args else neutral
    known, rest = _split(op, args)
    distinct, negation = set(rest), Op.NOT
    if 1 - neutral.value in known or any(arg.op is negation and arg.args[0] in distinct for arg in rest):
        return not_(neutral)
    return _join(op, neutral, distinct)


def and_(*args: Expr) -> Expr:
    return _connective(Op.AND, TRUE, args)


def or_(*args: Expr) -> Expr:
    return _connective(Op.OR, FALSE, args)


def ite(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if condition.op is Op.CONST:
        return then if condition.value else otherwise
    if condition.op is Op.NOT:
        return ite(condition.args[0], otherwise, then)
    if then.op is Op.ITE and then.args[0] is condition:
        then = then.args[1]
    if otherwise.op is Op.ITE and otherwise.args[0] is condition:
        otherwise = otherwise.args[2]
    if then is otherwise:
        return then
    if then.sort is Sort.BOOL and then.op is Op.CONST:
        return or_(condition, otherwise) if then.value else and_(not_(condition), otherwise)
    if then.sort is Sort.BOOL and otherwise.op is Op.CONST:
        return or_(not_(condition), then) if otherwise.value else and_(condition, then)
    return node(Op.ITE, then.sort, (condition, then, otherwise), None, then.single and otherwise.single)


def is_choice(expr: Expr) -> bool:
    """A constant, or a short chain of conditions that picks among constants."""
    if expr.op is Op.ITE and any(arg.op is Op.CONST for arg in expr.args[1:]):
        return all(map(is_choice, expr.args[1:]))
    return expr.op is Op.CONST


def _compare(op: Op, left: Expr, right: Expr) -> Expr:
    if left is right:
        return TRUE
    if left.op is right.op is Op.CONST:
        return truth(left.value <= right.value and op is Op.LE)
    if is_choice(left) and right.op is Op.CONST:
        return ite(left.args[0], *(_compare(op, arg, right) for arg in left.args[1:]))
    if is_choice(right) and left.op is Op.CONST:
        return ite(right.args[0], *(_compare(op, left, arg) for arg in right.args[1:]))
    if op is Op.EQ and left.digest > right.digest:
        left, right = right, left
    return node(op, Sort.BOOL, (left, right))


def equal(left: Expr, right: Expr) -> Expr:
    """For two values of any one sort."""
    if left.op is right.op is _CONST:
        return truth(left is right)
    if left.sort is Sort.BOOL:
        return ite(left, right, not_(right))
    if left.sort is Sort.INT:
        return _compare(Op.EQ, left, right)
    if left.single and right.single and Op.PARAM in (left.op, right.op):
        return any_(inter(left, right))
    return not_(any_(union(diff(left, right), diff(right, left))))


def at_most(left: Expr, right: Expr) -> Expr:
    return _compare(Op.LE, left, right)


def add(*args: Expr) -> Expr:
    known, rest = _split(Op.ADD, args)
    if not rest:
        return number(sum(known))
    factors, scaled = dict[Expr, int](), Op.SCALE
    for arg in rest:
        term, factor = (arg.args[0], arg.value) if arg.op is scaled else (arg, 1)
        factors[term] = factors.get(term, 0) + factor
    terms = [term if factor == 1 else scale(factor, term) for term, factor in factors.items()]
    return _join(Op.ADD, number(0), [number(sum(known)), *terms])


def scale(factor: int, arg: Expr) -> Expr:
    if arg.op is Op.CONST or not factor:
        return number(factor and factor * arg.value)
    if arg.op is Op.SCALE:
        return scale(factor * arg.value, arg.args[0])
    if arg.op is Op.ADD:
        return add(*(scale(factor, term) for term in arg.args))
    return arg if factor == 1 else node(Op.SCALE, Sort.INT, (arg,), factor)


def subtract(left: Expr, right: Expr) -> Expr:
    return add(left, scale(-1, right))


def union(*args: Expr) -> Expr:
    known, rest = _split(Op.UNION, args)
    fixed = sites(reduce(bit_or, known, 0))
    return ALL if fixed is ALL else _join(Op.UNION, EMPTY, {fixed, *rest})


def inter(*args: Expr) -> Expr:
    if any(arg.op is Op.DIFF for arg in args):  # one normal form: what is kept, less what is removed
        kept = inter(*(arg.args[0] if arg.op is Op.DIFF else arg for arg in args))
        return diff(kept, union(*(arg.args[1] for arg in args if arg.op is Op.DIFF)))
    known, rest = _split(Op.INTER, args)
    fixed = sites(reduce(bit_and, known, -1))
    if fixed is EMPTY:
        return EMPTY
    rest = [arg for arg in rest if arg.op is not Op.UNION or set(arg.args).isdisjoint(rest)]
    return _join(Op.INTER, ALL, {fixed, *rest}, fixed.single or any(arg.single for arg in rest))


def diff(kept: Expr, removed: Expr) -> Expr:
    if kept.op is Op.DIFF:
        return diff(kept.args[0], union(kept.args[1], removed))
    known, rest = _split(Op.UNION, [removed])
    if known and known[0]:
        return diff(inter(kept, sites(~known[0])), union(*rest))
    if removed is EMPTY or kept is EMPTY:
        return kept
    if not set(parts(kept, Op.INTER)).isdisjoint([removed, *parts(removed, Op.UNION)]):
        return EMPTY
    return node(Op.DIFF, Sort.SET, (kept, removed), None, kept.single)


def bound(expr: Expr) -> int:
    """A constant superset of `expr`."""
    kept = expr.args[0] if expr.op is Op.DIFF else expr
    return next((int(part.value) for part in parts(kept, Op.INTER) if part.op is Op.CONST), -1)


def any_(arg: Expr) -> Expr:
    if arg.op is Op.CONST or arg.op is Op.PARAM:
        return truth(arg is not EMPTY)
    if arg.op is Op.ITE and EMPTY in arg.args:
        return ite(arg.args[0], any_(arg.args[1]), any_(arg.args[2]))
    return node(Op.ANY, Sort.BOOL, (arg,))


def count(arg: Expr) -> Expr:
    if arg.op is Op.CONST:
        return number(arg.value.bit_count())
    return ite(any_(arg), number(1), number(0)) if arg.single else node(Op.COUNT, Sort.INT, (arg,))


def reach(routes: Routes, origins: Expr, through: Expr = EMPTY) -> Expr:
    if routes.has_inner_sites:
        allowed = bound(through)
        if routes.inner_sites & ~allowed:
            routes = routes.avoiding(routes.inner_sites & ~allowed)
        if through.op is Op.CONST:
            routes = routes.shortcuts
    if not routes.has_inner_sites:
        through = EMPTY
    if origins is EMPTY or not routes.paths:
        return EMPTY
    if origins.op is through.op is Op.CONST:
        spend(len(routes.by_origin) // 4 + len(routes.paths) // 16)
        return sites(routes.reach(origins.value & set_of(routes.by_origin), through.value))
    return node(Op.REACH, Sort.SET, (origins, through), routes, origins.single and routes.is_function)


def flood(routes: Routes, seeds: Expr, within: Expr) -> Expr:
    if seeds is EMPTY or within is EMPTY:
        return EMPTY
    if seeds.op is within.op is Op.CONST:
        spend(len(routes.by_origin))
        return sites(routes.flood(seeds.value, within.value))
    return node(Op.FLOOD, Sort.SET, (seeds, within), routes)


def has_group(routes: Routes, arg: Expr, size: int) -> Expr:
    if size <= 1:
        return any_(arg) if size == 1 else TRUE
    if arg.op is Op.CONST:
        spend(len(routes.by_origin))
        return truth(routes.has_group(arg.value, size))
    if size > len(routes.by_origin):
        return FALSE
    return node(Op.GROUP, Sort.BOOL, (arg,), (routes, size))
