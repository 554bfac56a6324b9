"""What a table covers, and how its keys are laid out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from hive_model.core.ir import Sort
from hive_model.core.rules import MOVER, UNDERWAY, Rules, State
from hive_model.files.game import Position
from hive_solver.engines.native.extras import Field
from hive_solver.positions.symmetry import symmetries

MOST_PLACEMENTS = 90_000_000
"""With mirrors and rotations counted once."""


@dataclass(frozen=True)
class Material:
    """Every position with these pieces and these other values, whoever is to move."""

    rules: Rules
    pieces: tuple[int, ...]
    """The variable of each piece."""
    bare: State
    """The state without its pieces."""

    @classmethod
    def of(cls, position: Position) -> Material:
        rules, pieces, bare = position.game.rules, list[int](), []
        for index, (variable, value) in enumerate(zip(rules.variables, position.state, strict=True)):
            placed = variable.stored and variable.sort is Sort.SET
            pieces += [index] * value.bit_count() if placed else []
            bare.append(value if variable.stored and not placed else 0)
        return cls(rules, tuple(pieces), tuple(bare))

    @property
    def placements(self) -> int:
        """An estimate of the nodes that it needs."""
        orders = math.prod(math.factorial(self.pieces.count(variable)) for variable in set(self.pieces))
        ways = math.perm(len(self.rules.board.names), len(self.pieces)) // orders
        return ways * len(self.rules.players) // len(symmetries(self.rules))

    def beginnings(self, movers: Iterable[int]) -> Iterator[tuple[State, int, int]]:
        """States with only the first piece placed, one for each class of sites: with its site and size."""
        orbits = {
            frozenset(mapping[site] for mapping in symmetries(self.rules))
            for site in range(len(self.rules.board.names))
        }
        for mover in movers:
            for orbit in sorted(orbits, key=min):
                state = list(self.bare)
                state[MOVER], state[self.pieces[0]] = mover, 1 << min(orbit)
                yield tuple(state), min(orbit), len(orbit)


def ending_of(position: Position) -> Material | None:
    """The position's material, if one table for all of it looks feasible: few pieces, and none added."""
    game, material = position.game, Material.of(position)
    if position.state[UNDERWAY] or game.rules.has_long_turns or not material.pieces:
        return None
    occupied = reduce(or_, (position.state[variable] for variable in material.pieces))
    if occupied.bit_count() < len(material.pieces):  # no placement has two pieces on a site
        return None
    later = (Material.of(Position(game, after)) for _, after in game.interpreter.turns(position.state))
    if any(len(other.pieces) > len(material.pieces) for other in later):
        return None
    return material if material.placements <= MOST_PLACEMENTS else None


def fields_for(rules: Rules, state: State) -> tuple[Field, ...]:
    """Just wide enough for this state; counters get room to grow."""
    return tuple(
        _field(rules, index, value.bit_count(), (abs(value) + 4).bit_length(), signed=value < 0)
        for index, value in enumerate(state)
    )


def widened(rules: Rules, fields: tuple[Field, ...], misfits: Iterable[int]) -> tuple[Field, ...]:
    """A counter may have left its field at either end."""
    wider = list(fields)
    for index in misfits:
        old = fields[index]
        count_bits = min(32, old.bits - bool(old.least) + 2)
        wider[index] = _field(rules, index, 4 * (old.listed or 0) + 8, count_bits, signed=True)
    return tuple(wider)


def _field(rules: Rules, index: int, members: int, count_bits: int, signed: bool) -> Field:
    variable, sites = rules.variables[index], len(rules.board.names)
    if variable.type == "count":
        return Field(count_bits + 1, least=-1 << count_bits) if signed else Field(count_bits)
    if variable.sort is not Sort.SET:
        return Field(1 if variable.type == "flag" else (len(rules.players) - 1).bit_length())
    listed = Field(sites.bit_length(), min(members, 1) if variable.type == "site" else members)
    return Field(sites) if rules.has_long_turns or listed.width > sites or members > 8 else listed
