"""What a request names: a game, a position and moves. The page holds them all, and the server none.

Nothing here opens a file other than a shipped spec.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.repetition import History
from hive_model.files.documents import parse_document
from hive_model.files.game import Game, Position, game_of
from hive_model.files.puzzle import Puzzle
from hive_model.files.specs import SECTIONS, find_spec, parse_spec, shipped_games, shipped_name
from hive_model.spec.nodes import Node
from hive_model.spec.spec import Spec

MOST_MOVES = 5_000


@dataclass(frozen=True)
class Asked:
    fields: Mapping[str, Node]

    def __getitem__(self, name: str) -> Node:
        return self.fields.get(name) or Node(None, label=name)

    @property
    def spec(self) -> Spec:
        """`game` is a shipped game's name, or with `spec` the name of the file that this text came from."""
        if self["spec"].empty:
            return shipped_spec(self["game"].text())
        return sent_spec(self["spec"].text(), self["game"].text())

    @property
    def game(self) -> Game:
        return game_of(self.spec, self["options"])

    @property
    def moves(self) -> tuple[str, ...]:
        moves = tuple(move.text() for move in self["moves"].items())
        if len(moves) > MOST_MOVES:
            raise InputError(f"the line is longer than the limit of {MOST_MOVES} moves")
        return moves

    @property
    def path(self) -> list[Position]:
        """The position that was set up, and the one after each move."""
        path = [self.game.start if self["position"].empty else self.game.position(self["position"])]
        for move in self.moves:
            path.append(_played(path[-1], path[-1].history, move))
        return path

    @property
    def puzzle(self) -> Puzzle:
        path = self.path
        return Puzzle(path[0].game.name, path[0], path[-1].to_move, self.moves)


def shipped_spec(name: str) -> Spec:
    if not (shipped := shipped_name(name)):
        fix = "open its spec first" if PurePath(name).suffix else nearest(name, shipped_games())
        raise InputError(f"{quoted(name)} is not a shipped game, and the page cannot name a file", None, fix)
    return _shipped(shipped)


@lru_cache(maxsize=8)
def sent_spec(text: str, name: str) -> Spec:
    file = PurePath(name.replace("\\", "/")).name[:100] or "spec.yaml"
    document = parse_document(text, file)
    base = document.fields(SECTIONS, what="a section of a spec").get("extends")
    if base and not shipped_name(base.text()):
        raise base.error(
            "a spec from the page may extend only a shipped game", "run `hive-solve serve` on its file"
        )
    return parse_spec(text, file)


@lru_cache(maxsize=32)
def _shipped(name: str) -> Spec:
    return find_spec(name)


@lru_cache(maxsize=2048)
def _played(position: Position, history: History, move: str) -> Position:
    """Each request replays its line. Equal positions may differ in `history`, so that is in the key."""
    return position.play(move)
