"""One hard puzzle on a cluster: each first turn is a task."""

from __future__ import annotations

import time
import uuid
from collections.abc import Iterator
from itertools import islice
from typing import Any

from hive_model.game import Game
from hive_model.rules import MOVER, Move, State, Turn
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.cluster import Cluster
from hive_solver.solve.engines import make_engine, native_engine
from hive_solver.symmetry import permuted, symmetries_of

_LOCAL_SECONDS = 0.2
_POLL_SECONDS = 0.2
_MOST_ROOT_TURNS = 2000


class _RemoteBudget(Budget):
    """Also runs out when the question that the task belongs to is settled."""

    def __init__(self, seconds: float, settled: Any) -> None:
        super().__init__(seconds)
        self._settled, self._asked = settled, time.monotonic()

    @property
    def remaining(self) -> float:
        if time.monotonic() > self._asked + _POLL_SECONDS:
            self._asked = time.monotonic()
            if self._settled.is_set():
                self.cancel()
        return super().remaining


def _wins(
    engine: str, game: Game, state: State, attacker: int, turns: int, seconds: float, event: str
) -> bool:
    import distributed

    dask: Any = distributed
    budget = _RemoteBudget(seconds, dask.Event(event, client=dask.get_client()))
    return make_engine(engine, game).wins(state, attacker, turns, budget)


class SplitEngine:
    """Hands each first turn of a hard question to the cluster. Easy or very wide ones stay here."""

    def __init__(self, cluster: Cluster, engine: str, game: Game) -> None:
        self._cluster, self._engine, self._game = cluster, engine, game
        self._local = make_engine(engine, game)
        self._known: dict[tuple[State, int, int], bool] = {}
        self.name = self._local.name

    def legal_moves(self, state: State) -> list[Move]:
        return self._local.legal_moves(state)

    def wins(self, state: State, attacker: int, turns: int, budget: Budget) -> bool:
        if (
            self._game.interpreter.winner(state) is not None
            or not turns
            or self._game.interpreter.is_out(state, attacker)
        ):
            return self._game.interpreter.winner(state) == attacker
        try:
            return self._local.wins(state, attacker, turns, Budget(_LOCAL_SECONDS, budget))
        except LimitError:
            budget.check()
        good = next(self._split(state, attacker, turns, budget), None)
        stuck = not self.legal_moves(state)
        return not stuck and (good is not None) == (state[MOVER] == attacker)

    def good_turns(self, state: State, attacker: int, turns: int, budget: Budget) -> Iterator[Turn]:
        try:
            found = list(self._local.good_turns(state, attacker, turns, Budget(_LOCAL_SECONDS, budget)))
        except LimitError:
            budget.check()
            yield from self._split(state, attacker, turns, budget)
        else:
            yield from found

    def _split(self, state: State, attacker: int, turns: int, budget: Budget) -> Iterator[Turn]:
        import distributed

        dask: Any = distributed
        choices = self._first_turns(state, attacker, turns)
        if len(choices) > _MOST_ROOT_TURNS or not turns:
            yield from self._local.good_turns(state, attacker, turns, budget)
            return
        attacking, name = state[MOVER] == attacker, f"hive-solve-{uuid.uuid4().hex}"
        rules = self._game.rules
        mappings = symmetries_of(rules, state)  # mirror images are one question
        images = ([after, *(permuted(rules, after, m) for m in mappings)] for _, after in choices)
        questions = [(min(alike), attacker, turns - attacking) for alike in images]
        runs: dict[tuple[State, int, int], Any] = {}
        try:
            for index, question in enumerate(questions):  # in a fixed order, so that the key never varies
                if question not in self._known:
                    for later in () if runs else questions[index:]:
                        if later not in self._known and later not in runs:
                            runs[later] = self._cluster.submit(
                                _wins, self._engine, self._game, *later, budget.remaining, name
                            )
                    while not runs[question].done():
                        budget.check()
                        time.sleep(0.005)
                    self._known[question] = runs[question].result()
                if self._known[question] == attacking:
                    yield choices[index][0]
        finally:
            if runs and self._cluster.client.status == "running":
                dask.Event(name, client=self._cluster.client).set()
                self._cluster.client.cancel(list(runs.values()))

    def _first_turns(self, state: State, attacker: int, turns: int) -> list[tuple[Turn, State]]:
        interpreter = self._game.interpreter
        if self._game.rules.has_long_turns:
            return list(islice(interpreter.turns(state), _MOST_ROOT_TURNS + 1))
        moves = native_engine(self._game).ordered_moves(state, attacker, turns)
        ends = {interpreter.play(state, move): (move,) for move in reversed(moves)}
        return [(turn, after) for after, turn in reversed(ends.items())]
