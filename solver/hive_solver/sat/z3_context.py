"""Z3 as every part uses it: in a context of its own, with no signal handler, and with limits as `unknown`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import z3

from hive_solver.runtime.budget import LimitError

_LIMITS = ("memory", "cancel", "interrupt", "timeout", "resource", "limit", "overflow encountered")
"""Words in the messages of Z3's limits. Its exceptions carry no code."""


def new_context() -> Any:
    context = z3.Context()
    # Python's collector runs on any thread. With this, Z3 leaves the freeing to the thread that uses it.
    z3.Z3_enable_concurrent_dec_ref(context.ref())
    return context


def new_solver(context: Any, logic: str | None = None, **settings: object) -> Any:
    """`z3.SolverFor` would make the logic's name in the global context."""
    made = logic and z3.Z3_mk_solver_for_logic(context.ref(), z3.to_symbol(logic, context))
    solver = z3.Solver(made, context)
    solver.set(ctrl_c=False, **settings)
    return solver


@contextmanager
def limits_as_errors() -> Iterator[None]:
    """Turn an exception that a limit causes into `LimitError`."""
    try:
        yield
    except z3.Z3Exception as error:
        text = error.value.decode(errors="replace") if isinstance(error.value, bytes) else str(error.value)
        if any(word in text.lower() for word in _LIMITS):
            raise LimitError(f"Z3 gave up: {text}") from None
        raise
