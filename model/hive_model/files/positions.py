"""Positions as files write them. The shape follows from the spec's `state`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hive_model.core.board import Board
from hive_model.core.errors import InputError, quoted
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Sort
from hive_model.core.loading import settle
from hive_model.core.rules import MOVER, Rules, State, Variable
from hive_model.spec.nodes import Node, match_name

_NO_SITE = {"none", "-"}


def read_position(interpreter: Interpreter, node: Node, synonyms: Mapping[str, Node]) -> State:
    """`synonyms` holds, for a variable, other names that people use."""
    rules = interpreter.rules
    if isinstance(node.value, str):
        node.choice(["start"], "a position")
        return rules.start
    values = [variable.default for variable in rules.variables]
    seats = rules.players if any(v.stored and v.player is not None for v in rules.variables) else ()
    shared = _stored(rules, None)
    _refuse_synonyms(node, [*shared, *seats], synonyms)
    fields = node.fields(
        ["to_move", *shared, *seats], ["to_move"], "a field of a position, or a player in this game"
    )
    values[MOVER] = rules.players.index(fields["to_move"].choice(rules.players, "a player in this game"))
    written = [(index, fields[name]) for name, index in shared.items() if name in fields]
    for player, seat in enumerate(seats):
        own = _stored(rules, player)
        _refuse_synonyms(fields.get(seat, Node(None)), list(own), synonyms)
        written += [(own[name], field) for name, field in fields.get(seat, Node(None)).fields(own).items()]
    for index, field in written:
        values[index] = _read_value(rules.variables[index], field, rules.board)
    try:
        return settle(interpreter, tuple(values))
    except InputError as error:
        raise error.at(node.key_where or node.where) from None


def write_position(rules: Rules, state: State) -> dict[str, Any]:
    position: dict[str, Any] = {"to_move": rules.players[state[MOVER]]}
    for variable, value in zip(rules.variables, state, strict=True):
        if variable.stored:
            home = (
                position
                if variable.player is None
                else position.setdefault(rules.players[variable.player], {})
            )
            home[variable.name] = written_value(variable, value, rules.board)
    return position


def _refuse_synonyms(node: Node, known: list[str], synonyms: Mapping[str, Node]) -> None:
    for name, others in synonyms.items():
        words = [word.text() for word in others.words()] if name in known else []
        for key, field in node.entries().items():
            if not match_name(key, known) and match_name(key, words):
                cause = f"{quoted(key)} is not a field of a position"
                raise InputError(cause, field.key_where or field.where, f"did you mean {name!r}?")


def _stored(rules: Rules, player: int | None) -> dict[str, int]:
    return {v.name: index for index, v in enumerate(rules.variables) if v.stored and v.player == player}


def _read_value(variable: Variable, node: Node, board: Board) -> int:
    if variable.sort is not Sort.SET:
        if node.stray:
            example = "1" if variable.type == "count" else "true"
            raise node.error(f"{variable.name} has no value", f"write `{variable.name}: {example}`")
        if node.value is None:
            return variable.default
        return node.integer() if variable.type == "count" else int(node.flag())
    words, sites = node.words(), 0
    if len(words) == 1 and words[0].text().lower() in _NO_SITE - board.index.keys():
        return 0
    for word in words:
        index = board.index.get(word.text())
        index = board.index[word.choice(board.names, "a site of this board")] if index is None else index
        if sites >> index & 1:
            raise word.error(f"{board.names[index]} is listed twice under {variable.name}", "list it once")
        sites |= 1 << index
    if variable.type == "site" and len(words) > 1:
        raise node.error(f"{variable.name} takes one site, not {len(words)}")
    return sites


def written_value(variable: Variable, value: int, board: Board) -> object:
    if variable.sort is Sort.SET:
        return board.named(value) if variable.type == "sites" else next(iter(board.named(value)), None)
    return bool(value) if variable.sort is Sort.BOOL else value
