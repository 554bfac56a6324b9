"""Checking lemmas by induction over one move.

Each step of the induction is a condition that must be impossible. Its evidence splits it into cases,
and shows for each that some multiples of the case's linear inequalities add up to a false one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from hive_model.proof.trusted.flaws import Meter, field, need
from hive_model.proof.trusted.folding import FALSE, TRUE, const, join, make, replaced
from hive_model.proof.trusted.goal import Goal, Lemma
from hive_model.proof.trusted.play import Play
from hive_model.proof.trusted.rules import MOVER, PARAMS, Kind, Rules
from hive_model.proof.trusted.terms import State, Term, frame_of

Row = Counter[Term | None]
"""A sum that is 0 or more. Its terms are multiples of numbers, of the sizes of sets, and of 1 (None)."""

_MOST_ATOMS = 16
_OPAQUE = ("reach", "flood", "select", "gather")
_ON_SETS = ("|", "&", "-")


def checked_lemmas(play: Play, start: State, proof: dict[str, Any]) -> list[Lemma]:
    """Invariants hold at the start and stay true, so a lemma's induction may take them as given."""
    rules, work = play.rules, Meter("steps to check lemmas")
    kept, stated = field(proof, "invariants", list, []), field(proof, "lemmas", list, [])
    given = [rules.about(0, field(entry, "holds", str)) for entry in kept]
    need(all(invariant.run(frame_of(start)) for invariant in given), "an invariant is false at the start")
    lemmas = [read_lemma(rules, entry) for entry in stated]
    claims: list[Term | Lemma] = [*given, *lemmas]
    for entry, claim in zip([*kept, *stated], claims, strict=True):
        steps = field(entry, "steps", list)
        need(len(steps) == len(rules.kinds), "an induction leaves out a kind of move")
        for kind, step in zip(rules.kinds, steps, strict=True):
            premises = induction_step(play, kind, claim, given, lemmas)
            _refute(
                join("and", (premises[i] for i in field(step, "uses", list))), [], step.get("cases"), work
            )
    return lemmas


def read_lemma(rules: Rules, entry: Any) -> Lemma:
    player, turns = rules.players.index(field(entry, "player", str)), field(entry, "turns", int)
    return Lemma(player, turns, rules.about(player, field(entry, "holds", str), turns=const("int", turns)))


def induction_step(
    play: Play, kind: Kind, claim: Term | Lemma, given: list[Term], lemmas: Sequence[Lemma]
) -> list[Term]:
    """Conditions that all hold where this kind of move breaks an invariant or a lemma."""
    rules = play.rules
    if isinstance(claim, Lemma):
        goal = Goal(play, claim.player, False, lemmas)
        left = claim.turns, claim.turns - goal.counts(kind.player)
        inside, passed = (
            make("or", goal.won, make("not", make("or", goal.settled(n), goal.hopeless(n)))) for n in left
        )
        before = [claim.holds, *given]
    else:
        inside = passed = make("not", claim)
        before = given
    passed = make("if", rules.finished, passed, replaced(passed, rules.handover(kind.player)))
    broken = make("if", kind.ends_turn, replaced(passed, kind.effects), replaced(inside, kind.effects))
    premises = [broken, *before, *kind.requirements, make("not", rules.finished)]
    return [replaced(premise, {MOVER: const("int", kind.player)}) for premise in premises]


def splits(formula: Term) -> list[Term]:
    """The conditions that may be split on: those with no other condition inside them."""
    found, inner = [], dict[Term, bool]()

    def has_condition(term: Term) -> bool:
        if term not in inner:
            nested = [has_condition(arg) for arg in term.args if term.op not in _OPAQUE]
            inner[term] = any(nested) or term.sort == "bool"
            if inner[term] and not any(nested) and term.op != "const":
                found.append(term)
        return inner[term]

    has_condition(formula)
    return found


def row_of(test: Term, truth: bool) -> Row:
    """What a condition's being true or false says about numbers; nothing, for a flag."""
    if test.op == "<=":
        small, large = test.args if truth else test.args[::-1]
        return _linear([(large, 1), (small, -1), (const("int", not truth), -1)])
    if test.op == "any":
        return Counter({test.args[0]: 1, None: -1} if truth else {test.args[0]: -1})
    return Counter({test.args[0]: 1, None: -test.value[1]} if test.op == "group" and truth else {})


def _linear(waiting: list[tuple[Term, int]]) -> Row:
    row: Row = Counter()
    for term, factor in waiting:
        need(len(waiting) < 10_000, "a sum in a lemma is too long")
        if term.op in ("+", "*"):
            waiting += [(arg, factor * (term.value if term.op == "*" else 1)) for arg in term.args]
        elif term.op == "const":
            row[None] += factor * term.value
        else:
            row[term.args[0] if term.op == "count" else term] += factor
    return row


SITE_ROWS: list[Row] = [Counter({param: sign, None: -sign}) for param in PARAMS for sign in (1, -1)]
"""Each site of a move is a set of exactly one."""


def regions(sets: list[Term]) -> set[tuple[str, ...]]:
    """Each way in which one site may lie in ("1") or outside ("0") these sets, on any board."""
    atoms: dict[Term, int] = {}
    rows = 1 << _MOST_ATOMS
    everything = (1 << rows) - 1

    @cache
    def is_atom(term: Term) -> bool:
        """Sets that come from geometry alone are not looked into."""
        return term.op not in _ON_SETS or all(arg.op != "var" and is_atom(arg) for arg in term.args)

    @cache
    def truth_table(term: Term) -> int:
        if is_atom(term):
            need(len(atoms) < _MOST_ATOMS, "a case of a lemma speaks of too many sets")
            run = 1 << len(atoms)
            atoms[term] = int(("1" * run + "0" * run) * (rows // run // 2), 2)
            return atoms[term]
        a, b = map(truth_table, term.args)
        return a | b if term.op == "|" else a & (b if term.op == "&" else everything ^ b)

    tables = [truth_table(term) for term in sets]
    used = 1 << len(atoms)
    return set(zip(*(f"{table % (1 << used):0{used}b}" for table in tables), strict=True))


def is_contradiction(rows: list[Row], factors: list[int]) -> bool:
    """The rows, so many times each, add up to a sum that is below 0 in every position."""
    total: Row = Counter()
    for row, factor in zip(rows, factors, strict=True):
        need(type(factor) is int and 0 <= factor < 1 << 64, "a factor in a lemma is not a whole number")
        total.update({term: factor * times for term, times in row.items()})
    terms = [term for term, times in total.items() if term and times]
    if total[None] >= 0 or any(term.sort != "set" for term in terms):
        return False
    return all(
        sum(total[t] for t, has in zip(terms, region, strict=True) if has == "1") <= 0
        for region in regions(terms)
    )


def _refute(formula: Term, rows: list[Row], cases: Any, work: Meter) -> None:
    """`cases` is `{on, yes, no}` for a split, or a factor for each row so far."""
    if formula is FALSE:
        return
    if isinstance(cases, list):
        work.spend(1000)
        need(is_contradiction([*SITE_ROWS, *rows], cases), "a case of a lemma's induction is not refuted")
        return
    tests = splits(formula)
    work.spend(100 + 10 * len(tests))
    test = tests[field(cases, "on", int)]
    for name, truth in (("yes", TRUE), ("no", FALSE)):
        _refute(replaced(formula, {test: truth}), [*rows, row_of(test, truth is TRUE)], cases.get(name), work)
