"""One hard puzzle on a cluster: each first turn is a task."""

from __future__ import annotations

import time
import uuid
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

import distributed

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_model.core.turns import Successor, list_turns
from hive_model.files.game import Game
from hive_solver.engines.portfolio import make_engine, native_engine
from hive_solver.positions.symmetry import permuted, symmetries_of
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.cluster import Cluster

dask: Any = distributed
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


def _wins(engine: str, game: Game, asked: tuple[State, int, int], seconds: float, event: str) -> bool:
    budget = _RemoteBudget(seconds, dask.Event(event, client=dask.get_client()))
    return make_engine(engine, game).wins(Question(game.interpreter, *asked), budget)


class SplitEngine:
    """Hands each first turn of a hard question to the cluster. Easy or very wide ones stay here."""

    def __init__(self, cluster: Cluster, engine: str, game: Game) -> None:
        self._cluster, self._engine, self._game = cluster, engine, game
        self._local = make_engine(engine, game)
        self._known: dict[Question, bool] = {}
        self.name = self._local.name

    def legal_moves(self, state: State) -> list[Move]:
        return self._local.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        if question.is_settled:
            return question.is_won
        try:
            return self._local.wins(question, Budget(_LOCAL_SECONDS, budget))
        except LimitError:
            budget.check()
        if not (choices := self._first_turns(question)):
            return self._local.wins(question, budget)
        return (next(self._split(question, choices, budget), None) is not None) == question.attacking

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        try:
            return iter(list(self._local.good_turns(question, Budget(_LOCAL_SECONDS, budget))))
        except LimitError:
            budget.check()
        choices = self._first_turns(question)
        return self._split(question, choices, budget) if choices else self._local.good_turns(question, budget)

    def _split(self, root: Question, choices: list[tuple[Turn, State]], budget: Budget) -> Iterator[Turn]:
        rules, name = self._game.rules, f"hive-solve-{uuid.uuid4().hex}"
        mappings = symmetries_of(rules, root.state)  # mirror images are one question
        images = ([after, *(permuted(rules, after, m) for m in mappings)] for _, after in choices)
        questions = [root.reached(min(alike), True) for alike in images]
        runs: dict[Question, Any] = {}
        try:
            for index, question in enumerate(questions):  # in a fixed order, so that the key never varies
                if question not in self._known:
                    for later in () if runs else questions[index:]:
                        if later not in self._known and later not in runs:
                            runs[later] = self._cluster.submit(
                                _wins, self._engine, self._game, later[1:], budget.remaining, name
                            )
                    self._known[question] = self._cluster.result(runs[question], budget)
                if self._known[question] == root.attacking:
                    yield choices[index][0]
        finally:
            if runs and self._cluster.client.status == "running":
                dask.Event(name, client=self._cluster.client).set()
                self._cluster.client.cancel(list(runs.values()))

    def _first_turns(self, question: Question) -> list[tuple[Turn, State]]:
        """The mover's turns; none if they are too many, or if the answer does not follow from theirs.

        It does not where, inside the turn, the attacker can go out, or the mover get stuck or loop.
        """
        interpreter = question.interpreter
        if question.is_settled:
            return []
        if not self._game.rules.has_long_turns:
            moves = native_engine(self._game).ordered_moves(question)
            ends = {interpreter.play(question.state, move): (move,) for move in reversed(moves)}
            return [(turn, after) for after, turn in reversed(ends.items())]
        inside: dict[State, list[Successor[State]]] = {}

        def successors(state: State) -> list[Successor[State]]:
            is_open = len(inside) < _MOST_ROOT_TURNS and not question.reached(state, False).is_settled
            inside[state] = list(interpreter.successors(state)) if is_open else []
            return inside[state]

        turns = list(islice(list_turns(question.state, successors), _MOST_ROOT_TURNS + 1))
        graph = {state: [after for _, after, stops in own if not stops] for state, own in inside.items()}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError:
            return []
        return turns if all(inside.values()) and len(turns) <= _MOST_ROOT_TURNS else []
