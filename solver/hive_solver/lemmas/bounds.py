"""Counting bounds: lemmas that are derived from the rules.

A way to win needs some quantity to reach 0, such as a set's size less the size of group that wins. A bound
prices each resource at the most that it can still add to that quantity. Where the quantity and the worth
of all resources together stay below 0, that way is closed.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rules import MOVER, UNDERWAY, MoveKind, Rules
from hive_model.files.game import Game
from hive_model.spec.lemmas import Lemma
from hive_model.spec.moves import solve_for_sites

NAME = "counting-bound"
_MOST_WAYS = 8


class Prices(NamedTuple):
    """For one way to win and one number of turns left."""

    unit: int
    """What one more of the quantity is worth."""
    by_mover: Sequence[Sequence[int]]
    """A price for each of the `resources`."""


def resources(rules: Rules) -> list[Expr]:
    """The number 1, and then the amount of each variable, which is never below 0."""
    zero, one = build.number(0), build.number(1)

    def amount(value: Expr) -> Expr:
        if value.sort is Sort.INT:
            return build.ite(build.at_most(zero, value), value, zero)
        return build.count(value) if value.sort is Sort.SET else build.ite(value, one, zero)

    return [one, *(amount(variable.expr) for variable in rules.variables[UNDERWAY + 1 :])]


def goal_quantities(rules: Rules, player: int) -> list[Expr]:
    """For each way in which the player can win, a number that is then 0 or more. Empty if one has none."""
    quantities = [_quantity(way) for way in build.parts(rules.wins[player], Op.OR)]
    found = list(dict.fromkeys(quantity for quantity in quantities if quantity is not None))
    return found if None not in quantities and len(found) <= _MOST_WAYS else []


def _quantity(way: Expr) -> Expr | None:
    if way.op is Op.AND:  # any part will do, and one that asks for many of something says the most
        parts = sorted(way.args, key=lambda part: part.op not in (Op.GROUP, Op.LE))
        return next((quantity for part in parts if (quantity := _quantity(part))), None)
    if way.op is Op.GROUP:
        return build.subtract(build.count(way.args[0]), build.number(way.value[1]))
    if way.op is Op.ANY:
        return build.subtract(build.count(way.args[0]), build.number(1))
    if way.op is Op.LE:
        return build.subtract(way.args[1], way.args[0])
    if way.op is Op.EQ:
        return build.subtract(*sorted(way.args, key=lambda side: side.op is Op.CONST))
    if way.op is Op.NOT and way.args[0].op in (Op.LE, Op.ANY) and (opposite := _quantity(way.args[0])):
        return build.subtract(build.number(-1), opposite)
    return None


def priced_lemmas(game: Game, player: int, levels: Sequence[Sequence[Prices]]) -> list[Lemma]:
    """`levels` holds, for 1 turn, 2 turns and so on, the prices for each of the `goal_quantities`."""
    amounts, quantities = resources(game.rules), goal_quantities(game.rules, player)

    def is_closed(quantity: Expr, unit: int, prices: Sequence[int]) -> Expr:
        worth = build.add(build.scale(unit, quantity), *map(build.scale, prices, amounts))
        return build.at_most(worth, build.number(-1))

    def all_closed(level: Sequence[Prices], mover: int) -> Expr:
        ways = zip(quantities, level, strict=True)
        return build.and_(
            *(is_closed(quantity, unit, by_mover[mover]) for quantity, (unit, by_mover) in ways)
        )

    movers = range(len(game.players))
    return [
        Lemma(NAME, player, turns, game.language.by_mover([all_closed(level, m) for m in movers]), None)
        for turns, level in enumerate(levels, 1)
    ]


def spent_turn_lemmas(game: Game, player: int) -> list[Lemma]:
    """Guesses, the strongest first, that the last turn has no move left which bears on a win."""
    rules = game.rules
    goal, mover = rules.wins[player].vars, rules.variables[MOVER].expr

    def may_come(kind: MoveKind, sites: int) -> Expr:
        """The requirements that concern no more than the move's first so many sites can be met."""
        needs = (part for need in kind.requirements for part in build.parts(need.holds, Op.AND))
        params = kind.params[:sites]
        early = build.and_(*(need for need in needs if need.params <= set(params)))
        return solve_for_sites(params, early, rules.board.everywhere)[1]

    def is_spent(member: int, sites: int) -> Expr:
        kinds = (kind for kind in rules.kinds if kind.player == member and not goal.isdisjoint(kind.effects))
        to_move = build.equal(mover, build.number(member))
        return build.and_(to_move, *(build.not_(may_come(kind, sites)) for kind in kinds))

    guesses = (build.or_(*(is_spent(member, sites) for member in rules.sides[player])) for sites in (1, 0))
    return [Lemma(NAME, player, 1, holds, None) for holds in guesses]
