"""The moves of a game as people write them down: with numbers, comments, marks, letters and a result."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence

from hive_model.core.errors import InputError, quoted
from hive_model.core.rules import MOVER, UNDERWAY
from hive_model.files.game import Position
from hive_model.spec.nodes import Node, match_name

_IDLE = re.compile(
    r"(?:[\s,;|\"'\u2018\u2019\u201c\u201d\u200b]|\{[^}]*\}|(?<!\S)(?:#|//).*|[!?#+\u2020\u203c\u2047-\u2049]|\$\d+"
    r"|\.(?!\.))*"
)
_NUMBER = re.compile(r"(?:(?:turn|move)\s*)?(\d+)\s*(?:\.(?!\.)|[):]|(?=\.\.|\u2026))")
_DOTS = re.compile(r"\.{2,}|\u2026")
_SCORE = re.compile(r"(1|0|1/2|\u00bd|0\.5)\s*[-:\u2010-\u2015]\s*(1|0|1/2|\u00bd|0\.5)(?![\w/])")
_ENDING = re.compile(r"\*|(?:draw|drawn|resigns|resigned)\b|([\w-]+) +(?:wins?|won|resigns?|resigned)\b")
_LABEL = re.compile(r"([a-z][\w-]*) *:")
_LETTER = re.compile(r"([a-z]) ?")
_BRACKET = re.compile(r"\{[^}]*\}|[][()]")
_WORD = re.compile(r"\S+")


def read_moves(node: Node, start: Position) -> tuple[tuple[str, ...], Position]:
    """The moves in their proper spelling, with those that close a turn filled in, and where they lead."""
    record, plain = _Reader(start, closes_turns=True), _Reader(start, closes_turns=False)
    failure = None
    try:
        record.read(node)
    except InputError as error:
        failure = error
    # Numbers may also count the moves inside a turn.
    if record.has_closed and (failure or record.numbers_each_move):
        with contextlib.suppress(InputError):
            plain.read(node)
            return tuple(plain.moves), plain.position
    if failure:
        raise failure
    return tuple(record.moves), record.position


def turns_of(start: Position, moves: Sequence[str]) -> Iterator[tuple[Position, list[str], Position]]:
    """Yield each turn of legal moves between its two positions. The last may be unfinished."""
    position, turn = start, list[str]()
    for count, text in enumerate(moves, 1):
        position = position.after(position.parse_move(text))
        turn.append(text)
        if not position.state[UNDERWAY] or count == len(moves):
            yield start, turn, position
            start, turn = position, []


def written_moves(start: Position, moves: Sequence[str]) -> str:
    """A numbered line for each round of turns."""
    rounds, last = list[list[str]](), len(start.game.players)
    for before, turn, _ in turns_of(start, moves):
        if before.state[MOVER] <= last:
            rounds.append([])
        rounds[-1].append(", ".join(turn))
        last = before.state[MOVER]
    return "".join(f"{number}. {' ... '.join(turns)}\n" for number, turns in enumerate(rounds, 1))


class _Reader:
    """Each method whose name begins with `_take` reads one thing at `_at`, or returns False."""

    def __init__(self, start: Position, closes_turns: bool) -> None:
        self.position, self.moves, self.has_closed = start, list[str](), False
        self._game, self._closes_turns = start.game, closes_turns
        self._turn, self._written, self._numbers, self._has_dots = 1, 0, list[str](), False
        self._repeated: str | None = None
        """The shape of the last move, if further cells may follow its word."""
        self._result: str | None = None
        self._text = self._lower = ""
        self._at = self._end = 0

    @property
    def numbers_each_move(self) -> bool:
        return len(self._numbers) == self._written and not self._has_dots

    def read(self, node: Node) -> None:
        for item in (item for item in node.items() if not item.empty):
            self._text, self._at = item.text(), 0
            self._lower = "".join(letter.lower()[0] for letter in self._text)
            try:
                while self._skip():
                    self._take_one()
                    self._at = self._end
            except InputError as error:
                number = f", number {self._numbers[-1]}" if self._numbers else ""
                written = quoted(" ".join(self._text[self._at : self._end].split()))
                cause = f"turn {self._turn} ({self.position.to_move}{number}), at {written}: {error.cause}"
                raise InputError(cause, item.place(self._at), error.fix) from None

    def _skip(self) -> bool:
        """Pass over gaps, marks, comments and side lines. False at the end of the text."""
        while True:
            if not self._game.notation.matches(self._lower, self._at):
                self._matches(_IDLE)
                self._at = self._end
            if not self._lower.startswith(("(", "["), self._at):
                return self._at < len(self._text)
            depth = 0
            for bracket in _BRACKET.finditer(self._lower, self._at):
                if not (depth := depth + (bracket[0] in "([") - (bracket[0] in ")]")):
                    self._at = bracket.end()
                    break
            else:
                self._matches(_WORD)
                raise InputError("this bracket is never closed", None, "close it where the comment ends")

    def _matches(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._lower, self._at):
            self._end = found.end()
        return found

    def _take_one(self) -> None:
        if self._result is None and (self._take_move() or self._take_break()):
            return
        if self._take_result() or (self._result is None and self._take_lettered_move()):
            return
        self._matches(_WORD)
        if self._result is not None:
            raise InputError(
                f"the record goes on after its result, {self._result}", None, "put a comment in {braces}"
            )
        if self._lower[self._at] == "{":
            raise InputError("this comment is never closed", None, "end it with }")
        rest = re.split(r"[,;\n]", self._lower[self._at :])[0].split()
        raise InputError("this is not a move of this game", None, self._game.notation.fix(" ".join(rest[:3])))

    def _take_move(self) -> bool:
        notation, readings = self._game.notation, dict[str, int]()
        if found := notation.matches(self._lower, self._at):
            # Where a bare site is a move, "a1 b2" is one move or two.
            possible = (
                match for match in found if len(found) > 1 and not self.position.why_illegal(match.text)
            )
            direct = next(possible, found[0])
            readings[direct.text] = direct.end
        if self._repeated and (site := notation.match_site(self._lower, self._at)):
            readings[self._repeated.format(site.text)] = site.end
        if len(readings) > 1:
            legal = [move for move in readings if not self.position.why_illegal(move)]
            if len(legal) > 1:
                self._end = max(readings.values())
                raise InputError(
                    f"this may be {' or '.join(legal)}", None, "write each move out, with commas between"
                )
            chosen = (legal or list(readings))[-1]
            readings = {chosen: readings[chosen]}
        for move, self._end in readings.items():
            self._play_written(move)
        return bool(readings)

    def _take_lettered_move(self) -> bool:
        """A thing's symbol, and then a move or only the site where it ends."""
        notation, symbols = self._game.notation, self._symbols
        if not (letter := self._matches(_LETTER)):
            return False
        direct = next(iter(notation.matches(self._lower, letter.end())), None)
        if direct and len(direct.sites) == 2:
            self._end = direct.end
            standing = symbols(self.position, direct.sites[0])
            if standing and letter[1] not in map(str.lower, standing):
                site = self._game.rules.board.names[direct.sites[0]]
                raise InputError(
                    f"what stands on {site} is written {standing[-1]}, not {letter[1].upper()}",
                    None,
                    "check the letter and the site",
                )
            self._play_written(direct.text)
            return True
        target = notation.match_site(self._lower, letter.end()) or (
            notation.match_site(self._lower, letter.end() + 1)
            if self._lower.startswith(("x", "-"), letter.end())
            else None
        )
        if not target:
            return False
        self._end, position = target.end, self.position
        fitting = [
            self._game.rules.notation(move)
            for move in self._game.interpreter.legal_moves(position.state)
            if move.sites[-1:] == target.sites
            and letter[1]
            in map(
                str.lower,
                symbols(position, move.sites[0])
                if move.sites[1:]
                else symbols(position.after(move), move.sites[0]),
            )
        ]
        if len(fitting) != 1:
            cause = (
                f"this may be {' or '.join(fitting)}"
                if fitting
                else f"no legal move brings {letter[1].upper()} to {target.text}"
            )
            raise InputError(cause, None, "write the move in full")
        self._play_written(fitting[0])
        return True

    @staticmethod
    def _symbols(position: Position, site: int) -> list[str]:
        pairs = zip(position.game.rules.variables, position.state, strict=True)
        return [variable.symbol for variable, value in pairs if variable.symbol and value >> site & 1]

    def _take_break(self) -> bool:
        """A number, dots or a player's name, each of which begins a turn."""
        player = None
        if self._matches(_SCORE):
            return False
        if number := self._matches(_NUMBER):
            self._close_turn()
            self._numbers.append(number[1])
        elif self._matches(_DOTS):
            self._has_dots = True
            self._close_turn()
        elif (label := self._matches(_LABEL)) and (player := match_name(label[1], self._game.players)):
            if player != self.position.to_move:
                self._close_turn()
            if player != self.position.to_move:
                raise InputError(
                    f"{self.position.to_move} is to move, not {player}", None, "is a turn missing?"
                )
        else:
            return False
        return True

    def _take_result(self) -> bool:
        """It may be that of a resignation, but it must not contradict a finished game."""
        players, winner = self._game.players, None
        if score := self._matches(_SCORE):
            winner = {("1", "0"): players[0], ("0", "1"): players[-1]}.get((score[1], score[2]))
            winner = winner if len(players) == 2 else None
        elif not (ending := self._matches(_ENDING)) or (ending[1] and not match_name(ending[1], players)):
            return False
        elif ending[1] and "resign" not in ending[0]:
            winner = match_name(ending[1], players)
        if winner and self.position.is_finished and winner not in self.position.winners:
            raise InputError(
                f"the result says that {winner} won, but {self.position.result}",
                None,
                "check the moves and the result",
            )
        self._result = self._text[self._at : self._end]
        return True

    def _play_written(self, move: str) -> None:
        """In a numbered record, or on a new line, another player's move shows that the turn is over."""
        kinds, own = self._game.rules.kinds, self.position.state[MOVER]
        kind = kinds[self.position.parse_move(move).kind]
        if kind.player != own and (self._numbers or self._text[: self._at].rstrip(" \t").endswith("\n")):
            self._close_turn()
        self._written += 1
        self._play(move)
        takes_cells = len(kind.params) == 1 and kind.shape != "{}" and self.position.state[UNDERWAY]
        self._repeated = kind.shape if takes_cells else None

    def _play(self, move: str) -> None:
        self.position = self.position.play(move)
        self.moves.append(move)
        self._turn += not self.position.state[UNDERWAY]

    def _close_turn(self) -> None:
        position, self._repeated = self.position, None
        if not self._closes_turns or not position.state[UNDERWAY] or position.is_finished:
            return
        self.has_closed = True
        kinds = (kind for kind in self._game.rules.kinds if kind.player == position.state[MOVER])
        closers = [kind.notation for kind in kinds if kind.ends_turn and not kind.params]
        legal = [move for move in closers if not position.why_illegal(move)]
        if len(legal) > 1:
            raise InputError(f"the turn before may end with {' or '.join(legal)}", None, "write which")
        if not closers:
            raise InputError(
                f"the turn of {position.to_move} is not finished", None, "write its remaining moves"
            )
        self._play((legal or closers)[0])
