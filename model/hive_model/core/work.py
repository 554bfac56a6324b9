"""A limit on the work of building expressions, since a short spec can expand enormously."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hive_model.core import limits
from hive_model.core.errors import InputError

_left: ContextVar[list[int] | None] = ContextVar("work left", default=None)


@contextmanager
def metered() -> Iterator[None]:
    """A block inside another shares its allowance."""
    token = _left.set(_left.get() or [limits.GROUND_WORK])
    try:
        yield
    finally:
        _left.reset(token)


def spend(work: int) -> None:
    if left := _left.get():
        left[0] -= work
        if left[0] < 0:
            cause = f"the spec expands past the limit of {limits.GROUND_WORK} terms"
            raise InputError(cause, None, "use operations on whole sets in place of long lists")
