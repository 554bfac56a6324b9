"""Claims that something can or cannot happen, and their verdicts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from hive_model.core.ir import Expr
from hive_model.core.rules import Move
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.verify.findings import Finding, Status
from hive_solver.verify.formulas import Situation

if TYPE_CHECKING:  # so that a claim can be read without loading a solver
    from hive_solver.verify.verifier import Answer, Verifier

_SECONDS_NEARBY = 10


@dataclass(frozen=True)
class Claim:
    name: str
    about: str
    cases: Sequence[Situation]
    happens: bool = False
    """The claim is that one of the cases can happen, and not that none can."""
    from_start: bool = False
    premise: Sequence[Situation] | None = None
    """If none of these can happen, the claim is vacuous."""
    hint: Sequence[Move] = ()
    hint_fault: str = ""
    """What to say if no game from the start is found."""
    wants_game: bool = True
    """A game from the start is sought even where a composed position would do."""


class Aim(NamedTuple):
    """Wherever the premise holds, the goal can still be met."""

    goal: Expr
    premise: Expr
    player: str = ""


class PlayClaim(NamedTuple):
    name: str
    about: str
    aims: Sequence[Aim] | None
    """None for the claim that every game ends."""


def decide(claim: Claim, verifier: Verifier, budget: Budget) -> Finding:
    answer = settled(claim, verifier, budget)
    status: Status = (
        "bounded" if answer.happens is None else "proved" if answer.happens == claim.happens else "refuted"
    )
    method = answer.method
    if answer.happens is None:
        method = f"{'no example' if claim.happens else 'holds'} {method}"
    elif claim.happens and not answer.happens:
        method = f"ruled out {method}"
    if claim.hint_fault and claim.wants_game and not (answer.trace and answer.trace.reachable):
        method += f" ({claim.hint_fault})"
    finding = Finding(
        claim.name, claim.about, status, method, answer.trace and answer.trace.puzzle(claim.name)
    )
    if status == "proved" and not claim.happens:
        premise = claim.premise
        if premise is not None and _ruled_out(premise, claim.from_start, verifier, budget):
            return replace(finding, vacuous=True, method="vacuous: its premise can never hold")
        verifier.learn(claim.cases, claim.from_start)
    return finding


def _ruled_out(premise: Sequence[Situation], from_start: bool, verifier: Verifier, budget: Budget) -> bool:
    if from_start and verifier.playouts.search(premise, Budget(0)):
        return False
    return verifier.ask(premise, budget, from_start, likely=True).happens is False


def settled(claim: Claim, verifier: Verifier, budget: Budget) -> Answer:
    """Short proofs and games first. Where they are slow, the rest gets its turn before they go on."""
    if not claim.from_start:
        answer = _nearby(claim, verifier, budget)
        far = answer.happens is None and _far(claim, verifier, budget)
        return far if far and far.happens else answer
    try:
        answer = _nearby(claim, verifier, Budget(_SECONDS_NEARBY, budget))
    except LimitError:
        budget.check()
        return _far(claim, verifier, budget) or _nearby(claim, verifier, budget)
    return (answer.happens is None and _far(claim, verifier, budget)) or answer


def _far(claim: Claim, verifier: Verifier, budget: Budget) -> Answer | None:
    with suppress(LimitError):
        return verifier.explored(claim.cases, Budget(budget.remaining * 3 / 4, budget), claim.from_start)
    return None


def _nearby(claim: Claim, verifier: Verifier, budget: Budget) -> Answer:
    if claim.from_start and claim.happens:
        game = verifier.played(claim.cases, budget, claim.hint)
        answer = game if game.happens else verifier.ask(claim.cases, budget, from_start=True)
    else:
        answer = game = verifier.ask(claim.cases, budget, claim.from_start, likely=claim.happens)
        if answer.happens is None:
            game = verifier.played(claim.cases, budget, claim.hint)
        elif answer.trace and claim.wants_game and not answer.trace.shortest:
            with suppress(LimitError):  # the verdict stands without it
                game = verifier.played(claim.cases, budget, claim.hint)
    if game.happens:
        return game
    if answer.happens is None and claim.from_start:
        # A composed position shows which invariant the induction lacks.
        with suppress(LimitError):
            return game._replace(trace=verifier.composed(claim.cases, 0, budget))
        return game
    if answer.trace and claim.wants_game and not answer.trace.reachable:
        return answer._replace(trace=verifier.tidied(claim.cases, answer.trace, budget))
    return answer
