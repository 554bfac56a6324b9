"""Does the engine play the same game under other options?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from hive_model.core.errors import InputError
from hive_model.files.game import Game, game_of
from hive_solver.audit.case import Record
from hive_solver.audit.compare import agrees
from hive_solver.runtime.budget import Budget

Exchange = tuple[Record, Record]
"""A request and the engine's answer."""
_SAMPLE = 60


def matching_reading(
    game: Game, wrong: Sequence[Exchange], right: Sequence[Exchange], budget: Budget
) -> dict[str, Any] | None:
    """Options under which every answer was right. A request that they make invalid says nothing."""
    sample = [*_spread(wrong), *_spread(right)]
    changes: dict[str, Any] = {}
    fewest = len(_spread(wrong))
    while fewest and budget.remaining:
        scores = [
            (_misses(game, changes | change, sample), change)
            for change in _changes(game)
            if not change.keys() & changes.keys()
        ]
        # Of two that fit, the one that explains more answers is believed, not the one that voids more.
        (misses, _), change = min(scores, key=lambda pair: pair[0], default=((fewest, 0), {}))
        if misses >= fewest:
            return None
        changes, fewest = changes | change, misses
    if fewest or _misses(game, changes, wrong)[1] == len(wrong):
        return None
    return None if _misses(game, changes, [*wrong, *right])[0] else changes


def _spread(exchanges: Sequence[Exchange]) -> Sequence[Exchange]:
    return exchanges[:: len(exchanges) // _SAMPLE + 1]


def _changes(game: Game) -> Iterator[dict[str, Any]]:
    for name, option in game.spec.options.items():
        value = game.options[name]
        if not isinstance(value, tuple):
            others = option.values or ((value - 1, value + 1) if isinstance(value, int) else ())
            yield from ({name: other} for other in others if other != value)


def _misses(game: Game, changes: dict[str, Any], exchanges: Sequence[Exchange]) -> tuple[int, int]:
    """Answers that are wrong under these options too, and requests that are not valid under them."""
    try:
        other = game_of(game.spec, {**game.changed_options, **changes})
    except InputError:
        return len(exchanges), 0
    misses = void = 0
    for request, got in exchanges:
        try:
            misses += not agrees(other.position(request["position"]).play(*request["moves"]), got)
        except InputError:
            void += 1
    return (
        (misses, void)
        if (other.players, other.rules.board.names) == (game.players, game.rules.board.names) or not void
        else (len(exchanges), 0)
    )
