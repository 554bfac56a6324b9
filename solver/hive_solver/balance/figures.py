"""What `balance` reports, and the statistics behind it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import NormalDist, fmean, median_low
from typing import Any

from hive_model.files.game import Game
from hive_solver.balance.forced import Proved
from hive_solver.balance.games import PlayedGame

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Balance:
    """One set of rules. `forced` and `safe` are proved; the rest is what these players did."""

    game: str
    options: dict[str, Any]
    """Those that were chosen or varied."""
    games: int
    wins: dict[str, int]
    """A team's win counts for each member."""
    draws: int
    unfinished: int
    turns: float
    """The mean length of a game, in turns of all players together."""
    forced: dict[str, Any] | None
    """`{winner, within}`, if a forced win from the start was found."""
    safe: dict[str, int]
    """The turns within which each player cannot force a win."""
    shares: dict[str, dict[str, float]]
    """For each player `{share, low, high}`: their wins among all games, with its 95% interval."""
    length: dict[str, int]
    """`{least, median, most}`, in turns."""
    moves: dict[str, dict[str, float]]
    """For each player and kind of move, its uses in a game."""
    distinct: int
    """The games that differ. If they are few, the players have little choice and the shares say little."""
    thought: dict[str, dict[str, Any]]
    """For each side's first player: `{games, playouts, share, low, high, gain}` when it alone thinks more."""
    playouts: int
    rounds: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def interval(count: int, games: int) -> tuple[float, float, float]:
    """The share, and the ends of Wilson's 95% interval, which holds near 0 and 1 too."""
    share, pull = count / games, _Z**2 / games
    spread = _Z * math.sqrt(share * (1 - share) / games + pull / games / 4)
    low, high = ((share + pull / 2 + sign * spread) / (1 + pull) for sign in (-1, 1))
    return share, max(0.0, low), min(1.0, high)


def gain(more: tuple[float, float, float], usual: tuple[float, float, float]) -> str:
    """`more`, `less` or `unclear`, by Newcombe's 95% interval for the difference of two shares."""
    difference = more[0] - usual[0]
    if difference > math.hypot(more[0] - more[1], usual[2] - usual[0]) + 1e-9:
        return "more"
    return "less" if -difference > math.hypot(more[2] - more[0], usual[0] - usual[1]) + 1e-9 else "unclear"


def _share(played: Sequence[PlayedGame], player: int) -> tuple[float, float, float]:
    return interval(sum(player in one.winners for one in played), len(played))


def _written(share: tuple[float, float, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in zip(("share", "low", "high"), share, strict=True)}


def summary(
    game: Game,
    played: Sequence[PlayedGame],
    thoughtful: Mapping[int, Sequence[PlayedGame]],
    more_playouts: int,
    proved: Proved,
    **settings: Any,
) -> Balance:
    """`thoughtful` has, for each side, the games in which it had `more_playouts`."""
    players, lengths = game.players, [one.turns for one in played]
    endings, uses = Counter(one.ending for one in played), {name: Counter[str]() for name in players}
    for index, kind in enumerate(game.rules.kinds):
        uses[players[kind.player]][kind.name] += sum(one.uses[index] for one in played)
    return Balance(
        games=len(played),
        wins={name: sum(index in one.winners for one in played) for index, name in enumerate(players)},
        draws=endings["draw"],
        unfinished=endings["unfinished"],
        turns=round(fmean(lengths), 2),
        forced=None if proved.winner is None else {"winner": players[proved.winner], "within": proved.within},
        safe=dict(zip(players, proved.safe, strict=True)),
        shares={name: _written(_share(played, index)) for index, name in enumerate(players)},
        length={"least": min(lengths), "median": median_low(lengths), "most": max(lengths)},
        moves={
            name: {move: round(count / len(played), 3) for move, count in own.items()}
            for name, own in uses.items()
        },
        distinct=len({one.digest for one in played}),
        thought={
            players[side]: {"games": len(own), "playouts": more_playouts}
            | _written(_share(own, side))
            | {"gain": gain(_share(own, side), _share(played, side))}
            for side, own in thoughtful.items()
        },
        game=game.spec.reference,
        **settings,
    )
