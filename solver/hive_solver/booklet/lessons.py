"""The front pages of a booklet: for each game, how to play it and a first easy puzzle."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from hive_model.core.errors import InputError
from hive_model.files.game import Game, game_of
from hive_model.files.puzzle import parse_puzzle
from hive_solver.analysis.batch import Settings
from hive_solver.booklet.sheet import Sheet, make_sheet
from hive_solver.render import scene
from hive_solver.runtime.notices import warn
from hive_solver.widget.kit import kit_of


class Lesson(NamedTuple):
    setting: str
    text: str
    """HTML."""
    practice: Sheet | None


def lessons(games: Iterable[Game], settings: Settings) -> list[Lesson]:
    return [
        Lesson(scene.setting(game), kit_of(game).lesson, _practice(game, settings))
        for game in commonest_games(games)
    ]


def commonest_games(games: Iterable[Game]) -> list[Game]:
    """One for each spec, under the options that most of its puzzles have."""
    commonest: dict[str, Game] = {}
    for game, _ in Counter(games).most_common():
        commonest.setdefault(game.spec.hash, game)
    return list(commonest.values())


def _practice(game: Game, settings: Settings) -> Sheet | None:
    """Under the game's options if it is a win there, or else the defaults. A house rule may spoil both."""
    if (written := game.spec.teaching.get("practice")) is None:
        return None
    for chosen in dict.fromkeys([game, game_of(game.spec, None)]):
        with contextlib.suppress(InputError):
            puzzle = parse_puzzle(written, "practice", game=chosen)
            solved = settings.solve(replace(puzzle, win_in=puzzle.win_in or 1))
            if solved.solution.win_in:
                return make_sheet(*solved, settings.timeout)
    if not game.spec.base:
        warn(f"{written.where}: the practice puzzle is not a valid win, and is left out; try it with `solve`")
    return None
