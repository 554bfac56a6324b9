from __future__ import annotations

import shlex
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated

import typer

from hive_model.core.errors import InputError, Location
from hive_model.files.writing import write_whole
from hive_solver.cli.arguments import Json
from hive_solver.cli.output import emit, plural, say

SUFFIXES = (".yaml", ".json", ".jsonl", ".js", ".txt")


def command(
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Where to put them.")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that you have changed.")] = False,
    as_json: Json = False,
) -> None:
    sources = {
        "puzzles": files("hive_puzzles"),
        "specs": files("hive_specs"),
        "schemas": files("hive_model") / "schemas",
        "examples": files("hive_examples"),
    }
    copies = dict(copy for name, source in sources.items() for copy in _contents(source, folder / name))
    for target, content in copies.items():
        if not force and target.exists() and target.read_bytes() != content:
            fix = "choose another folder, or add --force to replace it"
            raise InputError(
                "differs from the shipped file, so nothing was copied", Location(str(target)), fix
            )
    for target, content in copies.items():
        write_whole(target, content)
        if as_json:
            emit({"path": str(target)})
    if not as_json:
        say(f"Copied {plural(len(copies), 'file')} to {', '.join(str(folder / name) for name in sources)}.")
        say("Try: ", (shlex.join(["hive-solve", str(folder / "puzzles" / "q01.yaml")]), "bold"))


def _contents(source: Traversable, target: Path) -> Iterator[tuple[Path, bytes]]:
    for item in sorted(source.iterdir(), key=lambda item: item.name):
        if item.is_dir():
            yield from _contents(item, target / item.name)
        elif item.name.endswith(SUFFIXES):
            yield target / item.name, item.read_bytes()
