"""Who wins by force: deepening for every player in turn, and tables where the positions are few."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, Literal

from hive_model.core import build, limits
from hive_model.files.game import Position
from hive_solver.analysis.session import Session
from hive_solver.analysis.ties import warn_of_ties
from hive_solver.engines.tables.material import Material, ending_of
from hive_solver.engines.tables.table import EndgameTable, Result
from hive_solver.runtime.budget import Budget, LimitError

_FIRST_SECONDS = 0.2
_FIRST_NODES = 100_000
_NODES_A_SECOND = 1_000_000
"""Roughly, in building a table. It only decides what is tried first."""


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
    began, inquiry = time.perf_counter(), _OutcomeSearch(session, position, budget, progress)
    players, rules = position.game.players, position.game.rules
    warn_of_ties(position, budget)
    try:
        winner, win_in = inquiry.settle()
    except LimitError as limit:
        found = Outcome("unknown", None, None, inquiry.safe_by_name, reason=str(limit))
    else:
        never = dict.fromkeys(players, limits.TURNS)
        found = Outcome("draw", None, None, never, inquiry.method, drawn=position.is_drawn)
        if winner is not None and win_in is not None:
            side = position.winners or [players[member] for member in rules.sides[winner]]
            # Where wins are shared, one side's does not rule out another's.
            safe = inquiry.safe_by_name if rules.shares_wins and win_in else never
            safe |= dict.fromkeys(side, max(0, win_in - 1))
            found = Outcome("win", players[winner], win_in, safe, inquiry.method, winners=side)
    found.seconds = round(time.perf_counter() - began, 4)
    return found


class _OutcomeSearch:
    def __init__(
        self, session: Session, position: Position, budget: Budget, progress: Callable[[str], None]
    ) -> None:
        game = position.game
        self._position, self._budget, self._progress = position, budget, progress
        self._session = session
        players = range(len(game.players))
        self._contenders = [
            p
            for p in game.rules.leaders
            if game.rules.wins[p] is not build.FALSE and not game.interpreter.is_side_out(position.state, p)
        ]
        self.safe = [0 if player in self._contenders else limits.TURNS for player in players]
        self._spent = dict.fromkeys(self._contenders, 0.0)
        self.method: Literal["search", "table"] = "search"

    @property
    def safe_by_name(self) -> dict[str, int]:
        rules = self._position.game.rules
        return {name: self.safe[side[0]] for name, side in zip(rules.players, rules.sides, strict=True)}

    def settle(self) -> Result:
        position, budget = self._position, self._budget
        if (winner := position.game.interpreter.winner(position.state)) is not None:
            return Result(winner, 0)
        if not self._contenders or not position.legal_moves:
            return Result(None, None)
        self._session.wins(
            position.ask(position.to_move, 0), budget
        )  # compiles, before the time is shared out
        material = ending_of(position)
        seconds, nodes = _FIRST_SECONDS, _FIRST_NODES
        while True:
            if result := self._deepen(Budget(seconds, budget)):
                return result
            if material and (result := self._from_ending(material, seconds)):
                return result
            if not material and nodes:
                self._progress("looking for a draw")
                result, reached = self._probe(partial(self._session.tables.onward, position, nodes, budget))
                if result:
                    return result
                nodes = 4 * nodes if reached >= nodes else 0
            if not self._spent and not material and not nodes:
                raise LimitError("neither the search nor a table can go further")
            if material and self._is_due(material, seconds):
                material = None  # its table has failed, which leaves those of what can be reached
            seconds *= 4 if material else 6

    def _is_due(self, material: Material, seconds: float) -> bool:
        """A table is built once the search has had a twentieth of the time that it would take."""
        return material.placements / _NODES_A_SECOND <= 20 * seconds

    def _from_ending(self, material: Material, seconds: float) -> Result | None:
        if not self._is_due(material, seconds):
            return self._probe(lambda: self._session.tables.cached_ending(material, self._budget))[0]
        self._progress(f"building the table for {len(material.pieces)} pieces")
        return self._probe(lambda: self._session.tables.ending(self._position, self._budget))[0]

    def _probe(self, get: Callable[[], EndgameTable | None]) -> tuple[Result | None, int]:
        """The result, and the size of the table. One that does not fit leaves the question to the search."""
        with contextlib.suppress(LimitError):
            if table := get():
                result = table.probe(self._position.state)
                self.method = "table" if result else "search"
                return result, table.nodes
        self._budget.check()
        return None, 0

    def _deepen(self, turn: Budget) -> Result | None:
        """Search one turn deeper, always for the player who has had the least time so far."""
        while self._spent and turn.remaining:
            player = min(self._spent, key=self._spent.__getitem__)
            turns, began = self.safe[player] + 1, time.monotonic()
            self._progress(f"can {self._position.game.players[player]} win in {turns}?")
            share = Budget(max(1.0, 2 * self._spent[player]), turn)
            try:
                if self._session.wins(self._position.ask(self._position.game.players[player], turns), share):
                    return Result(player, turns)
                self.safe[player] = turns
                exhausted = turns == limits.TURNS
            except LimitError:
                exhausted = bool(share.remaining)  # some limit other than the time
            self._spent[player] += time.monotonic() - began
            if exhausted:
                del self._spent[player]
        self._budget.check()
        return None
