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


class LinearModel:
    """Each row has two fits. The margin is fitted to the samples as they are.

    The preference, which ranks moves, is fitted mainly to the differences between games from the same start.
    What merely goes with a good position would otherwise pass for what makes one.
    """

    def __init__(self, features: int, players: int, seed: int) -> None:
        self._features = features
        self.memory = np.zeros((2 * HORIZON * players, 2, features + 3, features + 1))
        self._moments, self._weights = self.memory[:, :, :-1], self.memory[:, :, -1]

    def packed(self) -> bytes:
        rows = np.zeros((len(self._weights), 2, MOST_FEATURES + 1), np.int32)
        scaled = np.rint(np.clip(16 * ONE * self._weights, -(2**30), 2**30))
        rows[..., : self._features], rows[..., -1] = scaled[..., :-1], scaled[..., -1]
        return rows.tobytes()

    def train(self, samples: NDArray[np.int64], rounds: int, random: np.random.Generator) -> None:
        samples = samples[np.lexsort((samples[:, SAMPLE_GROUP], samples[:, SAMPLE_ROW]))]
        rows, firsts = np.unique(samples[:, SAMPLE_ROW], return_index=True)
        for row, own in zip(rows, np.split(samples, firsts[1:]), strict=False):
            self._fit(row, own, rounds)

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
