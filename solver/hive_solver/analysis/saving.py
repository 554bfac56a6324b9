"""The stipulation `save`: the mover's turns after which no other side can force a win in time."""

from __future__ import annotations

from collections.abc import Iterator

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, State, Turn
from hive_model.files.game import Game
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget


def threats_to(game: Game, state: State, turns: int, player: int | None = None) -> list[Question]:
    """For each side but the player's, by default the mover's: does it win within so many turns?"""
    rules, player = game.rules, state[MOVER] if player is None else player
    rivals = (rival for rival in rules.leaders if not rules.are_allies(rival, player))
    return [Question(game.interpreter, state, rival, turns) for rival in rivals]


def saves(session: Session, threats: list[Question], turn: Turn, budget: Budget) -> bool:
    return not any(session.wins(threat.after(*turn), budget) for threat in threats)


def saving_turns(session: Session, threats: list[Question], budget: Budget) -> Iterator[Turn]:
    """Yield each turn that meets all the threats. No two reach the same state."""
    for threat in threats[:1]:
        refutations = session.good_turns(threat, budget)
        yield from (turn for turn in refutations if saves(session, threats[1:], turn, budget))


def stalls(session: Session, threats: list[Question], budget: Budget) -> bool:
    """The mover holds by getting stuck or by never ending the turn, so that there is no key to name."""
    return any(
        not session.wins(threat, budget) and next(session.good_turns(threat, budget), None) is None
        for threat in threats
        if not threat.is_settled
    )


def forced_loss(session: Session, threats: list[Question], budget: Budget) -> Question | None:
    """The fastest win that one side has whatever the mover plays, if one side has it."""
    for turns in range(max((threat.turns for threat in threats), default=0) + 1):
        for threat in threats:
            if session.wins(threat.within(turns), budget):
                return threat.within(turns)
    return None
