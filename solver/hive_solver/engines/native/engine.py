"""The `search` engine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from typing import Protocol

from hive_model.core.question import Question
from hive_model.core.rules import Move, Rules, State, Turn
from hive_model.core.turns import Successor, list_turns
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels.protocol import ENDED, OVERFLOWED, TOO_LARGE, WINNER
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.long_turns import LongTurnSearch, Place, Step
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.mirrors import mirror_list
from hive_solver.engines.native.moves import NativeMoves
from hive_solver.engines.native.searcher import Searcher
from hive_solver.engines.native.threads import limit_error
from hive_solver.runtime.budget import Budget

WORK_BEFORE_TABLES = 100_000
"""Nodes. A smaller search is over before a table is opened; unpacking some takes ten times as long."""


class Tables(Protocol):
    def wins(self, question: Question) -> bool | None:
        """None where no table holds the position."""

    def unpack_near(self, question: Question, budget: Budget) -> int:
        """The address of a list of indexes for the kernel, or 0."""


class NativeEngine:
    """Under a plan, a win is a real win and its absence means nothing. One thread at a time may call it."""

    name = "search"

    def __init__(
        self,
        rules: Rules,
        extras: Extras,
        threads: int = 1,
        megabytes: int | None = None,
        tables: Callable[[], Tables | None] = lambda: None,
    ) -> None:
        self._megabytes, self._tables = megabytes, cache(tables)
        self._rules, self._extras, self._threads = rules, extras, threads
        self._layout = StateLayout(rules)
        self._after = Block(8 * self._layout.words)
        self._searcher: Searcher | None = None

    @cached_property
    def moves(self) -> NativeMoves:
        return NativeMoves(self._rules)

    def _ready(self, budget: Budget | None = None) -> Searcher:
        if self._searcher is None:
            program = compiled("search", self._rules, self._extras, budget or Budget())
            self._searcher = Searcher(program, self._rules, self._threads, self._megabytes)
        return self._searcher

    def prepare(self, budget: Budget | None = None) -> None:
        """Compiles or loads the search now, so that no shorter budget has to pay for it."""
        self._ready(budget)

    def limit_nodes(self, nodes: int) -> None:
        """Limit the nodes that later calls visit in all. On one thread the count is repeatable."""
        self._ready().node_limit = nodes

    @property
    def nodes_visited(self) -> int:
        """The nodes visited so far."""
        return self._ready().nodes_visited

    def ordered_moves(self, question: Question) -> list[Move]:
        return [move for move, _, _ in self._successors(self._layout.pack(question.state), question)]

    def legal_moves(self, state: State) -> list[Move]:
        return self.moves.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        start = Place(self._layout.pack(question.state), question.turns)
        return self._search(question, budget, start).wins(start)

    def _search(self, question: Question, budget: Budget, root: Place | None = None) -> LongTurnSearch:
        searcher = self._ready(budget)

        def asked(place: Place) -> Question:
            return question._replace(state=self._layout.unpack(place.state), turns=place.turns)

        def kernel(place: Place) -> bool:
            if (known := self._look_up(partial(asked, place), budget)) is not None:
                return known
            if place is root and not self._extras.plan:  # a plan may be lopsided
                mirrors = partial(mirror_list, self._rules, question.state)
                return searcher.wins(place.state, question.attacker, place.turns, budget, mirrors)
            return searcher.wins(place.state, question.attacker, place.turns, budget)

        def steps(place: Place) -> Iterator[Step]:
            here = asked(place)
            for _, state, result in self._successors(place.state, here):
                after = here.reached(self._layout.unpack(state), bool(result & ENDED))
                won = after.is_won if after.is_settled else None
                yield Step(Place(state, after.turns), bool(result & ENDED), won)

        return LongTurnSearch(kernel, steps, lambda place: self._is_attacking(asked(place)), budget)

    def _is_attacking(self, question: Question) -> bool:
        """The mover plays for the attacker's win."""
        return question.attacking

    def _look_up(self, ask: Callable[[], Question], budget: Budget) -> bool | None:
        """The answer, if a table holds it. Otherwise a long search is given the tables that it may reach."""
        searcher = self._ready(budget)
        if searcher.nodes_visited < WORK_BEFORE_TABLES or not (tables := self._tables()):
            return None
        if (question := ask()).is_settled:
            return None
        known = tables.wins(question)
        if known is None and searcher.nodes_visited >= 10 * WORK_BEFORE_TABLES:
            searcher.probe(0)  # the old list may be dropped
            searcher.probe(tables.unpack_near(question, budget))
        return known

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        search, attacking = self._search(question, budget), self._is_attacking(question)

        def successors(place: Place) -> Iterator[Successor[Place]]:
            for move, after, result in self._successors(place.state, question):
                yield move, Place(after, turns_after[bool(result & ENDED)]), bool(result)

        def is_good(place: Place) -> bool:
            return search.wins(place) == attacking

        turns_after = [question.reached(question.state, ended).turns for ended in (False, True)]
        if question.turns or not attacking:
            start = Place(self._layout.pack(question.state), question.turns)
            yield from (turn for turn, _ in list_turns(start, successors, is_good))

    def _successors(self, state: bytes, question: Question) -> Iterator[tuple[Move, bytes, int]]:
        searcher = self._ready()
        for code in searcher.ordered_codes(state, question.attacker, question.turns):
            result = searcher.make_move(state, code, self._after.address)
            if result & OVERFLOWED:
                raise limit_error(TOO_LARGE)
            yield self._layout.move(code), bytes(self._after.bytes), result & (WINNER | ENDED)
