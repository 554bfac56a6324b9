"""Type-checks expressions and lowers them to the intermediate form, in one pass.

Both branches of a condition are always checked, so a slip shows under any choice of options.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hive_model.core import build, limits
from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rewrite import fresh_site, gather, select
from hive_model.core.rules import Template
from hive_model.core.work import spend
from hive_model.spec.nodes import Node
from hive_model.spec.operators import combine, compare
from hive_model.spec.syntax import Source, template_parts
from hive_model.spec.values import (
    Function,
    Table,
    Value,
    Word,
    as_condition,
    as_fixed,
    as_key,
    as_list,
    as_number,
    as_set,
    as_sort,
    choose,
    describe,
    mismatch,
)


@dataclass(frozen=True)
class Definition:
    params: tuple[str, ...]
    source: Source


@dataclass
class Effort:
    """The work done on one spec, against the limits."""

    steps: int = 0
    depth: int = 0

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > limits.GROUND_STEPS:
            raise InputError(f"the spec expands past the limit of {limits.GROUND_STEPS} steps")


class Scope(NamedTuple):
    """What names mean at one point: `shared` is seen by definitions too, `local` only here."""

    shared: Mapping[str, Value | Definition]
    local: Mapping[str, Value]
    effort: Effort
    expanded: dict[object, Value]

    def sharing(self, names: Mapping[str, Value | Definition]) -> Scope:
        spend(len(self.shared) // 100)
        return Scope({**self.shared, **names}, self.local, self.effort, {})

    def binding(self, names: Mapping[str, Value]) -> Scope:
        return self.with_only({**self.local, **names})

    def with_only(self, local: Mapping[str, Value]) -> Scope:
        return Scope(self.shared, local, self.effort, self.expanded)

    def value(self, node: Node) -> Value:
        source = Source.of_expression(node)
        return Compiler(source, self).value(source.expression())

    def expression(self, node: Node, sort: Sort = Sort.BOOL) -> Expr:
        try:
            return as_sort(self.value(node), sort)
        except InputError as error:
            raise error.at(node.where) from None

    def fixed(self, node: Node, sort: Sort = Sort.INT) -> int:
        try:
            return as_fixed(self.value(node), sort)
        except InputError as error:
            raise error.at(node.where) from None

    def template(self, node: Node) -> Template:
        found: list[str | Expr] = []
        for part in template_parts(node):
            value = Word(part) if isinstance(part, str) else Compiler(part, self).value(part.expression())
            if not isinstance(value, Word | Expr):
                raise node.error(f"{describe(value)} cannot be written into a message")
            found.append(value.text if isinstance(value, Word) else value)
        return tuple(part for part in found if part != "")


_CONSTANTS: dict[str, Value] = {"true": build.TRUE, "false": build.FALSE, "nowhere": build.EMPTY}
_HABITS = {"len": "write count(...)", "after": "it is known in ends_turn, properties and themes only"}
_HABITS |= dict.fromkeys(["allies", "opponents"], "it is known once the spec has `teams`")
_QUANTIFIERS = {"any", "all", "union", "count", "sum"}
_JOINS: dict[str, tuple[Expr, Callable[..., Expr]]] = {
    "union": (build.EMPTY, build.union),
    "any": (build.FALSE, build.or_),
    "all": (build.TRUE, build.and_),
    "sum": (build.number(0), build.add),
}


class Compiler(NamedTuple):
    source: Source
    scope: Scope

    def value(self, tree: ast.expr) -> Value:
        effort = self.scope.effort
        effort.depth += 1
        try:
            effort.spend()
            if effort.depth > limits.SYNTAX_DEPTH:
                cause = f"this is nested past the limit of {limits.SYNTAX_DEPTH}"
                raise InputError(cause, None, "does a definition refer to itself?")
            value = self._value(tree)
            if isinstance(value, Expr) and value.depth > limits.GROUND_DEPTH:
                raise InputError(f"this expands to a depth past the limit of {limits.GROUND_DEPTH}")
            return value
        except InputError as error:
            raise self.placed(error, tree) from None
        finally:
            effort.depth -= 1

    def placed(self, error: InputError, tree: ast.expr | ast.stmt) -> InputError:
        return error if error.where else error.at(self.source.place(tree.lineno, tree.col_offset))

    def _value(self, tree: ast.expr) -> Value:
        match tree:
            case ast.Name(id=name):
                return self._named(name)
            case ast.Constant(value=bool(flag)):
                return build.truth(flag)
            case ast.Constant(value=int(number)):
                if number > limits.WRITTEN_COUNT:
                    raise InputError(f"this number is past the limit of {limits.WRITTEN_COUNT}")
                return build.number(number)
            case ast.Constant(value=str(text)):
                return Word(text)
            case ast.BinOp(left, op, right):
                return combine(op, self.value(left), self.value(right))
            case ast.Attribute(base, name):
                return _entry(self.value(base), name)
            case ast.Subscript(base, index):
                return _entry(self.value(base), as_key(self.value(index)))
            case ast.List(items) | ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.Set(items):
                return build.union(*(as_set(self.value(item)) for item in items))
            case ast.Dict(keys, entries) if all(keys):
                return Table(
                    {as_key(self.value(k)): self.value(v) for k, v in zip(keys, entries, strict=True) if k}
                )
            case ast.UnaryOp(ast.Not(), operand):
                return build.not_(as_condition(self.value(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                return build.scale(-1, as_number(self.value(operand)))
            case ast.BoolOp(op, operands):
                values = [self.value(operand) for operand in operands]
                if isinstance(op, ast.Or) and all(isinstance(value, tuple) for value in values):
                    return next((value for value in values if value), ())
                return (build.or_ if isinstance(op, ast.Or) else build.and_)(*map(as_condition, values))
            case ast.Compare(first, ops, rest):
                values = [self.value(operand) for operand in (first, *rest)]
                return build.and_(*map(compare, ops, values, values[1:]))
            case ast.IfExp(test, then, otherwise):
                return choose(as_condition(self.value(test)), self.value(then), self.value(otherwise))
            case ast.SetComp(item, clauses):
                return self._quantified("union", item, clauses)
            case ast.GeneratorExp(item, clauses) | ast.ListComp(item, clauses):
                return tuple(self._listed(item, clauses))
            case ast.Call(ast.Name(name), [ast.GeneratorExp(item, clauses)], []) if name in _QUANTIFIERS:
                return self._quantified(name, item, clauses)
            case ast.Call(ast.Name(name), args, keywords):
                named = {keyword.arg or "": self.value(keyword.value) for keyword in keywords}
                return self._call(name, [self.value(arg) for arg in args], named)
        raise InputError("this is not part of the spec language")

    def _meaning(self, name: str) -> Value | Definition:
        for names in (self.scope.local, self.scope.shared, _CONSTANTS):
            if name in names:
                return names[name]
        known = [*self.scope.local, *self.scope.shared, *_CONSTANTS]
        fix = _HABITS.get(name) or nearest(name, known)
        if re.fullmatch(r"[a-z]\d+", name):
            fix = f'a site is written site("{name}")'
        raise InputError(f"{quoted(name)} has no meaning here", None, fix)

    def _named(self, name: str) -> Value:
        meaning = self._meaning(name)
        return self._call(name, [], {}) if isinstance(meaning, Definition) else meaning

    def _call(self, name: str, args: list[Value], named: dict[str, Value]) -> Value:
        meaning = self._meaning(name)
        if isinstance(meaning, Function):
            try:
                return meaning.call(*args, **named)
            except TypeError:
                raise InputError(
                    f"{name} does not take these arguments", None, meaning.call.__doc__
                ) from None
        if not isinstance(meaning, Definition):
            raise InputError(f"{name} is {describe(meaning)}, which cannot be called")
        bound = dict(zip(meaning.params, args, strict=False)) | named
        if len(args) + len(named) != len(meaning.params) or set(bound) != set(meaning.params):
            raise InputError(
                f"{name} does not take these arguments", None, f"write {name}({', '.join(meaning.params)})"
            )
        reusable = all(isinstance(value, Expr | Word) for value in bound.values())
        key = (name, *bound.items()) if reusable else object()
        if key not in self.scope.expanded:
            inner = Compiler(meaning.source, self.scope.with_only(bound))
            self.scope.expanded[key] = inner.value(meaning.source.expression())
        return self.scope.expanded[key]

    def _bound(self, clause: ast.comprehension, value: Value) -> tuple[Compiler, Expr]:
        """The compiler inside one round of a `for`, and the condition of its `if`s."""
        if not isinstance(clause.target, ast.Name):
            raise InputError("`for` takes one name")
        inner = Compiler(self.source, self.scope.binding({clause.target.id: value}))
        return inner, build.and_(*(as_condition(inner.value(test)) for test in clause.ifs))

    def _listed(self, item: ast.expr, clauses: list[ast.comprehension]) -> Iterator[Value]:
        for value in as_list(self.value(clauses[0].iter)):
            inner, kept = self._bound(clauses[0], value)
            if as_fixed(kept, Sort.BOOL):
                yield from inner._listed(item, clauses[1:]) if clauses[1:] else [inner.value(item)]

    def _quantified(self, name: str, item: ast.expr, clauses: list[ast.comprehension]) -> Expr:
        if len(clauses) > limits.NESTING:
            raise InputError(f"this is nested past the limit of {limits.NESTING}")
        if name == "count":
            return build.count(self._quantified("union", item, clauses))
        if not clauses:
            return as_sort(self.value(item), _JOINS[name][0].sort)
        domain = self.value(clauses[0].iter)
        if isinstance(domain, tuple):
            return self._over(name, item, clauses, domain)
        if not isinstance(domain, Expr) or domain.sort is not Sort.SET:
            raise mismatch("a list or a set of sites", domain)
        site = fresh_site()
        inner, kept = self._bound(clauses[0], site)
        body = inner._quantified(name, item, clauses[1:])
        self.scope.effort.spend(50)
        if name == "union":
            return gather(site, select(site, domain, kept), body)
        if name == "sum":
            if body.op is not Op.CONST:
                raise InputError(
                    "a sum over sites must add a fixed number for each", None, "add up count(...)s"
                )
            return build.scale(body.value, build.count(select(site, domain, kept)))
        if name == "any":
            return build.any_(select(site, domain, build.and_(kept, body)))
        return build.not_(build.any_(select(site, domain, build.and_(kept, build.not_(body)))))

    def _over(
        self, name: str, item: ast.expr, clauses: list[ast.comprehension], values: tuple[Value, ...]
    ) -> Expr:
        neutral, join = _JOINS[name]
        rounds = [self._bound(clauses[0], value) for value in values]
        terms = [
            build.ite(kept, inner._quantified(name, item, clauses[1:]), neutral) for inner, kept in rounds
        ]
        return join(*terms)


def _entry(table: Value, key: str | int) -> Value:
    if isinstance(table, tuple):
        table = Table(dict(enumerate(table)))
    if not isinstance(table, Table):
        raise mismatch("a table", table)
    if key not in table.entries:
        raise InputError(f"there is no entry {quoted(key)}", None, nearest(str(key), map(str, table.entries)))
    return table.entries[key]
