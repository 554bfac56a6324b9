"""A thread with one Session, which works on the newest request first."""

from __future__ import annotations

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from typing import Any

from hive_model.core.errors import InputError
from hive_model.files.game import Game
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.notices import LOGGER

Work = Callable[[Callable[[Game], Session], Budget], Iterator[dict[str, Any]]]
"""Yields answers. It must end soon after its budget does, and may be started again."""

_MOST_JOBS = 32
_HEARTBEAT_SECONDS = 0.2
"""Writing a blank line shows whether the page still listens."""


@dataclass(eq=False)
class _Job:
    work: Work
    tell: Callable[[dict[str, Any] | None], object]
    """None says that the job is done."""


class Lane:
    """A new job stops the one under way, which starts again later if its page still waits for it."""

    def __init__(self, cores: int, keeps_session: bool) -> None:
        self._cores, self._keeps_session = cores, keeps_session
        self._jobs: list[_Job] = []
        self._running: tuple[_Job, Budget] | None = None
        self._session: Session | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    async def lines(self, work: Work) -> AsyncIterator[str]:
        """The work's answers, as lines of JSON. It stops when nobody reads on."""
        loop, answers = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any] | None]()
        job = _Job(work, lambda answer: loop.call_soon_threadsafe(answers.put_nowait, answer))
        self._add(job)
        try:
            while True:
                try:
                    answer = await asyncio.wait_for(answers.get(), _HEARTBEAT_SECONDS)
                except TimeoutError:
                    yield "\n"
                    continue
                if answer is None:
                    return
                yield json.dumps(answer) + "\n"
        finally:
            self._drop(job)

    def stop(self) -> None:
        with self._changed:
            self._jobs.clear()
            self._interrupt()

    def wait(self, seconds: float) -> None:
        """Until no work is under way."""
        with self._changed:
            self._changed.wait_for(lambda: not self._running, seconds)

    def _add(self, job: _Job) -> None:
        with self._changed:
            if len(self._jobs) >= _MOST_JOBS:
                job.tell({"error": f"{_MOST_JOBS} requests are waiting already; close some tabs"})
                job.tell(None)
                return
            self._jobs.append(job)
            self._interrupt()
            self._changed.notify_all()

    def _drop(self, job: _Job) -> None:
        with self._changed:
            if job in self._jobs:
                self._jobs.remove(job)
            if self._running and self._running[0] is job:
                self._interrupt()

    def _interrupt(self) -> None:
        if self._running:
            self._running[1].cancel()
            if session := self._session:
                session.stop()

    def _session_of(self, game: Game) -> Session:
        """Only the last game's is kept, so that memory stays within one Session's cap."""
        if self._session is None or self._session.game is not game:
            self._session = Session(game, jobs=self._cores)
        return self._session

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs)
                job, budget = self._running = self._jobs[-1], Budget()
            for answer in self._answers(job, budget):
                if not budget.is_cancelled:
                    job.tell(answer)
            with self._changed:
                self._running, self._session = None, self._session if self._keeps_session else None
                self._changed.notify_all()
                if not budget.is_cancelled:
                    self._jobs.remove(job)
                    job.tell(None)

    def _answers(self, job: _Job, budget: Budget) -> Iterator[dict[str, Any]]:
        try:
            yield from job.work(self._session_of, budget)
        except (InputError, LimitError) as error:
            yield {"error": str(error)}
        except Exception as error:  # one job's fault must not end the others
            LOGGER.warning("a request failed: %r", error)
            self._session = None
            yield {"error": f"hive-solve failed on this request: {error!r}"}
