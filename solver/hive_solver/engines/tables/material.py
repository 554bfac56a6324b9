"""What a table covers, and how its keys are laid out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import or_
from pathlib import Path

from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Sort
from hive_model.core.rules import MOVER, UNDERWAY, Rules, State
from hive_model.files.game import Position
from hive_solver.engines.native.extras import Field
from hive_solver.positions.symmetry import symmetries
from hive_solver.runtime.budget import LimitError
from hive_solver.runtime.cache import cache_folder

MOST_PLACEMENTS = 90_000_000
"""With mirrors and rotations counted once."""


class NoIndexError(LimitError):
    """These rules or pieces cannot have an indexed table. The message says why."""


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
        return cls.at(position.game.rules, position.state)

    @classmethod
    def at(cls, rules: Rules, state: State) -> Material:
        pieces, bare = list[int](), []
        for index, (variable, value) in enumerate(zip(rules.variables, state, strict=True)):
            placed = variable.stored and variable.sort is Sort.SET
            pieces += [index] * value.bit_count() if placed else []
            bare.append(value if variable.stored and not placed else 0)
        return cls(rules, tuple(pieces), tuple(bare))

    @property
    def name(self) -> str:
        """As in "QW v Q", with any count or flag that is not at its default."""
        variables, players = self.rules.variables, self.rules.players

        def army(owner: int | None) -> str:
            own = (variables[index] for index in self.pieces if variables[index].owner == owner)
            return "".join(variable.symbol or f"[{variable.name}]" for variable in own)

        others = [
            f"{variable.name}{'' if variable.player is None else f'[{players[variable.player]}]'}={value}"
            for variable, value in zip(variables, self.bare, strict=True)
            if variable.stored and variable.sort is not Sort.SET and value != variable.default
        ]
        armies = " v ".join(army(player) or "-" for player in range(len(players)))
        return ", ".join(filter(None, [armies, army(None), *others]))

    def at_start_of_turn(self, mover: int) -> State:
        """The bare state with that player to move, and the counts and flags that a turn begins with."""
        variables, state = self.rules.variables, (mover, *self.bare[1:])
        fresh = {
            index: expr
            for index, expr in self.rules.arrival.items()
            if index != MOVER and not variables[index].stored and expr.sort is not Sort.SET
        }
        return Interpreter(self.rules).updated(state, fresh)

    @property
    def placements(self) -> int:
        """An estimate of the nodes that it needs."""
        orders = math.prod(math.factorial(self.pieces.count(variable)) for variable in set(self.pieces))
        ways = math.perm(len(self.rules.board.names), len(self.pieces)) // orders
        return ways * len(self.rules.players) // len(symmetries(self.rules))

    def beginnings(self) -> Iterator[tuple[State, int]]:
        """States with only the first piece placed, and its site: one for each mover and class of sites."""
        sites = range(len(self.rules.board.names))
        firsts = sorted({min(mapping[site] for mapping in symmetries(self.rules)) for site in sites})
        for mover, site in product(range(len(self.rules.players)), firsts):
            state = list(self.bare)
            state[MOVER], state[self.pieces[0]] = mover, 1 << site
            yield tuple(state), site


def tables_folder(rules: Rules | None = None) -> Path:
    """Where the indexed tables of these rules are kept; or the folder of all such folders."""
    return cache_folder() / "tables" / (rules.fingerprint[:24] if rules else "")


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
