"""The prices of a counting bound, from a linear program whose constraints are generated as needed.

No move may raise the worth of a state. The program finds the least prices that meet this for the moves
seen so far; Z3 then looks for a move, in any state, that breaks it, and that move joins the program.
Nothing here is trusted: the bounds are proved afterwards like any other lemma.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import z3

from hive_model.core import build
from hive_model.core.ir import Expr
from hive_model.core.rewrite import substitute
from hive_model.core.rules import MOVER, UNDERWAY, MoveKind
from hive_model.files.game import Game
from hive_solver.lemmas.bounds import Prices, goal_quantities, resources
from hive_solver.lemmas.counting import Translation
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.z3_context import limits_as_errors, new_context, new_solver

MOST_TURNS = 6
_MOST_ROUNDS = 80
_GREATEST_PRICE = 2000
_MILLISECONDS = 2000
_FAR = 10**8
_GREATEST_DENOMINATOR = 100
"""Small examples would only nudge a price toward its limit, for ever. A huge one takes it almost there,
and rounding to a simple fraction does the rest."""
_TYPICAL_AMOUNTS = {"count": 40, "sites": 10, "site": 5, "flag": 1}
"""In tenths. They only choose among bounds that are all true."""

Rates = list[list[Fraction]]
"""For each mover, the price of each resource in units of the quantity."""


class _NoBoundError(Exception):
    """No prices were found."""


class _Change(NamedTuple):
    """What one move does, as Z3's terms or as the numbers of one model."""

    before: Sequence[Any]
    after: Sequence[Any]
    gain: Any
    """Of the quantity, by the move's effects."""
    final_gain: Any
    """With the handover too."""
    next_mover: Any


def find_prices(game: Game, player: int, budget: Budget) -> list[list[Prices]]:
    """The prices for 1 turn, 2 turns and so on, as far as every way to win has any."""
    context = new_context()
    ways = [_Pricing(game, player, quantity, context) for quantity in goal_quantities(game.rules, player)]
    levels: list[list[Prices]] = []
    with contextlib.suppress(_NoBoundError, LimitError), limits_as_errors():
        while ways and len(levels) < MOST_TURNS:
            levels.append([way.one_turn_more(budget) for way in ways])
    return levels


class _Pricing:
    def __init__(self, game: Game, player: int, quantity: Expr, context: Any) -> None:
        self._game, self._context, self._side = game, context, game.rules.sides[player]
        self._amounts, self._quantity = resources(game.rules), quantity
        self._moves = {kind: self._any_move(kind) for kind in game.rules.kinds}
        self._seen: list[tuple[MoveKind, _Change]] = []
        self._shorter: Rates = [[Fraction(0)] * len(self._amounts) for _ in game.players]
        """The rates with one turn less. With none left, nothing is worth anything."""

    def _any_move(self, kind: MoveKind) -> tuple[Any, _Change]:
        """A solver whose models include every legal move of the kind, and the terms to read from them."""
        rules, after = self._game.rules, self._game.language.after
        mover = rules.variables[MOVER].expr
        later = [self._quantity, mover, *self._amounts]
        later = after(kind.effects, after(rules.handover[kind.player], later) if kind.ends_turn else later)
        gains = [
            build.subtract(new, self._quantity) for new in (*after(kind.effects, [self._quantity]), later[0])
        ]
        legal = build.and_(*(need.holds for need in kind.requirements))
        exprs = [
            substitute(expr, {mover: build.number(kind.player)})
            for expr in (legal, *gains, *later[1:], *self._amounts)
        ]
        translation = Translation(exprs, rules.board.everywhere, self._context)
        is_legal, gain, final_gain, next_mover, *amounts = map(translation.value, exprs)
        solver, half = new_solver(self._context, timeout=_MILLISECONDS), len(self._amounts)
        solver.add(is_legal, *translation.facts)
        return solver, _Change(amounts[half:], amounts[:half], gain, final_gain, next_mover)

    def one_turn_more(self, budget: Budget) -> Prices:
        program = z3.Optimize(ctx=self._context)
        program.set(timeout=_MILLISECONDS, ctrl_c=False)
        unknowns = [
            [z3.Real(f"price {mover} {index}", self._context) for index in range(len(self._amounts))]
            for mover in range(len(self._game.players))
        ]
        typical = [10, *(_TYPICAL_AMOUNTS[v.type] for v in self._game.rules.variables[UNDERWAY + 1 :])]
        program.add(*(price >= 0 for own in unknowns for price in own))
        program.minimize(z3.Sum([_worth(own, typical) for own in unknowns]))
        fresh, tried = self._seen, None
        for _ in range(_MOST_ROUNDS):
            for kind, change in fresh:
                later = self._later(kind, unknowns)[change.next_mover]
                worth = _worth(unknowns[kind.player], change.before)
                program.add(worth >= change.gain, worth >= _worth(later, change.after) + change.final_gain)
            if not budget.remaining or program.check() != z3.sat:
                break
            model = program.model()
            exact = [[model.eval(price, True).as_fraction() for price in own] for own in unknowns]
            rounded = [[rate.limit_denominator(_GREATEST_DENOMINATOR) for rate in own] for own in exact]
            rates = exact if rounded == tried else rounded  # it failed before, so the rounding is at fault
            fresh = [(kind, found) for kind in self._moves if (found := self._raising(kind, rates))]
            self._seen, tried = self._seen + fresh, rounded
            if not fresh:
                self._shorter = rates
                return _in_whole_numbers(rates)
        raise _NoBoundError

    def _later(self, kind: MoveKind, rates: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
        """The rates that hold after the move."""
        return self._shorter if kind.ends_turn and kind.player in self._side else rates

    def _raising(self, kind: MoveKind, rates: Rates) -> _Change | None:
        """A move of the kind that raises the worth of a state, if there is one; by far, if that can be."""
        solver, move = self._moves[kind]
        later = self._later(kind, rates)
        unit = math.lcm(*(rate.denominator for own in (*rates, *later) for rate in own))

        def worth(own: Sequence[Fraction], amounts: Sequence[Any]) -> Any:
            return _worth([int(rate * unit) for rate in own], amounts)

        after = worth(later[-1], move.after) if kind.ends_turn else worth(later[kind.player], move.after)
        for mover, own in enumerate(later[:-1] if kind.ends_turn else ()):
            after = z3.If(move.next_mover == mover, worth(own, move.after), after)
        before, found = worth(rates[kind.player], move.before), None
        rises = unit * move.gain - before, after + unit * move.final_gain - before
        for margin in (0, _FAR * unit):
            solver.push()
            solver.add(z3.Or([rise > margin for rise in rises]))
            verdict = solver.check()
            found = _read(move, solver.model()) if verdict == z3.sat else found
            solver.pop()
            if verdict == z3.unknown and not found:
                raise _NoBoundError
            if verdict != z3.sat:
                break
        return found


def _read(move: _Change, model: Any) -> _Change:
    def value(term: Any) -> int:
        return int(model.eval(term, True).as_long())

    return _Change([*map(value, move.before)], [*map(value, move.after)], *map(value, move[2:]))


def _worth(prices: Sequence[Any], amounts: Sequence[Any]) -> Any:
    """Either may be terms, and the other numbers. The first pair is kept, so that terms give a term."""
    pairs = list(zip(prices, amounts, strict=True))
    kept = [pair for pair in pairs[1:] if all(z3.is_expr(factor) or factor for factor in pair)]
    return sum((price * amount for price, amount in kept), prices[0] * amounts[0])


def _in_whole_numbers(rates: Rates) -> Prices:
    unit = math.lcm(*(rate.denominator for own in rates for rate in own))
    prices = [[int(rate * unit) for rate in own] for own in rates]
    if max(unit, *map(max, prices)) > _GREATEST_PRICE:
        raise _NoBoundError
    return Prices(unit, prices)
