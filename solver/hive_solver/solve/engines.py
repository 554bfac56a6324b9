"""Engines by name. Each is imported only when it is asked for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from hive_model.errors import InputError, nearest, quoted
from hive_model.game import Game
from hive_model.plans import Plan
from hive_solver.solve.engine import Engine

if TYPE_CHECKING:
    from hive_solver.native.engine import NativeEngine

ENGINES = ("auto", "search", "z3", "cpsat")


def make_engine(name: str, game: Game, jobs: int = 1) -> Engine:
    if name not in ENGINES:
        raise InputError(f"{quoted(name)} is not an engine", None, nearest(name, ENGINES))
    if name in ("z3", "cpsat"):
        from hive_solver.symbolic.engine import SymbolicEngine

        return SymbolicEngine(game, name)
    if name == "search" or not game.rules.has_long_turns:
        return native_engine(game, jobs)
    from hive_solver.solve.race import Race

    return Race(game, jobs)


def native_engine(game: Game, jobs: int = 1, plan: Plan | None = None) -> NativeEngine:
    from hive_solver.lemmas.proved import proved_lemmas
    from hive_solver.native.engine import NativeEngine
    from hive_solver.native.guidance import Guidance

    return NativeEngine(game.rules, Guidance(partial(proved_lemmas, game), plan), max(1, jobs))
