"""The one error that bad input raises."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Location(NamedTuple):
    file: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part is not None)


class InputError(ValueError):
    """Bad input: its cause, where it stands, and the likely fix."""

    def __init__(self, cause: str, where: Location | None = None, fix: str | None = None) -> None:
        super().__init__(cause, where, fix)
        self.cause, self.where, self.fix = cause, where, fix

    def __str__(self) -> str:
        return (f"{self.where}: " if self.where else "") + self.cause + (f"; {self.fix}" if self.fix else "")

    def at(self, where: Location | None) -> InputError:
        """This error, placed at `where` unless it has a place already."""
        return self if self.where else InputError(self.cause, where, self.fix)


def quoted(text: object) -> str:
    """A user's text for a message: short, and with control characters spelt out."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def nearest(name: str, known: Iterable[str]) -> str:
    """The fix for a name that is not one of `known`."""
    from difflib import get_close_matches

    choices = list(known)
    listing = f"choose from {', '.join(choices)}" if 0 < len(choices) <= 16 else ""
    close = get_close_matches(name[:80].lower(), choices, n=1, cutoff=0.6 if listing else 0.0)
    if close:
        return f"did you mean {close[0]!r}?" + (f" ({listing})" if listing and len(choices) > 1 else "")
    return listing or "remove it"
