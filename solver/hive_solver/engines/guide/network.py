"""The guide's weights: a small neural network for each mover, and its training."""

from __future__ import annotations

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from hive_solver.engines.guide.kernels.protocol import (
    CHANCES,
    FIRST_LAYER,
    FIRST_LAYER_SCALE,
    MOST_FEATURES,
    ONE,
    OUTPUTS,
    SAMPLE_ROW,
    SAMPLE_WINNERS,
    SECOND_LAYER,
    TARGETS,
)

Floats = NDArray[np.float32]
_RATE, _ROUNDS_TO_HALVE_THE_RATE = 0.002, 300
_KEPT_ROUNDS = 24
_WEIGHT_DECAY = 0.05
_AVERAGING = 0.005
"""Play uses a running average of the weights, which is less noisy than they are."""
_BATCH = 256
_CHANCE_WEIGHT = 0.03
"""The chances are only reported, so they may not cost the scores much of the network."""
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.999


class Network:
    """Two hidden layers with ReLU, trained by Adam. All that training needs is in one array, `memory`."""

    def __init__(self, memory: Floats, features: int, players: int, seed: int) -> None:
        self._features, self._players = features, players
        shapes = _shapes(features)
        sizes = [rows * columns for rows, columns in shapes]
        self.memory = memory
        rows = self.memory[: 5 * sum(sizes)].reshape(5, -1)
        self._weights, self._gradient, self._average, self._mean_gradient, self._mean_square = rows
        self._centre, self._spread = self.memory[5 * sum(sizes) : -1].reshape(2, -1)
        self._layers, self._gradients, self._averages = (
            [
                part.reshape(shape)
                for part, shape in zip(np.split(row, np.cumsum(sizes)[:-1]), shapes, strict=True)
            ]
            for row in rows[:3]
        )
        random = np.random.default_rng(seed)
        for layer, gain in zip(self._layers, (1.0, 1.4, 0.1), strict=True):  # the last row holds the biases
            layer[:-1] = random.normal(0, gain / len(layer) ** 0.5, layer[:-1].shape)
        self._spread[:], self._average[:] = 4, self._weights

    def packed(self) -> bytes:
        """As `evaluate` reads it, with the scaling of inputs and outputs folded into the weights."""
        first, second, last = self._averages
        scaled = first[:-1] / self._spread[:, None]
        rows = np.zeros((MOST_FEATURES, FIRST_LAYER), np.int32)
        rows[: self._features] = np.rint(np.clip(scaled * FIRST_LAYER_SCALE, -(2**30), 2**30))
        biases = (first[-1] - self._centre @ scaled) * FIRST_LAYER_SCALE
        floats = (biases, second[:-1] / FIRST_LAYER_SCALE, second[-1], last * ONE)
        return rows.tobytes() + b"".join(part.astype(np.float32).tobytes() for part in floats)

    def train(self, samples: NDArray[np.int64], rate: float) -> None:
        """One pass over samples as the self-play kernel writes them."""
        inputs = samples.view(np.int8)[:, : self._features].astype(np.float32)
        if not self.memory[-1] and len(samples):
            self._centre[:], self._spread[:] = inputs.mean(0), inputs.std(0) + 0.7
        inputs -= self._centre
        inputs /= self._spread
        scores = (samples[:, TARGETS : TARGETS + self._players] / ONE).astype(np.float32)
        winners = samples[:, SAMPLE_WINNERS, None]
        wins = (winners >> np.arange(self._players) & 1).astype(np.float32)
        weights = (_CHANCE_WEIGHT * (winners >= 0)).astype(np.float32)
        for first in range(0, len(samples), _BATCH):
            part = slice(first, first + _BATCH)
            self._step(inputs[part], scores[part], wins[part], weights[part], rate)

    def _step(self, inputs: Floats, scores: Floats, wins: Floats, weights: Floats, rate: float) -> None:
        activations = [inputs]
        for layer in self._layers:
            outputs = activations[-1] @ layer[:-1] + layer[-1]
            activations.append(np.maximum(outputs, 0))
        error, chances = np.zeros_like(outputs), slice(CHANCES, CHANCES + self._players)
        error[:, : self._players] = outputs[:, : self._players] - scores
        error[:, chances] = weights * (0.5 + 0.5 * np.tanh(outputs[:, chances] / 2) - wins)
        for index in reversed(range(len(self._layers))):
            np.matmul(activations[index].T, error, out=self._gradients[index][:-1])
            self._gradients[index][-1] = error.sum(0)
            if index:
                error = (error @ self._layers[index][:-1].T) * (activations[index] > 0)
        self.memory[-1] += 1
        steps = float(self.memory[-1])
        # The small constants keep the means of idle weights from becoming denormal, which is very slow.
        self._mean_gradient += (1 - _MOMENTUM) * (self._gradient + 1e-12 - self._mean_gradient)
        self._mean_square += (1 - _SQUARES_MOMENTUM) * (self._gradient**2 + 1e-8 - self._mean_square)
        step = rate * (1 - _SQUARES_MOMENTUM**steps) ** 0.5 / (1 - _MOMENTUM**steps)
        self._weights -= step * self._mean_gradient / np.sqrt(self._mean_square)
        self._weights *= 1 - rate * _WEIGHT_DECAY
        self._average += max(_AVERAGING, 10 / (10 + steps)) * (self._weights - self._average)


class NetworkModel:
    """A network for each mover, trained on the latest samples and on some from the rounds before."""

    def __init__(self, features: int, players: int, seed: int) -> None:
        self.memory = np.zeros(
            (players, 5 * sum(map(math.prod, _shapes(features))) + 2 * features + 1), np.float32
        )
        self._networks = [
            Network(memory, features, players, 8 * seed + player) for player, memory in enumerate(self.memory)
        ]
        self._earlier: deque[NDArray[np.int64]] = deque(maxlen=_KEPT_ROUNDS)

    def packed(self) -> bytes:
        return b"".join(network.packed() for network in self._networks)

    def train(self, samples: NDArray[np.int64], rounds: int, random: np.random.Generator) -> None:
        again = [own[random.integers(len(own), size=len(own) // len(self._earlier))] for own in self._earlier]
        self._earlier.append(samples)
        batch = np.concatenate([samples, *again])
        for player, network in enumerate(self._networks):
            own = random.permutation(np.flatnonzero(batch[:, SAMPLE_ROW] == player))
            network.train(batch[own], _RATE / (1 + rounds / _ROUNDS_TO_HALVE_THE_RATE))


def _shapes(features: int) -> list[tuple[int, int]]:
    return [(features + 1, FIRST_LAYER), (FIRST_LAYER + 1, SECOND_LAYER), (SECOND_LAYER + 1, OUTPUTS)]
