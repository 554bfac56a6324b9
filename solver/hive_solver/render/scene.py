"""What a picture of a state shows, whatever it is drawn with."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from hive_model.core.board import members
from hive_model.core.rules import MOVER, UNDERWAY, Rules, Variable
from hive_model.files.game import Game, Position
from hive_model.files.puzzle import Puzzle

COLOUR_NAMES = ("black", "white", "red", "yellow", "blue", "green")


@dataclass(frozen=True)
class Thing:
    """A kind of thing that can stand on a site."""

    variable: int
    name: str
    symbol: str
    owner: int | None
    unique: bool
    """There is at most one."""
    shade: int
    """Tells apart one owner's kinds, where each player has kinds of their own."""
    colour: str | None = None
    """The owner's name, where every player is named after a colour."""


def things(rules: Rules) -> list[Thing]:
    found: list[Thing] = []
    for index, variable in enumerate(rules.variables):
        if variable.symbol is not None:
            owner = variable.owner
            shade = 0 if variable.player is not None else sum(thing.owner == owner for thing in found)
            unique = variable.type == "site"
            colour = None if owner is None else named_colour(rules, owner)
            found.append(Thing(index, plain_name(variable), variable.symbol, owner, unique, shade, colour))
    return found


def named_colour(rules: Rules, player: int) -> str | None:
    return rules.players[player] if set(rules.players) <= set(COLOUR_NAMES) else None


def plain_name(variable: Variable) -> str:
    return variable.name.replace("_", " ")


def label(rules: Rules, thing: Thing) -> str:
    return thing.name if thing.owner is None else f"{rules.players[thing.owner]}: {thing.name}"


def occupants(position: Position) -> dict[int, Thing]:
    """What stands on each occupied site. Where two things share a site, the one declared last."""
    kinds = things(position.game.rules)
    return {site: thing for thing in kinds for site in members(position.state[thing.variable])}


def players_out(position: Position) -> set[int]:
    game = position.game
    return {player for player in range(len(game.players)) if game.interpreter.is_out(position.state, player)}


def gauges(rules: Rules) -> dict[int, str]:
    """The names of the counts that stand beside the board, by variable."""
    return {
        index: _full_name(rules, variable)
        for index, variable in enumerate(rules.variables)
        if variable.type == "count" and variable.stored
    }


def notes(position: Position) -> list[str]:
    """What the board does not show: the counts, and whatever else differs from its default."""
    rules, inside_turn = position.game.rules, position.state[UNDERWAY]
    found = []
    for index, (variable, value) in enumerate(zip(rules.variables, position.state, strict=True)):
        if index == MOVER or variable.symbol is not None:
            continue
        name = _full_name(rules, variable)
        if variable.type == "count" and (variable.stored or (inside_turn and value)):
            found.append(f"{name} {value}")
        elif not variable.stored or value == variable.default or variable.expr in rules.out:
            continue
        elif variable.type == "flag":
            found.append(_full_name(rules, variable, "" if value else "not "))
        else:
            found.append(f"{name} {' '.join(rules.board.named(value)) or 'none'}")
    return found


def inventory(position: Position, owner: int | None) -> list[tuple[Thing, list[str]]]:
    """One owner's things on the board, each with its sites."""
    rules = position.game.rules
    return [
        (thing, rules.board.named(position.state[thing.variable]))
        for thing in things(rules)
        if thing.owner == owner and position.state[thing.variable]
    ]


def option_text(value: object) -> str:
    """An option's value as a user would type it."""
    if isinstance(value, list | tuple):
        return " ".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def options_text(options: Mapping[str, object]) -> str:
    return ", ".join(f"{name}: {option_text(value)}" for name, value in options.items())


def setting(game: Game) -> str:
    """The game's title, and the options that are not the defaults."""
    return ", ".join(filter(None, [game.spec.title, options_text(game.changed_options)]))


def caption(position: Position) -> str:
    return position.result or f"{position.to_move} to move"


def byline(puzzle: Puzzle) -> str:
    """The author, the source and the date. The comment is left out, since it may give the answer away."""
    return ", ".join(text for name, text in puzzle.credits.items() if name != "comment")


def demand(puzzle: Puzzle, turns: int | None = None) -> str:
    """What a solver is asked to do, in so many turns or else in the puzzle's own."""
    mover, side = puzzle.position.to_move, puzzle.game.side(puzzle.player)
    player, turns = " and ".join(side), puzzle.win_in if turns is None else turns
    if turns is None or puzzle.position.is_finished:
        return caption(puzzle.position)
    verb = "finish the turn" if puzzle.position.state[UNDERWAY] else "play"
    if puzzle.stipulation == "save":
        return f"{mover} to {verb} and stop every forced win in {turns}"
    if puzzle.stipulation == "help":
        return f"{mover} to {verb}; everybody helps {player} to win in {turns}"
    if [mover] == side:
        return f"{player} to {verb} and win in {turns}"
    return f"{mover} plays first; {player} to win in {turns}"


def description(position: Position) -> str:
    """The whole position in words, for those who cannot see the picture."""
    players = position.game.players
    sides = []
    for owner in [*range(len(players)), None]:
        if owned := inventory(position, owner):
            listed = ", ".join(f"{thing.name} {' '.join(sites)}" for thing, sites in owned)
            sides.append(listed if owner is None else f"{players[owner]}: {listed}")
    return "; ".join([caption(position), *sides, *notes(position)])


def _full_name(rules: Rules, variable: Variable, prefix: str = "") -> str:
    name = prefix + plain_name(variable)
    return name if variable.player is None else f"{rules.players[variable.player]} {name}"
