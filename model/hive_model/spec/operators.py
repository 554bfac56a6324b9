"""What the operators of the spec language mean."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable

from hive_model.core import build, limits
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Op, Sort
from hive_model.spec.values import Value, as_fixed, as_number, as_set, same

_FIXED_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def combine(op: ast.operator, left: Value, right: Value) -> Expr:
    if isinstance(left, Expr) and left.sort is Sort.SET:
        other = as_set(right)
        match op:
            case ast.BitOr():
                return build.union(left, other)
            case ast.BitAnd():
                return build.inter(left, other)
            case ast.Sub():
                return build.diff(left, other)
        raise InputError("this operator does not apply to sets of sites", None, "use |, & or -")
    a, b = as_number(left), as_number(right)
    match op:
        case ast.Add():
            return build.add(a, b)
        case ast.Sub():
            return build.subtract(a, b)
        case ast.Mult():
            product = build.scale(a.value, b) if a.op is Op.CONST else build.scale(as_fixed(b), a)
            terms = [term.value for term in build.parts(product, Op.ADD) if term.op in (Op.CONST, Op.SCALE)]
            if any(abs(factor) > limits.COUNTER for factor in terms):
                raise InputError(f"this product is past the limit of {limits.COUNTER}")
            return product
    if type(op) not in _FIXED_ARITHMETIC:
        raise InputError("this operator does not apply to numbers", None, "use +, -, *, // or %")
    if a.op is not Op.CONST:
        fix = "let the count wrap round, as in `n = 0 if n == 2 else n + 1`"
        if isinstance(op, ast.FloorDiv):
            fix = "halve a count below 20 as `sum(1 if n >= 2 * k else 0 for k in range(1, 10))`"
        raise InputError("a number that is divided must be fixed by the options and the board", None, fix)
    if not as_fixed(b):
        raise InputError("this divides by zero")
    return build.number(_FIXED_ARITHMETIC[type(op)](as_fixed(a), as_fixed(b)))


def compare(op: ast.cmpop, left: Value, right: Value) -> Expr:
    match op:
        case ast.Eq():
            return same(left, right)
        case ast.NotEq():
            return build.not_(same(left, right))
        case ast.NotIn():
            return build.not_(compare(ast.In(), left, right))
        case ast.In() if isinstance(right, tuple):
            return build.or_(*(same(left, item) for item in right))
        case ast.In():
            if not as_set(left).single:
                raise InputError(
                    "`in` needs one site on its left", None, "for sets write `a & b` or `a <= b`"
                )
            return build.any_(build.inter(as_set(left), as_set(right)))
        case ast.LtE() if isinstance(left, Expr) and left.sort is Sort.SET:
            return build.not_(build.any_(build.diff(left, as_set(right))))
        case ast.LtE():
            return build.at_most(as_number(left), as_number(right))
        case ast.GtE():
            return compare(ast.LtE(), right, left)
        case ast.Lt():
            return build.not_(build.at_most(as_number(right), as_number(left)))
        case ast.Gt():
            return compare(ast.Lt(), right, left)
    raise InputError("`is` has no meaning here", None, "use ==")
