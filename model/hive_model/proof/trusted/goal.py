"""What a strategy has to achieve: that the attacker wins in time, or does not."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hive_model.proof.trusted.folding import FALSE, TRUE, join, make
from hive_model.proof.trusted.play import Play
from hive_model.proof.trusted.terms import Term


class Lemma(NamedTuple):
    """Where it `holds` in an unfinished game, the player cannot win within so many turns."""

    player: int
    turns: int
    holds: Term


class Goal:
    """`turns` are those that the attacker has left; in the proof of a draw, infinitely many.

    Where the attacker is `helped`, a winning strategy chooses every move, and one against it chooses none.
    """

    def __init__(
        self, play: Play, attacker: int, winning: bool, lemmas: Sequence[Lemma] = (), helped: bool = False
    ) -> None:
        self.helped = helped
        self.play, self.attacker, self.winning, self._lemmas = play, attacker, winning, lemmas
        self.won = play.rules.won[attacker]
        self._side = play.rules.sides[attacker]
        self.over = make("or", play.rules.finished, join("and", (play.rules.out[p] for p in self._side)))
        self.hopeless = cache(self._hopeless)

    def counts(self, mover: int) -> bool:
        """The end of this player's turn uses up one of the attacker's."""
        return mover in self._side

    def plays(self, mover: int) -> bool:
        """The strategy chooses this player's moves."""
        return (self.helped or mover in self._side) == self.winning

    def settled(self, turns: float) -> Term:
        return TRUE if turns <= 0 else self.over

    def failed(self, turns: float) -> Term:
        """The question is settled against the strategy."""
        return make("and", self.settled(turns), make("not", self.won)) if self.winning else self.won

    def _hopeless(self, turns: float) -> Term:
        """A lemma gives the strategy what it needs."""
        cover = (m.holds for m in self._lemmas if m.player in self._side and m.turns >= turns)
        return FALSE if self.winning else join("or", cover)
