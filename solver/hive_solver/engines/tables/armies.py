"""A set of pieces as people write it: "QW v QR", by the symbols that the spec gives."""

from __future__ import annotations

import random
import re

from hive_model.core.errors import InputError, quoted
from hive_model.core.ir import Sort
from hive_model.core.loading import unfinished
from hive_model.files.game import Game
from hive_solver.engines.tables.material import Material, NoIndexError
from hive_solver.engines.tables.survey import require_an_index

_PLACEMENTS_TRIED = 200


def material_named(game: Game, text: str) -> Material:
    """Counts and flags have the values that a position file gives them by default."""
    rules, rng = game.rules, random.Random(0)
    try:
        require_an_index(rules)
    except NoIndexError as error:
        raise InputError(
            f"{game.name} has no such tables: {error}", fix="ask `outcome` about a position"
        ) from None
    armies = re.split(r"\s+(?:v|vs|versus|against)\.?\s+", text.strip(), flags=re.IGNORECASE)
    if len(armies) != len(rules.players):
        cause = f"{quoted(text)} does not give the pieces of {' and '.join(rules.players)}"
        raise InputError(cause, fix='write a letter for each piece, with " v " between the players')
    pieces = [
        _variable(game, player, symbol)
        for player, army in enumerate(armies)
        for symbol in re.sub(r"[\s+,-]", "", army)
    ]
    sites = range(len(rules.board.names))
    fits = len(pieces) <= len(sites) and all(
        pieces.count(piece) == 1 for piece in pieces if rules.variables[piece].type == "site"
    )
    for _ in range(_PLACEMENTS_TRIED * fits):
        written = [0 if variable.sort is Sort.SET else variable.default for variable in rules.variables]
        for piece, site in zip(pieces, rng.sample(sites, len(pieces)), strict=True):
            written[piece] |= 1 << site
        if state := unfinished(game.interpreter, tuple(written)):
            return Material.at(rules, state)
    cause = f"no valid, unfinished position with the pieces {quoted(text)} was found"
    raise InputError(cause, fix="give a puzzle file with such a position instead")


def _variable(game: Game, player: int, symbol: str) -> int:
    """Pieces that belong to nobody may be written with either player's."""
    known = {
        variable.symbol: index
        for owner in (None, player)
        for index, variable in enumerate(game.rules.variables)
        if variable.stored and variable.sort is Sort.SET and variable.symbol and variable.owner == owner
    }
    for spelling in (symbol, symbol.swapcase()):
        if spelling in known:
            return known[spelling]
    choices = ", ".join(f"{letter} for {game.rules.variables[index].name}" for letter, index in known.items())
    raise InputError(f"{quoted(symbol)} is no piece of {game.players[player]}'s", fix=f"use {choices}")
