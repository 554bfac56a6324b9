"""The trusted core of hive-solve: games, positions and puzzles. It needs no solver and no compiler."""

from typing import TYPE_CHECKING

from hive_model.exports import on_first_use

if TYPE_CHECKING:
    from hive_model.core.errors import InputError
    from hive_model.files.game import Game, Position, Violation, load_game
    from hive_model.files.puzzle import Puzzle, load_puzzle, load_puzzles
    from hive_model.proof.checker import ProofCheck
    from hive_model.proof.checker import check as check_proof

_HOMES = {
    "Game": "files.game:Game",
    "InputError": "core.errors:InputError",
    "Position": "files.game:Position",
    "ProofCheck": "proof.checker:ProofCheck",
    "Puzzle": "files.puzzle:Puzzle",
    "Violation": "files.game:Violation",
    "check_proof": "proof.checker:check",
    "load_game": "files.game:load_game",
    "load_puzzle": "files.puzzle:load_puzzle",
    "load_puzzles": "files.puzzle:load_puzzles",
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
