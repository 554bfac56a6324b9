"""Making a failing case as small as it will go."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations

from hive_model.core.board import members
from hive_model.core.ir import Sort
from hive_model.core.rules import UNDERWAY
from hive_solver.audit.case import AuditCase
from hive_solver.positions.shrinking import shrink
from hive_solver.runtime.budget import Budget

_MOST_PIECES_FOR_PAIRS = 14


def size(case: AuditCase) -> tuple[int, int, int]:
    odd = (
        abs(value - v.default)
        for v, value in zip(case.game.rules.variables, case.states[0], strict=True)
        if v.stored and v.sort is not Sort.SET
    )
    return case.pieces, len(case.moves), sum(odd)


def shrunk(
    case: AuditCase, fails: Callable[[AuditCase], bool], from_start: bool, budget: Budget
) -> AuditCase:
    """The smallest case found that still fails."""

    def smaller(own: AuditCase) -> Iterator[AuditCase | None]:
        for other in _shorter(own) if from_start else _simpler(own):
            yield other if other and size(other) < size(own) else None

    return shrink(case, smaller, cache(fails), budget)


def _shorter(case: AuditCase) -> Iterator[AuditCase]:
    start, moves = case.first(0), case.moves
    yield from case.prefixes()
    for width in (32, 16, 8, 4, 2, 1):
        for at in range(0, len(moves) - width + 1, max(1, width // 4)):
            yield start.after_legal(moves[:at] + moves[at + width :])
    for one, other in combinations(range(len(moves)), 2) if len(moves) <= 40 else ():
        yield start.after_legal(move for at, move in enumerate(moves) if at not in (one, other))


def _simpler(case: AuditCase) -> Iterator[AuditCase | None]:
    game, state = case.game, case.states[0]

    def changed(changes: dict[int, int]) -> AuditCase | None:
        start = case.edited(changes)
        return start and start.after_legal(case.moves)

    def without(gone: list[tuple[int, int]]) -> AuditCase | None:
        return changed(
            {index: state[index] & ~sum(bit for i, bit in gone if i == index) for index, _ in gone}
        )

    for at in reversed(range(1, len(case.states))):
        if not case.states[at][UNDERWAY] and (later := AuditCase.at(game, case.states[at])):
            yield later.after_legal(case.moves[at:])
    stored = [(index, variable) for index, variable in enumerate(game.rules.variables) if variable.stored]
    pieces = [
        (index, 1 << site) for index, v in stored if v.sort is Sort.SET for site in members(state[index])
    ]
    for width in (8, 3, 1):
        yield from (without(pieces[at : at + width]) for at in range(0, len(pieces), width))
    yield from _shorter(case)
    for index, variable in stored:
        if variable.sort is not Sort.SET:
            value, usual = state[index], variable.default
            yield from (changed({index: new}) for new in (usual, (value + usual) // 2, value - 1) if new >= 0)
    if len(pieces) <= _MOST_PIECES_FOR_PAIRS:
        yield from (without(list(pair)) for pair in combinations(pieces, 2))
