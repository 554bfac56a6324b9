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


def check_refutation(formula: list[list[int]], steps: Iterable[bytes], work: Meter) -> None:
    """Clauses are numbered from 1. A step is a new number, a clause, 0, the clauses that imply it, and 0."""
    clauses, room = dict(enumerate(formula, 1)), Meter("literals learnt in one refutation")
    for step in steps:
        number, *rest = map(int, step.split())
        clause = rest[: rest.index(0)]
        try:
            hints = [clauses[hint] for hint in rest[len(clause) + 1 : -1]]
        except KeyError:
            raise FlawError(f"step {number} of the refutation names a clause that is not there") from None
        room.spend(len(clause) + 8)
        work.spend(sum(map(len, hints)))
        need(_conflicts(set(clause), hints), f"step {number} of the refutation does not follow")
        if not clause:
            return
        clauses[number] = clause
    raise FlawError("the refutation stops before it reaches a contradiction")


def _conflicts(false: set[int], hints: list[list[int]]) -> bool:
    """With these literals false, each hint forces one more to be true, until one has none left."""
    for hint in hints:
        unit = 0
        for literal in hint:
            if literal not in false:
                if unit:
                    return False
                unit = literal
        if not unit:
            return True
        false.add(-unit)
    return False
