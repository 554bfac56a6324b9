"""Engines by name, and `auto`. The constraint engines are imported only when they are asked for."""

from __future__ import annotations

import contextlib
from functools import cache, partial

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.files.game import Game
from hive_model.files.plans import Plan
from hive_solver.engines.guide.engine import GuidedEngine
from hive_solver.engines.native.engine import NativeEngine, Tables
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.protocol import Engine, Proposer
from hive_solver.engines.race import Race
from hive_solver.engines.tables.material import tables_folder
from hive_solver.lemmas.proved import proved_lemmas, repeat_warnings

ENGINES = ("auto", "search", "z3", "cpsat")


def make_engine(
    name: str, game: Game, jobs: int = 1, megabytes: int | None = None, guide: GuidedEngine | None = None
) -> Engine:
    if name not in ENGINES:
        raise InputError(f"{quoted(name)} is not an engine", None, nearest(name, ENGINES))
    if name in ("z3", "cpsat"):
        return _constraint_engine(game, name)
    if name == "search" or not game.rules.has_long_turns:
        return native_engine(game, jobs, megabytes=megabytes, probes=True)
    solver = cache(lambda: _constraint_engine(game, "z3", native_engine(game, megabytes=megabytes)))
    return Race(native_engine(game, jobs - 1, megabytes=megabytes), solver, guide)


def native_engine(
    game: Game, jobs: int = 1, plan: Plan | None = None, megabytes: int | None = None, probes: bool = False
) -> NativeEngine:
    """With `probes` it uses the tables on disk, and so the nodes that it visits depend on which there are."""
    repeat_warnings(game)
    extras = Extras(partial(proved_lemmas, game), plan)
    return NativeEngine(
        game.rules,
        extras,
        max(1, jobs),
        megabytes,
        lambda: _stored_tables(game, megabytes) if probes else None,
    )


def _stored_tables(game: Game, megabytes: int | None) -> Tables | None:
    with contextlib.suppress(OSError, RuntimeError):
        if tables_folder(game.rules).is_dir():
            from hive_solver.engines.tables.probing import StoredTables

            return StoredTables(game, megabytes)
    return None


def guided_engine(game: Game, jobs: int = 1, megabytes: int | None = None) -> GuidedEngine:
    helper = cache(partial(native_engine, game, megabytes=megabytes))
    return GuidedEngine(
        game, lambda proposer: _constraint_engine(game, "cadical", helper(), proposer), jobs, megabytes
    )


def _constraint_engine(
    game: Game, backend: str, helper: Engine | None = None, proposer: Proposer | None = None
) -> Engine:
    from hive_solver.engines.refinement.engine import ConstraintEngine

    return ConstraintEngine(game, backend, helper, proposer)
