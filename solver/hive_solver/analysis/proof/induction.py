"""Evidence for the induction of lemmas: cases, and for each the factors that Farkas' lemma promises."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from typing import Any

from hive_model.files.game import Game
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.flaws import FlawError
from hive_model.proof.trusted.folding import FALSE, TRUE, join, replaced
from hive_model.proof.trusted.goal import Lemma
from hive_model.proof.trusted.lemmas import (
    SITE_ROWS,
    Row,
    induction_step,
    read_lemma,
    regions,
    row_of,
    splits,
)
from hive_model.proof.trusted.terms import Term, frame_of
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

Evidence = dict[str, list[dict[str, Any]]]
Case = tuple[tuple[Term, bool], ...]

_MOST_SPLITS = 400
"""For one kind of move."""


class _OpenCaseError(Exception):
    pass


def evidence_for(game: Game, setting: Setting, entries: list[dict[str, Any]], budget: Budget) -> Evidence:
    """The lemmas that can be proved, with the counts that never fall below 0, which they may need."""
    rules = setting.rules
    counts = (
        v.name if v.player is None else f"{v.name}[{v.player!r}]"
        for v in rules.variables
        if v.term.sort == "int"
    )
    floors = [{"holds": f"{count} >= 0"} for count in counts]
    floors = [floor for floor in floors if rules.about(0, floor["holds"]).run(frame_of(setting.start))]
    name = cache.entry_name("induction", game.rules.fingerprint, floors, entries)
    if (stored := cache.load(name)) is not None:
        return dict(json.loads(bytes(stored)))
    prover = _Prover(setting, budget)
    invariants = prover.standing(floors, [rules.about(0, floor["holds"]) for floor in floors], None)
    given = [rules.about(0, floor["holds"]) for floor in invariants]
    lemmas = prover.standing(entries, [read_lemma(rules, entry) for entry in entries], given)
    evidence = {"invariants": invariants, "lemmas": lemmas} if lemmas else {}
    cache.store(name, json.dumps(evidence).encode())
    return evidence


class _Prover:
    def __init__(self, setting: Setting, budget: Budget) -> None:
        self._play, self._budget, self._splits = setting.play, budget, 0
        self._solved: dict[frozenset[tuple[Term, bool]], dict[Any, int] | None] = {}

    def standing(
        self, entries: list[dict[str, Any]], claims: list[Any], given: list[Term] | None
    ) -> list[Any]:
        """The entries that are inductive together, with their steps. Without `given`, invariants."""
        proved = []
        for index, claim in enumerate(claims):
            facts, lemmas = (claims, []) if given is None else (given, claims)
            try:
                proved.append(entries[index] | {"steps": self._steps(claim, facts, lemmas)})
            except (_OpenCaseError, FlawError):
                return self.standing(
                    entries[:index] + entries[index + 1 :], claims[:index] + claims[index + 1 :], given
                )
        return proved

    def _steps(self, claim: Term | Lemma, given: list[Term], lemmas: Sequence[Lemma]) -> list[Any]:
        play = self._play
        return [self._step(induction_step(play, kind, claim, given, lemmas)) for kind in play.rules.kinds]

    def _step(self, premises: list[Term]) -> dict[str, Any]:
        """Premises about sets multiply the cases, so they are brought in only if they are needed."""
        tests = [splits(premise) for premise in premises]
        simple = [0, 1, *(i for i in range(2, len(premises)) if len(tests[i]) == 1)]
        numeric = [i for i in simple if i < 2 or tests[i][0].op in ("<=", "var")]
        for uses in (numeric, simple):
            try:
                return self._using(uses, premises)
            except (_OpenCaseError, FlawError):
                continue
        return self._using(list(range(len(premises))), premises)

    def _using(self, uses: list[int], premises: list[Term]) -> dict[str, Any]:
        self._splits = 0
        return {"uses": uses, "cases": self._cases(join("and", (premises[i] for i in uses)), ())}

    def _cases(self, formula: Term, case: Case) -> Any:
        if formula is FALSE:
            return None
        self._budget.check()
        tests = splits(formula)
        forced = _forced(formula, True)
        index = next((i for i, test in enumerate(tests) if test in forced), None)
        if index is None and (factors := self._factors(case)) is not None:
            return [factors.get(key, 0) for key in (*range(len(SITE_ROWS)), *case)]
        self._splits += 1
        if not tests or self._splits > _MOST_SPLITS:
            raise _OpenCaseError
        test = tests[index or 0]
        yes, no = (
            self._cases(replaced(formula, {test: t}), (*case, (test, t is TRUE))) for t in (TRUE, FALSE)
        )
        return {
            name: part for name, part in {"on": index or 0, "yes": yes, "no": no}.items() if part is not None
        }

    def _factors(self, case: Case) -> dict[Any, int] | None:
        key = frozenset(case)
        if key not in self._solved:
            rows: dict[Any, Row] = {**dict(enumerate(SITE_ROWS)), **{pair: row_of(*pair) for pair in case}}
            factors = _farkas(list(rows.values()))
            self._solved[key] = factors and dict(zip(rows, factors, strict=True))
        return self._solved[key]


def _forced(formula: Term, truth: bool) -> set[Term]:
    """The conditions whose value the formula dictates."""
    if formula.op == "not":
        return _forced(formula.args[0], not truth)
    if formula.op == ("and" if truth else "or"):
        return _forced(formula.args[0], truth) | _forced(formula.args[1], truth)
    return {formula}


def _farkas(rows: list[Row]) -> Any:
    """Whole factors for which `is_contradiction` holds, by linear programming; None if there are none."""
    import z3

    from hive_solver.sat.z3_context import limits_as_errors, new_context

    def total(weights: Sequence[int]) -> str:
        terms = (f"(* {w if w > 0 else f'(- {-w})'} x{i})" for i, w in enumerate(weights) if w)
        return f"(+ 0 0 {' '.join(terms)})"

    terms = list({term: None for row in rows for term in row if term})
    sets = [term for term in terms if term.sort == "set"]
    inside = (
        [term for term, has in zip(sets, region, strict=True) if has == "1"] for region in regions(sets)
    )
    columns = sorted({tuple(sum(row[term] for term in held) for row in rows) for held in inside})
    script = [f"(declare-const x{i} Real) (assert (>= x{i} 0))" for i in range(len(rows))]
    script += [f"(assert (<= {total(column)} 0))" for column in columns if max(column) > 0]
    script += [f"(assert (= {total([row[t] for row in rows])} 0))" for t in terms if t.sort != "set"]
    context = new_context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set(ctrl_c=False)
    solver.from_string(" ".join([*script, f"(assert (<= {total([row[None] for row in rows])} (- 1)))"]))
    with limits_as_errors():
        if solver.check() != z3.sat:
            return None
        model = solver.model()
    values = [model.eval(z3.Real(f"x{i}", context), True).as_fraction() for i in range(len(rows))]
    scale = math.lcm(*(value.denominator for value in values))
    return [int(value * scale) for value in values]
