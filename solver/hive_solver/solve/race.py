"""`auto` for games with turns of many moves: machine code and a constraint solver, side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property, reduce
from typing import TypeVar

from hive_model.game import Game
from hive_model.rules import Move, State, Turn
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.engine import Engine
from hive_solver.solve.engines import native_engine

T = TypeVar("T")
HEAD_START_SECONDS = 0.3
"""Most questions are over before a solver could even be loaded."""


class Race:
    """Its name is that of the engine that settled the latest question."""

    def __init__(self, game: Game, jobs: int) -> None:
        self._game, self._native = game, native_engine(game, max(1, jobs - 1))
        self.name = self._native.name

    @cached_property
    def _solver(self) -> Engine:
        from hive_solver.symbolic.engine import SymbolicEngine

        return SymbolicEngine(self._game, "z3", helper=native_engine(self._game))

    def legal_moves(self, state: State) -> list[Move]:
        return self._native.legal_moves(state)

    def wins(self, state: State, attacker: int, turns: int, budget: Budget) -> bool:
        engine, won = self._first(lambda engine, limit: engine.wins(state, attacker, turns, limit), budget)
        self.name = engine.name
        return won

    def good_turns(self, state: State, attacker: int, turns: int, budget: Budget) -> Iterator[Turn]:
        """The engine that finds one first goes on to list the rest."""

        def begin(engine: Engine, limit: Budget) -> Turn | None:
            return next(engine.good_turns(state, attacker, turns, limit), None)

        engine, first = self._first(begin, budget)
        if first is not None:
            yield first
            play = self._game.interpreter.play
            reached = reduce(play, first, state)
            yield from (
                t
                for t in engine.good_turns(state, attacker, turns, budget)
                if reduce(play, t, state) != reached
            )

    def _first(self, ask: Callable[[Engine, Budget], T], budget: Budget) -> tuple[Engine, T]:
        self._native.prepare(budget)
        try:
            return self._native, ask(self._native, Budget(HEAD_START_SECONDS, budget))
        except LimitError:
            budget.check()
        shared, engines = Budget(None, budget), (self._native, self._solver)
        with ThreadPoolExecutor(len(engines)) as pool:
            try:
                runs = {pool.submit(ask, engine, shared): engine for engine in engines}
                for run in as_completed(runs):
                    if not isinstance(run.exception(), LimitError):
                        break
                return runs[run], run.result()
            finally:
                shared.cancel()
