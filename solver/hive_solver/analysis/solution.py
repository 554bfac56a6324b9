"""The answer to a puzzle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from hive_model.core.errors import InputError
from hive_model.files.game import Position
from hive_model.files.positions import write_position
from hive_model.files.puzzle import Puzzle


@dataclass
class Solution:
    id: str
    verdict: Literal["win", "no-win", "saved", "lost", "unknown"]
    player: str
    win_in: int | None = None
    """The least N, unless `least` is false."""
    searched: int = 0
    """The greatest N that is settled."""
    keys: list[list[str]] = field(default_factory=list)
    line: list[str] = field(default_factory=list)
    engine: str = "search"
    seconds: float = 0.0
    reason: str | None = None
    """What ran out. With a win, it means that the keys or the line are not complete."""
    least: bool = True
    """False for a win under a plan, where a faster one is not ruled out."""
    false_keys: list[list[str]] = field(default_factory=list, repr=False)
    """Expected keys that were tried and are none."""
    has_all_keys: bool = field(default=False, repr=False)
    stipulation: str = "win"
    loses_to: dict[str, Any] | None = None
    """With `lost`: the `player` who wins whatever is played, if one does, and their least `win_in`."""
    defence: dict[str, Any] | None = None
    """Where a plan has failed: the `line` that beats it, and that line's `ending`."""

    def to_dict(self) -> dict[str, Any]:
        """The fields of the other stipulations are left out of a plain win's."""
        left_out = ["false_keys", "has_all_keys", *([] if self.defence else ["defence"])]
        left_out += {"win": ["stipulation", "loses_to"], "help": ["loses_to"]}.get(self.stipulation, [])
        return {name: value for name, value in asdict(self).items() if name not in left_out}

    def misses(self, puzzle: Puzzle) -> list[str]:
        """How the answer differs from the puzzle's `expect`. What was not settled is not judged."""
        expect, found = puzzle.expect, []
        if self.verdict == "unknown":
            return []
        if expect.get("verdict", self.verdict) != self.verdict:
            found.append(f"expected the verdict {expect['verdict']}, found {self.verdict}")
        elif expect.get("win_in", self.win_in) != self.win_in:
            wanted, got = (
                f"a win in {n}" if n is not None else "no win" for n in (expect["win_in"], self.win_in)
            )
            found.append(f"expected {wanted}, found {got}")
        elif "keys" in expect:
            wanted_places = {place_after(puzzle.position, key): key for key in expect["keys"]}
            places = {place_after(puzzle.position, key): key for key in self.keys}
            absent = [key for place, key in wanted_places.items() if place not in places]
            wrong = absent if self.has_all_keys or not (self.keys or self.reason) else self.false_keys
            found += [f"expected the key {', '.join(key)}, which is none" for key in wrong]
            found += [
                f"found the unexpected key {', '.join(k)}"
                for place, k in places.items()
                if place not in wanted_places
            ]
        return found


def place_of(position: Position) -> str:
    """A key for the position as a file writes it, without the turn variables."""
    return repr(write_position(position.game.rules, position.state))


def after_turn(position: Position, moves: Sequence[str]) -> Position | None:
    """None unless the moves are legal and make up exactly the rest of this turn."""
    interpreter, stopped = position.game.interpreter, False
    for text in moves:
        try:
            if stopped or position.why_illegal(text):
                return None
            step = interpreter.step(position.state, position.parse_move(text))
        except InputError:
            return None
        position, stopped = Position(position.game, step.state), interpreter.stops(step)
    return position if stopped else None


def place_after(position: Position, moves: Sequence[str]) -> str:
    after = after_turn(position, moves)
    return place_of(after) if after else f"no turn: {moves}"
