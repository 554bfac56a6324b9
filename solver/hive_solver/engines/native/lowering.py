"""Expressions of the intermediate form as LLVM instructions."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from functools import reduce

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rules import Update
from hive_solver.engines.native.assembly import Function
from hive_solver.engines.native.bitboards import Bitboards
from hive_solver.engines.native.layout import StateLayout

_INSTRUCTIONS = {Op.AND: "and", Op.OR: "or", Op.ADD: "add", Op.UNION: "or", Op.INTER: "and"}
_INSTRUCTIONS |= {Op.EQ: "icmp eq", Op.LE: "icmp sle"}


class Target:
    """What all the expressions of one module share."""

    def __init__(self, layout: StateLayout, bitboards: Bitboards, everywhere: int) -> None:
        self.layout, self.bitboards, self.everywhere = layout, bitboards, everywhere
        self._loops: dict[Expr, bool] = {}
        self._sizes: dict[Expr, int] = {}

    def loops(self, expr: Expr) -> bool:
        """Whether the expression contains a loop, and so is worth a branch that skips it."""
        if expr not in self._loops:
            wide = expr.op is Op.REACH and expr.value.has_inner_sites and not expr.args[0].single
            self._loops[expr] = (
                wide or expr.op in (Op.FLOOD, Op.GROUP, Op.GATHER) or any(map(self.loops, expr.args))
            )
        return self._loops[expr]

    def size(self, expr: Expr) -> int:
        """A bound on a number's size, while every counter is within its limit."""
        if expr not in self._sizes:
            inner = [self.size(arg) for arg in expr.args if arg.sort is Sort.INT]
            if expr.op is Op.CONST or expr.op is Op.SCALE:
                self._sizes[expr] = abs(expr.value) * max(inner, default=1)
            else:
                self._sizes[expr] = sum(inner) if expr.op is Op.ADD else max(inner, default=limits.COUNTER)
        return self._sizes[expr]


class Values:
    """The expressions' values in one state, at one place in a function."""

    def __init__(
        self,
        f: Function,
        target: Target,
        variables: Mapping[int, str],
        params: Mapping[str, str] | None = None,
        known: ChainMap[Expr, str] | None = None,
    ) -> None:
        self.f, self._target, self.variables, self.params = f, target, variables, params or {}
        self._known = known or ChainMap()

    def inner(
        self, params: Mapping[str, str] | None = None, variables: Mapping[int, str] | None = None
    ) -> Values:
        """For a block inside this one, with more parameters or variables bound."""
        known = self._known.new_child()
        if any(name in self.params for name in params or ()) or any(
            i in self.variables for i in variables or ()
        ):
            known = ChainMap()
        return Values(
            self.f,
            self._target,
            {**self.variables, **(variables or {})},
            {**self.params, **(params or {})},
            known,
        )

    def after(self, update: Update) -> Values:
        return Values(
            self.f, self._target, {**self.variables, **{i: self[expr] for i, expr in update.items()}}
        )

    def __getitem__(self, expr: Expr) -> str:
        if expr not in self._known:
            if expr.sort is Sort.INT and self._target.size(expr) >= 2**63:
                raise InputError(
                    "a sum in the spec can grow past a machine word", None, "use smaller factors"
                )
            self._known[expr] = self._lower(expr)
        return self._known[expr]

    def _lower(self, expr: Expr) -> str:
        f, args, bitboards = self.f, expr.args, self._target.bitboards
        kind, sets = self._target.layout.kind(expr.sort), self._target.layout.kind(Sort.SET)
        match expr.op:
            case Op.CONST:
                return str(expr.value & self._target.everywhere if expr.sort is Sort.SET else expr.value)
            case Op.VAR:
                return self.variables[expr.value]
            case Op.PARAM:
                return self.params[expr.value]
            case Op.NOT:
                return f.op("xor", "i1", self[args[0]], 1)
            case Op.AND | Op.OR if self._target.loops(expr):
                return self._lazily(expr)
            case Op.ITE if any(map(self._target.loops, args[1:])):
                return f.either(
                    self[args[0]], kind, lambda: self.inner()[args[1]], lambda: self.inner()[args[2]]
                )
            case Op.ITE:
                return f.select(self[args[0]], kind, self[args[1]], self[args[2]])
            case Op.SCALE:
                return f.op("mul", "i64", self[args[0]], expr.value)
            case Op.DIFF:
                return f.op("and", sets, self[args[0]], f.op("xor", sets, self[args[1]], -1))
            case Op.ANY:
                return f.op("icmp ne", sets, self[args[0]], 0)
            case Op.COUNT:
                return f.population(sets, self[args[0]])
            case Op.REACH:
                return bitboards.reach(f, expr.value, self[args[0]], self[args[1]], args[0].single)
            case Op.FLOOD:
                return bitboards.flood(f, expr.value, self[args[0]], self[args[1]])
            case Op.GROUP:
                routes, size = expr.value
                return f.op(
                    "icmp uge", "i64", bitboards.largest_group(f, routes, self[args[0]], size - 1), size
                )
            case Op.GATHER:
                found = f.slot(sets, 0)
                with f.each_bit(sets, self[args[0]], args[0].single) as site:
                    f.update(found, "or", sets, self.inner({expr.value: site})[args[1]])
                return f.load(sets, found)
        operands = self._target.layout.kind(args[0].sort)
        return reduce(lambda a, b: f.op(_INSTRUCTIONS[expr.op], operands, a, b), map(self.__getitem__, args))

    def _lazily(self, expr: Expr) -> str:
        f, name, neutral = self.f, _INSTRUCTIONS[expr.op], str(int(expr.op is Op.AND))
        cheap = [self[arg] for arg in expr.args if not self._target.loops(arg)]
        result = f.slot("i1", reduce(lambda a, b: f.op(name, "i1", a, b), cheap, neutral))
        for arg in filter(self._target.loops, expr.args):
            with f.when(f.op("icmp eq", "i1", f.load("i1", result), neutral)):
                f.store("i1", self.inner()[arg], result)
        return f.load("i1", result)
