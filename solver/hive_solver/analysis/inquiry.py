"""Who wins one position, and how: the exact search and the guide, with the time shared between them."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Turn
from hive_model.files.game import Position
from hive_solver.analysis.exact import ROUNDS_TO_ORDER_MOVES, ExactSearch
from hive_solver.analysis.lines import guided_turns, winning_turns
from hive_solver.analysis.long_wins import LongWinSearch
from hive_solver.analysis.session import Session
from hive_solver.analysis.ties import warn_of_ties
from hive_solver.engines.tables.engine import TableEngine
from hive_solver.engines.tables.result import Result
from hive_solver.runtime.budget import Budget, LimitError

if TYPE_CHECKING:
    from hive_solver.engines.guide.adviser import Advice

_FIRST_ROUND_SECONDS = 0.1
_SECONDS_UNGUIDED = 1.0
_LONG_ROUND_SECONDS = 2.0
_LEAST_SECONDS_TO_LEARN = 0.8
_AMPLE_SECONDS = 90
"""With more time left than this, `analyse` puts learning first where turns are long."""
_PRACTICE_SHARE, _SECONDS_BETWEEN_ADVICE = 0.85, 10
_LEAST_ROUNDS, _FEW_ROUNDS = 3, 100
_SECONDS_FOR_A_TURN = 1.0
"""Reading a proved win's first turn back from the engine may pass the deadline by so much."""


class Inquiry:
    """All that is known of the position. `advice` is an estimate, and the rest is proved."""

    def __init__(
        self, session: Session, position: Position, budget: Budget, progress: Callable[[str], None]
    ) -> None:
        self._session, self._position, self._budget, self._progress = session, position, budget, progress
        self._began, self._unstopped = time.monotonic(), session.budget()
        self._exact = ExactSearch(session, position, budget, progress)
        self._long_wins = LongWinSearch(session.guide, position, progress)
        self.result: Result | None = None
        """A draw, or the fastest win."""
        self.won: Question | None = None
        """The shortest win that is proved."""
        self.line: list[Turn] = []
        """Of that win, as far as there was time to lay it out; or one turn that keeps the draw."""
        self.advice: Advice | None = None

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def is_from_table(self) -> bool:
        return self._exact.table is not None

    @property
    def safe(self) -> dict[str, int]:
        """The turns within which each player cannot win."""
        rules, safe = self._position.game.rules, list(self._exact.safe)
        if result := self.result:
            # Where wins are shared, one side's does not rule out another's.
            safe = safe if rules.shares_wins and result.win_in else [limits.TURNS] * len(safe)
            for player in self.winners:
                safe[rules.players.index(player)] = max(0, (result.win_in or 0) - 1)
        return {name: safe[side[0]] for name, side in zip(rules.players, rules.sides, strict=True)}

    @property
    def winners(self) -> list[str]:
        game = self._position.game
        return self._position.winners or (game.side(game.players[self.won.attacker]) if self.won else [])

    def steps(self, head_start: float, advising: bool = False) -> Iterator[None]:
        """Work until there is a result, and yield after each piece. Raises `LimitError` if a limit ends it.

        The exact search has the first `head_start` seconds to itself. With `advising`, the guide is asked
        even where the exact search has given up.
        """
        position, budget = self._position, self._budget
        warn_of_ties(position, budget)
        if result := self._exact.at_once():
            self._settle(result)
            return
        self._session.wins(position.ask(position.to_move, 0), budget)  # compiles, before time is shared out
        if self._exact.longest is not None:  # a search to the game's end gains much from the guide's order
            head_start = min(
                head_start, _FIRST_ROUND_SECONDS if self._session.guide.has_learned else _SECONDS_UNGUIDED
            )
        alone, seconds = Budget(head_start, budget), 2 * _FIRST_ROUND_SECONDS
        while alone.remaining and not self.result and not self._exact.is_exhausted:
            self._search(Budget(seconds, alone))
            seconds *= 5
        seconds = max(_FIRST_ROUND_SECONDS, 0 if advising else self.seconds / 3)
        while not self.result:
            budget.check()
            if self._exact.is_exhausted and (self.advice or not advising):
                raise LimitError("neither the search nor a table can go further")
            if advising and seconds > _LONG_ROUND_SECONDS and self._has_ample_time:
                yield from self._practise(Budget(_PRACTICE_SHARE * budget.remaining, budget))
            growth = 3 if seconds < 3 else 1.5
            yield from self._round(
                Budget(None if budget.remaining < growth * seconds else seconds, budget), advising
            )
            seconds *= growth

    def _round(self, time_left: Budget, advising: bool) -> Iterator[None]:
        """Each piece of work has its share of the round, and leaves what it does not need to the rest."""
        guide = self._session.guide
        work: list[tuple[float, Callable[[Budget], None]]] = [(1, self._search)]
        with contextlib.suppress(LimitError):
            guide.prepare(Budget(time_left.remaining / 2, time_left))
            # Where turns are long the exact search soon stalls, and so does the advice.
            advice, proof, search = (2, 70, 15) if self._position.game.rules.has_long_turns else (22, 18, 33)
            if self._exact.longest is not None:  # only this search gains much from a long round
                search *= max(1, int(time_left.remaining / _LONG_ROUND_SECONDS))
            work = [(advice, self._advise), (proof, self._prove), (search, self._search)]
            work += [(advice + 2, self._advise), (3, self._avoid_known_losses)]
            only_orders = self._exact.longest is not None and not advising
            if only_orders:
                work = [(5, self._advise), (10, self._prove), (85, self._search)]
            if only_orders and guide.rounds < ROUNDS_TO_ORDER_MOVES:
                work.insert(0, (1000, partial(self._learn, until=ROUNDS_TO_ORDER_MOVES)))
            elif not guide.is_practised and (
                time_left.remaining > _LEAST_SECONDS_TO_LEARN or guide.rounds < _LEAST_ROUNDS
            ):
                is_new = guide.rounds < _FEW_ROUNDS and not only_orders
                learning = 200 if is_new else min(100, 12 * time_left.remaining)
                work.insert(0, (learning, self._learn))
        while work and not self.result and time_left.remaining:
            share = work[0][0] / sum(weight for weight, _ in work)
            work.pop(0)[1](Budget(share * time_left.remaining, time_left))
            yield

    @property
    def _has_ample_time(self) -> bool:
        return self._position.game.rules.has_long_turns and self._budget.remaining > _AMPLE_SECONDS

    def _practise(self, budget: Budget) -> Iterator[None]:
        """Half-learned weights give far larger proofs, so proving waits. The advice is kept fresh."""
        with contextlib.suppress(LimitError):
            while budget.remaining and not self._session.guide.is_practised:
                self._learn(Budget(_SECONDS_BETWEEN_ADVICE, budget))
                self._advise(Budget(_FIRST_ROUND_SECONDS, self._budget))
                yield

    def _search(self, budget: Budget) -> None:
        if result := self._exact.step(budget.remaining):
            self._settle(result)
        elif (won := self._exact.won) and won != self.won:
            self.won = won
            self._lay_out(winning_turns(self._exact.session, won, self._time_for_a_line()), 1)

    def _learn(self, budget: Budget, until: int | None = None) -> None:
        self._progress(f"learning the game by self-play, round {self._session.guide.rounds:,}")
        self._session.guide.learn(budget, until)

    def _advise(self, budget: Budget) -> None:
        self.advice = self._session.guide.advise(self._position.state, budget)
        self._exact.chances = self.advice.chances

    def _prove(self, budget: Budget) -> None:
        guide, search = self._session.guide, self._long_wins
        while self.advice and (won := search.step(self.advice, self._exact.safe, self.won, budget)):
            self.won = won
            self._exact.note_win(self.won)
            self._lay_out(guided_turns(guide, self.won, self._time_for_a_line()))
            if result := self._exact.result:
                self.result = result
                return

    def _avoid_known_losses(self, budget: Budget) -> None:
        """Where the exact search has found a way to hold out, the advice must hold out as long."""
        position, rules, session = self._position, self._position.game.rules, self._session
        if self.won or not self.advice or not self.advice.line:
            return
        for rival in set(rules.leaders) - set(rules.sides[position.state[MOVER]]):
            held = position.ask(rules.players[rival], self._exact.safe[rival] % limits.TURNS)
            with contextlib.suppress(LimitError):
                if any(wins for _, wins in session.deepen(held.after(*self.advice.line[0]), budget)):
                    escape = next(session.good_turns(held, self._budget), None)
                    self.advice = self.advice._replace(line=[escape] if escape else self.advice.line)

    def _settle(self, result: Result) -> None:
        position, table, self.result = self._position, self._exact.table, result
        game = position.game
        if result.winner is None or result.win_in is None:
            self._lay_out(self._drawing_turns(), 1)
            return
        won = position.ask(game.players[result.winner], result.win_in)
        if won != self.won or not won.after(*sum(self.line, ())).is_won:
            self.won = won
            session = Session(game, TableEngine(game.interpreter, table)) if table else self._exact.session
            self._lay_out(winning_turns(session, won, self._time_for_a_line()))

    def _drawing_turns(self) -> Iterator[Turn]:
        position, table, game = self._position, self._exact.table, self._position.game
        rivals = set(game.rules.leaders) - set(game.rules.sides[position.state[MOVER]])
        if table:
            turns = game.interpreter.turns(position.state)
            yield from (turn for turn, after in turns if table.probe(after) == self.result)
        elif self._exact.longest and len(rivals) == 1 and not position.is_finished:
            held = position.ask(game.players[min(rivals)], self._exact.longest)
            yield from self._exact.session.good_turns(held, self._time_for_a_line())

    def _time_for_a_line(self) -> Budget:
        seconds = max(_SECONDS_FOR_A_TURN, min(self._budget.remaining, 2 + self.seconds))
        return Budget(seconds, self._unstopped)

    def _lay_out(self, turns: Iterator[Turn], most: int | None = None) -> None:
        self.line = []
        with contextlib.suppress(LimitError):
            for turn in islice(turns, most):
                self.line.append(turn)
