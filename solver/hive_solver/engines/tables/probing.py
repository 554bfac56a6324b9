"""The tables on disk, as the search uses them."""

from __future__ import annotations

import contextlib
from collections import Counter

from hive_model.core.question import Question
from hive_model.files.game import Game
from hive_solver.engines.native.memory import Block, memory_cap
from hive_solver.engines.tables.endings import Endings
from hive_solver.engines.tables.index import Index, IndexList
from hive_solver.engines.tables.material import Material
from hive_solver.engines.tables.storage import DamagedTableError, stored_tables
from hive_solver.runtime.budget import Budget

_SEARCH_MEGABYTES, _SHARE = 1280, 4
"""Unpacked tables take at most a quarter of the search's memory."""


class StoredTables:
    """The root is looked up a page at a time. Inside the search, only tables that are unpacked are."""

    def __init__(self, game: Game, megabytes: int | None) -> None:
        self._rules, self._endings = game.rules, Endings(game, 0)
        self._room = memory_cap(_SEARCH_MEGABYTES, megabytes) // _SHARE
        found = ((file.material(game.rules), file) for file in stored_tables(game.rules))
        self._files = {material: file for material, file in found if material}
        self._unpacked: list[tuple[Index, Block]] = []
        self._listed = IndexList([])

    def wins(self, question: Question) -> bool | None:
        if Material.at(self._rules, question.state) not in self._files:
            return None
        result = self._endings.probe(question.state)
        return result and result.winner == question.attacker and (result.win_in or 0) <= question.turns

    def unpack_near(self, question: Question, budget: Budget) -> int:
        """Unpack what captures may lead to in the turns left, smallest first. Returns the kernel's list."""
        pieces, known = Material.at(self._rules, question.state).pieces, len(self._unpacked)
        for material, file in sorted(self._files.items(), key=lambda pair: pair[1].header["bytes"]):
            is_near = len(pieces) - 2 * question.turns <= len(material.pieces)
            is_new = all(index.material != material for index, _ in self._unpacked)
            if is_near and is_new and Counter(material.pieces) <= Counter(pieces):
                if file.header["bytes"] > self._room:
                    break
                self._room -= file.header["bytes"]
                with contextlib.suppress(DamagedTableError):
                    self._unpacked.append((file.index(material), file.unpack(budget)))
        if len(self._unpacked) > known or len(self._listed.addresses) <= 2 * known:
            entries = ((index, m, values.address) for index, values in self._unpacked[::-1] for m in (0, 1))
            self._listed = IndexList(entries)
        return self._listed.address if self._unpacked else 0
