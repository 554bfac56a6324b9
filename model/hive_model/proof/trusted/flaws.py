"""The two ways in which a proof is turned down: a flaw, or a limit."""

from __future__ import annotations

from typing import Any

from hive_model.core.errors import InputError

LIMITS = {
    "lists and mappings": 3_000_000,
    "values": 12_000_000,
    "moves to replay": 12_000_000,
    "values waiting to be replayed": 30_000_000,
    "steps to read the spec": 1_000_000,
    "steps to build formulas": 60_000_000,
    "steps to build one formula": 8_000_000,
    "gates in one formula": 1_000_000,
    "bytes of LRAT": 400_000_000,
    "literals learnt in one refutation": 10_000_000,
    "literals visited in refutations": 600_000_000,
    "steps to check lemmas": 20_000_000,
}


class FlawError(Exception):
    """The proof does not establish its claim."""


class TooLargeError(InputError):
    """The proof is past a limit, so nothing is known of its claim."""


class Meter:
    """What is spent here is spent on the `whole` too."""

    def __init__(self, what: str, whole: Meter | None = None) -> None:
        self._what, self._whole, self._left = what, whole, LIMITS[what]

    def spend(self, amount: int = 1) -> None:
        self._left -= amount
        if self._left < 0:
            raise TooLargeError(f"the proof is past the limit of {LIMITS[self._what]:,} {self._what}")
        if self._whole:
            self._whole.spend(amount)


def need(condition: object, flaw: str) -> None:
    if not condition:
        raise FlawError(flaw)


def field(holder: Any, name: str, kind: type, default: Any = None) -> Any:
    value = holder.get(name, default) if isinstance(holder, dict) else None
    need(type(value) is kind, f"it has no proper {name!r} field")
    return value
