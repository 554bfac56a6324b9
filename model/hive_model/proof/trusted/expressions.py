"""The spec's expressions and effects, read into terms. Anything else that Python can parse is a flaw.

A value is a term, or else is fixed by the options: a name (str), a list (tuple) or a table (dict).
"""

from __future__ import annotations

import ast
import operator
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from hive_model.core import limits
from hive_model.core.errors import quoted
from hive_model.proof.trusted.flaws import FlawError, Meter, need
from hive_model.proof.trusted.folding import FALSE, NOWHERE, TRUE, ZERO, const, equal, join, make, var
from hive_model.proof.trusted.terms import CHOSEN, Term

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212\u00a0", "''\"\"--- ")
_JOINS = {"any": ("or", FALSE), "all": ("and", TRUE), "sum": ("+", ZERO), "union": ("|", NOWHERE)}
_ON_SETS = {ast.BitOr: "|", ast.BitAnd: "&", ast.Sub: "-"}
_ON_FIXED = {ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod}


class Definition(NamedTuple):
    params: list[str]
    text: str


@lru_cache(maxsize=1024)
def statements(text: str) -> list[ast.stmt]:
    need(len(text) <= limits.EXPRESSION_CHARACTERS, "an expression is too long")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text.translate(_TYPOGRAPHY)).body


def condition(value: Any) -> Term:
    """A set or a list counts as true if it has a member."""
    if isinstance(value, tuple):
        return const("bool", bool(value))
    return make("any", value) if getattr(value, "sort", None) == "set" else make("and", TRUE, value)


def fixed(value: Any) -> int:
    need(isinstance(value, Term) and value.op == "const", "a value that must be fixed is not")
    return int(value.value)


def choose(test: Term, then: Any, otherwise: Any) -> Any:
    if isinstance(then, Term):
        return make("if", test, then, otherwise)
    if isinstance(then, dict) and then.keys() == otherwise.keys():
        return {key: choose(test, value, otherwise[key]) for key, value in then.items()}
    return then if then == otherwise or fixed(test) else otherwise


def _key(value: Any) -> str | int:
    return value if isinstance(value, str) else fixed(value)


def _list(value: Any) -> tuple[Any, ...]:
    need(isinstance(value, tuple), "the spec loops over what is not a list")
    return tuple(value)


def _combine(op: ast.operator, a: Term, b: Term) -> Term:
    if a.sort == "set":
        return make(_ON_SETS[type(op)], a, b)
    if isinstance(op, ast.Add | ast.Sub):
        return make("+", a, b if isinstance(op, ast.Add) else make("*", b, value=-1))
    need(b.sort == a.sort == "int", "the spec does arithmetic on what is not a number")
    if isinstance(op, ast.Mult):
        factor, other = (fixed(a), b) if a.op == "const" else (fixed(b), a)
        need(abs(factor) <= limits.COUNTER, "a product is too large")
        return make("*", other, value=factor)
    return const("int", _ON_FIXED[type(op)](fixed(a), fixed(b)))


def _compare(op: ast.cmpop, a: Any, b: Any) -> Term:
    match op:
        case ast.Eq():
            return const("bool", a == b) if isinstance(a, str) and isinstance(b, str) else equal(a, b)
        case ast.In() if isinstance(b, tuple):
            return join("or", (_compare(ast.Eq(), a, item) for item in b))
        case ast.In():
            return make("any", make("&", a, b))
        case ast.NotEq() | ast.NotIn():
            return make("not", _compare(ast.Eq() if isinstance(op, ast.NotEq) else ast.In(), a, b))
        case ast.LtE():
            return make("not", make("any", make("-", a, b))) if a.sort == "set" else make("<=", a, b)
        case ast.GtE():
            return _compare(ast.LtE(), b, a)
        case ast.Lt() | ast.Gt():
            return make("not", make("<=", *((b, a) if isinstance(op, ast.Lt) else (a, b))))
    raise FlawError("the spec has a comparison that the checker does not know")


def _flat(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        yield from _flat(value) if isinstance(value, tuple) else [value]


def general_names(meter: Meter) -> dict[str, Any]:
    def of_all(use: Callable[[list[Any]], Term]) -> Callable[..., Term]:
        def call(*values: Any) -> Term:
            items = []
            for item in _flat(values):
                meter.spend()
                items.append(item)
            return use(items)

        return call

    def range_(first: Term, stop: Term | None = None) -> tuple[Term, ...]:
        numbers = range(fixed(first)) if stop is None else range(fixed(first), fixed(stop))
        meter.spend(len(numbers))
        return tuple(const("int", number) for number in numbers)

    def greater(a: Term, b: Term) -> Term:
        return make("if", make("<=", a, b), b, a)

    return {
        "true": TRUE,
        "false": FALSE,
        "nowhere": NOWHERE,
        "range": range_,
        "letter": lambda number: chr(ord("a") - 1 + fixed(number)),
        "count": lambda things: const("int", len(things)) if type(things) is tuple else make("count", things),
        "abs": lambda number: greater(number, make("*", number, value=-1)),
        "min": of_all(lambda items: reduce(lambda a, b: make("if", make("<=", a, b), a, b), items)),
        "max": of_all(lambda items: reduce(greater, items)),
        "sum": of_all(lambda items: join("+", items)),
        "any": of_all(lambda items: join("or", map(condition, items))),
        "all": of_all(lambda items: join("and", map(condition, items))),
        "union": of_all(lambda items: join("|", items)),
        "overlap": of_all(lambda s: join("|", (make("&", s[i], join("|", s[:i])) for i in range(len(s))))),
    }


class Scope(NamedTuple):
    """Definitions see `shared` but not `local`. A loop over sites keeps its site in `place`."""

    shared: dict[str, Any]
    local: dict[str, Any]
    meter: Meter
    expanded: dict[Any, Any]
    place: int = -5

    def sharing(self, /, **names: Any) -> Scope:
        return self._replace(shared=self.shared | names, expanded={})

    def binding(self, names: dict[str, Any]) -> Scope:
        return self._replace(local=self.local | names)

    def read(self, text: str) -> Any:
        match statements(f"({text}\n)"):
            case [ast.Expr(tree)]:
                return self._value(tree)
        raise FlawError(f"{quoted(text)} is not one expression")

    def _value(self, tree: ast.expr) -> Any:
        self.meter.spend()
        value = self._value
        match tree:
            case ast.Name(name):
                meaning = self._named(name)
                return self._call(meaning, [], {}) if isinstance(meaning, Definition) else meaning
            case ast.Constant(str(text)):
                return text
            case ast.Constant(int(number)):
                return const("bool" if isinstance(number, bool) else "int", number)
            case ast.BinOp(left, op, right):
                return _combine(op, value(left), value(right))
            case ast.Attribute(base, name):
                return value(base)[name]
            case ast.Subscript(base, index):
                table = value(base)
                return (dict(enumerate(table)) if isinstance(table, tuple) else table)[_key(value(index))]
            case ast.List(items) | ast.Tuple(items):
                return tuple(map(value, items))
            case ast.Set(items):
                return join("|", map(value, items))
            case ast.Dict(keys, entries) if all(keys):
                return {
                    _key(value(key)): value(entry) for key, entry in zip(keys, entries, strict=True) if key
                }
            case ast.UnaryOp(ast.Not(), operand):
                return make("not", condition(value(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                return make("*", value(operand), value=-1)
            case ast.BoolOp(op, operands):
                values = list(map(value, operands))
                if isinstance(op, ast.Or) and all(isinstance(item, tuple) for item in values):
                    return next(filter(None, values), ())
                return join("or" if isinstance(op, ast.Or) else "and", map(condition, values))
            case ast.Compare(first, ops, rest):
                values = list(map(value, (first, *rest)))
                return join("and", map(_compare, ops, values, values[1:]))
            case ast.IfExp(test, then, otherwise):
                return choose(condition(value(test)), value(then), value(otherwise))
            case ast.SetComp(item, clauses):
                return self._quantified("union", item, clauses)
            case ast.GeneratorExp(item, clauses) | ast.ListComp(item, clauses):
                return tuple(self._listed(item, clauses))
            case ast.Call(ast.Name("count"), [ast.GeneratorExp(item, clauses)], []):
                return make("count", self._quantified("union", item, clauses))
            case ast.Call(ast.Name(name), [ast.GeneratorExp(item, clauses)], []) if name in _JOINS:
                return self._quantified(name, item, clauses)
            case ast.Call(ast.Name(name), args, keywords):
                named = {keyword.arg or "": value(keyword.value) for keyword in keywords}
                return self._call(self._named(name), list(map(value, args)), named)
        raise FlawError(f"the checker does not know the expression {quoted(ast.unparse(tree))}")

    def _named(self, name: str) -> Any:
        need(name in self.local or name in self.shared, f"the checker does not know the name {quoted(name)}")
        return self.local[name] if name in self.local else self.shared[name]

    def _call(self, meaning: Any, args: list[Any], named: dict[str, Any]) -> Any:
        if not isinstance(meaning, Definition):
            return meaning(*args, **named)
        bound = dict(zip(meaning.params, args, strict=False)) | named
        need(set(bound) == set(meaning.params), "a definition is given the wrong arguments")
        plain = all(isinstance(value, Term | str) for value in bound.values())
        key = (meaning.text, self.place, *bound.items()) if plain else object()
        if key not in self.expanded:
            self.expanded[key] = self._replace(local=bound).read(meaning.text)
        return self.expanded[key]

    def _round(self, clause: ast.comprehension, value: Any) -> tuple[Scope, Term]:
        """The scope inside one round of a `for`, and the condition of its `if`s."""
        if not isinstance(clause.target, ast.Name):
            raise FlawError("a `for` takes one name")
        inner = self.binding({clause.target.id: value})
        return inner, join("and", (condition(inner._value(test)) for test in clause.ifs))

    def _listed(self, item: ast.expr, clauses: list[ast.comprehension]) -> Iterator[Any]:
        for value in _list(self._value(clauses[0].iter)):
            inner, kept = self._round(clauses[0], value)
            if fixed(kept):
                yield from inner._listed(item, clauses[1:]) if clauses[1:] else [inner._value(item)]

    def _quantified(self, name: str, item: ast.expr, clauses: list[ast.comprehension]) -> Any:
        op, neutral = _JOINS[name]
        if not clauses:
            return condition(self._value(item)) if neutral.sort == "bool" else self._value(item)
        domain, rest, place = self._value(clauses[0].iter), clauses[1:], self.place
        if isinstance(domain, tuple):
            rounds = [self._round(clauses[0], value) for value in domain]
            return join(
                op, (make("if", kept, s._quantified(name, item, rest), neutral) for s, kept in rounds)
            )
        need(place >= -CHOSEN, "loops over sites are nested too deeply")
        inner, kept = self._replace(place=place - 1)._round(clauses[0], var("set", place))
        body, sites = inner._quantified(name, item, rest), make("select", domain, kept, value=place)
        if name == "union":
            return make("gather", sites, body, value=place)
        if name == "sum":
            return make("*", make("count", sites), value=fixed(body))
        some = make("any", make("select", sites, body if name == "any" else make("not", body), value=place))
        return some if name == "any" else make("not", some)

    def after(self, body: list[ast.stmt], variables: set[str]) -> Scope:
        """The scope after some effects, in which each of the `variables` stands for its new value."""
        for statement in body:
            self.meter.spend()
            self = self._after(statement, variables)
        return self

    def _after(self, statement: ast.stmt, variables: set[str]) -> Scope:
        match statement:
            case ast.Assign([target], value):
                return self._assigned(target, self._value(value), variables)
            case ast.AugAssign(target, op, value):
                return self._assigned(
                    target, _combine(op, self._value(target), self._value(value)), variables
                )
            case ast.If(test, then, otherwise):
                holds = condition(self._value(test))
                a, b = self.after(then, variables), self.after(otherwise, variables)
                local = {
                    name: choose(holds, a.local[name], b.local[name]) for name in a.local if name in b.local
                }
                state = {name: choose(holds, a.shared[name], b.shared[name]) for name in variables}
                return self.sharing(**state)._replace(local=local)
            case ast.For(ast.Name(name), values, body, []):
                scope = self
                for item in _list(self._value(values)):
                    scope = scope.binding({name: item}).after(body, variables)
                return scope._replace(local=self.local | {k: v for k, v in scope.local.items() if k != name})
            case ast.Pass():
                return self
        raise FlawError(f"the checker does not know the effect {quoted(ast.unparse(statement))}")

    def _assigned(self, target: ast.expr, value: Any, variables: set[str]) -> Scope:
        match target:
            case ast.Name(name) if name in variables:
                return self.sharing(**{name: as_sort(value, self.shared[name].sort)})
            case ast.Name(name) if name not in self.shared:
                return self.binding({name: value})
            case ast.Subscript(ast.Name(name), index) if name in variables:
                table, key = self.shared[name], _key(self._value(index))
                return self.sharing(**{name: table | {key: as_sort(value, table[key].sort)}})
        raise FlawError("an effect sets what is neither a variable nor a new name")


def as_sort(value: Any, sort: str) -> Term:
    term: Term = condition(value) if sort == "bool" else value
    need(term.sort == sort, "a variable is given the wrong kind of value")
    return term
