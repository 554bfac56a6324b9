"""How far a player seems to be from winning, read off the shape of the spec's win condition.

It orders moves, steers played games and tells an obvious move from a hidden one. No verdict rests on it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from hive_model.core import build
from hive_model.core.board import Routes
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Expr, Op
from hive_model.core.rules import State

LOOSE_SITE = 0.25
"""What a site outside the largest group is worth, beside one in it."""
FAR = 32
"""The steps between two sets that nothing joins."""


def goal_parts(condition: Expr, sign: int = 1) -> Iterator[tuple[int, Expr]]:
    """Yield the tests that a win condition is made of: with 1 if it wants one to hold, and -1 if not."""
    if condition.op in (Op.AND, Op.OR, Op.NOT):
        for arg in condition.args:
            yield from goal_parts(arg, -sign if condition.op is Op.NOT else sign)
    else:
        yield sign, condition


def part_quantity(part: Expr) -> Expr:
    """A number that grows as the test comes nearer to holding; 0 if it names none."""
    if part.op is Op.LE:
        return build.subtract(part.args[1], part.args[0])
    return build.count(part.args[0]) if part.op is Op.GROUP else build.number(0)


def goal_quantity(condition: Expr) -> Expr:
    return build.add(*(build.scale(sign, part_quantity(part)) for sign, part in goal_parts(condition)))


def goal_distance(interpreter: Interpreter, state: State, player: int) -> float:
    """What the player lacks, summed over every way to win so that progress on any of them shows."""
    value = interpreter.evaluator(state)

    def gap(sign: int, part: Expr) -> float:
        if sign < 0:
            return value(part)
        if part.op is Op.LE:
            return max(0, value(part.args[0]) - value(part.args[1]))
        if part.op is Op.GROUP:
            return _group_gap(part.value[0], value(part.args[0]), part.value[1])
        if part.op is Op.ANY and part.args[0].op is Op.INTER and len(part.args[0].args) == 2:
            return _steps_apart(interpreter.rules.board.neighbours, *map(value, part.args[0].args))
        return 1 - value(part)

    won = interpreter.rules.wins[player]
    gaps = [gap(sign, part) for sign, part in _listed_parts(won)]
    return 0 if won.op is Op.OR and not all(gaps) and value(won) else sum(gaps)


@lru_cache(maxsize=64)
def _listed_parts(condition: Expr) -> list[tuple[int, Expr]]:
    return list(goal_parts(condition))


@lru_cache(maxsize=4096)
def _group_gap(routes: Routes, sites: int, size: int) -> float:
    largest, rest = 0, sites
    while rest.bit_count() > largest:
        group = routes.flood(rest & -rest, rest)
        largest, rest = max(largest, group.bit_count()), rest ^ group
    return (
        0 if largest >= size else max(LOOSE_SITE, size - largest - LOOSE_SITE * (sites.bit_count() - largest))
    )


@lru_cache(maxsize=4096)
def _steps_apart(routes: Routes, one: int, other: int) -> int:
    if not one or not other:
        return FAR
    steps, fringe = 0, one
    while fringe and not fringe & other:
        fringe = routes.reach(fringe, 0) & ~one
        steps, one = steps + 1, one | fringe
    return steps if fringe else FAR
