"""Learning the guide's weights by self-play, in rounds whose results depend on the seed alone."""

from __future__ import annotations

import contextlib
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from hive_model.core.rules import MOVER
from hive_solver.engines.guide.guide import Guide, Worker
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.guide.linear import LinearModel
from hive_solver.engines.native.kernels.protocol import STOP
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import first_result

Words = NDArray[np.int64]
_SHARDS = 4
"""Parts of a round that can be played side by side."""
_SAMPLES_A_SHARD = 1500
_TRIALS_A_SHARD = 60
_STARTS_A_SHARD = 400
_FRESH_STARTS = 0.3
"""The share of games from the start. The others go on from a position of an earlier game."""
_VARIED_STARTS = 0.4
_PROOF_COST = 0.05
"""What a defender's turn costs the attacker's preference, if it has as many moves as their first."""


class Learner:
    """Each round is played while the one before it is learned from."""

    def __init__(self, guide: Guide, jobs: int) -> None:
        self._guide, self._jobs = guide, min(jobs, _SHARDS + 1)
        self._workers = [Worker(guide) for _ in range(min(jobs, _SHARDS))]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in self._workers:
            for player, moves in enumerate(_first_move_counts(guide)):
                worker.job.words[words.MOVE_COSTS + player] = int(_PROOF_COST * words.ONE / moves)
            self._idle.put(worker)
        self._start = np.frombuffer(guide.layout.pack(guide.game.rules.start), np.int64)
        self._starts = np.tile(self._start, (_SHARDS, _STARTS_A_SHARD, 1))
        self._unlearned: Words | None = None

    def learn(self, budget: Budget, until: int | None = None) -> None:
        """Play until the budget ends or the guide has had `until` rounds, and cache the weights."""
        running = Budget(None, budget)

        def play_rounds() -> None:
            with threadpool_limits(1), ThreadPoolExecutor(self._jobs) as pool:
                while running.remaining and (until is None or self._guide.rounds < until):
                    self._round(pool, running)

        def stop(signal: int = 1) -> None:
            running.cancel()
            for worker in self._workers:
                worker.job.words[STOP] = signal

        try:
            with contextlib.suppress(LimitError):
                first_result([play_rounds], stop, budget)
        finally:
            stop(0)
            self._guide.save()

    def _round(self, pool: ThreadPoolExecutor, running: Budget) -> None:
        guide, unlearned = self._guide, self._unlearned
        random = np.random.default_rng([guide.seed, guide.rounds, unlearned is None])
        kept = self._starts[:, random.permutation(_STARTS_A_SHARD)]
        starts = np.ascontiguousarray(
            np.where(random.random((*kept.shape[:2], 1)) < _FRESH_STARTS, self._start, kept)
        )
        self._vary_counters(starts, random)
        before, seeds = starts.copy(), random.integers(1 << 62, size=_SHARDS).tolist()
        training = (
            None if unlearned is None else pool.submit(guide.model.train, unlearned, guide.rounds, random)
        )
        samples = np.concatenate(list(pool.map(self._play, starts, seeds)))
        if training:
            training.result()
            if isinstance(guide.model, LinearModel):
                self._tune(pool, guide.model, starts, random)
            guide.rounds += 1
            guide.publish()
        self._unlearned = samples if running.remaining else None
        self._starts = np.where((starts == before).all(2, keepdims=True), kept, starts)

    def _tune(
        self, pool: ThreadPoolExecutor, model: LinearModel, starts: Words, random: np.random.Generator
    ) -> None:
        changes = [model.changes(_TRIALS_A_SHARD, random) for _ in starts]
        seeds = random.integers(1 << 62, size=_SHARDS).tolist()
        results = np.concatenate(list(pool.map(self._try, starts, changes, seeds)))
        model.tune(np.concatenate(changes), results, self._guide.rounds)

    def _try(self, starts: Words, changes: NDArray[np.int32], seed: int) -> Words:
        worker, results = self._idle.get(), np.zeros((len(changes), words.TRIAL_WORDS), np.int64)
        worker.refresh()
        job, weights = worker.job.words, np.array(self._guide.weights.bytes)
        shared, job[words.WEIGHTS], job[words.RANDOM] = job[words.WEIGHTS], weights.ctypes.data, seed
        self._guide.program.function("run_trials", 7)(
            worker.job.address,
            starts.ctypes.data,
            len(changes),
            changes.ctypes.data,
            changes.shape[-1],
            results.ctypes.data,
            worker.arena.address,
        )
        job[words.WEIGHTS] = shared
        self._idle.put(worker)
        return results

    def _play(self, starts: Words, seed: int) -> Words:
        worker, samples = self._idle.get(), np.zeros((_SAMPLES_A_SHARD, words.SAMPLE_WORDS), np.int64)
        worker.refresh()
        worker.job.words[words.RANDOM] = seed
        count = self._guide.program.function("self_play", 6)(
            worker.job.address,
            starts.ctypes.data,
            len(starts),
            samples.ctypes.data,
            len(samples),
            worker.arena.address,
        )
        self._idle.put(worker)
        return samples[:count]

    def _vary_counters(self, starts: Words, random: np.random.Generator) -> None:
        """Some games begin with other counts, so that the guide meets those that it cannot yet earn."""
        guide = self._guide
        variables, settle = guide.game.rules.variables, guide.program.function("settle_start", 2)
        counters = [
            guide.layout.first_word(i) for i, v in enumerate(variables) if v.stored and v.type == "count"
        ]
        if not counters:
            return
        # A shard is full long before its last start.
        for shard, index in np.argwhere(random.random((_SHARDS, _STARTS_A_SHARD // 6)) < _VARIED_STARTS):
            written, word = starts[shard, index].copy(), counters[random.integers(len(counters))]
            written[word] = max(0, written[word] + (-1, 1, 1)[random.integers(3)] * random.geometric(0.25))
            settle(written.ctypes.data, starts[shard, index].ctypes.data)


def _first_move_counts(guide: Guide) -> list[int]:
    """How many moves each player has as their first turn begins; at least 1."""
    interpreter, state = guide.game.interpreter, guide.game.rules.start
    counts = [1] * len(guide.game.players)
    for _ in counts:
        counts[state[MOVER]] = max(1, len(interpreter.legal_moves(state)))
        state = next((after for _, after in interpreter.turns(state)), state)
    return counts
