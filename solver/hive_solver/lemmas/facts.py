"""Small facts about all states of a game, proved once by CaDiCaL and kept in the cache."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from hive_model.core.rules import Rules
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

if TYPE_CHECKING:
    from hive_solver.sat.circuit import Lit
    from hive_solver.sat.lowering import Lowering

_CONFLICTS = 100_000


def is_proved(name: str, rules: Rules, exception: Callable[[Lowering], Lit], budget: Budget) -> bool:
    """Whether the literal can never hold. A fact that is too hard counts as false."""
    entry = cache.entry_name("fact", name, rules.fingerprint)
    if (known := cache.load(entry)) is not None:
        return bool(known[0])
    from hive_solver.sat.lowering import Lowering
    from hive_solver.sat.solver import Solver

    lowering = Lowering(rules)
    solver = Solver(lowering.circuit, "cadical")
    solver.require(exception(lowering))
    proved = solver.attempt(budget, _CONFLICTS) is False
    cache.store(entry, bytes([proved]))
    return proved
