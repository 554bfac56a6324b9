"""Themes: conditions, declared in the spec, on the attacker's turns in a solution's main line.

A theme's expression reads the position before the turn; `after`, `replied` and `later` read the three
that follow. All four, and some facts about the turn, are laid end to end as one long state.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.board import set_of
from hive_model.core.ir import Expr, Sort
from hive_model.core.rewrite import substituter
from hive_model.core.rules import State, Turn
from hive_model.files.game import Game
from hive_model.spec.nodes import Node
from hive_model.spec.values import Function, Value, as_name, mismatch

FIELDS = ["about", "in", "let", "holds"]
PLACES = ("key", "play", "finish", "any")
MOMENTS = ("after", "replied", "later")
FACTS = {"origins": Sort.SET, "landings": Sort.SET, "threats": Sort.INT, "check": Sort.BOOL}


class AttackStep(NamedTuple):
    """One of the attacker's turns in the main line."""

    turn: Turn
    states: tuple[State, State, State, State]
    """Before it, after it, after the reply, and after the attacker's next turn. A won game stays as it is."""
    threats: int
    """The fastest ways to win in time if the defenders did nothing, counted up to 2."""
    check: bool
    """The attacker would then win next turn."""


@dataclass(frozen=True)
class Theme:
    name: str
    place: str
    holds: Expr


@lru_cache(maxsize=64)
def declared_themes(game: Game, attacker: int) -> list[Theme]:
    found = []
    for name, node in game.spec.section("themes").entries().items():
        fields = node.fields(FIELDS, ["holds"])
        game.language.allow_more_work()
        scope = game.language.scope(attacker).binding(_names(game, attacker))
        for local, meaning in fields.get("let", Node(None)).entries().items():
            scope = scope.binding({local: scope.value(meaning)})
        place = fields["in"].choice(PLACES, "a part of a solution") if "in" in fields else "play"
        found.append(Theme(name, place, game.language.finished(scope.expression(fields["holds"]))))
    return found


def themes_of(game: Game, attacker: int, attack_steps: Sequence[AttackStep]) -> list[str]:
    states = [_long_state(game, attack_step) for attack_step in attack_steps]
    places = {"key": states[:-1][:1], "play": states[:-1], "finish": states[-1:], "any": states}
    return [
        theme.name
        for theme in declared_themes(game, attacker)
        if any(game.interpreter.evaluate(theme.holds, state) for state in places[theme.place])
    ]


def _long_state(game: Game, attack_step: AttackStep) -> State:
    named = [move.sites for move in attack_step.turn if move.sites]
    origins = set_of(sites[0] for sites in named if len(sites) > 1)
    facts = (origins, set_of(sites[-1] for sites in named), attack_step.threats, int(attack_step.check))
    played = {game.rules.kinds[move.kind].name for move in attack_step.turn}
    kinds: Iterable[int] = (name in played for name in game.language.move_names)
    return (*(value for state in attack_step.states for value in state), *facts, *kinds)


def _names(game: Game, attacker: int) -> dict[str, Value]:
    variables, moves = game.rules.variables, game.language.move_names
    first_fact = len(variables) * (1 + len(MOMENTS))

    def moment(offset: int) -> Function:
        shifted = {v.expr: build.variable(offset + i, v.sort, v.expr.single) for i, v in enumerate(variables)}
        shift = substituter(shifted)

        def then(value: Value) -> Value:
            """write after(expression), replied(expression) or later(expression)"""
            if not isinstance(value, Expr):
                raise mismatch("a condition, a number or a set of sites", value)
            return shift(value)

        return Function(then)

    def plays(move: Value) -> Value:
        """write plays("name of a move")"""
        return build.variable(
            first_fact + len(FACTS) + moves.index(as_name(move, moves, "a move")), Sort.BOOL
        )

    return {
        "player": game.language.player(attacker),
        "plays": Function(plays),
        **{name: moment(len(variables) * (index + 1)) for index, name in enumerate(MOMENTS)},
        **{
            name: build.variable(first_fact + index, sort) for index, (name, sort) in enumerate(FACTS.items())
        },
    }
