"""Can this position arise? A game that reaches it says yes, and a proved invariant says no."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Literal

from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.verify.arising import broken_invariants
from hive_solver.verify.claims import Claim, settled
from hive_solver.verify.formulas import Situation
from hive_solver.verify.properties import is_position
from hive_solver.verify.verifier import Verifiers

_SECONDS_FOR_A_REASON = 10


@dataclass(frozen=True)
class Reachability:
    verdict: Literal["reachable", "unreachable", "unknown"]
    method: str
    moves: list[str] | None = None
    """A game from the start that ends in the position."""
    invariant: str | None = None
    """What holds in every game and not in the position: the name of a property, or a condition."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def reach_position(source: Puzzle | Position, *, timeout: float | None = 60) -> Reachability:
    """For a puzzle, the position after its `moves`."""
    position = source.position if isinstance(source, Puzzle) else source
    game, budget = position.game, Budget(timeout)
    if isinstance(source, Puzzle) and source.setup == game.start:
        return Reachability("reachable", "its own moves begin at the start", list(source.moves))
    for claim in broken_invariants(position):
        return Reachability("unreachable", claim.about or "a proved property of the spec", None, claim.name)
    claim = Claim("position", "", [Situation(is_position(position))], happens=True, from_start=True)
    verifier = Verifiers(timeout).of(game)
    try:
        answer = settled(claim, verifier, budget)
    except LimitError as error:
        return Reachability("unknown", str(error))
    if answer.happens and answer.trace:
        return Reachability("reachable", answer.method, list(answer.trace.moves))
    if answer.happens is None:
        return Reachability("unknown", f"no game and no proof was found; it does not arise {answer.method}")
    if not answer.invariants:  # the verdict stands, but an invariant says why
        with suppress(LimitError):
            answer = verifier.strengthened(claim.cases, Budget(_SECONDS_FOR_A_REASON, budget)) or answer
    broken = (
        term.text for term in answer.invariants if not game.interpreter.evaluate(term.expr, position.state)
    )
    return Reachability("unreachable", f"ruled out {answer.method}", None, next(filter(None, broken), None))
