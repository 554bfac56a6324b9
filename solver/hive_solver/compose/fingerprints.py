"""One fingerprint for a diagram and all its mirrors and rotations."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from hive_model.core.board import members, set_of
from hive_model.core.ir import Sort
from hive_model.core.rules import MOVER, Move, Rules, State
from hive_solver.positions.symmetry import Permutation, board_symmetries


def diagram_fingerprint(rules: Rules, state: State) -> bytes:
    """Equal for positions that look alike from the mover's seat, whatever their counts and flags."""
    stored = [(v, value) for v, value in zip(rules.variables, state, strict=True) if v.stored]
    drawn = [(v, value) for v, value in stored if v.sort is Sort.SET]
    if not drawn:
        return _digest((rules.name, state))
    mover = state[MOVER]

    def image(mapping: Permutation) -> object:
        sides: dict[int | None, list[int]] = {None: [], mover: []}
        for variable, value in drawn:
            sides.setdefault(variable.player, []).append(set_of(mapping[site] for site in members(value)))
        shared, own = sides.pop(None), sides.pop(mover)
        return shared, own or [mover], sorted(sides.values())

    return _digest((rules.name, min(repr(image(mapping)) for mapping in board_symmetries(rules.board))))


def idea_fingerprint(rules: Rules, moves: Sequence[Move]) -> bytes:
    """Equal for solutions in which the attacker plays the same moves, but for a mirror or rotation."""

    def image(mapping: Permutation) -> object:
        return sorted((rules.kinds[move.kind].name, [mapping[site] for site in move.sites]) for move in moves)

    return _digest(min(repr(image(mapping)) for mapping in board_symmetries(rules.board)))


def _digest(value: object) -> bytes:
    return hashlib.blake2b(repr(value).encode(), digest_size=12).digest()
