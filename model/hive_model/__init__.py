"""The trusted core of hive-solve: games, positions and puzzles. It needs no solver and no compiler."""

from typing import TYPE_CHECKING

from hive_model.exports import on_first_use

if TYPE_CHECKING:
    from hive_model.certificate import Verdict as ProofCheck
    from hive_model.certificate import check as check_proof
    from hive_model.errors import InputError
    from hive_model.game import Game, Position, Violation, load_game
    from hive_model.puzzle import Puzzle, load_puzzle, load_puzzles

_HOMES = {
    "Game": "game:Game",
    "InputError": "errors:InputError",
    "Position": "game:Position",
    "ProofCheck": "certificate:Verdict",
    "Puzzle": "puzzle:Puzzle",
    "Violation": "game:Violation",
    "check_proof": "certificate:check",
    "load_game": "game:load_game",
    "load_puzzle": "puzzle:load_puzzle",
    "load_puzzles": "puzzle:load_puzzles",
}

__all__ = [
    "Game",
    "InputError",
    "Position",
    "ProofCheck",
    "Puzzle",
    "Violation",
    "check_proof",
    "load_game",
    "load_puzzle",
    "load_puzzles",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = on_first_use(__name__, _HOMES)
