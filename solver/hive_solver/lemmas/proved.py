"""The lemmas that an engine may use: the spec's own that are proved, and counting bounds where those fail."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from hive_model.files.game import Game
from hive_model.spec.lemmas import Lemma, stated_lemmas
from hive_solver.lemmas.bounds import goal_quantities, priced_lemmas, spent_turn_lemmas
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget
from hive_solver.runtime.notices import warn

if TYPE_CHECKING:
    from hive_solver.lemmas.induction import Judgement

_SECONDS_FOR_PRICES = 15
_FEWEST_SITES = 12
"""A smaller board is searched in less time than bounds are derived."""


class _Findings(NamedTuple):
    """What the cache keeps."""

    proved: list[bool]
    """For each stated lemma."""
    set_aside: dict[str, str]
    """The reason for each name."""
    bounds: list[tuple[int, Any]]
    """A player, and the prices of bounds that are proved."""
    spent: list[tuple[int, int]]
    """A player, and which of the `spent_turn_lemmas` is proved."""


@lru_cache(maxsize=64)
def proved_lemmas(game: Game) -> tuple[Lemma, ...]:
    """A stated lemma that is not proved is set aside, with a warning."""
    stated = stated_lemmas(game.spec, game.language)
    if not stated and not _in_need_of_bounds(game, []):
        return ()
    findings = _cached(game)
    if findings is None:
        unbroken, findings = Budget(), _work_out(game)
        unbroken.check()  # what a want of memory has cut short is not kept
        cache.store(_entry(game), json.dumps(findings).encode())
    _warn(game, findings)
    derived = [lemma for player, levels in findings.bounds for lemma in priced_lemmas(game, player, levels)]
    derived += [spent_turn_lemmas(game, player)[index] for player, index in findings.spent]
    return (*(lemma for lemma, proved in zip(stated, findings.proved, strict=True) if proved), *derived)


def repeat_warnings(game: Game) -> None:
    """Warn as an earlier run did, since code from the cache is used without a look at the lemmas."""
    if "lemmas" in game.spec.sections and (findings := _cached(game)):
        _warn(game, findings)


def _entry(game: Game) -> str:
    return cache.entry_name("lemmas", game.rules.fingerprint)


def _cached(game: Game) -> _Findings | None:
    data = cache.load(_entry(game))
    return None if data is None else _Findings(*json.loads(bytes(data)))


def _warn(game: Game, findings: _Findings) -> None:
    for name, reason in findings.set_aside.items():
        node = game.spec.section("lemmas").entries()[name]
        warn(f"{node.key_where or game.spec.file}: the lemma {name} is set aside {reason}")


def _work_out(game: Game) -> _Findings:
    from hive_solver.lemmas.induction import judge_lemmas

    judgements = judge_lemmas(game)
    bounds = [(player, derived_prices(game, player)) for player in _in_need_of_bounds(game, judgements)]
    spent = [
        (player, index)
        for player, _ in bounds
        for index in islice(_proved_by_counting(game, spent_turn_lemmas(game, player)), 1)
    ]
    replaced = {member for player, levels in bounds if levels for member in game.rules.sides[player]}
    failed: dict[str, list[Judgement]] = {}
    for judgement in judgements:
        if judgement.status != "proved":
            failed.setdefault(judgement.lemma.name, []).append(judgement)
    reasons = {name: _reason(game, own, own[0].lemma.player in replaced) for name, own in failed.items()}
    return _Findings([judgement.status == "proved" for judgement in judgements], reasons, bounds, spent)


def derived_prices(game: Game, player: int) -> list[Any]:
    """The prices of the player's counting bounds, for as many turns as are proved."""
    from hive_solver.lemmas.induction import is_proved_by_counting
    from hive_solver.lemmas.pricing import find_prices

    levels = find_prices(game, player, Budget(_SECONDS_FOR_PRICES))
    while levels and not is_proved_by_counting(game, priced_lemmas(game, player, levels)):
        levels = levels[:-1]
    return levels


def _proved_by_counting(game: Game, guesses: list[Lemma]) -> Iterator[int]:
    from hive_solver.lemmas.induction import is_proved_by_counting

    return (index for index, guess in enumerate(guesses) if is_proved_by_counting(game, [guess]))


def _in_need_of_bounds(game: Game, judgements: list[Judgement]) -> list[int]:
    """The sides with a lemma that failed, and where turns are long, those with no lemma."""
    rules, needy = game.rules, []
    for leader in rules.leaders if len(rules.board.names) >= _FEWEST_SITES else ():
        own = [
            found.status == "proved" for found in judgements if rules.are_allies(found.lemma.player, leader)
        ]
        if (not all(own) if own else rules.has_long_turns) and goal_quantities(rules, leader):
            needy.append(leader)
    return needy


def _reason(game: Game, failed: list[Judgement], is_replaced: bool) -> str:
    first = next((judgement for judgement in failed if judgement.counterexample), failed[0])
    why = f"it is not proved ({first.doubt})"
    if first.counterexample:
        state, move = first.counterexample
        won = first.lemma.player in (game.interpreter.winners(game.interpreter.play(state, move)) or ())
        effect = f"wins for {game.players[first.lemma.player]}" if won else "leads to where no lemma holds"
        why = f"from a position in which it holds, the move {game.rules.kinds[move.kind].name} {effect}"
    turns = " ".join(map(str, sorted({judgement.lemma.turns for judgement in failed})))
    cost = "derived bounds take its place" if is_replaced else "solving may be slower, but no answer changes"
    return f"(turns: {turns}): {why}; {cost}"
