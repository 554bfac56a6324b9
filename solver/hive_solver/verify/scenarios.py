"""Scenario files: positions, with what must be legal, illegal and true there."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hive_model.core.errors import InputError
from hive_model.core.ir import Expr
from hive_model.files.documents import read_document
from hive_model.files.game import Game, Position, game_of
from hive_model.files.puzzle import typed_moves
from hive_model.spec.nodes import Node, match_name, prose
from hive_model.spec.spec import Spec
from hive_solver.verify.formulas import Formulas
from hive_solver.verify.vocabulary import state_names

FORMAT = 1
EXPECTATIONS = ["legal", "illegal", "only", "to_move", "winner", "drawn", "holds"]
FIELDS = ["about", "options", "position", "moves", *EXPECTATIONS]


@dataclass(frozen=True)
class Scenario:
    name: str
    about: str
    setup: Position
    moves: tuple[str, ...]
    legal: tuple[str, ...]
    illegal: dict[str, str | None]
    """Each move, with the rule that must be the first to forbid it."""
    only: tuple[str, ...] | None
    to_move: str | None
    winner: str | None
    """A player, or "nobody"."""
    drawn: bool | None
    holds: dict[str, Expr]

    def faults(self) -> Iterator[str]:
        """What the interpreter finds to be otherwise."""
        position = self.setup
        for move in self.moves:
            if violation := position.why_illegal(move):
                yield f"{move} cannot be played ({violation.rule}): {violation.reason}"
                return
            position = position.play(move)
        for move in (*self.legal, *(self.only or ())):
            if violation := position.why_illegal(move):
                yield f"{move} is illegal ({violation.rule}): {violation.reason}"
        for move, rule in self.illegal.items():
            violation = position.why_illegal(move)
            if violation is None:
                yield f"{move} is legal"
            elif rule and not match_name(rule, [violation.rule]):
                yield f"{move} breaks {violation.rule}, not {rule}"
        if self.only is not None and (extra := [m for m in position.legal_moves if m not in self.only]):
            yield f"also legal: {', '.join(extra)}"
        if self.to_move not in (None, position.to_move):
            yield f"{position.to_move} is to move, not {self.to_move}"
        if self.winner not in (None, *(position.winners or ["nobody"])):
            yield f"{position.winner or 'nobody'} has won, not {self.winner}"
        if self.drawn not in (None, position.is_drawn):
            yield f"the game is {'' if position.is_drawn else 'not '}drawn"
        for text, condition in self.holds.items():
            if not position.game.interpreter.evaluate(condition, position.state):
                yield f"{text} does not hold"


def scenarios_beside(spec: Spec) -> list[Path]:
    path = Path(spec.file).parent / "scenarios" / Path(spec.file).name
    return [path] if path.is_file() else []


def read_scenarios(path: str | os.PathLike[str], spec: Spec) -> list[Scenario]:
    document = read_document(path)
    document.refuse_later_format(FORMAT, "scenario file")
    fields = document.fields(["format", "scenarios"], ["scenarios"], "a field of a scenario file")
    section = fields["scenarios"]
    if not section.entries():
        raise section.error("the file holds no scenario", "add one as `name:` under `scenarios:`")
    return [_scenario(name, node, spec) for name, node in section.entries().items()]


def _scenario(name: str, node: Node, spec: Spec) -> Scenario:
    fields = node.fields(FIELDS, what="a field of a scenario")
    for key in ("position", *EXPECTATIONS):
        if key in fields and fields[key].empty and not (key == "only" and fields[key].value == []):
            fix = {"winner": "write `winner: nobody`", "only": "write `only: []` for no move at all"}
            raise fields[key].error(f"{key} is empty", fix.get(key, "fill it in, or delete the line"))
    if not fields.keys() & set(EXPECTATIONS):
        raise node.error(f"the scenario {name} expects nothing", f"add one of {', '.join(EXPECTATIONS)}")
    game = game_of(spec, fields.get("options"))

    def moves(key: str) -> tuple[str, ...]:
        return tuple(move for move, _ in typed_moves(fields.get(key, Node(None)), game))

    def player(key: str, *more: str) -> str | None:
        return fields[key].choice([*game.players, *more], "a player in this game") if key in fields else None

    return Scenario(
        name,
        prose(fields, "about"),
        game.position(fields["position"]) if "position" in fields else game.start,
        moves("moves"),
        moves("legal"),
        _illegal(fields.get("illegal", Node(None)), game),
        moves("only") if "only" in fields else None,
        player("to_move"),
        player("winner", "nobody"),
        fields["drawn"].flag() if "drawn" in fields else None,
        dict(_conditions(fields.get("holds", Node(None)), game)),
    )


def _illegal(node: Node, game: Game) -> dict[str, str | None]:
    if not isinstance(node.value, dict):
        return {move: None for move, _ in typed_moves(node, game)}
    return {
        move: None if rule.empty else rule.text()
        for text, rule in node.value.items()
        for move, _ in typed_moves(replace(rule, value=text, where=rule.key_where or rule.where), game)
    }


def _conditions(node: Node, game: Game) -> Iterator[tuple[str, Expr]]:
    language, names = game.language, state_names(game, Formulas(game.rules))
    for item in node.items():
        language.allow_more_work()
        try:
            cases = [
                language.scope(mover).binding(names).expression(item) for mover in range(len(game.players))
            ]
        except InputError as error:
            raise error.at(item.where) from None
        yield " ".join(item.text().split()), language.finished(language.by_mover(cases))
