"""One game's indexed tables: found on disk or built, and asked about positions."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from hive_model.core.errors import InputError
from hive_model.core.rules import MOVER, State
from hive_model.files.game import Game
from hive_model.files.writing import write_whole
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.tables.builder import Builder, UncoveredMoveError, table_program
from hive_solver.engines.tables.index import IndexList
from hive_solver.engines.tables.material import Material, tables_folder
from hive_solver.engines.tables.result import Result
from hive_solver.engines.tables.storage import PAGE, DamagedTableError, TableFile, path_of
from hive_solver.engines.tables.survey import Needs, Survey, index_of
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.workers import ordered_map


class _Table(NamedTuple):
    file: TableFile
    size: int
    written: IndexList


class Endings:
    """`memory` caps a build, in bytes."""

    def __init__(self, game: Game, memory: int, threads: int = 1) -> None:
        self._game, self._memory, self._threads = game, memory, threads
        self._tables: dict[Material, _Table] = {}
        self._survey, self._layout = Survey(), StateLayout(game.rules)

    def file_of(self, material: Material) -> TableFile | None:
        if material not in self._tables and (file := TableFile.of(material)):
            self._keep(material, file)
        return self._tables[material].file if material in self._tables else None

    def _keep(self, material: Material, file: TableFile) -> None:
        index = file.index(material)
        self._tables[material] = _Table(file, index.size, IndexList((index, mover, 0) for mover in (0, 1)))

    @cached_property
    def _locate(self) -> Callable[..., int]:
        return table_program(self._game.rules, Budget()).function("locate", 2)

    def probe(self, state: State) -> Result | None:
        """None where no table holds the position."""
        if (winners := self._game.interpreter.winners(state)) is not None:
            return Result(min(winners), 0) if winners else Result(None, None)
        material, mover = Material.at(self._game.rules, state), state[MOVER]
        if not self.file_of(material):
            return None
        file, size, written = self._tables[material]
        place = self._locate(written.addresses[mover], self._layout.pack(state))
        if place < 0:
            return None
        page, offset = divmod(mover * size + place, PAGE)
        try:
            return Result.of_value(file.page(page)[offset], mover)
        except DamagedTableError:
            del self._tables[material]
            return None

    def distance(self, state: State, player: int) -> int | None:
        """The turns within which the tables show the player to win."""
        result = self.probe(state)
        return result.win_in if result and result.winner == player else None

    def needs(self, material: Material, budget: Budget) -> Needs:
        """For the tables that are still missing. Raises `LimitError` if they will not fit."""
        return self._plan(material, budget)[1]

    def _plan(self, material: Material, budget: Budget) -> tuple[list[list[Material]], Needs]:
        if not self.file_of(material):
            self._refuse_above_cap(2 * index_of(material).size)
        layers = self._survey.layers(material, lambda each: bool(self.file_of(each)), budget)
        needs = self._survey.needs(layers)
        self._refuse_above_cap(needs.memory)
        with contextlib.suppress(OSError, RuntimeError):
            folder = next(folder for folder in tables_folder(material.rules).parents if folder.exists())
            if needs.disk > (free := shutil.disk_usage(folder).free):
                raise LimitError(
                    f"it needs about {needs.disk >> 20:,} MB of disk, and {free >> 20:,} are free"
                )
        return layers, needs

    def _refuse_above_cap(self, memory: int) -> None:
        if memory > self._memory:
            needed, cap = (memory >> 20) + 1, self._memory >> 20
            raise LimitError(f"it needs {needed:,} MB of memory, and the cap (HIVE_SOLVE_MEMORY) is {cap:,}")

    def build(
        self,
        material: Material,
        budget: Budget,
        progress: Callable[[str], None] = lambda _: None,
        scheduler: str | None = None,
    ) -> None:
        """Build the table, and first all that are missing below it."""
        while layers := self._plan(material, budget)[0]:
            try:
                for layer in layers:
                    if scheduler:
                        self._build_on_cluster(layer, progress, scheduler)
                    for each in () if scheduler else layer:
                        self._build_here(each, budget, progress)
            except UncoveredMoveError as missed:
                self._survey.note_move(Material(material.rules, *missed.material), missed.state)
            except DamagedTableError:
                self._tables.clear()

    def _files_below(self, material: Material) -> dict[Material, TableFile]:
        return {each: self._tables[each].file for each in self._survey.below[material]}

    def _build_here(self, material: Material, budget: Budget, progress: Callable[[str], None]) -> None:
        self._store(
            material,
            Builder(
                self._game, material, self._files_below(material), self._threads, budget, progress
            ).build(),
        )

    def _build_on_cluster(
        self, layer: list[Material], progress: Callable[[str], None], scheduler: str
    ) -> None:
        def tasks() -> Iterator[_Task]:
            for material in layer:
                below = {(m.pieces, m.bare): file.content for m, file in self._files_below(material).items()}
                yield _Task(self._game, (material.pieces, material.bare), below)

        progress(f"on the cluster: {', '.join(material.name for material in layer)}")
        for material, content in zip(
            layer, ordered_map(_build_task, tasks(), scheduler=scheduler), strict=True
        ):
            self._store(material, [content])

    def _store(self, material: Material, content: Iterable[bytes]) -> None:
        try:
            write_whole(path_of(material), content)
            path_of(material, "partial").unlink(missing_ok=True)
            self._keep(material, TableFile(path_of(material)))
        except (InputError, OSError, RuntimeError, DamagedTableError):  # it is then kept in memory alone
            self._keep(material, TableFile(b"".join(content)))


class _Task(NamedTuple):
    game: Game
    material: tuple[tuple[int, ...], State]
    below: dict[tuple[tuple[int, ...], State], bytes]


def _build_task(task: _Task) -> bytes:
    rules = task.game.rules
    below = {Material(rules, *key): TableFile(content) for key, content in task.below.items()}
    return b"".join(
        Builder(task.game, Material(rules, *task.material), below, 1, Budget(), lambda _: None).build()
    )
