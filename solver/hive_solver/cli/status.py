"""Exit codes, and the one that a run with several results ends with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer

from hive_model.core.errors import InputError
from hive_solver.cli.output import complain
from hive_solver.runtime.budget import LimitError

if TYPE_CHECKING:
    from hive_model.files.puzzle import Puzzle

Item = TypeVar("Item")


class Code(IntEnum):
    DONE = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    BUG = 70
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class Status:
    """Collects a code for each result. Bad input outranks a negative answer, which outranks unknown."""

    def __init__(self) -> None:
        self._seen: set[Code] = set()

    def note(self, code: Code) -> None:
        self._seen.add(code)

    def refuse(self, error: InputError) -> None:
        """Report one bad item, and let the run go on."""
        complain(error)
        self.note(Code.BAD_INPUT)

    def accepted(self, items: Iterable[Item | InputError]) -> Iterator[Item]:
        """The good items; the bad ones are reported as they come."""
        for item in items:
            if isinstance(item, InputError):
                self.refuse(item)
            else:
                yield item

    @contextmanager
    def about(self, puzzle: Puzzle) -> Iterator[None]:
        """Bad input or a limit inside this block is reported against the puzzle, and the run goes on."""
        try:
            yield
        except InputError as error:
            self.refuse(error.at(puzzle.where))
        except LimitError as error:
            complain(f"{puzzle.id}: {error}", label="unknown")
            self.note(Code.UNKNOWN)

    def exit(self) -> NoReturn:
        ranked = (Code.BAD_INPUT, Code.NEGATIVE, Code.UNKNOWN)
        raise typer.Exit(next((code for code in ranked if code in self._seen), Code.DONE).value)
