"""A game's rules compiled with some conditions. A goal is the index of one of them."""

from __future__ import annotations

from collections.abc import Sequence

from hive_model.core.errors import InputError
from hive_model.core.ir import Expr
from hive_model.core.rules import Rules
from hive_solver.engines.explore import distance
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.moves import new_arena
from hive_solver.runtime.budget import Budget, LimitError


class Goals:
    def __init__(self, rules: Rules, conditions: Sequence[Expr], budget: Budget) -> None:
        extras = Extras(quantities=tuple(map(distance.distance, conditions)))
        try:
            program = compiled(f"{__package__}.kernels.explore", rules, extras, budget, distance.__name__)
        except InputError as error:
            raise LimitError(f"the condition is too large to compile: {error.cause}") from None
        self.rules, self.function = rules, program.function
        self.layout, self.arena = StateLayout(rules), new_arena(rules)
