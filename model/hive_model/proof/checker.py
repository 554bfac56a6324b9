"""Checking a proof's file. Only `trusted` can accept a proof; this module can only find more fault.

It loads the puzzle the ordinary way too, so that it can be drawn, and requires the two readings to agree.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError, Location
from hive_model.files.decoding import file_name, read_text
from hive_model.files.game import game_from_text
from hive_model.files.puzzle import Puzzle, parse_puzzle
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.flaws import FlawError, field, need
from hive_model.proof.trusted.replay import Witness
from hive_model.proof.trusted.verdict import as_flaws, establish, parse, seal
from hive_model.spec.nodes import Node

__all__ = ["ProofCheck", "check", "examine", "seal"]


@dataclass(frozen=True)
class ProofCheck:
    valid: bool
    claim: str | None
    """What the proof says, and what it leaves open. None if it is too damaged to say anything."""
    reason: str | None
    """Why it is not valid."""
    puzzle: Puzzle | None = None
    state: Mapping[str, Any] | None = None
    """Every variable in the position that the claim is about, as the checker read it."""


def check(path: str | os.PathLike[str]) -> ProofCheck:
    """A file that cannot be read, is past a limit, or that a later release wrote, raises `InputError`."""
    return examine(path, None)


def examine(path: str | os.PathLike[str], witness: Witness | None) -> ProofCheck:
    puzzle = claim = state = None
    try:
        proof = parse(read_text(path, limits.FILE_BYTES))
        with as_flaws():
            puzzle = _puzzle(proof)
            setting = Setting(proof)
            need(_agree(puzzle, setting), "the checker and the solver read its position differently")
            claim, state = setting.claim(proof), setting.values()
            establish(proof, setting, witness)
    except FlawError as flaw:
        return ProofCheck(False, claim, str(flaw), puzzle, state)
    except InputError as error:
        raise error.at(Location(file_name(path))) from None
    return ProofCheck(True, claim, None, puzzle, state)


def _puzzle(proof: dict[str, Any]) -> Puzzle:
    spec, written = field(proof, "spec", dict), field(proof, "puzzle", dict)
    game = game_from_text(field(spec, "text", str), str(written.get("game")), written.get("options"))
    need(game.name == written.get("game"), "the puzzle names another game than the spec does")
    return parse_puzzle(Node.of(written, label="the puzzle"), "puzzle", game=game)


def _agree(puzzle: Puzzle, setting: Setting) -> bool:
    game, rules = puzzle.game, setting.rules
    options = {name: getattr(value, "value", value) for name, value in rules.options.items()}
    theirs = puzzle.position.state, game.rules.board.names, puzzle.player, dict(game.options)
    return theirs == (setting.start, tuple(rules.board.names), rules.players[setting.player], options)
