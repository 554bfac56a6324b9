"""The judge of played positions in games with wide turns. It guesses first, and proves what looks sound."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_solver.analysis.session import Session
from hive_solver.analysis.study import skipped
from hive_solver.compose.judge import COOKED, NO_WIN, TOO_FAST, Judge
from hive_solver.compose.killers import KillerEngine
from hive_solver.compose.played import turn_width
from hive_solver.compose.quality import FEW, Appraisal
from hive_solver.compose.recipe import Recipe
from hive_solver.engines.native.guesses import WIDE_DEFENCE, Guesser, named_moves
from hive_solver.positions.plausible import plausible_turn

WIDEST_DEFENCE, WIDEST_LATER_TURN, WIDEST_PAIR = 500_000, 2e7, 3e10
"""Roughly, the ways to play all the defence's turns, the attacker's next, and the two together."""
CHEAP_LATER_TURN = 500_000
FEW_KEYS = 8
GUESSES_COUNTED, GUESSES_AGAINST_A_NARROW_DEFENCE, NARROW_DEFENCE = 12, 40, 500
LEAST_NODES, NODES_A_DEFENCE, NODES_A_LATER_TURN = 400_000, 60, 0.3
NODES_AGAINST_A_WIDE_DEFENCE = 12_000_000


class WideJudge(Judge):
    keys_counted = 2

    def __init__(self, recipe: Recipe, seconds: float | None) -> None:
        super().__init__(recipe, seconds)
        self._exact, self._guesser = KillerEngine(self.engine), Guesser(self.game, self.budget)
        self._session = Session(self.game, self._exact, forgets=True)
        self._widths = cache(self._measure)

    @property
    def nodes_visited(self) -> int:
        return self.engine.nodes_visited + self._guesser.nodes_visited

    def too_wide(self, state: State) -> bool:
        defence, later = self._widths(state)
        if defence > WIDEST_DEFENCE or later > WIDEST_LATER_TURN or defence * later > WIDEST_PAIR:
            return True
        return super().too_wide(state)

    def cheapness(self, state: State) -> float:
        """From 0 to 1. Each refutation lists the attacker's next turn."""
        return min(1.0, CHEAP_LATER_TURN / self._widths(state)[1]) ** 2

    def likely_keys(self, state: State) -> list[Turn]:
        """Of a position that has been scored."""
        return self._keys.get(state, [])

    def begin(self, state: State) -> None:
        """Before a new game's position is scored: give the guesses a first defence to try."""
        self._guesser.note(plausible_turn(self.game.interpreter, skipped(self.game, state)))

    def needs_a_move(self, state: State) -> bool:
        """It seems that ending the turn at once would not do."""
        study, start = self._study(state)
        closers = [(move,) for move in study.moves(start) if self.game.rules.kinds[move.kind].ends_turn]
        return not any(
            self._guesser.keys(start, self._widths(state)[0], (c for c in closers if not c[0].sites))
        )

    def is_promising(self, state: State, changed: State) -> bool:
        """The change seems to keep a key, and to remove a cook if there were any."""
        if not 0 < len(keys := self.likely_keys(state)) <= FEW_KEYS:
            return True
        kept = list(self._guesser.keys(self._study(changed)[1], self._widths(state)[0], keys))
        return bool(kept) and (len(kept) < len(keys) or len(keys) == 1)

    def _measure(self, state: State) -> tuple[float, float]:
        reply, turns = skipped(self.game, state), self.recipe.win_in - 1
        defence, later = (turn_width(self.game, self.engine, s) for s in (reply, skipped(self.game, reply)))
        return min(defence, WIDEST_DEFENCE + 1) ** min(turns, 20), later if turns else 1

    def _nodes_for(self, state: State) -> int:
        defence, later = self._widths(state)
        least = NODES_AGAINST_A_WIDE_DEFENCE if defence > WIDE_DEFENCE else LEAST_NODES
        return self.node_limit + int(least + NODES_A_DEFENCE * defence + NODES_A_LATER_TURN * later)

    def _distinct_guesses(self, start: Question) -> Iterator[Turn]:
        """Yield the likely keys that do more than add to a shorter one."""
        found: list[set[Move]] = []
        for key in self._guesser.keys(start, self._widths(start.state)[0]):
            moves = set(key if self.recipe.unique == "turn" else named_moves(key))
            if not any(earlier == moves for earlier in found):
                found.append(moves)
                yield key

    def _score(self, state: State) -> float:
        study, start = self._study(state)
        if start.turns > 1 and study.wins(start.within(1)):
            return TOO_FAST
        is_narrow = self._widths(state)[0] <= NARROW_DEFENCE
        most = GUESSES_AGAINST_A_NARROW_DEFENCE if is_narrow else GUESSES_COUNTED
        keys = self._keys[state] = list(islice(self._distinct_guesses(start), most))
        if not keys:
            return NO_WIN
        if len(keys) > 1 or not named_moves(keys[0]):
            self.rejected["there is more than one key"] += 1
            return COOKED + (0 if len(keys) == most else 1 / max(2, len(keys)))
        if start.turns == 2 and not self.recipe.keep_dull:
            look_alikes = Appraisal(study, start).look_alikes(start, keys[0])
            if look_alikes < FEW:
                self.rejected["every turn is the obvious one"] += 1
                return COOKED + 0.3 + 0.15 * look_alikes  # about as far from a puzzle as one with a cook
        self._exact.killers = list(self._guesser.killers)
        # Themes need only the key to be proved, which costs far less than refuting every other turn.
        is_themed = self.recipe.themes and study.answers(start, keys[0])
        if is_themed and (reason := self._off_theme(Appraisal(study, start, keys[0]))):
            self.rejected[reason] += 1
            return COOKED + 0.5
        return super()._score(state)
