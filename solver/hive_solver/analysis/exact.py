"""The fastest forced win, or a draw: deepening for each side in turn, and tables where positions are few."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from functools import partial

from hive_model.core import build, limits
from hive_model.files.game import Position
from hive_solver.analysis.session import Session
from hive_solver.engines.tables.material import Material, ending_of
from hive_solver.engines.tables.table import EndgameTable, Result
from hive_solver.runtime.budget import Budget, LimitError

_NODES_A_SECOND = 1_000_000
"""Roughly, in building a table. It only decides what is tried first."""
_SHORT_STEP, _LONG_STEP = 0.19, 4.0
"""The seconds of search after which a table of what can be reached is worth compiling for."""
_SMALL_BOARD = 24


class ExactSearch:
    """Works in steps, each of which goes on from the last."""

    def __init__(
        self, session: Session, position: Position, budget: Budget, progress: Callable[[str], None]
    ) -> None:
        game, self._session = position.game, session
        self._position, self._budget, self._progress = position, budget, progress
        contenders = [
            p
            for p in game.rules.leaders
            if game.rules.wins[p] is not build.FALSE and not game.interpreter.is_side_out(position.state, p)
        ]
        self.safe = [0 if player in contenders else limits.TURNS for player in range(len(game.players))]
        """For the first member of each side, the turns within which it cannot win."""
        self.table: EndgameTable | None = None
        """The one that gave the result."""
        self._spent = dict.fromkeys(contenders, 0.0)
        self._material = ending_of(position)
        self._onward_nodes: int | None = 0
        """The size of the last table of what can be reached; None once a larger one would not help."""

    @property
    def is_exhausted(self) -> bool:
        return not self._spent and not self._material and self._onward_nodes is None

    def at_once(self) -> Result | None:
        """The result where no search is needed."""
        position = self._position
        if (winner := position.game.interpreter.winner(position.state)) is not None:
            return Result(winner, 0)
        return None if self._spent and position.legal_moves else Result(None, None)

    def note_winner(self, player: int) -> None:
        """Unless wins are shared, one side's proved win rules out all others."""
        for other in [] if self._position.game.rules.shares_wins else list(self._spent):
            if other != player:
                del self._spent[other]
                self.safe[other] = limits.TURNS

    def step(self, seconds: float) -> Result | None:
        """Search for so long, and then try a table of a size to match."""
        if result := self._deepen(Budget(seconds, self._budget)):
            return result
        return self._from_ending(self._material, seconds) if self._material else self._from_onward(seconds)

    def _from_ending(self, material: Material, seconds: float) -> Result | None:
        """A table is built once the search has had a twentieth of the time that it would take."""
        tables, needed = self._session.tables, material.placements / _NODES_A_SECOND
        if self._spent and needed > min(20 * seconds, 4 * self._budget.remaining):
            return self._probe(partial(tables.cached_ending, material, self._budget))[0]
        self._progress(f"building the table for {len(material.pieces)} pieces")
        self._material = None  # if its table fails, that leaves those of what can be reached
        return self._probe(partial(tables.ending, self._position, self._budget))[0]

    def _from_onward(self, seconds: float) -> Result | None:
        if self._onward_nodes is None:
            return None
        # Small tables take longer a node, since most of the work is in setting them up.
        nodes = int(_NODES_A_SECOND / 2 * min(seconds, seconds**0.75))
        rules = self._position.game.rules
        is_vast = rules.has_long_turns and len(rules.board.names) > _SMALL_BOARD
        if self._spent and (
            nodes < 2 * self._onward_nodes or seconds < (_LONG_STEP if is_vast else _SHORT_STEP)
        ):
            return None
        nodes = max(nodes, 2 * self._onward_nodes)
        self._progress("looking for a draw")
        result, reached = self._probe(
            partial(self._session.tables.onward, self._position, nodes, self._budget)
        )
        self._onward_nodes = nodes if reached >= nodes else None
        return result

    def _probe(self, get: Callable[[], EndgameTable | None]) -> tuple[Result | None, int]:
        """The result, and the size of the table. One that does not fit leaves the question to the search."""
        with contextlib.suppress(LimitError):
            if table := get():
                result = table.probe(self._position.state)
                self.table = table if result else None
                return result, table.nodes
        self._budget.check()
        return None, 0

    def _deepen(self, turn: Budget) -> Result | None:
        """Search one turn deeper, always for the player who has had the least time so far."""
        while self._spent and turn.remaining:
            player = min(self._spent, key=self._spent.__getitem__)
            name, turns, began = self._position.game.players[player], self.safe[player] + 1, time.monotonic()
            self._progress(f"can {name} win in {turns}?")
            share = Budget(max(1.0, 2 * self._spent[player]) if len(self._spent) > 1 else None, turn)
            try:
                if self._session.wins(self._position.ask(name, turns), share):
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
