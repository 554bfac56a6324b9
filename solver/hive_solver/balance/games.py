"""Games from the start, and their tally."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from random import Random
from typing import Literal, NamedTuple

from hive_model.core.rules import MOVER
from hive_solver.balance.choosing import Chooser
from hive_solver.balance.racing import Racers
from hive_solver.engines.guide.guide import Guide
from hive_solver.engines.native.kernels.protocol import WINNER


class PlayedGame(NamedTuple):
    """It is stored as JSON, so its sequences may be lists."""

    ending: Literal["win", "draw", "unfinished"]
    winners: Sequence[int]
    turns: int
    """Of all players together."""
    uses: Sequence[int]
    """How often each of `Rules.kinds` was played."""
    digest: str
    """Of the moves, to count the games that differ."""


def play_games(
    guide: Guide, playouts: Sequence[int], seed: int, numbers: range, most_turns: int
) -> list[PlayedGame]:
    """`playouts` are each player's for one turn. A game depends on the seed and on its number alone."""
    chooser = Chooser(guide, max(playouts))
    return [_play(guide, chooser, playouts, Random(f"{seed} {number}"), most_turns) for number in numbers]


def _play(
    guide: Guide, chooser: Chooser, playouts: Sequence[int], chance: Random, most_turns: int
) -> PlayedGame:
    rules, interpreter, layout = guide.game.rules, guide.game.interpreter, guide.layout
    state, packed, is_over = rules.start, layout.pack(rules.start), interpreter.is_finished(rules.start)
    uses, digest, seen, turns = [0] * len(rules.kinds), blake2b(digest_size=8), Counter([packed]), 0
    is_drawn, players = False, Racers(guide, chooser) if guide.is_race else chooser
    while not (is_over or is_drawn) and turns < most_turns:
        choice = players.search(packed, state[MOVER], playouts[state[MOVER]], chance)
        if choice is None:  # stuck; or else the turn is too long for the guide
            is_drawn = not interpreter.legal_moves(state)
            break
        for move in guide.turn_in(choice.record):
            uses[move.kind] += 1
        digest.update(packed := choice.state)
        state, is_over, turns = layout.unpack(packed), bool(choice.result & WINNER), turns + 1
        seen[packed] += 1
        is_drawn = bool(rules.repetition and seen[packed] >= rules.repetition.times)
    winners = sorted(interpreter.winners(state) or ())
    ending: Literal["win", "draw", "unfinished"] = (
        "win" if winners else "draw" if is_over or is_drawn else "unfinished"
    )
    return PlayedGame(ending, winners, turns, uses, digest.hexdigest())
