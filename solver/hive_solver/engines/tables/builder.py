"""Builds the indexed table of one set of pieces, from the tables of the sets that its moves lead to."""

from __future__ import annotations

import contextlib
import time
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any, TypeVar

from hive_model.core.errors import InputError
from hive_model.core.rules import Rules, State
from hive_model.files.game import Game
from hive_model.files.writing import write_whole
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels.index_format import OPEN
from hive_solver.engines.native.kernels.protocol import PAUSED, STOP
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.program import Program
from hive_solver.engines.tables.index import Index, IndexList, address_of
from hive_solver.engines.tables.kernels import protocol
from hive_solver.engines.tables.kernels.protocol import EXAMPLES, FIRST_LOOK, LAST_LEVEL, MARKING
from hive_solver.engines.tables.material import Material, NoIndexError
from hive_solver.engines.tables.storage import Content, TableFile, new_block, path_of
from hive_solver.positions.symmetry import symmetries
from hive_solver.runtime.budget import Budget
from hive_solver.runtime.threads import first_result

T = TypeVar("T")
CHECKPOINT_SECONDS = 30.0
_WORK_A_CHECKPOINT = 15
"""At least so many times as long is spent on the build as on saving it."""
_REPORT_SECONDS = 0.5
_POSITIONS_A_THREAD = 200_000


class UncoveredMoveError(Exception):
    """A move from the table of these pieces and bare state leads to a state that no table below covers."""

    def __init__(self, material: tuple[tuple[int, ...], State], state: State) -> None:
        super().__init__(material, state)
        self.material, self.state = material, state


def table_program(rules: Rules, budget: Budget) -> Program:
    return compiled(f"{__package__}.kernels.queries", rules, Extras(), budget)


class Builder:
    """`progress` is called from another thread."""

    def __init__(
        self,
        game: Game,
        material: Material,
        below: dict[Material, TableFile],
        threads: int,
        budget: Budget,
        progress: Callable[[str], None],
    ) -> None:
        rules, self._budget, self._progress = material.rules, Budget(parent=budget), progress
        self._program, self._layout = table_program(rules, budget), StateLayout(rules)
        self._about = {"game": game.name, "options": game.changed_options}
        self._run_step = self._program.function("run_step", 2)
        self._index = index = Index(material, symmetries(rules))
        self._notes_at = 2 * index.size // 8 * 8 + 16  # the kernel reads a word past the last value
        self._note_bytes = index.blocks * self._program.function("bytes_of_notes", 0)()
        saved = TableFile.of(material, "partial")
        if saved and saved.header["code"] == self._program.name:
            self._data, (self._level, self._last_level) = saved.unpack(budget), saved.header["levels"]
        else:
            self._data, self._level, self._last_level = (
                new_block(self._notes_at + 2 * self._note_bytes),
                -1,
                0,
            )
        lower = [(file.index(each), file.unpack(budget)) for each, file in below.items()]
        self._lists = [
            IndexList(
                [(own, 1 - mover, values.address) for own, values in [(index, self._data), *lower]], lower
            )
            for mover in (0, 1)
        ]
        self._claims = Block(8 * index.blocks)
        threads = max(1, min(threads, index.blocks, index.size // _POSITIONS_A_THREAD))
        self._rooms: list[dict[int, Block]] = []
        self._jobs = [self._new_job() for _ in range(threads)]

    def _new_job(self) -> Block:
        job = Block(8 * protocol.JOB_WORDS)
        self._rooms.append(
            {
                protocol.DIRTY: Block(self._index.block_size // 8 + 8),
                protocol.MOVES: Block(8 * self._index.material.rules.most_moves + 8),
                protocol.STRANGER: Block(8 * self._layout.words),
                protocol.CLAIMS: self._claims,
            }
        )
        for word, room in self._rooms[-1].items():
            job.words[word] = room.address
        job.words[protocol.BLOCKS] = self._index.blocks
        return job

    def build(self) -> Content:
        """Goes on from the last checkpoint, if there is one."""
        return first_result([self._solve], self._stop, self._budget)

    def _stop(self) -> None:
        self._budget.cancel()
        for job in self._jobs:
            job.words[STOP] = 1

    def _solve(self) -> Content:
        due = time.monotonic() + CHECKPOINT_SECONDS
        with ThreadPoolExecutor(len(self._jobs)) as self._pool:
            while self._level <= self._last_level:
                for step in [MARKING, FIRST_LOOK] if self._level < 0 else [self._level]:
                    self._step(step, 0)
                    self._step(step, 1)
                self._level += 1
                self._last_level = max(self._last_level, *(job.words[LAST_LEVEL] for job in self._jobs))
                if (began := time.monotonic()) >= due:
                    self._save_checkpoint()
                    due = time.monotonic() + max(
                        CHECKPOINT_SECONDS, _WORK_A_CHECKPOINT * (time.monotonic() - began)
                    )
            about = {**self._about, "census": [self._census(mover) for mover in (0, 1)]}
        return Content(self._index, self._data.bytes[: 2 * self._index.size], about, len(self._jobs))

    def _step(self, step: int, mover: int) -> None:
        self._claims.bytes[:] = bytes(len(self._claims.bytes))
        notes = [self._data.address + self._notes_at + side * self._note_bytes for side in (mover, 1 - mover)]
        for job in self._jobs:
            job.words[protocol.TARGET] = self._lists[1 - mover].addresses[0]
            job.words[protocol.INDEXES] = self._lists[mover].address
            job.words[protocol.TARGET_NOTES], job.words[protocol.OTHER_NOTES] = notes
        results = self._each(partial(self._run_job, step), self._jobs, partial(self._report, step, mover))
        for room, result in zip(self._rooms, results, strict=True):
            if result == protocol.UNCOVERED:
                material = self._index.material.pieces, self._index.material.bare
                raise UncoveredMoveError(material, self._layout.unpack(bytes(room[protocol.STRANGER].bytes)))
            if result == protocol.IRREGULAR:
                raise NoIndexError("the two players do not always move in turn")
            if result == protocol.TOO_LONG:
                raise NoIndexError(f"a win takes more than the limit of {OPEN // 2} turns")
        self._budget.check()

    def _run_job(self, step: int, job: Block) -> int:
        result = self._run_step(job.address, step)
        if result not in (0, PAUSED):
            self._claims.bytes[:] = b"\1" * len(
                self._claims.bytes
            )  # leaves the other threads nothing to take
        return result

    def _report(self, step: int, mover: int) -> None:
        doing = {MARKING: "wins at once", FIRST_LOOK: "a first look"}.get(
            step, f"wins in {(step + 1) // 2 + 1}"
        )
        share = (mover + sum(map(bool, self._claims.words)) / self._index.blocks) / 2
        self._progress(f"{self._index.material.name}: {doing}, {share:.0%}")

    def _each(self, work: Callable[[Any], T], items: Sequence[Any], report: Callable[[], None]) -> list[T]:
        if self._index.size < _POSITIONS_A_THREAD:
            return list(map(work, items))
        futures = [self._pool.submit(work, item) for item in items]
        report()
        while wait(futures, _REPORT_SECONDS).not_done:
            report()
        return [future.result() for future in futures]

    def _save_checkpoint(self) -> None:
        about = {"levels": [self._level, self._last_level], "code": self._program.name}
        content = Content(self._index, self._data.bytes, about, len(self._jobs), self._budget)
        with contextlib.suppress(InputError):  # an unwritable folder only costs time
            write_whole(path_of(self._index.material, "partial"), content)

    def _census(self, mover: int) -> list[tuple[int, int, State]]:
        """For each value: the placements that have it, and one of them."""
        index, written = self._index, self._lists[1 - mover].addresses[0]
        count, state_at = (
            self._program.function("count_values", 4),
            self._program.function("state_at", 3),
        )

        def tally(first: int) -> array[int]:
            census = array("q", bytes(16 * EXAMPLES))
            for block in range(first, index.blocks, len(self._jobs)):
                self._budget.check()
                count(written, block, index.anchors.weights[block], address_of(census))
            return census

        report = partial(self._progress, f"{index.material.name}: counting and compressing")
        parts, rows, state = (
            self._each(tally, range(len(self._jobs)), report),
            [],
            Block(8 * self._layout.words),
        )
        for value in range(EXAMPLES):
            if total := sum(part[value] for part in parts):
                place = max(part[EXAMPLES + value] for part in parts)
                state_at(written, place, state.address)
                rows.append((value, total, self._layout.unpack(bytes(state.bytes))))
        return rows
