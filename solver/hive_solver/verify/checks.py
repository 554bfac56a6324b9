"""The checks that every spec gets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.build import and_, not_, or_
from hive_model.core.ir import Expr
from hive_model.core.loading import is_writable
from hive_model.core.rules import UNDERWAY, Move
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_model.spec.lemmas import stated_lemmas
from hive_model.spec.nodes import Node
from hive_solver.lemmas.induction import Judgement, judge_lemmas
from hive_solver.runtime.budget import Budget
from hive_solver.verify.claims import Claim, PlayClaim, decide
from hive_solver.verify.findings import Finding, Verdict
from hive_solver.verify.formulas import Situation
from hive_solver.verify.growth import counters_fit, turns_end
from hive_solver.verify.play import must_end, still_possible
from hive_solver.verify.traces import Trace
from hive_solver.verify.verifier import Verifier


class Check(NamedTuple):
    name: str
    about: str
    run: Callable[[Budget], Finding]
    claim: Claim | None = None


def claimed(claim: Claim, verifier: Verifier) -> Check:
    return Check(claim.name, claim.about, partial(decide, claim, verifier), claim)


def direct(name: str, about: str, work: Callable[[Budget], Verdict]) -> Check:
    def run(budget: Budget) -> Finding:
        status, method, trace = work(budget)
        return Finding(name, about, status, method, trace and trace.puzzle(name))

    return Check(name, about, run)


def played(claim: PlayClaim, verifier: Verifier) -> Check:
    if claim.aims is None:
        return direct(claim.name, claim.about, partial(must_end, verifier))
    return Check(
        claim.name, claim.about, partial(still_possible, claim.name, claim.about, claim.aims, verifier)
    )


def soundness_checks(verifier: Verifier) -> Iterator[Check]:
    rules, formulas = verifier.rules, verifier.formulas
    for name in dict.fromkeys(need.name for need in rules.position_requirements):
        yield _stays_valid(verifier, name)
    whole = verifier.game.language.kinds  # not split by `ends_turn`, as the handover asks it too
    stuck = [
        Situation(
            formulas.on_turn(p, not_(or_(formulas.finished, *(k.playable for k in whole if k.player == p))))
        )
        for p in range(len(rules.players))
    ]
    yield claimed(Claim("always-a-move", "an unfinished game always has a move", stuck), verifier)
    yield direct("one-result", "no two moves of a player are written alike", lambda _: _one_result(verifier))
    if "ties" not in verifier.game.spec.sections:
        shared = [Situation(and_(rules.wins[a], rules.wins[b])) for a, b in combinations(rules.leaders, 2)]
        about = f"no two {'sides' if rules.has_teams else 'players'} win at once"
        yield claimed(Claim("one-winner", about, shared), verifier)
    yield direct("turns-end", "no turn can go on for ever", partial(turns_end, verifier))
    yield direct("counters-fit", "no counter overflows its machine word", partial(counters_fit, verifier))


def use_checks(verifier: Verifier) -> Iterator[Check]:
    kinds, formulas = verifier.rules.kinds, verifier.formulas
    for name in dict.fromkeys(kind.name for kind in kinds):
        cases = [
            Situation(formulas.legal(kind), index) for index, kind in enumerate(kinds) if kind.name == name
        ]
        claim = Claim(f"playable/{name}", f"{name} can be played", cases, happens=True, wants_game=False)
        yield claimed(claim, verifier)
        for need in _requirement_names(verifier, name):
            about = f"{need} is at some time all that forbids {name}"
            claim = Claim(
                f"needed/{name}/{need}", about, _broken(verifier, name, need), True, wants_game=False
            )
            yield Check(claim.name, about, partial(_needed, claim, verifier, name, need))


def _stays_valid(verifier: Verifier, name: str) -> Check:
    holds = [need.holds for need in verifier.rules.position_requirements if need.name == name]
    cases = [Situation(and_(not_(verifier.rules.variables[UNDERWAY].expr), not_(part))) for part in holds]
    claim = Claim(f"stays-valid/{name}", f"no turn leads to a position that breaks {name}", cases)

    def run(budget: Budget) -> Finding:
        if set(holds) <= set(verifier.standing):
            return Finding(claim.name, claim.about, "proved", "by induction from any position")
        return decide(claim, verifier, budget)

    return Check(claim.name, claim.about, run, claim)


def _one_result(verifier: Verifier) -> Verdict:
    rules, seen = verifier.rules, dict[tuple[int, str], str]()
    # The two kinds of a move whose `ends_turn` is a condition exclude each other, so one stands for both.
    for index, kind in {(k.name, k.player): (i, k) for i, k in enumerate(rules.kinds)}.values():
        for sites in product(range(len(rules.board.names)), repeat=len(kind.params)):
            text = rules.notation(Move(index, sites))
            if (kind.player, text) in seen:
                return "refuted", f"{text} is both {seen[kind.player, text]} and {kind.name}", None
            seen[kind.player, text] = kind.name
    return "proved", "by listing every move; effects leave no choice", None


def _requirement_names(verifier: Verifier, move: str) -> list[str]:
    needs = (need for kind in verifier.rules.kinds if kind.name == move for need in kind.requirements)
    return list(dict.fromkeys(need.name for need in needs if need.is_stated))


def _broken(verifier: Verifier, move: str, need: str, met: list[str] | None = None) -> list[Situation]:
    """The requirement is broken while those in `met`, or else all the others, are not."""
    cases = []
    for kind in (kind for kind in verifier.rules.kinds if kind.name == move):
        own = [n.holds for n in kind.requirements if n.name == need]
        rest = [n.holds for n in kind.requirements if n.name != need and (met is None or n.name in met)]
        holds = verifier.formulas.on_turn(
            kind.player, not_(verifier.formulas.finished), not_(and_(*own)), *rest
        )
        cases.append(Situation(holds, attempt=kind.notation))
    return cases


def _needed(claim: Claim, verifier: Verifier, move: str, need: str, budget: Budget) -> Finding:
    finding = decide(claim, verifier, budget)
    if finding.status != "refuted":
        return finding
    met = [name for name in _requirement_names(verifier, move) if name != need]
    for name in list(met):
        fewer = [other for other in met if other != name]
        if verifier.ask(_broken(verifier, move, need, fewer), budget, likely=True).happens is False:
            met = fewer
    return replace(finding, method=f"implied by {', '.join(met)}" if met else "dead: nothing ever breaks it")


def excused(check: Check, condition: Expr, written: Node, verifier: Verifier) -> Check:
    """Wrap a check so that a failure counts as intended where the condition holds."""
    claim = check.claim if check.claim and not check.claim.happens else None
    if claim is None and condition.vars:
        raise written.error(f"{check.name} is about no one position", "write `intended: true`")

    def run(budget: Budget) -> Finding:
        if claim:
            cases = [case._replace(holds=and_(case.holds, not_(condition))) for case in claim.cases]
            elsewhere = decide(replace(claim, cases=cases), verifier, budget)
            if elsewhere.status != "proved":
                return elsewhere
        finding = check.run(budget)
        if finding.status != "refuted" or condition is build.FALSE:
            return finding
        only = f"; proved to fail only where {' '.join(written.text().split())}" if condition.vars else ""
        return replace(finding, intended=True, method=finding.method + only)

    return check._replace(run=run)


def lemma_checks(verifier: Verifier) -> Iterator[Check]:

    game, judgements = verifier.game, list[Judgement]()

    def run(name: str, about: str, budget: Budget) -> Finding:
        judgements[:] = judgements or judge_lemmas(game)
        own, label = [found for found in judgements if found.lemma.name == name], f"lemma/{name}"
        for found in own:
            if found.counterexample:
                state, move = found.counterexample
                text = game.rules.notation(move)
                method = f"not inductive for {found.lemma.turns} turns: {text} escapes it"
                return Finding(label, about, "refuted", method, _writable(Position(game, state), text, label))
        if all(found.status == "proved" for found in own):
            return Finding(label, about, "proved", "by induction from any position")
        doubt = next(found.doubt for found in own if found.doubt)
        return Finding(label, about, "unknown", f"not settled, so the engines leave it unused: {doubt}")

    for name, player in {
        lemma.name: game.players[lemma.player] for lemma in stated_lemmas(game.spec, game.language)
    }.items():
        about = f"where {name} holds, {player} cannot win in time"
        yield Check(f"lemma/{name}", about, partial(run, name, about))


def _writable(position: Position, move: str, name: str) -> Puzzle | None:
    """A lemma may fail in a state that no file can hold."""
    can_be_written = is_writable(position.game.interpreter, position.state)
    return Trace(position, (move,)).puzzle(name) if can_be_written else None
