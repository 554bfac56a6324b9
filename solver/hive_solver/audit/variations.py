"""Positions near a given one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random

from hive_model.core.board import members
from hive_model.core.rules import MOVER
from hive_solver.audit.case import AuditCase
from hive_solver.positions.edits import occupied, random_edit


def changed_a_little(case: AuditCase, random: Random) -> AuditCase:
    """The case with one flag, mover, count or piece changed, or with a piece walled in."""
    rules, chance = case.game.rules, random.random()
    flags = [index for index, v in enumerate(rules.variables) if v.stored and v.type == "flag"]
    walls = _sets(case, "sites")
    if chance < 0.1 and flags:
        flag = random.choice(flags)
        edit: Mapping[int, int] = {flag: 1 - case.state[flag]}
    elif chance < 0.15:
        edit = {MOVER: random.randrange(len(rules.players))}
    elif chance < 0.3 and walls and occupied(case.game, case.state):
        edit = _wall(
            case, random.choice(list(members(occupied(case.game, case.state)))), random.choice(walls)
        )
    else:
        edit = random_edit(case.game, case.state, random)
    return case.edited(edit) or case


def walled_in(bases: Sequence[AuditCase]) -> Iterator[AuditCase]:
    """Each kind of thing inside a wall of each kind, for each mover, which chance would never build."""
    by_mover = {base.state[MOVER]: base for base in sorted(bases, key=lambda base: -base.pieces)}
    if not bases:
        return
    rules = bases[0].game.rules
    sites = sorted(
        range(len(rules.board.names)), key=lambda s: rules.board.neighbours.reach(1 << s, 0).bit_count()
    )
    # With nothing in stock, there would be no move to get wrong.
    stocked = {index: 2 for index, v in enumerate(rules.variables) if v.stored and v.type == "count"}
    things = _sets(bases[0], "site", "sites")
    for site, thing, wall, base in product(
        (sites[0], sites[-1]), things, _sets(bases[0], "sites"), by_mover.values()
    ):
        edit = {index: value & ~(1 << site) for index, value in _wall(base, site, wall).items()}
        edit[thing] = 1 << site | (edit[thing] if rules.variables[thing].type == "sites" else 0)
        if case := base.edited(edit | stocked) or base.edited(edit):
            yield case


def _sets(case: AuditCase, *types: str) -> list[int]:
    return [index for index, v in enumerate(case.game.rules.variables) if v.stored and v.type in types]


def _wall(case: AuditCase, site: int, wall: int) -> dict[int, int]:
    around = case.game.rules.board.neighbours.reach(1 << site, 0)
    cleared = {index: case.state[index] & ~around for index in _sets(case, "site", "sites")}
    return cleared | {wall: case.state[wall] | around}
