"""Everything that a command prints goes through here, so that users' text stays text."""

from __future__ import annotations

import errno
import io
import json
import logging
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

Part = str | tuple[str, str]
"""Text, or text and a Rich style."""

# C0 and C1 controls, line separators, the marks that reorder a line, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class ClosedPipeError(Exception):
    """Whoever read standard output has gone. Not an OSError, which Typer would turn into exit code 1."""


def prepare_streams() -> None:
    if sys.stdout is None or sys.stderr is None:  # closed by whoever started this process
        nowhere = Path(os.devnull).open("w")  # noqa: SIM115 (for the life of the process)
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def harmless(text: str) -> str:
    """The text on one line, with each control character spelt out."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def emit(record: Mapping[str, object]) -> None:
    """One line of JSON on standard output."""
    _write(sys.stdout, json.dumps(record) + "\n")


def say(*parts: Part) -> None:
    """One line for a person, on standard output."""
    _line(sys.stdout, parts)


def remark(*parts: Part) -> None:
    """One line for a person, on standard error."""
    _line(sys.stderr, parts)


def complain(problem: object, label: str | None = "error") -> None:
    first, *rest = str(problem).split("\n")
    remark(*([(f"{label}: ", "bold red")] if label else []), first)
    for line in rest:
        remark(line if line.startswith(" ") else f"  {line}")


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage(), label="warning")


def table(heads: Sequence[str], rows: Iterable[Sequence[Part]]) -> None:
    """A table without rules, folded to the terminal's width."""
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, header_style="bold", show_header=any(heads))
    for head in heads:
        grid.add_column(Text(harmless(head)), overflow="fold")
    for row in rows:
        grid.add_row(*(Text.assemble(_clean(cell)) for cell in row))
    display(grid)


def display(renderable: RenderableType) -> None:
    """Print what Rich can draw. Any user's text in it must have been through `harmless`."""
    printer = console(sys.stdout)
    with printer.capture() as captured:
        printer.print(renderable)
    _write(sys.stdout, "".join(line.rstrip() + "\n" for line in captured.get().splitlines()))


def console(stream: TextIO) -> Console:
    from rich.console import Console

    return Console(file=stream, markup=False, emoji=False, highlight=False)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _clean(part: Part) -> tuple[str, str]:
    return (harmless(part), "") if isinstance(part, str) else (harmless(part[0]), part[1])


def _line(stream: TextIO, parts: Sequence[Part]) -> None:
    cleaned = [_clean(part) for part in parts]
    if not stream.isatty():
        _write(stream, "".join(text for text, _ in cleaned) + "\n")
        return
    from rich.text import Text

    printer = console(stream)
    with printer.capture() as captured:
        printer.print(Text.assemble(*cleaned), soft_wrap=True)
    _write(stream, captured.get())


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
            raise ClosedPipeError from None
        raise
