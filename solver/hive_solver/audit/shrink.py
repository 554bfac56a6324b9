"""Making a failing case as small as it will go."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from hive_model.board import members
from hive_model.ir import Sort
from hive_model.rules import UNDERWAY
from hive_solver.audit.case import Case
from hive_solver.budget import Budget

_MOST_PIECES_FOR_PAIRS = 14


def size(case: Case) -> tuple[int, int, int]:
    odd = (
        abs(value - v.default)
        for v, value in zip(case.game.rules.variables, case.states[0], strict=True)
        if v.stored and v.sort is not Sort.SET
    )
    return case.pieces, len(case.moves), sum(odd)


def shrunk(case: Case, fails: Callable[[Case], bool], from_start: bool, budget: Budget) -> Case:
    """Takes each smaller case that still fails, until there is none or the budget ends."""
    tried = {(case.states[0], case.moves)}
    while True:
        for smaller in _shorter(case) if from_start else _simpler(case):
            if not budget.remaining:
                return case
            if smaller and size(smaller) < size(case) and (smaller.states[0], smaller.moves) not in tried:
                tried.add((smaller.states[0], smaller.moves))
                if fails(smaller):
                    case = smaller
                    break
        else:
            return case


def _shorter(case: Case) -> Iterator[Case]:
    start, moves = case.first(0), case.moves
    yield from case.prefixes()
    for width in (32, 16, 8, 4, 2, 1):
        for at in range(0, len(moves) - width + 1, max(1, width // 4)):
            yield start.trying(moves[:at] + moves[at + width :])
    for one, other in combinations(range(len(moves)), 2) if len(moves) <= 40 else ():
        yield start.trying(move for at, move in enumerate(moves) if at not in (one, other))


def _simpler(case: Case) -> Iterator[Case | None]:
    game, state = case.game, case.states[0]

    def changed(changes: dict[int, int]) -> Case | None:
        start = Case.at(game, tuple(changes.get(index, value) for index, value in enumerate(state)))
        return start and start.trying(case.moves)

    def without(gone: list[tuple[int, int]]) -> Case | None:
        return changed(
            {index: state[index] & ~sum(bit for i, bit in gone if i == index) for index, _ in gone}
        )

    for at in reversed(range(1, len(case.states))):
        if not case.states[at][UNDERWAY] and (later := Case.at(game, case.states[at])):
            yield later.trying(case.moves[at:])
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
