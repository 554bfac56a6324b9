"""Grounding: a spec and a choice of options become `Rules`."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from hive_model.core import build
from hive_model.core.errors import InputError, Location
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Expr, Op
from hive_model.core.loading import settle
from hive_model.core.rules import MOVER, UNDERWAY, OptionValue, Requirement, Rules, State
from hive_model.core.work import metered
from hive_model.spec.language import Language
from hive_model.spec.moves import applies, ground_moves, requirements
from hive_model.spec.nodes import Node
from hive_model.spec.spec import Spec
from hive_model.spec.turns import Turns, start_value


def ground(spec: Spec, options: Mapping[str, OptionValue]) -> tuple[Rules, Language]:
    try:
        with metered():
            return _ground(spec, options)
    except InputError as error:
        raise error.at(Location(spec.file)) from None
    except RecursionError:
        raise InputError("the spec is nested too deeply", Location(spec.file)) from None


def _ground(spec: Spec, options: Mapping[str, OptionValue]) -> tuple[Rules, Language]:
    language = Language(spec, options)
    ground_moves(spec.section("moves"), language)
    if all(kind.ends_turn for kind in language.kinds):  # no turn is ever under way
        language.kinds[:] = [
            replace(kind, effects={i: e for i, e in kind.effects.items() if i != UNDERWAY})
            for kind in language.kinds
        ]
    wins = _wins(spec.section("wins"), language)
    turns = Turns(spec.section("turns"), language, wins)
    position = spec.section("position").fields(["complete", "requires"])
    rules = Rules(
        name=spec.name,
        options=dict(options),
        fingerprint=hashlib.sha256(f"{spec.hash}{sorted(options.items())}".encode()).hexdigest(),
        board=language.board,
        players=language.players,
        variables=tuple(language.variables),
        kinds=tuple(language.kinds),
        wins=wins,
        out=turns.out,
        handover=tuple(map(turns.handover, range(len(language.players)))),
        completion=language.effects(position.get("complete", Node(None)), language.scope()),
        position_requirements=_position_requirements(position.get("requires", Node(None)), language),
        arrival=turns.arrival(),
        start=(),
    )
    try:
        start = settle(Interpreter(rules), _written_start(language))
    except InputError as error:
        raise (
            error if error.where else spec.section("state").error(f"at the start, {error.cause}")
        ) from None
    language.check_definitions()
    language.allow_more_work()
    return replace(rules, start=start), language


def _wins(section: Node, language: Language) -> tuple[Expr, ...]:
    ways: list[list[Expr]] = [[] for _ in language.players]
    for node in section.entries().values():
        fields = node.fields(["by", "when", "holds"], ["holds"])
        for player in language.chosen_players(fields.get("by")):
            holds = language.expression(fields["holds"], player=language.player(player))
            ways[player] += [holds] if applies(fields, language.scope()) else []
    wins = tuple(build.or_(*conditions) for conditions in ways)
    if any(read == MOVER or not language.variables[read].stored for won in wins for read in won.vars):
        raise section.error(
            "a win cannot depend on the turn or on whose it is", "record what matters under `state`"
        )
    return wins


def _position_requirements(section: Node, language: Language) -> tuple[Requirement, ...]:
    cases = [requirements(section, language, language.scope(mover)) for mover in range(len(language.players))]
    found = [need for need in cases[0] if all(need in case for case in cases)]
    for mover, case in enumerate(cases):
        other_mover = build.not_(build.equal(language.variables[MOVER].expr, build.number(mover)))
        found += [
            replace(need, holds=build.or_(other_mover, need.holds)) for need in case if need not in found
        ]
    if any(
        read != MOVER and not language.variables[read].stored for need in found for read in need.holds.vars
    ):
        raise section.error("a position holds no turn variables, so its requirements cannot read them")
    return tuple(found)


def _written_start(language: Language) -> State:
    values = []
    for index, variable in enumerate(language.variables):
        value = start_value(language, index, 0) if variable.stored else build.number(0)
        if value.op is not Op.CONST:
            raise language.starts[index].error("the start of a game cannot depend on the state")
        values.append(int(value.value))
    return tuple(values)
