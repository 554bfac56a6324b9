"""From the text of a proof to whether it is valid. docs/proofs.md describes the format."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hive_model.core.errors import InputError
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.flaws import FlawError, Meter, TooLargeError, field, need
from hive_model.proof.trusted.goal import Goal
from hive_model.proof.trusted.lemmas import checked_lemmas
from hive_model.proof.trusted.replay import Replay, Witness

FORMAT = 3
_FIELDS = ["format", "puzzle", "spec", "seal", "win", "no_win"]
_FIELDS_OF = {1: {*_FIELDS}, 2: {*_FIELDS, "draw", "invariants", "lemmas"}}
_FIELDS_OF[3] = {*_FIELDS_OF[2], "help", "no_help", "saved"}
_PARTS = {"win": "the win", "no_win": "no win", "draw": "the draw"}
_PARTS |= {"help": "the win with help", "no_help": "no win with help", "saved": "the saving turn"}


def parse(text: str) -> dict[str, Any]:
    """A later format, or a size past the limits, raises `InputError`."""
    Meter("lists and mappings").spend(text.count("[") + text.count("{"))
    Meter("values").spend(text.count(","))
    try:
        proof: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError):
        raise FlawError("the file is not whole JSON: it is cut short, damaged or not a proof") from None
    if field(proof, "format", int) > FORMAT:
        cause = f"this proof has format {proof['format']}, and this release reads {FORMAT}"
        raise InputError(cause, None, "upgrade hive-solve")
    need(proof["format"] in _FIELDS_OF, "its format is unknown")
    return proof


@contextmanager
def as_flaws() -> Iterator[None]:
    """The checker does not test the shape of all that it reads: whatever it trips over is a flaw."""
    try:
        yield
    except TooLargeError:
        raise
    except InputError as error:
        raise FlawError(str(error)) from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        SyntaxError,
        TypeError,
        ValueError,
        zlib.error,
    ) as error:
        raise FlawError(f"a part of it is malformed ({type(error).__name__}: {str(error)[:80]!r})") from None
    except RecursionError:
        raise FlawError("a part of it is nested too deeply") from None


def establish(proof: dict[str, Any], setting: Setting, witness: Witness | None = None) -> None:
    """Returns only if the proof establishes `setting.claim(proof)`."""
    need(proof.keys() <= _FIELDS_OF[proof["format"]], "it has a field that its format does not")
    lemmas = checked_lemmas(setting.play, setting.start, proof)
    replay = Replay(proof["format"], witness)
    for name, attacker, start, turns, nodes in setting.strategies(proof):
        goal = Goal(setting.play, attacker, name in ("win", "help"), lemmas, name in ("help", "no_help"))
        try:
            replay.follow(goal, start, turns, nodes)
        except FlawError as flaw:
            raise FlawError(f"in the proof of {_PARTS[name]}, {flaw}") from None
    need(proof.get("seal") == seal(proof), "it was changed after it was written")


def seal(proof: dict[str, Any]) -> str:
    """A checksum against edits that happen to leave a true proof. The replay does not rely on it."""
    content = {name: value for name, value in proof.items() if name != "seal"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
