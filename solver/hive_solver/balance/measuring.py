"""Measuring sets of rules. The work is cut into tasks, and the cache keeps each result for a later run."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from hive_model.files.game import Game
from hive_model.spec.nodes import Node
from hive_solver.balance.figures import Balance, summary
from hive_solver.balance.forced import Proved, forced_result
from hive_solver.balance.games import PlayedGame, play_games
from hive_solver.balance.training import guide_with, learned_weights, weights_entry
from hive_solver.balance.variants import Variant
from hive_solver.engines.guide.features import is_race
from hive_solver.runtime import cache
from hive_solver.runtime.workers import ordered_map

GAMES, ROUNDS, MOST_TURNS, NODES = 1000, 150, 200, 10_000_000
MOST_PLAYOUTS = 100_000
_PLAYOUTS, _PLAYOUTS_IN_A_RACE = 64, 8
"""In a race each playout is a whole guided game; elsewhere it is one look at the network."""
_MORE_THOUGHT = 4
_GAMES_FOR_ONE_WITH_MORE_THOUGHT = 10
_GAMES_A_TASK = 25


@dataclass(frozen=True)
class Settings:
    games: int = GAMES
    seed: int = 0
    playouts: int | None = None
    rounds: int = ROUNDS
    most_turns: int = MOST_TURNS
    nodes: int = NODES
    thought: bool = True

    def __post_init__(self) -> None:
        for name, least, most in (
            ("games", 1, 1_000_000),
            ("playouts", 0, MOST_PLAYOUTS),
            ("rounds", 1, 100_000),
            ("most_turns", 1, 100_000),
            ("nodes", 0, 10**12),
        ):
            if (value := getattr(self, name)) is not None:
                Node.of(value, label=name).integer(least, most)


class _Games(NamedTuple):
    playouts: tuple[int, ...]
    seed: int
    numbers: range
    most_turns: int


class _Proof(NamedTuple):
    nodes: int


def balance(
    game: Game,
    *,
    games: int = GAMES,
    seed: int = 0,
    playouts: int | None = None,
    rounds: int = ROUNDS,
    most_turns: int = MOST_TURNS,
    nodes: int = NODES,
    thought: bool = True,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Balance:
    """Self-play from the start. The figures depend on neither `jobs` nor `scheduler`."""
    settings = Settings(games, seed, playouts, rounds, most_turns, nodes, thought)
    [found] = measure([Variant(game, game.changed_options)], settings, jobs, scheduler)
    return found


def measure(
    variants: Sequence[Variant],
    settings: Settings,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Iterator[Balance]:
    """Yield each variant's figures in order. On a cluster, later guides are learned meanwhile."""
    rounds, games = settings.rounds, [variant.game for variant in variants]
    known = [cache.load(weights_entry(game, rounds)) for game in games]
    unlearned = [game for game, weights in zip(games, known, strict=True) if weights is None]

    def report(done: int) -> None:
        progress(f"learning by self-play, round {done} of {rounds}")

    learn = partial(learned_weights, rounds=rounds)
    learned = ordered_map(
        learn if scheduler else partial(learn, jobs=jobs, progress=report), unlearned, scheduler=scheduler
    )
    for variant, kept in zip(variants, known, strict=True):
        progress("learning by self-play")
        weights = next(learned) if kept is None else bytes(kept)
        if kept is None:
            cache.store(weights_entry(variant.game, rounds), weights)
        yield _measured(variant, weights, settings, jobs, scheduler, progress)


def _measured(
    variant: Variant,
    weights: bytes,
    settings: Settings,
    jobs: int,
    scheduler: str | None,
    progress: Callable[[str], None],
) -> Balance:
    game, usual = variant.game, _PLAYOUTS_IN_A_RACE if is_race(variant.game.rules) else _PLAYOUTS
    playouts = usual if settings.playouts is None else settings.playouts
    more = _MORE_THOUGHT * playouts if playouts > 1 else usual

    def match(thinkers: Sequence[int], games: int) -> list[_Games]:
        seats = tuple(more if player in thinkers else playouts for player in range(len(game.players)))
        parts = (range(games)[first : first + _GAMES_A_TASK] for first in range(0, games, _GAMES_A_TASK))
        return [_Games(seats, settings.seed, numbers, settings.most_turns) for numbers in parts]

    fewer = -(-settings.games // _GAMES_FOR_ONE_WITH_MORE_THOUGHT)
    even, proof = match((), settings.games), _Proof(settings.nodes)
    uneven = {side: match(game.rules.sides[side], fewer) for side in game.rules.leaders if settings.thought}
    tasks: list[_Games | _Proof] = [proof, *even, *(task for own in uneven.values() for task in own)]
    names = {
        task: cache.entry_name("balance", game.rules.fingerprint, settings.rounds, task) for task in tasks
    }
    results = {task: json.loads(bytes(kept)) for task in tasks if (kept := cache.load(names[task]))}
    left = [task for task in tasks if task not in results]
    progress("looking for a forced win" if proof in left else "playing")
    work = partial(_perform, game, weights)
    done = ordered_map(work, left, jobs=min(jobs, len(left)), scheduler=scheduler if left else None)
    for result, task in zip(done, left, strict=True):
        results[task] = result
        cache.store(names[task], json.dumps(result).encode())
        progress(f"playing, {len(results) / len(tasks):.0%} done")

    def played(own: list[_Games]) -> list[PlayedGame]:
        return [PlayedGame(*one) for task in own for one in results[task]]

    return summary(
        game,
        played(even),
        {side: played(own) for side, own in uneven.items()},
        more,
        Proved(*results[proof]),
        options=variant.options,
        playouts=playouts,
        rounds=settings.rounds,
        seed=settings.seed,
    )


def _perform(game: Game, weights: bytes, task: _Games | _Proof) -> Any:
    guide = guide_with(game, weights)
    return forced_result(guide, task.nodes) if isinstance(task, _Proof) else play_games(guide, *task)
