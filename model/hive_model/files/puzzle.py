"""Puzzle files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from hive_model.core import limits
from hive_model.core.errors import InputError, Location, nearest, quoted
from hive_model.files.game import Game, Position, game_of
from hive_model.files.movetext import read_moves
from hive_model.files.sources import PuzzleSource
from hive_model.files.specs import find_spec
from hive_model.spec.nodes import Node, match_name
from hive_model.spec.spec import Spec

FORMAT = 2
CREDITS = ("author", "source", "date", "comment")
VERDICTS = {"win": ("win", "no-win"), "help": ("win", "no-win"), "save": ("saved", "lost")}
"""For each stipulation."""
FIELDS = [
    "format",
    "id",
    "title",
    "game",
    "options",
    "position",
    "moves",
    "player",
    "win_in",
    "expect",
    "meta",
    "stipulation",
    *CREDITS,
]
_JUDGED = ["verdict", "win_in", "keys"]


@dataclass(frozen=True)
class Puzzle:
    """A position and a question about it."""

    id: str
    setup: Position
    """The position as written, before `moves`."""
    player: str
    moves: tuple[str, ...] = ()
    win_in: int | None = None
    title: str | None = None
    expect: Mapping[str, Any] = field(default_factory=dict)
    meta: Any = None
    where: Location | None = field(default=None, compare=False)
    written: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    """What to write for a `setup` that would not be read back from its own fields."""
    stipulation: str = "win"
    author: str | None = None
    source: str | None = None
    date: str | None = None
    comment: str | None = None

    @property
    def credits(self) -> dict[str, str]:
        """Internal: those of author, source, date and comment that are given."""
        return {name: text for name in CREDITS if (text := getattr(self, name))}

    @property
    def game(self) -> Game:
        return self.position.game if self.setup.game.rules.repetition else self.setup.game

    @cached_property
    def position(self) -> Position:
        return self.setup.play(*self.moves).for_solving()

    def to_dict(self) -> dict[str, Any]:
        """As a puzzle file writes it, without the fields that say nothing."""
        stipulation = None if self.stipulation == "win" else self.stipulation
        written = {
            "format": 2 if stipulation or self.credits else 1,  # so that earlier releases read what they can
            "id": self.id,
            "title": self.title,
            **self.credits,
            "game": self.game.spec.reference,
            "options": self.game.changed_options,
            "position": "start"
            if self.setup == self.setup.game.start
            else self.written or self.setup.to_dict(),
            "moves": list(self.moves),
            "stipulation": stipulation,
            "player": self.player,
            "win_in": self.win_in,
            "expect": dict(self.expect),
            "meta": self.meta,
        }
        return {name: value for name, value in written.items() if value not in (None, [], {})}


class Override(NamedTuple):
    """Rules to be used in place of those that a puzzle names."""

    spec: Spec | None
    options: Mapping[str, str]
    """These replace the puzzle's options of the same name."""


def as_line(puzzle: Puzzle, file: Path) -> str:
    """The puzzle as a line of JSON for `file`. A spec in the same folder gets a relative path."""
    written, folder = puzzle.to_dict(), file.absolute().parent
    if (spec := Path(written["game"])).is_relative_to(folder):
        written["game"] = f"./{spec.relative_to(folder).as_posix()}"
    return json.dumps(written) + "\n"


def load_puzzle(source: str | os.PathLike[str] | Mapping[str, Any]) -> Puzzle:
    """One puzzle: a file that holds just one, or its fields."""
    if isinstance(source, Mapping):
        return parse_puzzle(Node.of(source, label="the puzzle"), "puzzle")
    first, *rest = load_puzzles(source)
    if rest:
        raise InputError("a second puzzle begins here", rest[0].where, "read this file with load_puzzles")
    return first


def load_puzzles(path: str | os.PathLike[str]) -> Iterator[Puzzle]:
    """Every puzzle of a file. A bad one raises `InputError`."""
    for puzzle in read_puzzles(path):
        if isinstance(puzzle, InputError):
            raise puzzle
        yield puzzle


def read_puzzles(
    path: str | os.PathLike[str], override: Override | None = None
) -> Iterator[Puzzle | InputError]:
    """Every puzzle of a file, or of standard input for `-`. A bad one gives its error in its place."""
    source = PuzzleSource.named(path)
    for node in source.nodes(override.spec if override else None):
        try:
            if isinstance(node, InputError):
                raise node
            yield parse_puzzle(node, source.stem, source.folder, None, override)
        except InputError as error:
            yield error


def parse_puzzle(
    node: Node,
    default_id: str,
    folder: Path = Path(),
    game: Game | None = None,
    override: Override | None = None,
) -> Puzzle:
    """`game` stands in for the puzzle's own `game` and `options`."""
    node = replace(node, label="the puzzle")
    node.refuse_later_format(FORMAT, "puzzle")
    fields = node.fields(
        FIELDS, [] if game or (override and override.spec) else ["game"], "a field of a puzzle"
    )
    if "position" in fields and fields["position"].empty:
        raise fields["position"].error(
            "position is empty", "indent its fields under it, or write `position: start`"
        )
    fields = {name: value for name, value in fields.items() if value.value is not None}
    game = game or _game(fields, folder, override)
    if override and "expect" in fields and not _is_own_game(game, fields, folder):
        del fields["expect"]  # it is about other rules
    setup = game.position(fields["position"]) if "position" in fields else game.start
    moves, position = read_moves(fields.get("moves", Node(None)), setup)
    stipulation = fields.get("stipulation", Node("win")).choice(VERDICTS, "a stipulation")
    player = _player(fields["player"], game) if "player" in fields else position.to_move
    if stipulation == "save" and position.to_move not in game.side(player) and not position.is_finished:
        cause = f"`save` asks for a turn of {player}, but {position.to_move} is to move"
        raise fields["player"].error(cause, "leave `player` out, or change who is to move")
    credits: dict[str, Any] = {name: fields[name].text().strip() for name in CREDITS if name in fields}
    return Puzzle(
        id=fields["id"].text() if "id" in fields else default_id,
        setup=setup,
        player=player,
        moves=moves,
        win_in=fields["win_in"].integer(0, limits.TURNS) if "win_in" in fields else None,
        title=fields["title"].text() if "title" in fields else None,
        expect=_expectation(fields.get("expect", Node(None)), position, stipulation),
        meta=fields["meta"].data() if "meta" in fields else None,
        where=node.where,
        stipulation=stipulation,
        **credits,
    )


def _player(node: Node, game: Game) -> str:
    """A team is asked about through its first member."""
    name = node.choice([*game.players, *game.language.teams], "a player in this game")
    return game.language.teams.get(name, name)


def _game(fields: dict[str, Node], folder: Path, override: Override | None = None) -> Game:
    spec = override.spec if override and override.spec else _spec(fields["game"], folder)
    options = fields.get("options", Node(None))
    if override:
        own, given = (
            chosen.fields(spec.options, what="an option of this game")
            for chosen in (options, Node.of(override.options, Location("--option"), "options"))
        )
        options = Node(own | given)
    return game_of(spec, options)


def _spec(named: Node, folder: Path) -> Spec:
    try:
        return find_spec(named.text(), folder)
    except InputError as error:
        if error.where and not error.where.line:
            raise named.error(f"game {quoted(named.value)}: {error.cause}", error.fix) from None
        raise error.at(named.where) from None


def _is_own_game(game: Game, fields: dict[str, Node], folder: Path) -> bool:
    try:
        return "game" not in fields or _game(fields, folder).rules.fingerprint == game.rules.fingerprint
    except InputError:
        return False


def typed_moves(node: Node, game: Game) -> Iterator[tuple[str, Node]]:
    """Each move of a list, or of a line with several, in its proper spelling."""
    for item in node.items():
        for text in [] if item.empty else game.notation.split(item.text()):
            try:
                yield game.rules.notation(game.notation.readings(text)[0]), item
            except InputError as error:
                raise error.at(item.where) from None


def judged_name(key: str, judged: list[str], where: Location | None) -> str | None:
    """The field of `judged` that the key spells. A near miss raises, or it would switch the check off."""
    if name := match_name(key, judged):
        return name
    from difflib import get_close_matches

    if get_close_matches(key[:40].lower(), judged, cutoff=0.8):
        raise InputError(f"{quoted(key)} is not judged", where, nearest(key, judged))
    return None


def _expectation(node: Node, position: Position, stipulation: str) -> dict[str, Any]:
    expect: dict[str, Any] = {}
    for key, value in node.entries().items():
        name = judged_name(key, _JUDGED, value.key_where or value.where) or key
        if name in expect:
            raise value.error(f"{name} is given twice", "keep one of them")
        if name == "verdict":
            expect[name] = value.choice([*VERDICTS[stipulation], "unknown"], f"a verdict of `{stipulation}`")
        elif name == "win_in":
            expect[name] = None if value.value is None else value.integer(0, limits.TURNS)
        elif name == "keys":
            expect[name] = _keys(value, position)
        else:
            expect[name] = value.data()
    return expect


def _keys(node: Node, position: Position) -> list[list[str]]:
    game = position.game
    turns = [[move for move, _ in typed_moves(item, game)] for item in node.items()]
    if not game.rules.has_long_turns:
        return [[move] for turn in turns for move in turn]
    if any(isinstance(item.value, list) for item in node.items()):
        return turns
    # One flat list of moves: a key runs to the move that ends the turn.
    keys, state = [list[str]()], position.state
    for move in (move for turn in turns for move in turn):
        keys[-1].append(move)
        parsed = Position(game, state).parse_move(move)
        if game.rules.kinds[parsed.kind].ends_turn:
            keys, state = [*keys, []], position.state
        elif game.interpreter.is_legal(state, parsed):
            state = game.interpreter.play(state, parsed)
    return [key for key in keys if key]
