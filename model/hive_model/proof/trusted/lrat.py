"""Checking a refutation in LRAT. Only steps by unit propagation (RUP) are accepted."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Iterable, Iterator

from hive_model.proof.trusted.flaws import FlawError, Meter, need

_CHUNK = 1 << 20


def unpacked(packed: str, size: Meter) -> Iterator[bytes]:
    """The lines of a text that was packed by zlib and then Base64."""
    stream, data, rest = zlib.decompressobj(), base64.b64decode(packed, validate=True), b""
    while text := stream.decompress(data, _CHUNK):
        size.spend(len(text))
        data = stream.unconsumed_tail
        *lines, rest = (rest + text).split(b"\n")
        need(len(rest) < 8 * _CHUNK, "a step of the refutation is too long")
        yield from lines


def check_refutation(formula: list[list[int]], steps: Iterable[bytes]) -> None:
    """Clauses are numbered from 1. A step is a new number, a clause, 0, the clauses that imply it, and 0."""
    clauses, room = dict(enumerate(formula, 1)), Meter("literals learnt in one refutation")
    for step in steps:
        number, *rest = map(int, step.split())
        end = rest.index(0)
        room.spend(end + 8)
        clause = rest[:end]
        false = set(clause)
        for hint in rest[end + 1 : -1]:
            unit = 0
            for literal in clauses.get(hint) or _missing(number):
                if literal not in false:
                    if unit:
                        raise FlawError(f"step {number} of the refutation does not follow")
                    unit = literal
            if not unit:
                break
            false.add(-unit)
        else:
            raise FlawError(f"step {number} of the refutation does not follow")
        if not clause:
            return
        clauses[number] = clause
    raise FlawError("the refutation stops before it reaches a contradiction")


def _missing(number: int) -> list[int]:
    raise FlawError(f"step {number} of the refutation names a clause that is not there")
