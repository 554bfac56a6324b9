"""The guide's weights in a race: least-squares rows that predict an attacker's margin after N turns."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from hive_solver.engines.guide.kernels.protocol import (
    HORIZON,
    MOST_FEATURES,
    ONE,
    SAMPLE_GROUP,
    SAMPLE_ROW,
    TARGETS,
)

_MEMORY = 400_000
"""About how many of its latest samples a row is fitted to."""
_RIDGE = 3.0
_LEVEL_WEIGHT = 0.02
_SCALE = 16 * ONE
_CHANGE = 0.012
_RATE, _ROUNDS_TO_HALVE_THE_RATE = 0.01, 150
_TUNING_DECAY = 0.001
_TYPICAL_GAIN = ONE / 5
_STEPS = np.arange(HORIZON)
_SMOOTHING = np.linalg.cholesky(0.7 ** np.abs(_STEPS[:, None] - _STEPS))


class LinearModel:
    """Each row has two fits. The margin is fitted to the samples as they are.

    The preference, which ranks moves, is fitted mainly to the differences between games from the same start.
    What merely goes with a good position would otherwise pass for what makes one. The attacker's
    preference is then tuned on the results of trials, since a good fit need not be a good player.
    """

    def __init__(self, features: int, players: int, seed: int) -> None:
        self._features = features
        self.memory = np.zeros((2 * HORIZON * players, 2, features + 4, features + 1))
        self._moments, self._weights = self.memory[:, :, :-2], self.memory[:, :, -2]
        self._tuning = self.memory[:, :, -1]

    def packed(self) -> bytes:
        rows = np.zeros((len(self._weights), 2, MOST_FEATURES + 1), np.int32)
        scaled = np.rint(np.clip(_SCALE * (self._weights + self._tuning), -(2**30), 2**30))
        rows[..., : self._features], rows[..., -1] = scaled[..., :-1], scaled[..., -1]
        return rows.tobytes()

    def train(self, samples: NDArray[np.int64], rounds: int, random: np.random.Generator) -> None:
        samples = samples[np.lexsort((samples[:, SAMPLE_GROUP], samples[:, SAMPLE_ROW]))]
        rows, firsts = np.unique(samples[:, SAMPLE_ROW], return_index=True)
        for row, own in zip(rows, np.split(samples, firsts[1:]), strict=False):
            self._fit(row, own, rounds)

    def changes(self, count: int, random: np.random.Generator) -> NDArray[np.int32]:
        """Random changes to an attacker's rows: alike in near rows, smaller for features that vary more."""
        squares = np.einsum("rii->i", self._moments[1::2, 1, :-2, :-1])
        spreads = np.sqrt(np.abs(squares / (self._moments[1::2, 0, -2, -1].sum() + 1)))
        noise = _SMOOTHING @ random.standard_normal((count, HORIZON, self._features))
        return np.asarray(_SCALE * _CHANGE / (spreads + 0.5) * noise, np.int32)

    def tune(self, changes: NDArray[np.int32], results: NDArray[np.int64], rounds: int) -> None:
        """A step of an evolution strategy: toward the changes that gained, and away from those that lost."""
        attackers, turns, gains = results.T
        rate = _RATE / (1 + rounds / _ROUNDS_TO_HALVE_THE_RATE)
        pulls = rate * np.tanh(gains / _TYPICAL_GAIN)[:, None] * (turns[:, None] > _STEPS)
        self._tuning *= 1 - _TUNING_DECAY
        for attacker, rows in enumerate(self._tuning[1::2, 1, :-1].reshape(-1, HORIZON, self._features)):
            own = attackers == attacker
            rows += np.einsum("tr,trf->rf", pulls[own], changes[own]) / _SCALE

    def _fit(self, row: int, samples: NDArray[np.int64], rounds: int) -> None:
        inputs = self._features + 1
        table = np.ones((len(samples), inputs + 2), np.float32)
        table[:, : inputs - 1] = samples.view(np.int8)[:, : inputs - 1]
        table[:, inputs:] = samples[:, TARGETS : TARGETS + 2] / ONE
        _, firsts, sizes = np.unique(samples[:, SAMPLE_GROUP], return_index=True, return_counts=True)
        sums = np.add.reduceat(table, firsts).astype(np.float64)
        total = (table.T @ table).astype(np.float64)
        within = total - (sums / sizes[:, None]).T @ sums
        # Early samples come from poor play, so they are forgotten sooner.
        self._moments[row] *= 1 - min(0.5, max(len(samples) / _MEMORY, 2 / (rounds + 1)))
        for part, moments in enumerate((total, within + _LEVEL_WEIGHT * total)):
            self._moments[row, part] += moments[[*range(inputs), inputs + part], :inputs]
        if rounds < 8 or (rounds + row) % 4 == 0:
            products = self._moments[row, :, :-1] + np.diag([*[_RIDGE] * self._features, 1e-3])
            self._weights[row] = np.linalg.solve(products, self._moments[row, :, -1, :, None])[..., 0]
