"""Solving many puzzles. One puzzle gets every core; a batch gets one for each puzzle."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from hive_model.errors import InputError
from hive_model.puzzle import Puzzle
from hive_solver.budget import Budget
from hive_solver.solve.puzzles import solve, solve_on
from hive_solver.solve.solution import Solution
from hive_solver.solve.workers import ordered_map

_SECONDS_BEFORE_PROCESSES = 0.25
"""About what it costs to start them."""


def solve_all(
    items: Iterable[Puzzle | InputError],
    *,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int = 1,
    all_keys: bool = False,
    plan: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Iterator[tuple[Puzzle, Solution] | InputError]:
    """Results in the items' order. A bad item gives its error, and the rest are still solved."""
    settings: dict[str, Any] = {"engine": engine, "timeout": timeout, "all_keys": all_keys, "plan": plan}
    rest, began = iter(items), time.monotonic()
    if scheduler:
        if plan:
            raise InputError("a plan runs on this machine only", None, "leave out the scheduler")
        ahead = list(islice(rest, 2))
        if len(ahead) == 1 and isinstance(ahead[0], Puzzle):
            from hive_solver.solve.cluster import connected
            from hive_solver.solve.split import SplitEngine

            with connected(scheduler) as cluster:
                split = SplitEngine(cluster, engine, ahead[0].game)
                yield ahead[0], solve_on(split, ahead[0], Budget(timeout), all_keys, progress)
            return
    else:
        for item in rest:
            yield _paired(item, _attempt(item, jobs=jobs, progress=progress, **settings))
            if jobs > 1 and time.monotonic() - began > _SECONDS_BEFORE_PROCESSES:
                break
        ahead = list(islice(rest, jobs + 1))
        if len(ahead) <= jobs and engine in ("auto", "search"):
            yield from (
                _paired(item, _attempt(item, jobs=jobs, progress=progress, **settings)) for item in ahead
            )
            return
    sent: deque[Puzzle | InputError] = deque()

    def noted() -> Iterator[Puzzle | InputError]:
        for item in chain(ahead, rest):
            sent.append(item)
            yield item

    for result in (
        ordered_map(partial(_attempt, **settings), noted(), jobs=jobs, scheduler=scheduler) if ahead else ()
    ):
        yield _paired(sent.popleft(), result)


def _attempt(item: Puzzle | InputError, **settings: Any) -> Solution | InputError:
    try:
        return item if isinstance(item, InputError) else solve(item, **settings)
    except InputError as error:
        return error.at(item.where)


def _paired(item: Puzzle | InputError, result: Solution | InputError) -> tuple[Puzzle, Solution] | InputError:
    if isinstance(result, InputError):
        return result
    assert isinstance(item, Puzzle)
    return item, result
