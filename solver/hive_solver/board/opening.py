"""A spec, puzzles or game records, turned into what the page holds of each."""

from __future__ import annotations

import base64
import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from hive_model.core.errors import InputError, Location
from hive_model.files.decoding import read_text, text_of
from hive_model.files.game import Game, game_of
from hive_model.files.puzzle import FIELDS, Override, Puzzle, parse_puzzle, read_puzzles
from hive_model.files.sources import puzzle_documents
from hive_model.files.specs import find_spec, looks_like_a_spec, shipped_games, shipped_name
from hive_model.spec.nodes import Node
from hive_model.spec.spec import Spec
from hive_solver.board.asking import Asked, sent_spec, shipped_spec

MOST_PUZZLES = 500


def opened_file(name: str | None, override: Override | None) -> dict[str, Any]:
    """What the command line names: a shipped game, a spec or puzzles; or nothing, with `--game`."""
    spec, options = override or (None, {})
    if name is not None:
        is_file = os.path.isfile(name)  # noqa: PTH113 (Path raises for a long name)
        if not (looks_like_a_spec(read_text(name)) if is_file else shipped_name(name)):
            return _listing(read_puzzles(name, override))
        spec = find_spec(Path(name) if is_file else name)
    return _listing([_start_of(game_of(spec or find_spec(next(iter(shipped_games()))), options))])


def opened_text(asked: Asked) -> dict[str, Any]:
    """What the page sends: `text`, or a file's `name` and its bytes as `base64`."""
    name = PurePath(asked["name"].text()).name
    try:
        data = base64.b64decode(asked["base64"].text(), validate=True)
    except ValueError:
        raise InputError("base64 is not valid Base64") from None
    text = text_of(data, Location(name))
    if looks_like_a_spec(text):
        return _listing([_start_of(game_of(sent_spec(text, name), None))])

    def spec_named(named: str) -> Spec:
        is_open = not asked["spec"].empty and PurePath(named.replace("\\", "/")).name in (
            asked.spec.file,
            asked.spec.name,
        )
        is_open = is_open and not shipped_name(named)
        return asked.spec if is_open else shipped_spec(named)

    def puzzle(node: Node | InputError) -> Puzzle | InputError:
        if isinstance(node, InputError):
            return node
        try:
            if isinstance(node.value, str):  # bare moves
                node = Node({"moves": node}, node.where)
            fields = node.fields(FIELDS, what="a field of a puzzle")
            spec = spec_named(fields["game"].text()) if "game" in fields else asked.spec
            options = fields.get("options", None if "game" in fields else asked["options"])
            return parse_puzzle(node, PurePath(name).stem, game=game_of(spec, options))
        except InputError as error:
            return error.at(node.where)

    documents = puzzle_documents(text, name, lambda named: spec_named(named) if named else asked.spec)
    nodes = (
        node for whole in documents for node in ([whole] if isinstance(whole, InputError) else whole.items())
    )
    return _listing(map(puzzle, nodes))


def _start_of(game: Game) -> Puzzle:
    return Puzzle(game.name, game.start, game.start.to_move)


def _listing(found: Iterable[Puzzle | InputError]) -> dict[str, Any]:
    """The puzzles that can be read, their own specs' texts by name, and the first fault among the rest."""
    items = list(islice(found, MOST_PUZZLES + 1))
    puzzles = [item for item in items[:MOST_PUZZLES] if isinstance(item, Puzzle)]
    faults = [item for item in items if isinstance(item, InputError)]
    if not puzzles:
        raise faults[0] if faults else InputError("there is nothing here to open")
    specs, listed = dict[str, str](), []
    for puzzle in puzzles:
        spec, written = puzzle.game.spec, puzzle.to_dict()
        game = spec.name if spec.reference == spec.name else Path(spec.file).name
        if spec.reference != spec.name:
            while specs.setdefault(game, spec.text) != spec.text:
                game = f"other-{game}"
        listed.append(
            {
                "name": puzzle.title or puzzle.id,
                "game": game,
                "options": written.get("options", {}),
                "position": None if written["position"] == "start" else written["position"],
                "moves": puzzle.moves,
            }
        )
    notes = [
        *map(str, faults[:1]),
        *[f"only the first {MOST_PUZZLES} are listed"] * (len(items) > MOST_PUZZLES),
    ]
    return {"puzzles": listed, "specs": specs, "note": "; ".join(notes)}
