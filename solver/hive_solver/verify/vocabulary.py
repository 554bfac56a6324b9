"""The names in which properties are written, and in which `verify` words the invariants that it finds."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import UNDERWAY
from hive_model.files.game import Game
from hive_model.spec.nodes import Node
from hive_model.spec.values import Function, Value, as_name
from hive_solver.verify.formulas import Formulas

_MOST_DEFINITIONS = 12


class Term(NamedTuple):
    text: str
    """As a spec would write it."""
    expr: Expr


def state_names(game: Game, formulas: Formulas) -> dict[str, Value]:
    def index(player: Value) -> int:
        return game.players.index(as_name(player, game.players, "a player in this game"))

    def won(player: Value) -> Value:
        """write won(player)"""
        return game.rules.won[index(player)]

    def to_move(player: Value) -> Value:
        """write to_move(player)"""
        return formulas.to_move(index(player))

    def game_over() -> Value:
        """write game_over()"""
        return game.rules.finished

    names: dict[str, Value] = {"won": Function(won), "to_move": Function(to_move)}
    # A spec may have a name of its own for this, since the name is not reserved.
    sections = (game.spec.section(name) for name in ("regions", "state", "turn_state", "definitions"))
    taken = {heading.partition("(")[0].strip() for section in sections for heading in section.entries()}
    return names if "game_over" in taken else names | {"game_over": Function(game_over)}


class Vocabulary:
    def __init__(self, game: Game, formulas: Formulas) -> None:
        self._game, self._names = game, state_names(game, formulas)

    def term(self, text: str, sort: Sort = Sort.BOOL) -> Term | None:
        """None if the text means nothing of this sort."""
        self._game.language.allow_more_work()
        with suppress(InputError):
            return Term(text, self._game.language.expression(Node(text), sort, None, **self._names))
        return None

    @cached_property
    def variables(self) -> list[Term]:
        """Those that the spec can name, but for the mover."""
        players = self._game.players
        terms = (
            self.term(v.name if v.player is None else f'{v.name}["{players[v.player]}"]', v.expr.sort)
            for v in self._game.language.variables[UNDERWAY:]
        )
        return list(filter(None, terms))

    @cached_property
    def terms(self) -> list[Term]:
        """The variables, and then the definitions that have no parameters and are not constant."""
        found = {term.expr: term for term in self.variables}
        for name in self._game.spec.section("definitions").entries():
            meanings = (self.term(name, sort) for sort in (Sort.SET, Sort.INT) if "(" not in name)
            if (term := next(filter(None, meanings), None)) and term.expr.vars:
                found.setdefault(term.expr, term)
        return list(found.values())[: len(self.variables) + _MOST_DEFINITIONS]


def numbers(terms: list[Term]) -> list[Term]:
    """The counts among the terms, and the sizes of the sets."""
    return [
        term if term.expr.sort is Sort.INT else Term(f"count({term.text})", build.count(term.expr))
        for term in terms
        if term.expr.sort is not Sort.BOOL
    ]


def comparison(parts: list[tuple[int, str]], sign: str, constant: int) -> str:
    """The text that compares a sum of multiples with a constant, with no minus sign in it."""

    def side(direction: int) -> str:
        own = [(direction * factor, text) for factor, text in parts if direction * factor > 0]
        words = [text if factor == 1 else f"{factor} * {text}" for factor, text in own]
        return " + ".join(words + [str(abs(constant))] * (direction * constant < 0)) or "0"

    return f"{side(1)} {sign} {side(-1)}"
