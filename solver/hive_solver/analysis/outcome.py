"""Who wins by force, and how soon. Nothing in an outcome is an estimate."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from hive_model.files.game import Position
from hive_solver.analysis.inquiry import Inquiry
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget, LimitError

_HEAD_START_SECONDS = 3.0
"""For the exact search, where turns are long. Where they are short it has all but the last of the time."""


@dataclass
class Outcome:
    verdict: Literal["win", "draw", "unknown"]
    winner: str | None
    win_in: int | None
    safe: dict[str, int]
    """The turns within which each player cannot win; at most 200, the most that can be asked."""
    method: Literal["search", "table"] = "search"
    seconds: float = 0.0
    reason: str | None = None
    winners: list[str] = field(default_factory=list)
    """The whole of the winner's side; in a finished game, all who have won."""
    drawn: bool = False
    """The game has ended in a draw already."""
    best: list[str] | None = None
    """A turn that keeps the win or the draw, or the loser's defence."""
    line: list[str] = field(default_factory=list)
    winner_within: dict[str, Any] | None = None
    """The `player` and `turns` of a win that is proved, but not shown to be the fastest."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def outcome(
    position: Position,
    *,
    timeout: float | None = None,
    jobs: int = 1,
    progress: Callable[[str], None] | None = None,
) -> Outcome:
    """Without a timeout, an open position may take for ever."""
    position = position.for_solving()
    session = Session(position.game, jobs=jobs)
    return outcome_in(session, position, session.budget(timeout), progress or (lambda _: None))


def outcome_in(
    session: Session, position: Position, budget: Budget, progress: Callable[[str], None]
) -> Outcome:
    inquiry, rules, reason = Inquiry(session, position, budget, progress), position.game.rules, None
    head_start = 0.9 * budget.remaining
    try:
        deque(inquiry.steps(min(head_start, _HEAD_START_SECONDS) if rules.has_long_turns else head_start), 0)
    except LimitError as limit:
        reason = str(limit)
    found = Outcome("unknown", None, None, inquiry.safe, "table" if inquiry.is_from_table else "search")
    won = inquiry.won
    if not inquiry.result:
        found.reason = reason
        found.winner_within = {"player": rules.players[won.attacker], "turns": won.turns} if won else None
    elif won:
        found.verdict, found.winner, found.win_in = "win", rules.players[won.attacker], won.turns
        found.winners = inquiry.winners
    else:
        found.verdict, found.drawn = "draw", position.is_drawn
    found.best = rules.written(inquiry.line[0]) if inquiry.line else None
    found.line, found.seconds = rules.written(sum(inquiry.line, ())), round(inquiry.seconds, 4)
    return found
