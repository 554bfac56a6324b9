"""How far a state is from meeting a condition, as a number that machine code can work out."""

from __future__ import annotations

from functools import cache, reduce

from hive_model.core import build
from hive_model.core.ir import Expr, Op
from hive_model.core.rules import MOVER
from hive_solver.engines.native.emitter import Emitter

_STEP = 4
"""A site or a count is worth more than a flag or the mover, which change from turn to turn anyway."""
_ZERO, _ONE = build.number(0), build.number(1)


def distance(condition: Expr) -> Expr:
    """0 exactly where the condition holds, and otherwise a positive guess."""

    @cache
    def gap(part: Expr, wanted: bool) -> Expr:
        if part.op is Op.NOT:
            return gap(part.args[0], not wanted)
        if part.op in (Op.AND, Op.OR):
            gaps = [gap(arg, wanted) for arg in part.args]
            return build.add(*gaps) if (part.op is Op.AND) == wanted else reduce(_least, gaps)
        if part.op is Op.ITE:
            return build.ite(part.args[0], gap(part.args[1], wanted), gap(part.args[2], wanted))
        lack = _lack(part, wanted)
        return build.ite(
            part if wanted else build.not_(part), _ZERO, build.scale(_STEP, lack) if lack else _ONE
        )

    return gap(condition, True)


def _lack(test: Expr, wanted: bool) -> Expr | None:
    """Where the test has the wrong value: by how much, which is at least 1."""
    if test.op is Op.LE:
        excess = build.subtract(*test.args)
        return excess if wanted else build.subtract(_ONE, excess)
    if test.op is Op.EQ and wanted and test.vars != {MOVER}:
        return _most(build.subtract(*test.args), build.subtract(*reversed(test.args)))
    if test.op is Op.ANY and not wanted:
        return build.count(test.args[0])
    if test.op is Op.GROUP and wanted:
        return _most(_ONE, build.subtract(build.number(test.value[1]), build.count(test.args[0])))
    return None


def _least(one: Expr, other: Expr) -> Expr:
    return build.ite(build.at_most(one, other), one, other)


def _most(one: Expr, other: Expr) -> Expr:
    return build.ite(build.at_most(one, other), other, one)


def write_quantity(e: Emitter) -> None:
    f, values = e.begin("quantity", 2, "noinline")
    for index in f.switch(f.args[1], len(e.extras.quantities)):
        f.give(values.inner()[e.extras.quantities[index]])
