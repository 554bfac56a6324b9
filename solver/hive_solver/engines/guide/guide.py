"""One game's guide: its machine code and its weights."""

from __future__ import annotations

import ctypes
from functools import partial

import numpy as np

from hive_model.core.rules import Turn
from hive_model.files.game import Game
from hive_solver.engines.guide.features import Features, is_race
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.guide.linear import LinearModel
from hive_solver.engines.guide.network import NetworkModel
from hive_solver.engines.guide.store import weights_entry
from hive_solver.engines.native import placement, runner
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels import protocol
from hive_solver.engines.native.layout import CASE_BITS, StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.lemmas.proved import proved_lemmas
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

_ARENA_BYTES = 64 << 20


def word_at(address: int, index: int) -> int:
    return ctypes.c_int64.from_address(address + 8 * index).value


class Worker(runner.Worker):
    """What one thread needs to run the guide's kernels."""

    def __init__(self, guide: Guide) -> None:
        slack = guide.program.function("list_bytes", 1)(1024) + 16 * guide.game.rules.most_moves
        super().__init__(words.GUIDE_JOB_WORDS, _ARENA_BYTES + slack)
        self._guide, self._version = guide, -1
        self._memos = Block(words.MEMO_BYTES * len(guide.game.players))
        self.job.words[protocol.ARENA_END] = self.arena.end - slack
        self._gains = Block(8 * len(guide.game.rules.kinds) + 8 << CASE_BITS + 2 * guide.layout.site_bits)
        self.job.words[words.GAINS] = self._gains.address
        self.job.words[words.MEMOS] = self._memos.address

    def refresh(self) -> None:
        """Take up the guide's latest weights."""
        if self._version != self._guide.version:
            self._version, self._weights = self._guide.version, self._guide.weights
            self._memos.bytes[:] = bytes(len(self._memos.bytes))
            self.job.words[words.WEIGHTS] = self._weights.address


class Guide:
    def __init__(self, game: Game, budget: Budget, seed: int = 0) -> None:
        self.game, self.seed, self.layout = game, seed, StateLayout(game.rules)
        extras = Extras(partial(proved_lemmas, game))
        writers = f"{__package__}.scoring", placement.__name__
        self.program = compiled(f"{__package__}.kernels.guide", game.rules, extras, budget, *writers)
        features, players = len(Features(game.rules).values), len(game.players)
        self.is_race = is_race(game.rules)
        self.model = (LinearModel if self.is_race else NetworkModel)(features, players, seed)
        self.rounds = self.version = 0
        """Rounds of self-play so far; changes of the weights in this process."""
        self._entry = weights_entry(game, seed)
        if kept := cache.load(self._entry):
            self.restore(kept)
        self.publish()

    def turn_in(self, record: int) -> Turn:
        """The moves of the record at this address."""
        first = record + 8 * (words.SCORES + len(self.game.players) + self.layout.words)
        codes = (ctypes.c_uint32 * word_at(record, words.LENGTH)).from_address(first)
        return tuple(map(self.layout.move, codes))

    def restore(self, kept: bytes | memoryview) -> None:
        self.rounds, memory = int.from_bytes(kept[:8], "little"), self.model.memory
        memory[:] = np.frombuffer(kept[8:], memory.dtype).reshape(memory.shape)

    def dump(self) -> bytes:
        return self.rounds.to_bytes(8, "little") + self.model.memory.tobytes()

    def save(self) -> None:
        cache.store(self._entry, self.dump())

    def publish(self) -> None:
        """Make the model's present weights those that workers take up."""
        weights = Block(len(packed := self.model.packed()))
        weights.bytes[:] = packed
        self.weights, self.version = weights, self.version + 1
