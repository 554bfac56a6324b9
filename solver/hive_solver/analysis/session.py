"""One game's engines, tables and findings, kept from question to question."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.core.rules import State, Turn
from hive_model.files.game import Game
from hive_solver.engines.guide.engine import GuidedEngine
from hive_solver.engines.portfolio import guided_engine, make_engine
from hive_solver.engines.protocol import Engine
from hive_solver.runtime.budget import Budget

if TYPE_CHECKING:
    from hive_solver.engines.native.placement import PlacementSearch
    from hive_solver.engines.tables.tables import Tables

_MOST_FINDINGS = 100_000
_UNBOUNDED = limits.TURNS + 1


class Bounds(NamedTuple):
    """What is proved of one player in one state."""

    safe: int = 0
    """There is no win within so many turns."""
    within: int = _UNBOUNDED
    """There is a win within so many turns."""


class Session:
    """Every command asks through one. One thread at a time may ask, and any may call `stop`.

    `megabytes` caps each table of the search, and of endings. A session that `forgets` keeps no findings:
    under a plan they would be false, and under a node limit they would make the count depend on history.
    """

    def __init__(
        self,
        game: Game,
        engine: str | Engine = "auto",
        jobs: int = 1,
        megabytes: int | None = None,
        forgets: bool = False,
    ) -> None:
        self.game, self.jobs, self.megabytes, self._forgets = game, jobs, megabytes, forgets
        self.engine = (
            make_engine(engine, game, jobs, megabytes, self.guide) if isinstance(engine, str) else engine
        )
        self._findings: dict[tuple[State, int], Bounds] = {}
        self._running = Budget()
        self._placement: PlacementSearch | None = None

    @cached_property
    def tables(self) -> Tables:
        from hive_solver.engines.tables.tables import Tables

        return Tables(self.game, self.megabytes, self.jobs)

    @cached_property
    def guide(self) -> GuidedEngine:
        return guided_engine(self.game, self.jobs, self.megabytes)

    def placement_search(self, budget: Budget) -> PlacementSearch:
        from hive_solver.engines.native.placement import PlacementSearch

        self._placement = self._placement or PlacementSearch(self.game, self.jobs, self.megabytes, budget)
        return self._placement

    def budget(self, seconds: float | None = None) -> Budget:
        """A deadline that `stop` also ends."""
        if self._running.is_out_of_memory:
            self._running = Budget()
        return Budget(seconds, self._running)

    def stop(self) -> None:
        """End the work that is under way, as if its time had run out. Later questions are not affected."""
        running, self._running = self._running, Budget()
        running.cancel()

    def bounds(self, question: Question) -> Bounds:
        return self._findings.get((question.state, question.attacker), Bounds())

    def note(self, question: Question, wins: bool) -> None:
        """Keep a proved answer."""
        if len(self._findings) >= _MOST_FINDINGS:
            self._findings.clear()
        safe, within = self.bounds(question)
        found = (
            Bounds(safe, min(within, question.turns)) if wins else Bounds(max(safe, question.turns), within)
        )
        if not self._forgets:
            self._findings[question.state, question.attacker] = found

    def wins(self, question: Question, budget: Budget) -> bool:
        safe, within = self.bounds(question)
        if 0 < question.turns <= safe or question.turns >= within:
            return question.turns >= within
        wins = self.engine.wins(question, budget)
        self.note(question, wins)
        return wins

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        return self.engine.good_turns(question, budget)

    def deepen(self, question: Question, budget: Budget) -> Iterator[tuple[int, bool]]:
        """Yield the answer for 1 turn, then 2 and so on, up to the first win or the question's turns."""
        for turns in range(1, question.turns + 1):
            yield turns, (wins := self.wins(question.within(turns), budget))
            if wins:
                return
