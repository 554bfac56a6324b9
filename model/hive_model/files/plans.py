"""Plans: files that narrow and order the attacker's moves. They never touch a defence."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass

from hive_model.core import build
from hive_model.core.ir import Expr, Sort
from hive_model.files.decoding import file_name, read_text
from hive_model.files.documents import parse_document
from hive_model.files.game import Game
from hive_model.spec.language import Language
from hive_model.spec.nodes import Node
from hive_model.spec.values import Value

FORMAT = 1
TURNS_LEFT = 999
"""The variable that a plan reads as `turns`: the attacker's turns left, this one included."""


@dataclass(frozen=True)
class Plan:
    text: str
    player: int
    width: int
    """How many of the best moves are tried at each point; 0 for all."""
    ranks: Mapping[int, Expr]
    """For each move kind that it allows: a move's rank, or a negative number to leave it out."""


def load_plan(path: str | os.PathLike[str], game: Game) -> Plan:
    return parse_plan(read_text(path, 1 << 20), file_name(path), game)


def parse_plan(text: str, file: str, game: Game) -> Plan:
    known = ["format", "title", "player", "width", "definitions", "moves"]
    document = parse_document(text, file)
    document.refuse_later_format(FORMAT, "plan")
    fields = document.fields(known, ["player", "moves"], "a field of a plan")
    player = game.players.index(fields["player"].choice(game.players, "a player in this game"))
    language = game.language.extended(fields.get("definitions", Node(None)))
    kinds = {kind.name: index for index, kind in enumerate(game.rules.kinds) if kind.player == player}
    entries = fields["moves"].fields(kinds, what=f"a move of {game.players[player]}")
    ranks = {
        kinds[name]: _rank(node, language, player, game.rules.kinds[kinds[name]].params)
        for name, node in entries.items()
    }
    return Plan(text, player, fields["width"].integer() if "width" in fields else 0, ranks)


def _rank(node: Node, language: Language, player: int, params: tuple[str, ...]) -> Expr:
    fields = node.fields(["only", "rank"])
    names: dict[str, Value] = {name: build.param(name) for name in params}
    names["turns"] = build.variable(TURNS_LEFT, Sort.INT)
    scope = language.scope(player, **names)
    allowed = scope.expression(fields["only"]) if "only" in fields else build.TRUE
    rank = scope.expression(fields["rank"], Sort.INT) if "rank" in fields else build.number(0)
    # Ranks may be negative, so they are moved up; only `only` leaves a move out.
    lifted = build.add(rank, build.number(1 << 19))
    floored = build.ite(build.at_most(lifted, build.number(0)), build.number(0), lifted)
    return language.finished(build.ite(allowed, floored, build.number(-1)))
