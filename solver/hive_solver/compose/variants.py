"""Positions a small change away from a puzzle's: idle pieces, repairs and twins."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hive_model.core.errors import InputError
from hive_model.core.loading import is_writable
from hive_model.core.rules import State, Turn
from hive_model.files.game import Position
from hive_model.files.one_line import one_line, shortest
from hive_model.files.puzzle import Puzzle
from hive_solver.compose.soundness import Examiner, Flaw
from hive_solver.positions import edits

_FIRST_CHANGES = 12
"""Of a repair in two changes: those that leave the fewest keys."""
_KEYS_COUNTED = 20


@dataclass(frozen=True)
class Variant:
    changes: list[str]
    key: list[str]
    flaw: str
    puzzle: str
    """On one line."""


class Variants:
    """A puzzle that starts inside a turn is changed at that turn's start, and its moves are played again."""

    def __init__(self, puzzle: Puzzle, examiner: Examiner, key: Turn) -> None:
        self._puzzle, self._game, self._examiner, self._key = puzzle, puzzle.game, examiner, key
        setup, self._moves = shortest(puzzle)
        self._diagram = setup.state

    def idle(self, flaw: Flaw) -> Iterator[str]:
        """Yield each thing without which the key works as fast, and the puzzle is no less sound."""
        for edit, words in edits.things_removed(self._game, self._diagram):
            found = self._edited(self._diagram, edit)
            if found and self._works(found[1]) and self._examiner.flaw(found[1], self._key) <= flaw:
                yield words.removeprefix("remove ")

    def repairs(self, flaw: Flaw) -> Iterator[Variant]:
        """Yield the changes that keep the key and remove the flaw: single ones, or failing that pairs."""
        allowed, keeping, found = Flaw.FINAL_DUAL if flaw > Flaw.FINAL_DUAL else Flaw.NONE, [], False
        for words, diagram, state in self._changed(self._diagram):
            if not self._works(state):
                continue
            keeping.append((words, diagram, state))
            if (left := self._examiner.flaw(state, self._key)) <= allowed:
                found = True
                yield self._variant([words], diagram, self._key, left)
        if found:
            return
        keeping.sort(key=lambda kept: len(self._examiner.keys(kept[2], _KEYS_COUNTED)))
        seen = set[State]()
        for first, halfway, _ in keeping[:_FIRST_CHANGES]:
            for words, diagram, state in self._changed(halfway):
                if state in seen:
                    continue
                seen.add(state)
                if self._works(state) and (left := self._examiner.flaw(state, self._key)) <= allowed:
                    yield self._variant([first, words], diagram, self._key, left)

    def twins(self) -> Iterator[Variant]:
        """Yield single changes after which there is one key, and a new one each time."""
        seen = {self._key}
        for words, diagram, state in self._changed(self._diagram):
            keys = [] if self._works(state) else self._examiner.keys(state, 2)
            if len(keys) == 1 and keys[0] not in seen and not self._is_same_idea(words, keys[0]):
                seen.add(keys[0])
                yield self._variant([words], diagram, keys[0], self._examiner.flaw(state, keys[0]))

    def _is_same_idea(self, words: str, key: Turn) -> bool:
        """The key's piece was moved, and goes to the same place from there."""
        return words.startswith("move") and [m.sites[-1:] for m in key] == [m.sites[-1:] for m in self._key]

    def _works(self, state: State) -> bool:
        return self._examiner.works(state, self._key)

    def _changed(self, diagram: State) -> Iterator[tuple[str, State, State]]:
        for edit, words in edits.single_edits(self._game, diagram):
            if found := self._edited(diagram, edit):
                yield words, *found

    def _edited(self, diagram: State, edit: edits.Edit) -> tuple[State, State] | None:
        """The changed diagram, and the state after the puzzle's moves; None if the rules refuse either."""
        changed = edits.edited(self._game, diagram, edit)
        if not changed or not is_writable(self._game.interpreter, changed):
            return None
        try:
            position = Position(self._game, changed).play(*self._moves)
        except InputError:
            return None
        same_turn = position.to_move == self._puzzle.position.to_move and not position.is_finished
        return (changed, position.state) if same_turn else None

    def _variant(self, changes: list[str], diagram: State, key: Turn, flaw: Flaw) -> Variant:
        puzzle = replace(self._puzzle, setup=Position(self._game, diagram), moves=self._moves, written=None)
        return Variant(changes, self._game.rules.written(key), flaw_name(flaw), one_line(puzzle))


def flaw_name(flaw: Flaw) -> str:
    return flaw.name.lower().replace("_", "-")
