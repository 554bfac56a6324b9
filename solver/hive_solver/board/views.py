"""A game and a position, as the page draws them."""

from __future__ import annotations

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from hive_model.core.errors import InputError, quoted
from hive_model.core.rules import MOVER, UNDERWAY, Move
from hive_model.files.game import Game
from hive_model.files.movetext import read_moves
from hive_model.files.positions import written_value
from hive_solver.board.asking import Asked
from hive_solver.render import scene
from hive_solver.widget.gauges import readings
from hive_solver.widget.kit import kit_of, tokens


def game_view(asked: Asked) -> dict[str, Any]:
    game = asked.game
    kit = kit_of(game)
    return {
        **kit.data,
        "title": game.spec.title,
        "definitions": kit.definitions("kit"),
        "lesson": kit.lesson,
        "options": [
            asdict(option) | {"value": game.options[name]} for name, option in game.spec.options.items()
        ],
        "sides": [game.side(game.players[leader]) for leader in game.rules.leaders],
        "fields": _fields(game),
        "start": game.start.to_dict(),
    }


def position_view(asked: Asked) -> dict[str, Any]:
    path = asked.path
    position, game = path[-1], path[-1].game
    moves = game.interpreter.legal_moves(position.state)
    return {
        "mover": position.state[MOVER],
        "caption": scene.caption(position)
        if moves or position.is_finished
        else "no move is left, and nobody has won",
        "tokens": list(tokens(position).items()),
        "gauges": readings(position),
        "moves": [move_view(game, move) for move in moves],
        "played": [
            {
                "player": before.to_move,
                "begins": not before.state[UNDERWAY],
                "sites": _sites(game, move),
            }
            for before, move in zip(path, asked.moves, strict=False)
        ],
        "written": next(written for earlier in reversed(path) if (written := earlier.to_dict())),
    }


def move_view(game: Game, move: Move) -> dict[str, Any]:
    return {"text": game.rules.notation(move), "sites": move.sites}


def broken_rule(asked: Asked) -> dict[str, str] | None:
    """The first rule that a move of this `shape` breaks, of those that name only the `sites` given."""
    position, shape = asked.path[-1], asked["shape"].text()
    rules, interpreter = position.game.rules, position.game.interpreter
    own = (
        n for n, kind in enumerate(rules.kinds) if (kind.player, kind.shape) == (position.state[MOVER], shape)
    )
    if (index := next(own, None)) is None:
        raise InputError(f"{position.to_move} has no move of the shape {quoted(shape)}")
    params = rules.kinds[index].params
    sites = [site.integer(0, len(rules.board.names) - 1) for site in asked["sites"].items()]
    move = Move(index, (*sites, 0, 0)[: len(params)])
    for need in interpreter.broken(position.state, move):
        if need.is_stated and need.params <= set(params[: len(sites)]):
            return {"rule": need.name, "reason": interpreter.fill(need.reason, position.state, move)}
    return None


def typed_moves(asked: Asked) -> tuple[str, ...]:
    return read_moves(asked["typed"], asked.path[-1])[0]


def _fields(game: Game) -> list[dict[str, Any]]:
    """What a position file states, for setting one up."""
    rules = game.rules
    drawn = {thing.variable: 2 * index for index, thing in enumerate(scene.things(rules))}
    return [
        {
            "name": variable.name,
            "player": None if variable.player is None else game.players[variable.player],
            "type": variable.type,
            "default": written_value(variable, variable.default, rules.board),
            "token": drawn.get(index),
        }
        for index, variable in enumerate(rules.variables)
        if variable.stored
    ]


@lru_cache(maxsize=2048)
def _sites(game: Game, move: str) -> tuple[int, ...]:
    return game.notation.readings(move)[0].sites
