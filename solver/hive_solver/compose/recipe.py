"""What a user asks `generate` for."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, fields

from hive_model.core import build, limits
from hive_model.core.errors import InputError, Location
from hive_model.core.ir import Expr, Sort
from hive_model.files.game import Game
from hive_model.files.puzzle import VERDICTS
from hive_model.spec.nodes import Node
from hive_solver.compose.quality import GRADES
from hive_solver.compose.themes import declared_themes

SOURCES = ("auto", "played", "composed")
ALL_THINGS = "pieces"
UNIQUE = ("turn", "essential")
_FIRST_FIELDS = 12
"""Later ones count towards `digest` only when they are set, so that an older set can be resumed."""


@dataclass(frozen=True)
class Recipe:
    """Everything that decides which puzzles are made, and in what order."""

    game: Game
    win_in: int
    seed: int = 0
    player: str | None = None
    """Who is to play and win; anybody, if None."""
    source: str = "auto"
    """`played`, `composed`, or `auto`: played where that yields, and otherwise composed."""
    where: str | None = None
    """A condition on the position, in the spec language."""
    material: tuple[str, ...] = ()
    """Bounds such as `NAME=2`, `PLAYER.NAME=1..3` or `pieces=..8`."""
    themes: tuple[str, ...] = ()
    """Every one must show in the solution."""
    grades: tuple[str, ...] = ()
    """The estimated difficulty must be one of these."""
    no_duals: bool = False
    margin: int = 0
    """No other first turn may win even when given this many more turns."""
    keep_dull: bool = False
    stipulation: str = "win"
    unique: str = "turn"
    """`turn`: there is one key. `essential`: all keys share the moves of the shortest."""
    no_early_duals: bool = False
    """As `no_duals`, except in the winning turn."""
    tables: bool = False
    """The search probes the tables on disk. It then gives up on fewer positions, so the set may differ."""

    def __post_init__(self) -> None:
        def spelt(name: str, choices: list[str] | tuple[str, ...], flag: str, what: str) -> str:
            return Node(name, label=flag).choice(choices, what)

        Node.of(self.win_in, label="win_in").integer(1, limits.TURNS)
        Node.of(self.margin, label="margin").integer(0, limits.TURNS - self.win_in)
        known = list(self.game.spec.section("themes").entries())
        proper = {
            "player": self.player
            and spelt(self.player, self.game.players, "player", "a player in this game"),
            "source": spelt(self.source, SOURCES, "source", "a source of positions"),
            "themes": tuple(
                sorted({spelt(name, known, "theme", "a theme of this game") for name in self.themes})
            ),
            "grades": tuple(
                sorted({spelt(name, list(GRADES), "difficulty", "a grade") for name in self.grades})
            ),
            "material": tuple(self.material),
            "stipulation": spelt(self.stipulation, list(VERDICTS), "stipulation", "a stipulation"),
            "unique": spelt(self.unique, UNIQUE, "unique", "a kind of unique key"),
        }
        for name, value in proper.items():
            object.__setattr__(self, name, value)
        of_wins = {"theme": self.themes, "difficulty": self.grades, "margin": self.margin}
        of_wins |= {"unique": self.unique != "turn"}
        if self.stipulation == "save":
            of_wins |= {"no-duals": self.no_duals, "no-early-duals": self.no_early_duals}
        for flag in (flag for flag, given in of_wins.items() if given and self.stipulation != "win"):
            raise InputError(f"--{flag} does not apply to `{self.stipulation}`", fix="leave one of them out")

    @property
    def attackers(self) -> list[int]:
        return [index for index, name in enumerate(self.game.players) if self.player in (None, name)]

    @property
    def digest(self) -> str:
        """Written with each puzzle, so that `--resume` can tell that it is asked for the same set."""
        first, later = fields(self)[1:_FIRST_FIELDS], fields(self)[_FIRST_FIELDS:]
        parts = [self.game.rules.fingerprint, *(getattr(self, field.name) for field in first)]
        parts += [(f.name, getattr(self, f.name)) for f in later if getattr(self, f.name) != f.default]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]

    def check(self) -> None:
        """Refuse a bad condition or theme before any work is done."""
        for attacker in self.attackers:
            self.condition(attacker)
            declared_themes(self.game, attacker)

    def condition(self, attacker: int) -> Expr:
        """`where` and `material`, as one expression."""
        language = self.game.language
        parts = [part for bound in self.material for part in self._bound(bound)]
        if self.where is not None:
            language.allow_more_work()
            node = Node(self.where, Location("--where"), "where")
            parts.append(language.expression(node, Sort.BOOL, attacker, player=language.player(attacker)))
        return build.and_(*parts)

    def _bound(self, text: str) -> list[Expr]:
        parsed = re.fullmatch(
            r"([^=]+)=(?:(\d{1,6})|(\d{1,6})?\.\.(\d{1,6})?)", "".join(text.split()), re.ASCII
        )
        if not parsed:
            raise InputError(f"material {text} is not a bound", fix="write NAME=2, NAME=1..3 or pieces=..8")
        name, exact, least, most = parsed.groups()
        amounts = self._amounts()
        bounds = []
        for amount in amounts[Node(name, label="material").choice(amounts, "anything that this game counts")]:
            if exact or least:
                bounds.append(build.at_most(build.number(int(exact or least)), amount))
            if exact or most:
                bounds.append(build.at_most(amount, build.number(int(exact or most))))
        return bounds

    def _amounts(self) -> dict[str, list[Expr]]:
        """What each name counts. A bare name that every player has stands for each player's."""
        variables = self.game.rules.variables
        amounts = {ALL_THINGS: [build.add(*(build.count(v.expr) for v in variables if v.symbol))]}
        if any(variable.name == ALL_THINGS for variable in variables):
            amounts = {}
        for variable in variables:
            if variable.stored and variable.sort is not Sort.BOOL:
                amount = build.count(variable.expr) if variable.sort is Sort.SET else variable.expr
                amounts.setdefault(variable.name, []).append(amount)
                if variable.player is not None:
                    amounts[f"{self.game.players[variable.player]}.{variable.name}"] = [amount]
        return amounts
