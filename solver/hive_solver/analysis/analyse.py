"""A best turn, a line and each player's chances at once, and a proved verdict as soon as there is one."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from hive_model.core.rules import Turn
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.inquiry import Inquiry
from hive_solver.analysis.session import Session
from hive_solver.positions.plausible import plausible_turn
from hive_solver.runtime.budget import Budget, LimitError

DEFAULT_SECONDS = 10.0
_HEAD_START_SECONDS = 0.05
"""For the exact search. An easy position then needs no guide."""
_SURE = 0.99
"""No estimate goes higher, so that none is taken for a proof."""


@dataclass(frozen=True)
class Analysis:
    """In an `open` position, `best`, `line` and `estimate` are the guide's estimates. All else is proved."""

    id: str
    verdict: Literal["win", "draw", "open"]
    winner: str | None
    within: int | None
    least: bool
    """No fewer turns than `within` will do."""
    safe: dict[str, int]
    """The turns within which each player cannot win."""
    best: list[str] | None
    """A whole turn for the mover; None only if there is no move."""
    line: list[str]
    estimate: dict[str, float]
    """Each player's chance to win. The sides share a draw equally."""
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def analyse(
    subject: Puzzle | Position,
    *,
    timeout: float = DEFAULT_SECONDS,
    jobs: int = 1,
    progress: Callable[[Analysis], None] | None = None,
) -> Analysis:
    """Stops at the timeout, or once the fastest win or a draw is known. `progress` gets each answer."""
    position = subject.position if isinstance(subject, Puzzle) else subject.for_solving()
    session = Session(position.game, jobs=jobs)
    for found in analyses(subject, session=session, budget=session.budget(timeout)):
        if progress:
            progress(found)
    return found


def analyses(
    subject: Puzzle | Position,
    *,
    session: Session,
    budget: Budget,
    doing: Callable[[str], None] = lambda _: None,
) -> Iterator[Analysis]:
    """Yield one answer at once, and then each that differs from the last. `doing` is told what is tried."""
    position = subject.position if isinstance(subject, Puzzle) else subject.for_solving()
    name = subject.id if isinstance(subject, Puzzle) else "position"
    inquiry = Inquiry(session, position, budget, doing)
    fallback = plausible_turn(position.game.interpreter, position.state)
    if not position.is_finished:
        yield (last := _summary(name, position, inquiry, fallback))
    with contextlib.suppress(LimitError):
        for _ in inquiry.steps(min(_HEAD_START_SECONDS, budget.remaining / 20), advising=True):
            found = _summary(name, position, inquiry, fallback)
            if replace(found, seconds=last.seconds) != last and not inquiry.result:
                yield (last := found)
    yield _summary(name, position, inquiry, fallback)


def _summary(name: str, position: Position, inquiry: Inquiry, fallback: Turn) -> Analysis:
    rules, advice = position.game.rules, inquiry.advice
    # A win is claimed only together with a turn that keeps it.
    won = inquiry.won if inquiry.line or position.is_finished else None
    is_draw = bool(inquiry.result) and not inquiry.won
    line = inquiry.line or (advice.line if advice else []) or [fallback]
    chances = advice.chances if advice and not is_draw else [0.0] * len(rules.players)
    return Analysis(
        id=name,
        verdict="win" if won else "draw" if is_draw else "open",
        winner=rules.players[won.attacker] if won else None,
        within=won.turns if won else None,
        least=bool(won and inquiry.result),
        safe=inquiry.safe,
        best=rules.written(line[0]) or None,
        line=rules.written(sum(line, ())),
        estimate={p: float(p in inquiry.winners) for p in rules.players}
        if won
        else _shares(position, chances),
        seconds=round(inquiry.seconds, 4),
    )


def _shares(position: Position, chances: list[float]) -> dict[str, float]:
    """The chances of the sides that are still in the game, made to add up to 1."""
    rules, interpreter = position.game.rules, position.game.interpreter
    playing = [p for p in rules.leaders if not interpreter.is_side_out(position.state, p)] or rules.leaders
    total = sum(chances[leader] for leader in playing)
    shares = {p: chances[p] / max(1, total) + max(0, 1 - total) / len(playing) for p in playing}
    doubted = {
        p: _SURE * share + (1 - _SURE) * (1 - share) / max(1, len(playing) - 1) for p, share in shares.items()
    }
    return {
        name: round(doubted.get(side[0], 0), 4) for name, side in zip(rules.players, rules.sides, strict=True)
    }
