"""The limit on loops over sites, each of which multiplies the cost of what is inside it."""

from __future__ import annotations

from hive_model.core import build, limits
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Op, walk


def refuse_deep_loops(expr: Expr, everywhere: int) -> None:
    """Raise `InputError` if the loops take too many steps with every set full."""
    sites = everywhere.bit_count()
    costs: dict[Expr, int] = {}

    def cost(part: Expr) -> int:
        wide = part.op in (Op.FLOOD, Op.GROUP) or (part.op is Op.REACH and not part.args[0].single)
        return costs.get(part) or (sites if wide else 1)

    for loop in (part for part in walk([expr]) if part.op is Op.GATHER):
        domain, body = loop.args
        rounds = 1 if domain.single else (build.bound(domain) & everywhere).bit_count()
        # What names no site is worked out once, however often the loop goes round.
        costs[loop] = rounds * sum(cost(part) for part in _outside_loops(body) if part.params)
    if sum(costs.values()) > limits.LOOP_STEPS:
        cause = f"loops over sites, one inside another, may take past the limit of {limits.LOOP_STEPS} steps"
        raise InputError(cause, None, "use operations on whole sets, such as near() and group()")


def _outside_loops(root: Expr) -> set[Expr]:
    found, stack = {root}, [root]
    while stack:
        expr = stack.pop()
        fresh = set(expr.args[:1] if expr.op is Op.GATHER else expr.args) - found
        found |= fresh
        stack += fresh
    return found
