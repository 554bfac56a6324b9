"""Arguments and flags that several commands share."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hive_model.core.errors import InputError
from hive_solver.cli.output import complain

if TYPE_CHECKING:
    from hive_model.files.puzzle import Override, Puzzle

SECONDS_FOR_A_PROOF = 60.0


def seconds(value: float | None) -> float | None:
    if value is not None and not value > 0:
        raise typer.BadParameter("give a number of seconds above 0")
    return value


def expanded(files: list[Path] | None) -> list[Path] | None:
    """Each pattern as the files that it matches, since the shells of Windows leave that to the program."""
    found: list[Path] = []
    for file in files or ():
        matches = []
        if re.search(r"[*?[]", name := str(file)) and not os.path.lexists(name):
            import glob

            matches = sorted(glob.glob(name))  # noqa: PTH207 (Path.glob takes no absolute pattern)
        found += map(Path, matches or [name])
    return files and found


File = Annotated[Path, typer.Argument(metavar="FILE", help="A puzzle file; - is standard input.")]
Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", callback=expanded, help="Puzzle files; - is standard input."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", metavar="S", callback=seconds, help="Give up on a question after S seconds."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", min=1, max=1024, help="Cores to use.  [default: all]"),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Share the work out over this Dask scheduler."),
]
MoveEngine = Annotated[
    Literal["interpreter", "search", "z3", "cpsat"],
    typer.Option("--engine", case_sensitive=False, help="What works out the moves."),
]
SolveEngine = Annotated[
    Literal["auto", "search", "z3", "cpsat"],
    typer.Option("--engine", case_sensitive=False, help="What solves the puzzles."),
]
Stipulation = Annotated[
    Literal["win", "help", "save"], typer.Option(case_sensitive=False, help="What each puzzle asks.")
]
KeepDull = Annotated[bool, typer.Option("--keep-dull", help="Keep obvious and forced keys too.")]
Unique = Annotated[
    Literal["turn", "essential"],
    typer.Option(case_sensitive=False, help="essential: allow keys that only add spare moves to the one."),
]
GameName = Annotated[str, typer.Option("--game", metavar="GAME", help="A shipped game, or a spec's path.")]
OtherGame = Annotated[
    str | None, typer.Option("--game", metavar="GAME", help="A game or a spec, in place of the file's.")
]
GameOptions = Annotated[
    list[str] | None, typer.Option("--option", "-o", metavar="K=V", help="Set one of the game's options.")
]


def cores(jobs: int | None) -> int:
    if jobs is not None:
        return jobs
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # the most processes that a pool may have on Windows


def pairs(settings: Iterable[str] | None, flag: str = "--option") -> dict[str, str]:
    """`K=V` flags as a mapping. The values stay text, as they would be in a puzzle file."""
    found: dict[str, str] = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not name or not equals:
            raise InputError(f"{flag} {setting} is not of the form NAME=VALUE")
        if name in found:
            raise InputError(f"{flag} {name} is given twice")
        found[name] = value.removeprefix("[").removesuffix("]")
    return found


def override(game: str | None, options: Iterable[str] | None) -> Override | None:
    from hive_model.files.puzzle import Override
    from hive_model.files.specs import find_spec

    return Override(find_spec(game) if game else None, pairs(options)) if game or options else None


def puzzles_in(files: Iterable[Path], rules: Override | None = None) -> Iterator[Puzzle | InputError]:
    """Every puzzle of every file, in order, with an error in the place of each that cannot be read."""
    from hive_model.files.puzzle import read_puzzles

    for file in files:
        try:
            yield from read_puzzles(located(file), rules)
        except InputError as error:
            yield error


def located(file: Path) -> Path:
    """The file; or, where `puzzles/NAME` or NAME is not there, the shipped one of that name."""
    name = str(file).partition("#")[0]
    if os.path.lexists(file) or os.path.lexists(name) or file.is_absolute() or ".." in file.parts:
        return file
    import hive_puzzles

    folder, inside = Path(hive_puzzles.__file__).parent, Path(*file.parts[file.parts[:1] == ("puzzles",) :])
    shipped = folder / str(inside).partition("#")[0]
    if not name.endswith((".yaml", ".jsonl")) or not os.path.isfile(shipped):  # noqa: PTH113 (never raises)
        return file
    complain(f"{name} is not here, so the shipped file of that name is used", label="note")
    return folder / inside


def only_puzzle(files: Iterable[Path], purpose: str, rules: Override | None = None) -> Puzzle:
    """The one puzzle in the files, for a flag or command (`purpose`) that cannot take more."""
    found = list(islice(puzzles_in(files, rules), 2))
    for item in found:
        if isinstance(item, InputError):
            raise item
    if len(found) != 1 or isinstance(found[0], InputError):
        raise InputError(f"{purpose} takes exactly one puzzle", fix="put the puzzle in a file of its own")
    return found[0]
