"""Whether a composed position can arise in play, by the spec's own invariants."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from hive_model.core.errors import InputError
from hive_model.files.game import Game, Position
from hive_model.spec.nodes import match_name
from hive_solver.verify.claims import Claim
from hive_solver.verify.properties import stated_claims

SECONDS_TO_PROVE = 5.0


def broken_invariants(position: Position) -> list[Claim]:
    """The `from: start` properties that the position breaks and that are proved."""
    game, state = position.game, position.state
    return [
        claim
        for claim in _invariants(game)
        if any(game.interpreter.evaluate(case.holds, state) for case in claim.cases)
        and _is_proved(game, claim.name)
    ]


@lru_cache(maxsize=8)
def _invariants(game: Game) -> list[Claim]:
    """Those about a position alone, under these options. A slip in them is for `verify` to report."""
    with suppress(InputError):
        entries = game.spec.section("properties").entries()
        names = [
            name
            for name, node in entries.items()
            if match_name("from", node.entries()) and not match_name("move", node.entries())
        ]
        claims = [claim for own, claim in stated_claims(game, names) if own is game]
        return [
            claim for claim in claims if isinstance(claim, Claim) and claim.from_start and not claim.happens
        ]
    return []


@lru_cache(maxsize=64)
def _is_proved(game: Game, name: str) -> bool:
    from hive_solver.verify.verification import verify_game

    with suppress(InputError):
        findings = verify_game(game, only=[name], timeout=SECONDS_TO_PROVE)
        return any(finding.name == name and finding.status == "proved" for finding in findings)
    return False
