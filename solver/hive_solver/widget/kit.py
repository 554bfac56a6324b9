"""A game's board, tokens and lesson, drawn once for all of its positions on a page."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from hive_model.files.game import Game, Position
from hive_solver.render import scene, svg
from hive_solver.widget.lesson import lesson


@dataclass(frozen=True)
class Kit:
    board: str
    tokens: tuple[str, ...]
    """Each kind of thing twice: as it is, and for an owner who is out."""
    tags: tuple[str, ...]
    labels: tuple[str, ...]
    """The name of each token."""
    layout: svg.PictureLayout
    lesson: str
    """HTML."""
    data: dict[str, Any]
    """For board.js and picker.js."""

    def definitions(self, prefix: str) -> str:
        """SVG for a `defs` element, with ids that begin with `prefix`."""
        parts = [("board", "plan", self.board)]
        parts += [(f"token{number}", "token", token) for number, token in enumerate(self.tokens)]
        parts += [(f"tag{site}", "tag", tag) for site, tag in enumerate(self.tags)]
        return "".join(f'<g id="{prefix}-{name}" class="{kind}">{part}</g>' for name, kind, part in parts)


@lru_cache(maxsize=16)
def kit_of(game: Game) -> Kit:
    rules, board = game.rules, game.rules.board
    layout = svg.PictureLayout.of(board)
    variants = [(thing, out) for thing in scene.things(rules) for out in (False, True)]
    labels = tuple(scene.label(rules, thing) + (" (out)" if out else "") for thing, out in variants)
    data = {
        "players": game.players,
        "names": board.names,
        "centres": layout.centres,
        "size": [layout.width, layout.height],
        "labels": labels,
        "shapes": [
            list(dict.fromkeys(kind.shape for kind in rules.kinds if kind.player == player))
            for player in range(len(game.players))
        ],
    }
    return Kit(
        board=svg.empty_board(board, layout),
        tokens=tuple(svg.token(thing, out) for thing, out in variants),
        tags=tuple(map(svg.name_tag, board.names)),
        labels=labels,
        layout=layout,
        lesson=lesson(game),
        data=data,
    )


def tokens(position: Position) -> dict[int, int]:
    """For each occupied site, the index of its token in the kit."""
    kinds, out = scene.things(position.game.rules), scene.players_out(position)
    occupants = scene.occupants(position).items()
    return {site: 2 * kinds.index(thing) + (thing.owner in out) for site, thing in occupants}
