"""A played game, turn by turn: the verdict before each turn, the best turn, and a mark for a bad one."""

from __future__ import annotations

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from typing import Any, Literal

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.core.rules import UNDERWAY
from hive_model.files.game import Game, Position
from hive_model.files.movetext import turns_of
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.analyse import Analysis, analyses
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget, LimitError

DEFAULT_SECONDS = 1.5
MISTAKE, BLUNDER = 0.15, 0.3
"""The fall in the mover's estimated chance that earns each mark."""
_HOPELESS = 0.1
_MARGIN = 2
"""Turns beyond a rival's win for which the better turn should hold, or the loss may only lie out of sight."""
_PRACTICE_SHARE = 0.2
_MOST_BORROWED = 4
"""A turn that loses may take so many timeouts more, of the time that other turns have not needed."""

Mark = Literal["mistake", "blunder"]


@dataclass(frozen=True)
class TurnReview:
    """`verdict`, `winner`, `within`, `best` and `estimate` are of the position before the turn."""

    id: str
    turn: int
    player: str
    played: list[str]
    best: list[str] | None
    verdict: Literal["win", "draw", "open"]
    winner: str | None
    within: int | None
    estimate: dict[str, float]
    mark: Mark | None
    proved: bool
    """The mark rests on a proved win, which the turn gives to another side or lets slip."""
    reason: str | None
    """Why it has its mark, in words."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def review(
    puzzle: Puzzle,
    *,
    timeout: float = DEFAULT_SECONDS,
    jobs: int = 1,
    progress: Callable[[TurnReview], None] | None = None,
) -> list[TurnReview]:
    """Review each turn of `puzzle.moves` for `timeout` seconds. `progress` gets them, the last turn first."""
    found = deque[TurnReview]()
    for turn in reviews(puzzle, lru_cache(1)(partial(Session, jobs=jobs)), timeout, Budget()):
        found.appendleft(turn)
        if progress:
            progress(turn)
    return list(found)


def reviews(
    puzzle: Puzzle, session_of: Callable[[Game], Session], timeout: float, budget: Budget
) -> Iterator[TurnReview]:
    """Yield the turns from the last to the first: what is proved of a position helps those before it."""
    turns = list(turns_of(puzzle.setup, puzzle.moves))
    if not turns:
        raise InputError("there are no moves to review", puzzle.where, "write the game under `moves`")
    reviewer = _Reviewer(session_of, timeout, budget)
    reviewer.prepare(puzzle.setup, len(turns))
    after = reviewer.analysis(turns[-1][2])
    for number, (start, played, end) in reversed(list(enumerate(turns, 1))):
        before = reviewer.before(start.for_solving(), played, end, after)
        budget.check()
        mark, proved, reason = _judge(start, played, end, before, after)
        yield TurnReview(
            id=puzzle.id,
            turn=number,
            player=start.to_move,
            played=played,
            best=before.best,
            verdict=before.verdict,
            winner=before.winner,
            within=before.within,
            estimate=before.estimate,
            mark=mark,
            proved=proved,
            reason=reason,
        )
        after = before


def forced_from(turns: Sequence[TurnReview], end: Position) -> TurnReview | None:
    """The first turn from which one proved result stands before every later turn, and is not overturned."""
    last, first = turns[-1], None
    has_other_end = end.is_finished and (last.winner not in end.winners if last.winner else end.winners)
    if last.verdict == "open" or last.mark or has_other_end:
        return None
    for turn in reversed(turns):
        if (turn.verdict, turn.winner) != (last.verdict, last.winner):
            break
        first = turn
    return first


def has_estimate(found: Analysis) -> bool:
    """An open position gets equal chances while the guide has had no time for it."""
    return found.verdict != "open" or len(set(found.estimate.values()) - {0}) > 1


class _Reviewer:
    def __init__(self, session_of: Callable[[Game], Session], timeout: float, budget: Budget) -> None:
        self._session_of, self._timeout, self._budget = session_of, timeout, budget
        self._saved = 0.0

    def prepare(self, start: Position, turns: int) -> None:
        """Compile, and let a new guide practise: its first estimates would mark good turns as mistakes."""
        session = self._session_of(start.game)
        session.wins(start.ask(start.to_move, 0), self._budget)
        with contextlib.suppress(LimitError):
            session.guide.prepare(self._budget)
            if not session.guide.is_practised:
                session.guide.learn(Budget(_PRACTICE_SHARE * turns * self._timeout, self._budget))
                self._timeout *= 1 - _PRACTICE_SHARE

    def analysis(self, position: Position) -> Analysis:
        session, began = self._session_of(position.for_solving().game), time.monotonic()
        stream = list(analyses(position, session=session, budget=Budget(self._timeout, self._budget)))
        found = replace(
            stream[-1], estimate=next(filter(has_estimate, reversed(stream)), stream[-1]).estimate
        )
        self._saved += self._timeout - (time.monotonic() - began)
        return found

    def before(self, start: Position, played: list[str], end: Position, after: Analysis) -> Analysis:
        """The analysis of `start`, made to agree with what is proved after the turn."""
        found = self.analysis(start)
        if after.winner is None or after.within is None:
            return found
        if after.winner in start.game.side(start.to_move):
            is_whole = end.is_finished or not end.state[UNDERWAY]
            within = after.within + is_whole
            if found.within is not None and found.within <= within:
                return found
            return replace(
                _won(found, after, within), best=played if is_whole else [*played, *(after.best or ())]
            )
        return (
            self._against(start, found, after, after.winner, after.within)
            if found.verdict == "open"
            else found
        )

    def _against(
        self, start: Position, found: Analysis, after: Analysis, rival: str, within: int
    ) -> Analysis:
        """The rival wins after the turn: find a turn that holds out for longer, or that there was none."""
        session, began = self._session_of(start.game), time.monotonic()
        borrowed = min(max(self._saved, self._timeout / 2), _MOST_BORROWED * self._timeout)
        budget, safe = Budget(borrowed, self._budget), found.safe[rival]
        found = replace(found, safe=found.safe | {rival: 0})  # until `best` is known to hold so long
        with contextlib.suppress(LimitError):
            for turns in range(max(1, within), min(max(safe, within + _MARGIN), limits.TURNS) + 1):
                question, best = start.ask(rival, turns), found.best or []
                if session.wins(question, budget):
                    found = _won(found, after, turns)
                    break
                if session.wins(question._replace(state=start.play(*best).state), budget):
                    best = start.game.rules.written(next(session.good_turns(question, budget), ()))
                if not best:
                    break
                found = replace(found, best=best, safe=found.safe | {rival: turns})
        self._saved -= time.monotonic() - began
        return found


def _won(found: Analysis, after: Analysis, within: int) -> Analysis:
    return replace(found, verdict="win", winner=after.winner, within=within, estimate=after.estimate)


def _judge(
    start: Position, played: list[str], end: Position, before: Analysis, after: Analysis
) -> tuple[Mark | None, bool, str | None]:
    """The mark, whether it is proved, and the reason."""
    mover, side = start.to_move, start.game.side(start.to_move)
    if (
        after.estimate[mover] == 1
        or played == before.best
        or start.play(*before.best or []).state == end.state
    ):
        return None, False, None
    chance, fall = before.estimate[mover], before.estimate[mover] - after.estimate[mover]
    if before.winner in side and before.within is not None:
        missed = f"misses a win within {before.within}"
        if after.winner and not start.game.rules.shares_wins:
            return "blunder", True, f"{missed}, and {_loss(after)}"
        if after.verdict == "draw":
            return "blunder", True, f"{missed}, and leaves a draw"
        if after.safe[mover] >= before.within and not after.winner:
            none_left = f"{missed}; after it there is none within {after.safe[mover]}"
            return "blunder" if fall >= BLUNDER else "mistake", True, none_left
    elif before.winner:
        return None, False, None
    elif (
        after.winner
        and after.within is not None
        and (held := before.safe[after.winner]) >= max(1, after.within)
    ):
        is_plain = chance >= _HOPELESS or held >= after.within + _MARGIN
        holds = "keeps the draw" if before.verdict == "draw" else f"holds for at least {held}"
        return "blunder" if is_plain else "mistake", True, f"{_loss(after)}, where the best turn {holds}"
    if fall < MISTAKE or before.verdict == "draw" or not (has_estimate(before) and has_estimate(after)):
        return None, False, None
    estimated = f"the estimated chance falls from {chance:.0%} to {after.estimate[mover]:.0%}"
    return "blunder" if fall >= BLUNDER else "mistake", False, estimated


def _loss(after: Analysis) -> str:
    return (
        f"lets {after.winner} win within {after.within}"
        if after.within
        else f"makes {after.winner} the winner"
    )
