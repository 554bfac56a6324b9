"""Solving puzzles as they come. One puzzle gets every core; a batch gets one for each puzzle."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, tee
from typing import NamedTuple

from hive_model.core.errors import InputError
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.planned import planned_session, solve_by_plan
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.solving import solve_in
from hive_solver.engines.native.cooperation import HelpEngine
from hive_solver.runtime.budget import LimitError
from hive_solver.runtime.cluster import connected
from hive_solver.runtime.workers import ordered_map

_SECONDS_BEFORE_PROCESSES = 0.25
"""About what it costs to start them."""


class Solved(NamedTuple):
    puzzle: Puzzle
    solution: Solution
    session: Session
    """The one that solved it; or a fresh one, if that was in another process."""


@dataclass(frozen=True)
class Settings:
    engine: str = "auto"
    timeout: float | None = None
    all_keys: bool = False
    plan: str | os.PathLike[str] | None = None

    def session(self, puzzle: Puzzle, jobs: int = 1) -> Session:
        if self.plan is not None and puzzle.stipulation != "win":
            raise InputError(
                f"a plan is for a forced win, not for `{puzzle.stipulation}`", None, "leave it out"
            )
        if puzzle.stipulation == "help":
            if self.engine not in ("auto", "search"):
                raise InputError("only the search solves `help`", None, f"leave out the engine {self.engine}")
            return Session(puzzle.game, HelpEngine(puzzle.game))
        if self.plan is None:
            return Session(puzzle.game, self.engine, jobs)
        if self.engine not in ("auto", "search"):
            raise InputError(
                "a plan guides only the search engine", None, f"leave out the engine {self.engine}"
            )
        return planned_session(puzzle, self.plan, jobs)

    def solve(self, puzzle: Puzzle, jobs: int = 1, progress: Callable[[int], None] | None = None) -> Solved:
        session, method = self.session(puzzle, jobs), solve_in if self.plan is None else solve_by_plan
        return Solved(
            puzzle, method(session, puzzle, session.budget(self.timeout), self.all_keys, progress), session
        )


def solve(
    puzzle: Puzzle,
    *,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int = 1,
    all_keys: bool = False,
    plan: str | os.PathLike[str] | None = None,
    progress: Callable[[int], None] | None = None,
) -> Solution:
    """The answer to the puzzle's stipulation. `progress` is called with each N as it begins."""
    return Settings(engine, timeout, all_keys, plan).solve(puzzle, jobs, progress).solution


def solve_all(
    items: Iterable[Puzzle | InputError],
    settings: Settings,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Iterator[Solved | InputError]:
    """Yield results in the items' order. A bad item gives its error, and the rest are still solved."""
    rest, began = iter(items), math.inf
    if scheduler:
        if settings.plan:
            raise InputError("a plan runs on this machine only", None, "leave out the scheduler")
        ahead = list(islice(rest, 2))
        if len(ahead) == 1 and isinstance(puzzle := ahead[0], Puzzle) and puzzle.stipulation == "win":
            with connected(scheduler) as cluster:
                from hive_solver.engines.split import SplitEngine

                split = Session(puzzle.game, SplitEngine(cluster, settings.engine, puzzle.game))
                solution = solve_in(
                    split, puzzle, split.budget(settings.timeout), settings.all_keys, progress
                )
            yield Solved(puzzle, solution, settings.session(puzzle))
            return
    else:
        for item in rest:
            yield (done := _attempt(settings, item, jobs, progress))
            if isinstance(done, Solved):  # loading the game does not count: each worker would do it again
                began = min(began, time.monotonic() - done.solution.seconds)
            if jobs > 1 and time.monotonic() - began > _SECONDS_BEFORE_PROCESSES:
                break
        ahead = list(islice(rest, jobs + 1))
        if len(ahead) <= jobs and settings.engine in ("auto", "search"):
            yield from (_attempt(settings, item, jobs, progress) for item in ahead)
            return
    sent, kept = tee(chain(ahead, rest))
    results = ordered_map(
        partial(_solution, settings), sent, jobs=jobs, scheduler=scheduler, unanswered=_unanswered
    )
    for result, item in zip(results if ahead else (), kept, strict=True):
        if isinstance(result, InputError):
            yield result
        elif isinstance(item, Puzzle):
            yield Solved(item, result, settings.session(item))


def _attempt(
    settings: Settings,
    item: Puzzle | InputError,
    jobs: int = 1,
    progress: Callable[[int], None] | None = None,
) -> Solved | InputError:
    try:
        return item if isinstance(item, InputError) else settings.solve(item, jobs, progress)
    except InputError as error:
        return error.at(item.where)


def _unanswered(item: Puzzle | InputError, loss: LimitError) -> Solution | InputError:
    if isinstance(item, InputError):
        return item
    return Solution(item.id, "unknown", item.player, reason=str(loss), stipulation=item.stipulation)


def _solution(settings: Settings, item: Puzzle | InputError) -> Solution | InputError:
    result = _attempt(settings, item)
    return result if isinstance(result, InputError) else result.solution
