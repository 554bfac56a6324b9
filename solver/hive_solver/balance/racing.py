"""Players for a race. Each sets a deadline for their own win, and tries other deadlines by playouts.

The guide scores a turn by the turns that are left. Asked afresh each time, it puts the win off for ever.
"""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from hive_model.core.rules import MOVER
from hive_solver.balance.choosing import Aim, Choice, Chooser
from hive_solver.engines.guide.guide import Guide
from hive_solver.engines.guide.kernels.protocol import HORIZON
from hive_solver.engines.native.kernels.protocol import WINNER

_URGENT_TURNS = 4
"""A rival who seems to win so soon is played against, whatever one's own deadline."""
_DISCOUNT = 0.97


class _Candidate(NamedTuple):
    aim: Aim
    seed: int


class Racers:
    """All the players of one game."""

    def __init__(self, guide: Guide, chooser: Chooser) -> None:
        self._guide, self._rules, self._chooser = guide, guide.game.rules, chooser
        self._deadlines = [0] * len(self._rules.players)
        """For the first member of each side: the turns left for its win, or 0 if it has set none."""

    def search(self, state: bytes, mover: int, playouts: int, chance: Random) -> Choice | None:
        """Sequential halving: the worse half of the candidates is dropped after each round of playouts."""
        aims = [self._usual_aim(state, mover, self._deadlines), self._chooser.aim(state)]
        others = [Aim(side, turns) for side in self._rules.leaders for turns in range(1, HORIZON + 1)]
        rounds = playouts.bit_length() // 2
        aims = list(dict.fromkeys([*aims, *chance.sample(others, len(others))])) if rounds else aims
        candidates = (
            _Candidate(aims[index % len(aims)], chance.getrandbits(62)) for index in range(1 << rounds)
        )
        totals = dict.fromkeys(candidates, 0.0)
        for _ in range(rounds):
            for _ in range(max(1, playouts // rounds // len(totals))):
                seed = chance.getrandbits(62)  # one for all, so that luck does not choose between them
                for candidate in totals:
                    totals[candidate] += self._playout(state, mover, candidate, seed)
            totals = dict(sorted(totals.items(), key=lambda pair: -pair[1])[: len(totals) // 2])
        [best] = totals
        return self._play(state, mover, best, self._deadlines)

    def _usual_aim(self, state: bytes, mover: int, deadlines: list[int]) -> Aim:
        nearest, left = self._chooser.aim(state), deadlines[self._rules.sides[mover][0]]
        is_threat = not self._rules.are_allies(nearest.attacker, mover) and nearest.turns <= _URGENT_TURNS
        return nearest if not left or nearest.turns < left or is_threat else Aim(mover, left)

    def _play(self, state: bytes, mover: int, candidate: _Candidate, deadlines: list[int]) -> Choice | None:
        side, (attacker, turns) = self._rules.sides[mover], candidate.aim
        deadlines[side[0]] = turns - 1 if attacker in side else 0
        return self._chooser.glance(state, *candidate)

    def _playout(self, state: bytes, player: int, first: _Candidate, seed: int) -> float:
        """1 for the player's win and -1 for a loss, and less for each turn until then."""
        deadlines, unpack = list(self._deadlines), self._guide.layout.unpack
        choice = self._play(state, player, first, deadlines)
        for turn in range((HORIZON + 2) * len(deadlines)):
            if choice is None:
                break
            reached = unpack(state := choice.state)
            if choice.result & WINNER:
                winners = self._guide.game.interpreter.winners(reached)
                return (1 if player in winners else -1) * _DISCOUNT**turn if winners else 0
            aim = self._usual_aim(state, reached[MOVER], deadlines)
            choice = self._play(state, reached[MOVER], _Candidate(aim, seed + turn), deadlines)
        return 0
