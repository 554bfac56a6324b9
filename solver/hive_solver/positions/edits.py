"""Small changes to a position, for local search and for removing what does no work."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import product
from random import Random

from hive_model.core.board import members
from hive_model.core.ir import Sort
from hive_model.core.loading import unfinished
from hive_model.core.rules import MOVER, State
from hive_model.files.game import Game

Edit = Mapping[int, int]
"""New values for stored variables, by index."""


def applied(state: State, edit: Edit) -> State:
    return tuple(edit.get(index, value) for index, value in enumerate(state))


def edited(game: Game, state: State, edit: Edit) -> State | None:
    """The position with these changes, if the spec accepts it, play goes on, and the mover is the same."""
    written = applied(state, edit)
    result = unfinished(game.interpreter, written)
    return result if result and result[MOVER] == written[MOVER] else None


def removals(game: Game, state: State) -> Iterator[Edit]:
    """Each thing taken off the board, and each count made smaller."""
    for index, variable in enumerate(game.rules.variables):
        if variable.symbol:
            yield from ({index: state[index] & ~(1 << site)} for site in members(state[index]))
        elif variable.stored and variable.type == "count" and state[index] > 0:
            yield from ({index: smaller} for smaller in sorted({0, state[index] // 2, state[index] - 1}))


def single_edits(game: Game, state: State) -> Iterator[tuple[Edit, str]]:
    """Every change of one thing, with its words, the slightest first.

    A thing is taken off, a count goes up or down by one, or a thing is moved, replaced or added.
    """
    rules, board = game.rules, game.rules.board
    kinds = {i: _name(game, i) for i, v in enumerate(rules.variables) if v.stored and v.sort is Sort.SET}
    things = [(index, site) for index in kinds for site in members(state[index])]
    free = list(members(board.everywhere & ~occupied(game, state)))
    yield from things_removed(game, state)
    for index, variable in enumerate(rules.variables):
        if variable.stored and variable.type == "count":
            for value in (value for value in (state[index] - 1, state[index] + 1) if value >= 0):
                yield {index: value}, f"set {_name(game, index)} to {value}"
    moves = [(math.dist(board.points[a], board.points[b]), index, a, b) for index, a in things for b in free]
    for _, index, a, b in sorted(moves):
        yield (
            {index: state[index] ^ 1 << a | 1 << b},
            f"move {kinds[index]} {board.names[a]} to {board.names[b]}",
        )
    roomy = [index for index in kinds if rules.variables[index].type == "sites" or not state[index]]
    for index, site in things:
        for other in (other for other in roomy if other != index):
            edit = {index: state[index] ^ 1 << site, other: state[other] | 1 << site}
            yield edit, f"replace {kinds[index]} {board.names[site]} by {kinds[other]}"
    for index, site in product(roomy, free):
        yield {index: state[index] | 1 << site}, f"add {kinds[index]} {board.names[site]}"


def things_removed(game: Game, state: State) -> Iterator[tuple[Edit, str]]:
    for index, variable in enumerate(game.rules.variables):
        for site in members(state[index] if variable.symbol and variable.stored else 0):
            yield (
                {index: state[index] ^ 1 << site},
                f"remove {_name(game, index)} {game.rules.board.names[site]}",
            )


def _name(game: Game, index: int) -> str:
    variable = game.rules.variables[index]
    return variable.name if variable.player is None else f"{game.players[variable.player]}.{variable.name}"


def random_edit(game: Game, state: State, random: Random) -> Edit:
    """Move, add, remove or change one thing, most often near the others; or change a count a little."""
    board, variables = game.rules.board, list(enumerate(game.rules.variables))
    kinds = [index for index, variable in variables if variable.stored and variable.sort is Sort.SET]
    counts = [index for index, variable in variables if variable.stored and variable.type == "count"]
    if counts and (not kinds or random.random() < 0.3):
        index = random.choice(counts)
        return {index: max(0, state[index] + random.choice((-4, -2, -1, -1, -1, 1, 1, 1, 2, 4)))}
    if not kinds:
        return {}
    things = [(index, 1 << site) for index in kinds for site in members(state[index])]
    taken = occupied(game, state)
    free = board.everywhere & ~taken
    close = board.neighbours.reach(taken, 0) & free
    choices = list(members(close if close and random.random() < 0.6 else free))
    target = 1 << random.choice(choices) if choices else 0
    action = random.choice(("move", "move", "add", "add", "remove", "change")) if things else "add"
    edit: dict[int, int] = {}
    kind = random.choice(kinds)
    if action != "add":
        old, site = random.choice(things)
        edit[old] = state[old] & ~site
        kind, target = {"move": (old, target), "remove": (old, 0), "change": (kind, site)}[action]
    held = edit.get(kind, state[kind])
    edit[kind] = target if target and game.rules.variables[kind].type == "site" else held | target
    return edit


def occupied(game: Game, state: State) -> int:
    """The sites that a position file would name."""
    pairs = zip(game.rules.variables, state, strict=True)
    return reduce(int.__or__, (value for v, value in pairs if v.stored and v.sort is Sort.SET), 0)
