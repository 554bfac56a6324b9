"""Players for repeatable games: a guide with a fixed amount of self-play, and work counted in playouts."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from hive_model.core.rules import MOVER, State, Turn
from hive_model.files.game import Game
from hive_solver.engines.guide.guide import Guide, Worker, word_at
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.guide.learning import Learner
from hive_solver.engines.native.kernels.protocol import ATTACKER
from hive_solver.runtime.budget import Budget

ROUNDS = 300
_SEED = 1
"""Not that of `analyse`, whose weights depend on the time that it has been given."""
_guides: dict[str, Guide] = {}


class Style(NamedTuple):
    """How a turn is chosen."""

    noise: float
    """The most that is added at random to a position's score, where 1 is a whole goal."""
    horizon: int | None = None
    """Race for one's own goal, looking so many turns ahead. None plays for or against the likeliest win."""


class _FixedGuide(Guide):
    def save(self) -> None:
        """Learning that was cut short would go on differently from an unbroken run, so it is not kept."""
        if self.rounds == ROUNDS:
            super().save()


def fixed_guide(game: Game, budget: Budget, jobs: int = 1) -> Guide:
    """The guide after exactly `ROUNDS` rounds of self-play, which are played once and cached."""
    if game.rules.fingerprint not in _guides:
        guide = _FixedGuide(game, budget, _SEED)
        if guide.rounds < ROUNDS:
            Learner(guide, jobs).learn(budget, ROUNDS)
            budget.check()
        _guides[game.rules.fingerprint] = guide
    return _guides[game.rules.fingerprint]


def chosen_turn(guide: Guide, state: State, style: Style, seed: int) -> Turn:
    """The guide's turn, with no search. It is empty if the mover cannot finish one."""
    worker, function, packed = _worker(guide), guide.program.function, guide.layout.pack(state)
    job, arena = worker.job, worker.arena
    turns = function("choose_aim", 2)(job.address, packed)
    if style.horizon:
        job.words[ATTACKER], turns = state[MOVER], style.horizon
    job.words[words.NOISE], job.words[words.NOISE_SEED] = int(style.noise * words.ONE), seed
    arena.words[words.ROOM] = 1
    first, rest = (arena.address + function("list_bytes", 1)(records) for records in (0, 1))
    function("propose_turns", 6)(job.address, packed, 1, turns, arena.address, rest)
    return guide.turn_in(first) if word_at(arena.address, words.COUNT) else ()


@cache
def _worker(guide: Guide) -> Worker:
    worker = Worker(guide)
    worker.refresh()
    return worker
