"""Grounding: a spec and a choice of options become `Rules`."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from hive_model.core import build
from hive_model.core.errors import InputError, Location
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Op, Sort
from hive_model.core.loading import settle
from hive_model.core.rules import MOVER, OptionValue, Repetition, Requirement, Rules, State, Variable
from hive_model.core.work import metered
from hive_model.spec.endings import ground_endings
from hive_model.spec.language import Language
from hive_model.spec.moves import ground_moves, requirements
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
    kinds = ground_moves(spec.section("moves"), language)
    endings = ground_endings(spec, language)
    turns = Turns(spec.section("turns"), language, build.or_(*endings.wins, endings.draw))
    position = spec.section("position").fields(["complete", "requires"])
    rules = Rules(
        name=spec.name,
        options=dict(options),
        fingerprint=hashlib.sha256(f"{spec.hash}{sorted(options.items())}".encode()).hexdigest(),
        board=language.board,
        players=language.players,
        variables=tuple(language.variables),
        kinds=kinds,
        wins=endings.wins,
        draw=endings.draw,
        sides=language.sides,
        shares_wins=endings.shares_wins,
        repetition=None,
        out=turns.out,
        handover=tuple(map(turns.handover, range(len(language.players)))),
        completion=language.effects(position.get("complete", Node(None)), language.scope()),
        position_requirements=_position_requirements(position.get("requires", Node(None)), language),
        arrival=turns.arrival(),
        start=(),
    )
    if endings.repetitions:
        rules = _with_repetition(rules, language, endings.repetitions)
    try:
        start = settle(Interpreter(rules), _written_start(language))
    except InputError as error:
        raise (
            error if error.where else spec.section("state").error(f"at the start, {error.cause}")
        ) from None
    language.check_definitions()
    language.allow_more_work()
    return replace(rules, start=start), language


def _with_repetition(rules: Rules, language: Language, times: int) -> Rules:
    index = len(language.variables)
    flag = build.variable(index, Sort.BOOL)
    language.variables.append(Variable("drawn-by-repetition", "flag", flag, stored=False))
    return replace(
        rules,
        variables=tuple(language.variables),
        draw=build.or_(rules.draw, flag),
        repetition=Repetition(times, index),
    )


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
