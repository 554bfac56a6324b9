"""Building terms. Only constants are folded; a term otherwise keeps the shape in which it was written."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from hive_model.proof.trusted.flaws import need
from hive_model.proof.trusted.terms import Term, frame_of

_SORTS = {
    "not": "bool bool",
    "and": "bool bool bool",
    "or": "bool bool bool",
    "<=": "int int bool",
    "+": "int int int",
    "*": "int int",
    "|": "set set set",
    "&": "set set set",
    "-": "set set set",
    "any": "set bool",
    "count": "set int",
    "reach": "set set set",
    "flood": "set set set",
    "group": "set bool",
    "select": "set bool set",
    "gather": "set set set",
}
"""Of each operation's arguments, and then of its result."""

_built: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


def _term(*key: Any) -> Term:
    return _built.get(key) or _built.setdefault(key, Term(*key))


def const(sort: str, value: int) -> Term:
    return _term("const", sort, (), int(value))


def var(sort: str, place: int) -> Term:
    return _term("var", sort, (), place)


TRUE, FALSE, ZERO, NOWHERE = const("bool", 1), const("bool", 0), const("int", 0), const("set", 0)
_NEUTRAL = {"and": TRUE, "or": FALSE, "+": ZERO, "|": NOWHERE}
_ABSORBING = {"and": FALSE, "or": TRUE, "&": NOWHERE}


def make(op: str, *args: Any, value: Any = None) -> Term:
    sorts = [arg.sort if isinstance(arg, Term) else "?" for arg in args]
    *wanted, sort = ["bool", *sorts[-1:] * 3] if op == "if" else _SORTS[op].split()
    need(sorts == wanted and sort != "?", f"the spec applies `{op}` to the wrong kind of value")
    first: Term = args[0]
    last: Term = args[-1]
    if op == "if" and (first.op == "const" or args[1] is last):
        return args[1] if first is TRUE else last
    if op == "not" and first.op == "not":
        return first.args[0]
    if _ABSORBING.get(op) in args:
        return _ABSORBING[op]
    if _NEUTRAL.get(op) in args or (op == "-" and NOWHERE in args):
        return last if first is _NEUTRAL.get(op) else first
    if op == "*" and not value:
        return ZERO
    term = _term(op, sort, args, value)
    return term if term.free else const(sort, term.run(frame_of(())))


def join(op: str, terms: Iterable[Any]) -> Term:
    """`and`, `or`, `+` or `|` of any number of terms, as a balanced tree."""
    items = list(terms)
    if len(items) < 2:
        return make(op, _NEUTRAL[op], items[0] if items else _NEUTRAL[op])
    return make(op, join(op, items[: len(items) // 2]), join(op, items[len(items) // 2 :]))


def equal(a: Term, b: Term) -> Term:
    if a.sort == "set":
        return make("not", make("any", make("|", make("-", a, b), make("-", b, a))))
    if a.sort == "bool":
        return make("if", a, b, make("not", b))
    return make("and", make("<=", a, b), make("<=", b, a))


def replaced(root: Term, changes: Mapping[Term, Term]) -> Term:
    """The term with some of its parts replaced, all at once."""
    done = dict(changes)

    def visit(term: Term) -> Term:
        if term not in done:
            args = [visit(arg) for arg in term.args]
            done[term] = term if tuple(args) == term.args else make(term.op, *args, value=term.value)
        return done[term]

    return visit(root)
