"""Engines by name, and `auto`. The constraint engines are imported only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TypeVar

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_model.files.game import Game
from hive_model.files.plans import Plan
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.protocol import Engine
from hive_solver.lemmas.proved import proved_lemmas, repeat_warnings
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.threads import first_result

T = TypeVar("T")
ENGINES = ("auto", "search", "z3", "cpsat")
HEAD_START_SECONDS = 0.3
"""Most questions are over before a solver could even be loaded."""


def make_engine(name: str, game: Game, jobs: int = 1, megabytes: int | None = None) -> Engine:
    if name not in ENGINES:
        raise InputError(f"{quoted(name)} is not an engine", None, nearest(name, ENGINES))
    if name in ("z3", "cpsat"):
        return _constraint_engine(game, name)
    if name == "search" or not game.rules.has_long_turns:
        return native_engine(game, jobs, megabytes=megabytes)
    return Race(game, jobs, megabytes)


def native_engine(
    game: Game, jobs: int = 1, plan: Plan | None = None, megabytes: int | None = None
) -> NativeEngine:
    repeat_warnings(game)
    return NativeEngine(game.rules, Extras(partial(proved_lemmas, game), plan), max(1, jobs), megabytes)


def _constraint_engine(game: Game, backend: str, helper: Engine | None = None) -> Engine:
    from hive_solver.engines.refinement.engine import ConstraintEngine

    return ConstraintEngine(game, backend, helper)


class Race:
    """`auto` where turns are long: the search beside Z3. It takes the name of the one that answered last."""

    def __init__(self, game: Game, jobs: int, megabytes: int | None) -> None:
        self._game, self._megabytes = game, megabytes
        self._native = native_engine(game, jobs - 1, megabytes=megabytes)
        self.name = self._native.name

    @cached_property
    def _solver(self) -> Engine:
        return _constraint_engine(self._game, "z3", native_engine(self._game, megabytes=self._megabytes))

    def legal_moves(self, state: State) -> list[Move]:
        return self._native.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        engine, won = self._first(lambda engine, limit: engine.wins(question, limit), budget)
        self.name = engine.name
        return won

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        """The engine that finds one first goes on to list the rest."""
        engine, first = self._first(lambda own, limit: next(own.good_turns(question, limit), None), budget)
        if first is not None:
            yield first
            reached = question.after(*first).state
            yield from (t for t in engine.good_turns(question, budget) if question.after(*t).state != reached)

    def _first(self, ask: Callable[[Engine, Budget], T], budget: Budget) -> tuple[Engine, T]:
        def answer(engine: Engine, limit: Budget) -> tuple[Engine, T]:
            return engine, ask(engine, limit)

        self._native.prepare(budget)
        try:
            return answer(self._native, Budget(HEAD_START_SECONDS, budget))
        except LimitError:
            budget.check()
        shared = Budget(None, budget)
        calls = [partial(answer, engine, shared) for engine in (self._native, self._solver)]
        return first_result(calls, shared.cancel, budget)
