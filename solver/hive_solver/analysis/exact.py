"""The fastest forced win, or a draw: deepening for each side in turn, and tables where positions are few."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from hive_model.core import build, limits
from hive_model.core.question import Question
from hive_model.files.game import Position
from hive_solver.analysis.session import Session
from hive_solver.engines.tables.material import Material, ending_of
from hive_solver.engines.tables.result import EndgameTable, Result
from hive_solver.lemmas.length import moves_left
from hive_solver.lemmas.placement import is_placement_game
from hive_solver.runtime.budget import Budget, LimitError

if TYPE_CHECKING:
    from hive_solver.engines.native.complete import CompleteSearch

_NODES_A_SECOND = 1_000_000
"""Roughly, in building a table. It only decides what is tried first."""
_SHORT_STEP, _LONG_STEP = 0.19, 4.0
"""The seconds of search after which a table of what can be reached is worth compiling for."""
_SMALL_BOARD = 24
_DEEPENING_SHARE = 0.08
ROUNDS_TO_ORDER_MOVES = 20
"""Of learning, before the guide orders moves better than the plain search does."""
_LEAST_HOPE = 0.3
"""Added to each side's estimated chance, so that each gets some of the time."""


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
        longest = moves_left(game, position.state) if contenders else None
        self.longest = longest if longest is not None and longest <= limits.TURNS else None
        """Without a win in so many turns there is none at all."""
        self._open = set(contenders)
        """The sides that may have a win."""
        self._spent_on_any_win = dict.fromkeys(contenders, 0.0)
        self.chances = [0.0] * len(game.players)
        """Estimates, by which the search for any win shares its time among the sides."""
        self._is_placement = is_placement_game(game.rules, position.state)
        self._complete: CompleteSearch | None = None
        self._within: dict[int, int] = {}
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

    @property
    def won(self) -> Question | None:
        """The shortest win that is proved."""
        players = self._position.game.players
        wins = (self._position.ask(players[player], turns) for player, turns in self._within.items())
        return min(wins, key=lambda question: question.turns, default=None)

    @property
    def session(self) -> Session:
        """That in which the wins of a long search were found."""
        return Session(self._session.game, self._complete) if self._complete else self._session

    def _choose_complete_search(self, budget: Budget) -> None:
        """With none, long questions go to the plain search."""
        if self._is_placement:
            self._complete = self._session.placement_search(budget)
        elif self._session.guide.rounds >= ROUNDS_TO_ORDER_MOVES:
            self._complete = self._session.guide.complete_search

    def note_win(self, won: Question) -> None:
        """Unless wins are shared, one side's proved win rules out all others."""
        self._within[won.attacker] = min(won.turns, self._within.get(won.attacker, won.turns))
        self._session.note(won, True)
        for other in () if self._position.game.rules.shares_wins else self._open - {won.attacker}:
            self._note_safe(other, limits.TURNS)
            self._open.discard(other)

    def _note_safe(self, player: int, turns: int) -> None:
        if self.longest is not None and turns >= self.longest:
            turns = limits.TURNS
            self._open.discard(player)
        self.safe[player] = max(self.safe[player], turns)
        if turns == limits.TURNS:
            self._spent.pop(player, None)

    @property
    def result(self) -> Result | None:
        """As far as the bounds have met."""
        if (won := self.won) and self.safe[won.attacker] >= won.turns - 1:
            return Result(won.attacker, won.turns)
        return None if self._open else Result(None, None)

    def step(self, seconds: float) -> Result | None:
        """Search for so long, and then try a table of a size to match."""
        turn = Budget(seconds, self._budget)
        self._deepen(turn if self.longest is None else Budget(seconds * _DEEPENING_SHARE, turn))
        if self.longest is not None:
            self._search_to_the_end(self.longest, turn)
        if self.result or (self.longest is not None and self._spent):
            return self.result
        self._budget.check()
        return self._from_ending(self._material, seconds) if self._material else self._from_onward(seconds)

    def _from_ending(self, material: Material, seconds: float) -> Result | None:
        """A table is built once the search has had a twentieth of the time that it would take."""
        tables, needed = self._session.tables, material.placements / _NODES_A_SECOND
        if self._spent and needed > min(20 * seconds, 4 * self._budget.remaining):
            return self._probe(partial(tables.cached_ending, material, self._budget))
        self._progress(f"building the table for {len(material.pieces)} pieces")
        self._material = None  # if its table fails, that leaves those of what can be reached
        return self._probe(partial(tables.ending, self._position, self._budget, self._progress))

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
        self._onward_nodes = None

        def onward() -> EndgameTable:
            table = self._session.tables.onward(self._position, nodes, self._budget)
            self._onward_nodes = nodes if table.nodes >= nodes else None
            return table

        return self._probe(onward)

    def _probe(self, get: Callable[[], EndgameTable | None]) -> Result | None:
        """A table that does not fit leaves the question to the search."""
        with contextlib.suppress(LimitError):
            if table := get():
                result = table.probe(self._position.state)
                self.table = table if result else None
                return result
        self._budget.check()
        return None

    def _deepen(self, turn: Budget) -> None:
        """Search one turn deeper, always for the player who has had the least time so far."""
        while self._spent and turn.remaining and not self.result:
            player = min(self._spent, key=self._spent.__getitem__)
            self._ask(self._spent, player, self.safe[player] + 1, turn)

    def _search_to_the_end(self, longest: int, turn: Budget) -> None:
        """Ask whether there is any win, and then whether there is a shorter one than the last found."""
        spent = self._spent_on_any_win
        while self._spent and turn.remaining and not self.result:
            player = min(self._spent, key=lambda side: spent[side] / (self.chances[side] + _LEAST_HOPE))
            try:
                self._choose_complete_search(turn)
            except LimitError:  # it goes on compiling
                return None
            if player in self._within and not self._complete:  # deepening finds the least sooner
                return self._deepen(turn)
            self._ask(spent, player, self._within.get(player, longest + 1) - 1, turn, self._complete)
        return None

    def _ask(
        self,
        spent: dict[int, float],
        player: int,
        turns: int,
        turn: Budget,
        search: CompleteSearch | None = None,
    ) -> None:
        name, began = self._position.game.players[player], time.monotonic()
        self._progress(f"can {name} win in {turns}?")
        question, least = self._position.ask(name, turns), 1.0 if self.longest is None else 0.05
        growth = 2 if self.longest is None else 0.3  # a search to the end resumes from its table at once
        share = Budget(max(least, growth * spent[player]) if len(self._spent) > 1 else None, turn)
        try:
            if search:
                needed = search.needs(question, share)
            else:
                needed = turns if self._session.wins(question, share) else None
        except LimitError:
            spent[player] += time.monotonic() - began
            if share.remaining and search and self._is_placement:  # it is no Maker-Breaker game
                self._is_placement, self._complete = False, None
            elif share.remaining:  # some limit other than the time
                del self._spent[player]
            return
        spent[player] += time.monotonic() - began
        if needed is None:
            self._session.note(question, False)
            self._note_safe(player, turns)
        else:
            self.note_win(question.within(needed))
