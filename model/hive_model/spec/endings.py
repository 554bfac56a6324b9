"""The `wins`, `draws` and `ties` sections: how a game ends."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import MOVER
from hive_model.spec.language import Language
from hive_model.spec.moves import applies
from hive_model.spec.nodes import Node
from hive_model.spec.spec import Spec

TIES = ["first", "shared", "draw"]
_MOST_REPETITIONS = 100


class Endings(NamedTuple):
    wins: tuple[Expr, ...]
    draw: Expr
    shares_wins: bool
    repetitions: int | None


def ground_endings(spec: Spec, language: Language) -> Endings:
    wins = _wins(spec.section("wins"), language)
    draw, repetitions = _draws(spec.section("draws"), language)
    ties = spec.section("ties").choice(TIES, "a way to settle ties") if "ties" in spec.sections else "first"
    if ties == "draw":
        leaders = sorted({side[0] for side in language.sides})
        tied = build.or_(*(build.and_(wins[a], wins[b]) for a, b in combinations(leaders, 2)))
        wins, draw = tuple(build.and_(won, build.not_(tied)) for won in wins), build.or_(draw, tied)
    return Endings(wins, draw, ties == "shared", repetitions)


def _wins(section: Node, language: Language) -> tuple[Expr, ...]:
    ways: list[list[Expr]] = [[] for _ in language.players]
    for node in section.entries().values():
        fields = node.fields(["by", "when", "holds"], ["holds"])
        for player in language.chosen_players(fields.get("by")):
            holds = language.expression(fields["holds"], player=language.player(player))
            if applies(fields, language.scope()):
                ways[player].append(_of_state_alone(holds, "win", fields["holds"], language))
    return tuple(build.or_(*(way for member in side for way in ways[member])) for side in language.sides)


def _draws(section: Node, language: Language) -> tuple[Expr, int | None]:
    conditions, repetitions = [], []
    for name, node in section.entries().items():
        fields = node.fields(["when", "holds", "repetitions"])
        if ("holds" in fields) == ("repetitions" in fields):
            raise node.error(
                f"the draw {name} needs either holds or repetitions",
                "write `holds: CONDITION`, or `repetitions: 3`",
            )
        used = applies(fields, language.scope())
        if "holds" in fields:
            holds = language.expression(fields["holds"])
            conditions += [_of_state_alone(holds, "draw", fields["holds"], language)] if used else []
        else:
            times = language.scope().fixed(fields["repetitions"], Sort.INT)
            if used and not 2 <= times <= _MOST_REPETITIONS:
                raise fields["repetitions"].error(
                    f"repetitions must be from 2 to {_MOST_REPETITIONS}, not {times}",
                    "the first time that a position stands counts, so threefold repetition is 3",
                )
            repetitions += [times] if used else []
    return build.or_(*conditions), min(repetitions, default=None)


def _of_state_alone(holds: Expr, what: str, node: Node, language: Language) -> Expr:
    if any(read == MOVER or not language.variables[read].stored for read in holds.vars):
        raise node.error(
            f"a {what} cannot depend on the turn or on whose it is", "record what matters under `state`"
        )
    return holds
