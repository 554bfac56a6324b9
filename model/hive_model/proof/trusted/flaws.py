"""The two ways in which a proof is turned down: a flaw, or a limit."""

from __future__ import annotations

from typing import Any

from hive_model.core.errors import InputError

LIMITS = {
    "lists and mappings": 3_000_000,
    "values": 12_000_000,
    "moves to replay": 12_000_000,
    "steps to read the spec": 1_000_000,
    "steps to build formulas": 60_000_000,
    "gates in one formula": 1_500_000,
    "bytes of LRAT": 400_000_000,
    "literals learnt in one refutation": 15_000_000,
    "steps to check lemmas": 20_000_000,
}


class FlawError(Exception):
    """The proof does not establish its claim."""


class TooLargeError(InputError):
    """The proof is past a limit, so nothing is known of its claim."""


class Meter:
    def __init__(self, what: str) -> None:
        self.what, self.left = what, LIMITS[what]

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooLargeError(f"the proof is past the limit of {LIMITS[self.what]:,} {self.what}")


def need(condition: object, flaw: str) -> None:
    if not condition:
        raise FlawError(flaw)


def field(holder: Any, name: str, kind: type, default: Any = None) -> Any:
    value = holder.get(name, default) if isinstance(holder, dict) else None
    need(type(value) is kind, f"it has no proper {name!r} field")
    return value
