"""The guide's turn, at a glance or after a tree search. Thought is counted in playouts, never in seconds."""

from __future__ import annotations

import ctypes
from random import Random
from typing import NamedTuple

from hive_solver.engines.guide.guide import Guide, Worker, word_at
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.native.kernels.protocol import ATTACKER
from hive_solver.engines.native.memory import Block

NOISE = 0.03
"""The most that is added at random to the worth of a turn, where a win is 1. It makes games differ."""
_LISTED_TURNS = 16
"""No playout adds more to the tree."""


class Aim(NamedTuple):
    """The win that a turn is played for, or against."""

    attacker: int
    turns: int


class Choice(NamedTuple):
    record: int
    """Its address, which holds until the next choice."""
    state: bytes
    """After the turn, packed."""
    result: int
    """What the machine's `play` returned for the last move."""


class Chooser:
    """It plays for whoever is to move. One thread at a time may use it."""

    def __init__(self, guide: Guide, most_playouts: int) -> None:
        self._worker, function = Worker(guide), guide.program.function
        self._aim, self._propose = function("choose_aim", 2), function("propose_turns", 6)
        self._grow, list_bytes = function("grow_tree", 4), function("list_bytes", 1)
        self._first, self._record_bytes = list_bytes(0), list_bytes(1) - list_bytes(0)
        self._room = list_bytes(1024) + most_playouts * list_bytes(_LISTED_TURNS)
        self._tree = Block(self._room + list_bytes(1024))
        self._state_at = 8 * (words.SCORES + len(guide.game.players))
        self._worker.refresh()

    def aim(self, state: bytes) -> Aim:
        """The win that seems nearest; or the mover's, as far off as the guide sees."""
        turns = self._aim(self._worker.job.address, state)
        return Aim(self._worker.job.words[ATTACKER], turns)

    def glance(self, state: bytes, aim: Aim, seed: int) -> Choice | None:
        """None if no turn can be finished."""
        job, arena = self._worker.job, self._worker.arena
        job.words[words.NOISE], job.words[words.NOISE_SEED] = int(NOISE * words.ONE), seed
        job.words[ATTACKER], arena.words[words.ROOM], record = aim.attacker, 1, arena.address + self._first
        self._propose(job.address, state, 1, aim.turns, arena.address, record + self._record_bytes)
        return self._choice(record, state) if arena.words[words.COUNT] else None

    def _choice(self, record: int, before: bytes) -> Choice:
        return Choice(
            record, ctypes.string_at(record + self._state_at, len(before)), word_at(record, words.PLAYED)
        )

    def search(self, state: bytes, mover: int, playouts: int, chance: Random) -> Choice | None:
        if not playouts:
            return self.glance(state, self.aim(state), chance.getrandbits(62))
        job, root = self._worker.job, self._tree.address
        self._tree.bytes[: self._state_at + len(state)] = bytes(self._state_at) + state
        job.words[words.TREE_NEXT] = root + self._first + self._record_bytes
        job.words[words.TREE_END], job.words[words.RANDOM] = root + self._room, chance.getrandbits(62)
        self._grow(job.address, root, playouts, self._worker.arena.address)
        turns = word_at(root, words.CHILDREN)
        records = [turns + self._first + self._record_bytes * i for i in range(word_at(turns, words.COUNT))]
        most = max((word_at(record, words.VISITS) for record in records), default=0)

        def worth(record: int) -> tuple[int, bool, float]:
            """First a seen win or loss, then whether it was tried enough, then its mean result."""
            score, visits = word_at(record, words.SCORES + mover), word_at(record, words.VISITS)
            mean = (word_at(record, words.TOTAL) + score) / (visits + 1) / words.ONE
            return score * (abs(score) > words.SETTLED), 2 * visits >= most, mean + NOISE * chance.random()

        return self._choice(max(records, key=worth), state) if records else None
