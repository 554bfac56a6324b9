"""Guesses at invariants from Z3's Spacer (property-directed reachability), on counts and sizes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import z3

from hive_model.core.build import and_
from hive_model.core.ir import Expr, Op, Sort, walk
from hive_model.files.game import Game
from hive_solver.lemmas.counting import Translation
from hive_solver.runtime.budget import Budget
from hive_solver.sat.z3_context import limits_as_errors, new_context, new_solver
from hive_solver.verify.formulas import Formulas, conjuncts
from hive_solver.verify.vocabulary import Term, Vocabulary, numbers

_SECONDS = 10
_SETTINGS = {f"xform.{name}": False for name in ("inline_eager", "inline_linear", "slice")}
"""Or the answer is in terms of relations that Z3 has made up."""
_SIGNS = {z3.Z3_OP_AND: "and", z3.Z3_OP_OR: "or", z3.Z3_OP_ADD: "+", z3.Z3_OP_SUB: "-", z3.Z3_OP_MUL: "*"}
_SIGNS |= {z3.Z3_OP_EQ: "==", z3.Z3_OP_LE: "<=", z3.Z3_OP_GE: ">=", z3.Z3_OP_LT: "<", z3.Z3_OP_GT: ">"}


def spacer_guesses(
    game: Game, formulas: Formulas, vocabulary: Vocabulary, facts: Expr, goals: Sequence[Expr], budget: Budget
) -> list[Term]:
    """The parts of an invariant that rules out the goals; none if it finds none. They are not trusted."""
    flags = [term for term in vocabulary.variables if term.expr.sort is Sort.BOOL]
    flags += [Term(f'to_move("{name}")', formulas.to_move(p)) for p, name in enumerate(game.players)]
    counted = {expr for expr in walk(goals) if expr.op is Op.COUNT}
    terms = [*flags, *(t for t in numbers(vocabulary.terms) if t.expr in counted)]
    terms = list(dict.fromkeys([*terms, *numbers(vocabulary.variables)]))
    exprs, context = [term.expr for term in terms], new_context()
    state = [(z3.Bool if term.expr.sort is Sort.BOOL else z3.Int)(term.text, context) for term in terms]
    reached = z3.Function("reached", *(value.sort() for value in state), z3.BoolSort(context))

    def rule(condition: Expr, after: list[Expr] | None) -> Any:
        sizes = Translation([*exprs, *(after or ()), condition, facts], game.rules.board.everywhere, context)
        body = [reached(*map(sizes.value, exprs)), sizes.value(and_(condition, facts))]
        head = z3.BoolVal(False, context) if after is None else reached(*map(sizes.value, after))
        return z3.ForAll(sizes.unknowns, z3.Implies(z3.And(*body, *sizes.facts), head))

    with limits_as_errors():
        solver = new_solver(context, "HORN", **_SETTINGS)
        start = (game.interpreter.evaluate(expr, game.rules.start) for expr in exprs)
        solver.add(reached(*(bool(v) if z3.is_bool(own) else v for v, own in zip(start, state, strict=True))))
        for kind in game.rules.kinds:
            budget.check()
            solver.add(rule(formulas.legal(kind), [formulas.after(kind, expr) for expr in exprs]))
        solver.add(*(rule(goal, None) for goal in goals))
        solver.set(timeout=1 + int(1000 * min(_SECONDS, budget.remaining)))
        if solver.check() != z3.sat:
            return []
        texts = list(_texts(solver.model().eval(reached(*state))))
    return [term for term in map(vocabulary.term, texts) if term and any(conjuncts(term.expr))]


def _texts(formula: Any) -> Iterator[str]:
    for part in formula.children() if z3.is_and(formula) else [formula]:
        try:
            yield _text(part, outermost=True)
        except KeyError:  # such as a remainder, which a spec cannot state
            continue


def _text(term: Any, outermost: bool = False) -> str:
    if not z3.is_app(term):
        raise KeyError(term)
    if not term.children():
        return str(term)
    parts = list(map(_text, term.children()))
    text = f"not {parts[0]}" if z3.is_not(term) else f" {_SIGNS[term.decl().kind()]} ".join(parts)
    return text if outermost else f"({text})"
