"""A quick guess at a position's keys, to steer a composer's local search. No verdict rests on it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from functools import partial

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_model.core.turns import Successor, list_turns
from hive_model.files.game import Game
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.native.extras import Extras
from hive_solver.lemmas.proved import proved_lemmas
from hive_solver.runtime.budget import Budget, LimitError

WIDE_DEFENCE = 4_000
NODES_FOR_A_WIDE_DEFENCE = 25_000
NODES_FOR_A_LAST_TURN = 50
"""The search's ordering finds most winning turns at once."""
KILLERS = 3


def named_moves(turn: Turn) -> Turn:
    """Turns that differ only in moves with no site, such as buying a piece, are guessed alike."""
    return tuple(move for move in turn if move.sites)


class Guesser(NativeEngine):
    """A search that runs out is read as a win if the defence is wide, since refutations come early.

    If it is narrow, a win would have been proved by then. The defence is taken to be one player's turn.
    """

    def __init__(self, game: Game, budget: Budget) -> None:
        super().__init__(game.rules, Extras(partial(proved_lemmas, game)))
        self._budget = budget
        self.killers: list[Turn] = []

    def keys(self, start: Question, defences: float, among: Iterable[Turn] | None = None) -> Iterator[Turn]:
        """Yield the first turns that seem to win, shortest first. `defences` is roughly their number."""

        def successors(state: bytes) -> Iterator[Successor[bytes]]:
            return ((move, after, bool(result)) for move, after, result in self._successors(state, start))

        packed, later, guesses = self._layout.pack(start.state), start.within(start.turns - 1), {}
        ends: Iterable[tuple[Turn, bytes | None]] = list_turns(packed, successors, shortest_first=True)
        if among is not None:
            ends = ((turn, self._played(packed, turn)) for turn in among)
        for turn, end in ends:
            if (core := named_moves(turn)) not in guesses:
                guesses[core] = end is not None and self._seems_won(end, later, defences)
            if guesses[core]:
                yield turn

    def note(self, killer: Turn) -> None:
        self.killers = [killer, *(turn for turn in self.killers if turn != killer)][:KILLERS]

    def _seems_won(self, end: bytes, asked: Question, defences: float) -> bool:
        is_wide = defences > WIDE_DEFENCE
        nodes = NODES_FOR_A_WIDE_DEFENCE if is_wide else int(4 * defences) + 2 * NODES_FOR_A_LAST_TURN
        if (won := self._within(end, asked, 0)) is not None:
            return won
        for killer in self.killers:
            after = self._played(end, killer)
            limit = nodes if is_wide or asked.turns > 1 else NODES_FOR_A_LAST_TURN
            if after and not self._within(after, asked, limit):
                self.note(killer)
                return False
        won = self._within(end, asked, nodes)
        if won is False:
            self.limit_nodes(nodes)
            with contextlib.suppress(LimitError):
                self.note(
                    next(self.good_turns(asked._replace(state=self._layout.unpack(end)), self._budget), ())
                )
        return is_wide if won is None else won

    def _played(self, state: bytes, turn: Turn) -> bytes | None:
        """The state after those of the moves that are legal, if they finish a turn."""
        for wanted in turn:
            if step := self.moves.step(state, wanted):
                state, stops = step
                if stops:
                    return state
        return None

    def _within(self, state: bytes, asked: Question, nodes: int) -> bool | None:
        self.limit_nodes(nodes)
        try:
            return self._ready().wins(state, asked.attacker, asked.turns, self._budget)
        except LimitError:
            self._budget.check()
            return None
