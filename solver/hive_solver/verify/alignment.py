"""Two games restated over one list of sites and one list of variables, matched by name.

A variable that only one game has is carried along by the other, which never reads it. No file states it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from hive_model.core import build
from hive_model.core.board import Board, Routes, members, set_of
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rewrite import rebuild, substitute
from hive_model.core.rules import MoveKind, Requirement, Rules, Update, Variable
from hive_model.files.game import Game
from hive_model.files.notation import Notation


def declaration(variable: Variable) -> tuple[object, ...]:
    """Variables of two specs are the same one if these are equal."""
    return variable.name, variable.player, variable.type, variable.stored


def unshared_fields(first: Game, second: Game) -> list[str]:
    """The names of the stored variables that the games do not declare alike."""
    one, other = ({declaration(v): v.name for v in g.rules.variables if v.stored} for g in (first, second))
    return sorted({(one | other)[key] for key in one.keys() ^ other.keys()})


def renamed(expr: Expr, kind: MoveKind, params: tuple[str, ...]) -> Expr:
    """The expression, with these names for the move's sites."""
    names = {build.param(a): build.param(b) for a, b in zip(kind.params, params, strict=True) if a != b}
    return substitute(expr, names) if names else expr


def aligned(first: Game, second: Game) -> tuple[Game, Game]:
    """The games must have the same players and site names. The first keeps its numbering."""
    places = {declaration(variable): index for index, variable in enumerate(first.rules.variables)}
    for variable in second.rules.variables:
        places.setdefault(declaration(variable), len(places))
    one, other = (_Renumbering(game.rules, first.rules.board, places) for game in (first, second))
    return _with_rules(first, one.beside(other)), _with_rules(second, other.beside(one))


def _with_rules(game: Game, rules: Rules) -> Game:
    twin = Game.__new__(Game)  # a copy would go by `__reduce__`, which gives back the same game
    vars(twin).update(vars(game))
    twin.rules, twin.interpreter, twin.notation = rules, Interpreter(rules), Notation(rules)
    return twin


class _Renumbering:
    def __init__(self, rules: Rules, board: Board, places: Mapping[tuple[object, ...], int]) -> None:
        self._rules, self._board = rules, board
        self._sites = [board.index[name] for name in rules.board.names]
        self._places = [places[declaration(variable)] for variable in rules.variables]
        self._expr, self._routes = cache(self._moved_expr), cache(self._moved_routes)
        self._variables = {
            place: replace(v, expr=self._expr(v.expr), default=self._value(v.sort, v.default))
            for place, v in zip(self._places, rules.variables, strict=True)
        }
        self._start = {
            place: self._value(v.sort, value)
            for place, v, value in zip(self._places, rules.variables, rules.start, strict=True)
        }

    def beside(self, other: _Renumbering) -> Rules:
        rules, rival = self._rules, other._rules
        variables, start = other._variables | self._variables, other._start | self._start
        unshared = self._variables.keys() ^ other._variables.keys()
        defaults = {i: build.const(variables[i].sort, variables[i].default) for i in unshared}
        blank = {variables[index].expr: value for index, value in defaults.items()}

        def joined(own: Update, theirs: Update) -> dict[int, Expr]:
            carried = {i: e for i, e in other._update(theirs).items() if i not in self._variables}
            return carried | self._update(own)

        def moved(kind: MoveKind) -> MoveKind:
            twin = next((k for k in rival.kinds if (k.player, k.shape) == (kind.player, kind.shape)), None)
            theirs = {i: renamed(e, twin, kind.params) for i, e in twin.effects.items()} if twin else {}
            return replace(
                kind,
                requirements=self._needs(kind.requirements),
                domains=self._exprs(kind.domains),
                playable=self._expr(kind.playable),
                effects=joined(kind.effects, theirs),
            )

        completion, repetition = joined(rules.completion, rival.completion), rules.repetition
        return replace(
            rules,
            fingerprint=f"{rules.fingerprint} beside {rival.fingerprint} on {self._board.names}",
            board=self._board,
            variables=tuple(
                replace(v, stored=v.stored and index not in unshared)
                for index, v in sorted(variables.items())
            ),
            kinds=tuple(map(moved, rules.kinds)),
            wins=self._exprs(rules.wins),
            draw=self._expr(rules.draw),
            repetition=repetition and repetition._replace(flag=self._places[repetition.flag]),
            out=self._exprs(rules.out),
            handover=tuple(map(joined, rules.handover, rival.handover)),
            completion=defaults | {index: substitute(e, blank) for index, e in completion.items()},
            position_requirements=self._needs(rules.position_requirements),
            arrival=joined(rules.arrival, rival.arrival),
            start=tuple(value for _, value in sorted(start.items())),
        )

    def _value(self, sort: Sort, value: int) -> int:
        if sort is not Sort.SET:
            return value
        if value < 0:  # all but some sites
            return ~self._value(sort, ~value)
        return set_of(self._sites[site] for site in members(value & self._board.everywhere))

    def _moved_routes(self, routes: Routes) -> Routes:
        return Routes.of(tuple(self._sites[site] for site in path) for path in routes.paths)

    def _moved_expr(self, expr: Expr) -> Expr:
        args = self._exprs(expr.args)
        match expr.op:
            case Op.CONST:
                return build.const(expr.sort, self._value(expr.sort, expr.value))
            case Op.VAR:
                return build.variable(self._places[expr.value], expr.sort, expr.single)
            case Op.REACH:
                return build.reach(self._routes(expr.value), *args)
            case Op.FLOOD:
                return build.flood(self._routes(expr.value), *args)
            case Op.GROUP:
                return build.has_group(self._routes(expr.value[0]), args[0], expr.value[1])
        return rebuild(expr, args)

    def _exprs(self, exprs: Sequence[Expr]) -> tuple[Expr, ...]:
        return tuple(map(self._expr, exprs))

    def _update(self, update: Update) -> dict[int, Expr]:
        return {self._places[index]: self._expr(expr) for index, expr in update.items()}

    def _needs(self, needs: Sequence[Requirement]) -> tuple[Requirement, ...]:
        return tuple(
            replace(
                need,
                holds=self._expr(need.holds),
                reason=tuple(self._expr(part) if isinstance(part, Expr) else part for part in need.reason),
            )
            for need in needs
        )
