"""When a key is unique: there is no other, or every other only adds spare moves to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from hive_model.core.rules import Move, Rules, Turn

MOST_KEYS = 200
"""With more, the key is not called unique."""


def unique_keys(rules: Rules, found: Iterable[Turn], most: int, unique: str) -> tuple[list[Turn], bool]:
    """Keys, and whether the key is unique. If it is they are all there, and otherwise about `most`."""
    if unique == "turn":
        keys = list(islice(found, most))
        return keys, len(keys) == 1
    keys, shared, named = [], Counter[Move](), True
    for key in found:
        shared = shared & Counter(key) if keys else Counter(key)
        named = not keys or any(not rules.kinds[move.kind].ends_turn or move.sites for move in shared)
        keys.append(key)
        if len(keys) > MOST_KEYS or (len(keys) >= most and not named):
            return keys, False
    return keys, named and any(Counter(key) == shared for key in keys)
