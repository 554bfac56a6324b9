"""A warning for rules under which two sides can win at once, and which do not say what then happens."""

from __future__ import annotations

from itertools import combinations

from hive_model.core.build import and_, not_
from hive_model.core.ir import Expr
from hive_model.core.rules import Rules
from hive_model.files.game import Position
from hive_solver.engines.refinement.trends import may_become_true
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.notices import warn

_SECONDS = 2
_LARGEST_COUNT = 100


def warn_of_ties(position: Position, budget: Budget) -> None:
    game, rules = position.game, position.game.rules
    if "ties" in game.spec.sections:
        return
    for one, other in combinations(rules.leaders, 2):
        both = and_(rules.wins[one], rules.wins[other])
        if game.interpreter.evaluate(both, position.state) or (
            _may_tie(rules, {one, other}) and _can_happen(rules, both, budget)
        ):
            first, second = game.players[one], game.players[other]
            where = game.spec.section("wins").key_where
            warn(
                f"{where}: {first} and {second} can win at once, and then only {first} "
                "has won; list partners under `teams`, or state `ties: first`, `shared` or `draw`"
            )
            return


def _may_tie(rules: Rules, players: set[int]) -> bool:
    """False where the syntax shows that no one update brings both wins about, which spares the solver."""
    updates = [*(kind.effects for kind in rules.kinds), *rules.handover]
    return any(players <= may_become_true(rules.wins, update) for update in updates)


def _can_happen(rules: Rules, condition: Expr, budget: Budget) -> bool:
    """One move from a valid position can meet the condition. False also if that is not settled quickly."""
    name = cache.entry_name("tie", rules.fingerprint, condition.digest)
    if (known := cache.load(name)) is not None:
        return bool(known[0])
    from hive_solver.sat.lowering import Lowering
    from hive_solver.sat.solver import Solver

    lowering = Lowering(rules)
    state, solver = lowering.any_state((0, _LARGEST_COUNT)), Solver(lowering.circuit, "z3")
    valid = and_(not_(rules.finished), *(need.holds for need in rules.position_requirements))
    solver.require(lowering.truth(valid, state))
    for player, out in enumerate(rules.out):
        solver.require(-lowering.to_move(state, player), -lowering.truth(out, state))
    solver.require(lowering.truth(condition, lowering.any_step(state)[1]))
    try:
        happens = solver.solve(Budget(min(_SECONDS, budget.remaining / 10), budget))
    except LimitError:
        return False
    cache.store(name, bytes([happens]))
    return happens
