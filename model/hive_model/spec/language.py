"""The names that a spec declares (options, board, players, state, definitions), ready for use."""

from __future__ import annotations

import copy
import keyword
import re
from collections.abc import Mapping
from typing import Any

from hive_model.core import build, limits
from hive_model.core.errors import InputError
from hive_model.core.ir import Expr, Sort
from hive_model.core.rewrite import on_board, substituter
from hive_model.core.rules import MOVER, UNDERWAY, MoveKind, OptionValue, Template, Update, Variable
from hive_model.core.work import metered
from hive_model.spec.boards import BoardPlan
from hive_model.spec.compiler import Definition, Effort, Scope
from hive_model.spec.effects import run_effects
from hive_model.spec.functions import Geometry, general_functions
from hive_model.spec.loops import refuse_deep_loops
from hive_model.spec.nodes import Node
from hive_model.spec.spec import Spec
from hive_model.spec.syntax import Source
from hive_model.spec.values import Function, Table, Value, Word, as_name

_SORTS = {"sites": Sort.SET, "site": Sort.SET, "count": Sort.INT, "flag": Sort.BOOL}
_RESERVED = {"mover", "player", "underway", "can_play", "to_move", "true", "false", "nowhere", "turns", "won"}


class Language:
    def __init__(self, spec: Spec, options: Mapping[str, OptionValue]) -> None:
        self._effort = effort = Effort()
        chosen = Table({name: spec.options[name].in_language(value) for name, value in options.items()})
        self._scope = Scope({**general_functions(effort), "options": chosen}, {}, effort, {})
        layout = BoardPlan(spec.section("board"), self._scope)
        self.board = layout.board
        self._scope = self._scope.sharing(Geometry(self.board, layout.opposites).names())
        self.players = self._read_players(spec)
        self.kinds: list[MoveKind] = []
        """The move kinds grounded so far, which `can_play` may name."""
        self.move_names: tuple[str, ...] = ()
        self.variables = [
            Variable("mover", "player", build.variable(MOVER, Sort.INT), stored=False),
            Variable("underway", "flag", build.variable(UNDERWAY, Sort.BOOL), stored=False),
        ]
        self.starts: dict[int, Node] = {}
        """The `start` of each variable that has one."""
        self._state: dict[str, Value] = {}
        words = tuple(map(self.player, range(len(self.players))))
        others = Function(lambda p: tuple(w for w in words if w.text != as_name(p, self.players, "a player")))
        self._scope = self._scope.sharing({"players": words, "others": others})
        self.teams: dict[str, str] = {}
        """Each team in this game, with its first member."""
        self.sides = self._read_teams(spec.section("teams"))
        if "teams" in spec.sections:
            self._scope = self._scope.sharing({"allies": self._side(True), "opponents": self._side(False)})
        for name, node in spec.section("regions").entries().items():
            self._declare(name, node, layout.region(node))
        for section in ("state", "turn_state"):
            for name, node in spec.section(section).entries().items():
                self._declare(name, node, self._variable(name, node, stored=section == "state"))
        for heading, node in spec.section("definitions").entries().items():
            self.define(heading, node)

    def player(self, index: int) -> Word:
        return Word(self.players[index], self._possible_players)

    def scope(self, mover: int | None = None, **names: Value) -> Scope:
        """Where expressions are compiled. Without a mover, the name `mover` has no meaning."""
        if mover is not None:
            names = {"mover": self.player(mover), "can_play": self._can_play(mover), **names}
        return self._scope.sharing({"underway": self.variables[UNDERWAY].expr, **names})

    def allow_more_work(self) -> None:
        """The limit on steps holds for the rules, and then again for each later use."""
        self._effort.steps = 0

    def expression(
        self, node: Node, sort: Sort = Sort.BOOL, mover: int | None = None, **names: Value
    ) -> Expr:
        """A checked expression. Without a mover, it holds for whichever player is to move."""
        if mover is not None:
            try:
                with metered():
                    return self.finished(self.scope(mover, **names).expression(node, sort))
            except InputError as error:
                raise error.at(node.where) from None
        return self.by_mover(
            [self.expression(node, sort, index, **names) for index in range(len(self.players))]
        )

    def by_mover(self, cases: list[Expr]) -> Expr:
        found = cases[-1]
        for index in reversed(range(len(cases) - 1)):
            found = build.ite(
                build.equal(self.variables[MOVER].expr, build.number(index)), cases[index], found
            )
        return found

    def template(self, node: Node, scope: Scope) -> Template:
        return tuple(part if isinstance(part, str) else self.finished(part) for part in scope.template(node))

    def effects(self, node: Node, scope: Scope) -> dict[int, Expr]:
        after = run_effects(node, scope, self._state).shared
        update = {}
        for index, variable in enumerate(self.variables[UNDERWAY + 1 :], UNDERWAY + 1):
            value: Any = after[variable.name]
            expr = value if variable.player is None else value.entries[self.players[variable.player]]
            if expr is not variable.expr:
                update[index] = self.finished(expr)
        return update

    def after(self, update: Update, exprs: list[Expr]) -> list[Expr]:
        """The values that the expressions have after an update, in terms of the state before it."""
        rewrite = substituter({self.variables[index].expr: expr for index, expr in update.items()})
        return [self.finished(rewrite(expr)) for expr in exprs]

    def finished(self, expr: Expr) -> Expr:
        if expr.depth > limits.GROUND_DEPTH:
            raise InputError(f"the rules expand to a depth past the limit of {limits.GROUND_DEPTH}")
        refuse_deep_loops(expr, self.board.everywhere)
        return on_board(expr, self.board.everywhere)

    def chosen_players(self, node: Node | None) -> list[int]:
        """The indices of the players that a `by` field names; all players if there is no such field."""
        names = (
            [word.choice(self._possible_players, "a player") for word in node.words()]
            if node
            else self.players
        )
        return [index for index, name in enumerate(self.players) if name in names]

    def extended(self, definitions: Node) -> Language:
        """A copy that knows these definitions too."""
        self.allow_more_work()
        language = copy.copy(self)
        for heading, node in definitions.entries().items():
            language.define(heading, node)
        return language

    def define(self, heading: str, node: Node) -> None:
        parsed = re.fullmatch(r"\s*([^\s(]+)\s*(?:\((.*)\))?\s*", heading)
        params = tuple(re.findall(r"[^\s,]+", parsed[2] or "")) if parsed else ()
        if not parsed or len(set(params)) < len(params) or not all(map(str.isidentifier, params)):
            raise InputError(
                "this does not name a definition", node.key_where, "write `name:` or `name(a, b):`"
            )
        source = Source.of_expression(node)
        source.expression()
        self._declare(parsed[1], node, Definition(params, source))

    def check_definitions(self) -> None:
        """Type-check every definition without parameters. The others are checked where they are called."""
        scope = self.scope(0, player=self.player(0))
        for meaning in self._scope.shared.values():
            if isinstance(meaning, Definition) and not meaning.params:
                scope.value(meaning.source.node)

    def check_new_name(self, name: str, node: Node) -> None:
        where = node.key_where or node.where
        if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
            raise InputError(
                f"{name!r} cannot be a name", where, "use letters, digits and _, and no Python keyword"
            )
        if name in self._scope.shared or name in _RESERVED:
            raise InputError(f"the name {name} is taken", where, "choose another")

    def _declare(self, name: str, node: Node, meaning: Value | Definition) -> None:
        self.check_new_name(name, node)
        if len(self._scope.shared) >= limits.NAMES:
            raise node.error(f"the spec has more names than the limit of {limits.NAMES}")
        self._scope = self._scope.sharing({name: meaning})

    def _can_play(self, mover: int) -> Function:
        def can_play(move: Value) -> Value:
            """write can_play("name of a move")"""
            name = as_name(move, self.move_names, "a move declared above")
            return build.or_(
                *(kind.playable for kind in self.kinds if (kind.name, kind.player) == (name, mover))
            )

        return Function(can_play)

    def _read_players(self, spec: Spec) -> tuple[str, ...]:
        node = spec.section("players")
        listed = (
            self._scope.value(node)
            if isinstance(node.value, str)
            else tuple(Word(w.text()) for w in node.words())
        )
        names = (
            tuple(word.text for word in listed if isinstance(word, Word)) if isinstance(listed, tuple) else ()
        )
        if not 2 <= len(set(names)) == len(names) <= limits.PLAYERS:
            raise node.error(f"players must be a list of 2 to {limits.PLAYERS} different names")
        if not all(re.fullmatch(r"[a-z][a-z0-9_-]{0,23}", name) for name in names):
            raise node.error("a player's name takes small letters, digits, - and _")
        # Other options may seat other players, and the rules may name those too.
        offered = [
            str(v)
            for option in spec.options.values()
            if isinstance(option.default, tuple)
            for v in option.values
        ]
        quoted = re.findall(r"[\"']([a-z][\w-]*)[\"']", node.value) if isinstance(node.value, str) else []
        self._possible_players = tuple(dict.fromkeys([*names, *offered, *quoted]))
        return names

    def _read_teams(self, section: Node) -> tuple[tuple[int, ...], ...]:
        sides = {player: (player,) for player in range(len(self.players))}
        teams: dict[int, tuple[int, ...]] = {}
        for name, node in section.entries().items():
            fields = (
                node.fields(["players", "when"], ["players"])
                if isinstance(node.value, dict)
                else {"players": node}
            )
            if len(fields["players"].words()) < 2:
                raise node.error(
                    f"the team {name} needs two players or more", "list them, as in `[north, south]`"
                )
            members = tuple(self.chosen_players(fields["players"]))
            if "when" in fields and not self._scope.fixed(fields["when"], Sort.BOOL):
                continue
            for member in members:
                if member in teams:
                    raise node.error(f"{self.players[member]} is in two teams", "keep each player in one")
                teams[member] = members
            if members and name not in self.players:
                self.teams[name] = self.players[members[0]]
            if len(members) == len(self.players):
                raise node.error(
                    f"every player in this game is in the team {name}",
                    "seat an opponent, or give the team a `when` on the options",
                )
        return tuple({**sides, **teams}.values())

    def _side(self, own: bool) -> Function:
        def members(player: Value) -> Value:
            """give it one player"""
            side = self.sides[self.players.index(as_name(player, self.players, "a player"))]
            return tuple(self.player(p) for p in range(len(self.players)) if (p in side) == own)

        return Function(members)

    def _variable(self, name: str, node: Node, stored: bool) -> Value:
        known = ["type", "per", "start", *(["default", "symbol", "owner"] if stored else [])]
        fields = node.fields(known, ["type"])
        kind: Any = fields["type"].choice(_SORTS, "a type")
        if name in self.players:
            raise node.error(f"{name} is a player's name", "choose another")
        default = self._scope.fixed(fields["default"], _SORTS[kind]) if "default" in fields else 0
        if kind == "site" and default.bit_count() > 1:
            raise fields["default"].error(f"{name} holds at most one site")
        symbol = fields["symbol"].text() if "symbol" in fields else None
        if symbol is not None and not (_SORTS[kind] is Sort.SET and re.fullmatch(r"[!-~]", symbol)):
            raise fields["symbol"].error("a symbol is one ASCII character, for a variable that holds sites")
        owner = next(iter(self.chosen_players(fields["owner"])), None) if "owner" in fields else None

        def declare(player: int | None) -> Expr:
            index = len(self.variables)
            if index >= limits.VARIABLES:
                raise node.error(f"the state has more variables than the limit of {limits.VARIABLES}")
            expr = build.variable(index, _SORTS[kind], kind == "site")
            drawn_for = owner if player is None else player
            self.variables.append(Variable(name, kind, expr, player, stored, default, symbol, drawn_for))
            if "start" in fields:
                self.starts[index] = fields["start"]
            return expr

        if per_player(fields):
            self._state[name] = Table({player: declare(index) for index, player in enumerate(self.players)})
        else:
            self._state[name] = declare(None)
        return self._state[name]


def per_player(fields: Mapping[str, Node]) -> bool:
    return "per" in fields and bool(fields["per"].choice(["player"], "a value of `per`"))
