"""Looking for a forced win from the start, with work counted in nodes so that every run finds the same."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from statistics import median_high
from typing import NamedTuple

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.files.game import Game
from hive_solver.balance.games import play_games
from hive_solver.engines.guide.guide import Guide
from hive_solver.engines.guide.prover import GuidedProver
from hive_solver.engines.portfolio import native_engine
from hive_solver.lemmas.length import moves_left
from hive_solver.runtime.budget import Budget, LimitError

_TRIAL_GAMES = 30
_PATIENT_TURNS = 40
"""With so many turns in hand, the guide plays a race for a small proof and not for a fast win."""
_EFFORTS = 3
_SPARE_TURNS = 2
_COST_OF_LONG_TURNS = 8
"""Where turns are long, a node of the complete search costs about so many of the guided one's."""


class Proved(NamedTuple):
    winner: int | None
    within: int | None
    safe: list[int]
    """For each player, the turns within which their side cannot force a win."""


def forced_result(guide: Guide, nodes: int) -> Proved:
    """`nodes` limits each search: the complete one for each side, and each attempt of the guided one."""
    game, rules = guide.game, guide.game.rules
    if (winner := game.interpreter.winner(rules.start)) is not None:
        return Proved(winner, 0, [0] * len(rules.players))
    safe, won = dict.fromkeys(rules.leaders, 0), None
    for leader in rules.leaders if nodes else ():
        safe[leader], won = _deepen(game, leader, nodes)
        if won:
            break
    if nodes and not won and (expected := _expected_win(guide)):
        won = _guided_win(guide, expected, safe[expected.attacker], nodes)
    return Proved(won and won.attacker, won and won.turns, [safe[side[0]] for side in rules.sides])


def _deepen(game: Game, player: int, nodes: int) -> tuple[int, Question | None]:
    """The turns that are ruled out, and the fastest win if it is found."""
    search, longest = native_engine(game), moves_left(game, game.rules.start)
    search.limit_nodes(nodes // _COST_OF_LONG_TURNS if game.rules.has_long_turns else nodes)
    for turns in range(1, 1 + min(longest or limits.TURNS, limits.TURNS)):
        question = game.start.ask(game.players[player], turns)
        try:
            if search.wins(question, Budget()):
                return turns - 1, question
        except LimitError:
            return turns - 1, None
    return limits.TURNS, None


def _expected_win(guide: Guide) -> Question | None:
    """The side that wins most of a few games, with about the turns that it takes."""
    game, rules = guide.game, guide.game.rules
    played = play_games(guide, [0] * len(game.players), 0, range(_TRIAL_GAMES), limits.TURNS)
    for winner, count in Counter(one.winners[0] for one in played if one.winners).most_common(1):
        if 2 * count >= _TRIAL_GAMES:
            length = median_high(one.turns for one in played if winner in one.winners)
            return game.start.ask(game.players[winner], -(-length // len(rules.leaders)))
    return None


def _guided_win(guide: Guide, expected: Question, safe: int, nodes: int) -> Question | None:
    """Any win, and then shorter ones for as long as they are found."""
    prover = GuidedProver(guide, 1)

    def needs(turns: int, efforts: int) -> int | None:
        """More effort is tried only where the search has failed, and not where it has run out."""
        prover.limit_nodes(nodes)
        with suppress(LimitError):
            found = (prover.needs(expected.within(turns), effort, Budget()) for effort in range(efforts))
            return next((needed for needed in found if needed is not None), None)
        return None

    if safe >= limits.TURNS:
        return None
    within = needs(_PATIENT_TURNS, 1) if guide.is_race else None
    within = within or needs(min(max(expected.turns, safe + 1) + _SPARE_TURNS, limits.TURNS), _EFFORTS)
    while within and within - 1 > safe and (shorter := needs(within - 1, _EFFORTS)):
        within = shorter
    return expected.within(within) if within else None
