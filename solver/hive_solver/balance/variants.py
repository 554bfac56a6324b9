"""The sets of rules that a sweep covers."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from hive_model.core.errors import InputError
from hive_model.files.game import Game, game_of
from hive_model.spec.spec import Spec

MOST_VARIANTS = 256


class Variant(NamedTuple):
    game: Game
    options: dict[str, Any]
    """Those that were asked for, defaults too."""


def variants(
    specs: Sequence[Spec], fixed: Mapping[str, str], varied: Mapping[str, Sequence[str]]
) -> list[Variant]:
    """Every combination, once. An option that only some of the specs have is set in those."""
    if both := sorted(fixed.keys() & varied.keys()):
        raise InputError(f"{both[0]} is both set and varied", None, "give it to --option or to --vary")
    if len(specs) * math.prod(map(len, varied.values())) > MOST_VARIANTS:
        raise InputError(f"the sweep has more than {MOST_VARIANTS} sets of rules", None, "vary fewer values")
    anywhere, found = {name for spec in specs for name in spec.options}, dict[str, Variant]()
    for spec, values in product(specs, product(*varied.values())):
        asked = {**fixed, **dict(zip(varied, values, strict=True))}
        asked = {name: value for name, value in asked.items() if name in spec.options or name not in anywhere}
        game = game_of(spec, asked)
        named = {n: list(v) if isinstance(v, tuple) else v for n, v in game.options.items() if n in asked}
        found.setdefault(game.rules.fingerprint, Variant(game, named | game.changed_options))
    return list(found.values())
