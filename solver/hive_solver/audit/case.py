"""One question for an engine: a position, and moves played from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from hive_model.game import Game, Position
from hive_model.ir import Sort
from hive_model.positions import unfinished, write_position
from hive_model.puzzle import Puzzle
from hive_model.rules import UNDERWAY, Move, State

Record = dict[str, Any]


@dataclass(frozen=True)
class Case:
    game: Game
    moves: tuple[Move, ...]
    states: tuple[State, ...]
    """The position, and the state after each move."""

    @classmethod
    def at(cls, game: Game, written: State) -> Case | None:
        """None unless the spec accepts the stored part of this state as an unfinished game."""
        state = unfinished(game.interpreter, written)
        return None if state is None else cls(game, (), (state,))

    @classmethod
    def opening(cls, game: Game) -> Case:
        return cls(game, (), (game.rules.start,))

    @classmethod
    def of(cls, puzzle: Puzzle) -> Case:
        case = cls(puzzle.game, (), (puzzle.setup.state,))
        for text in puzzle.moves:
            case = case.then(case.position.parse_move(text))
        return case

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def position(self) -> Position:
        return Position(self.game, self.state)

    @property
    def pieces(self) -> int:
        pairs = zip(self.game.rules.variables, self.states[0], strict=True)
        return sum(
            value.bit_count() for variable, value in pairs if variable.sort is Sort.SET and variable.stored
        )

    def then(self, move: Move) -> Case:
        return Case(
            self.game, (*self.moves, move), (*self.states, self.game.interpreter.play(self.state, move))
        )

    def trying(self, moves: Iterable[Move]) -> Case:
        """On by those of the moves that are legal when their time comes."""
        case = self
        for move in moves:
            case = case.then(move) if self.game.interpreter.is_legal(case.state, move) else case
        return case

    def first(self, moves: int) -> Case:
        return Case(self.game, self.moves[:moves], self.states[: moves + 1])

    def prefixes(self) -> Iterator[Case]:
        return map(self.first, range(len(self.states)))

    def rebased(self, most_turn_starts: int = 1) -> Case:
        """From one of the last turn starts on, so that the request stays short."""
        starts = [i for i, state in enumerate(self.states[:-1]) if not state[UNDERWAY]][-most_turn_starts:]
        base = Case.at(self.game, self.states[starts[0]]) if starts and starts[0] else None
        if base is None or base.state != self.states[starts[0]]:
            return self
        return Case(self.game, self.moves[starts[0] :], self.states[starts[0] :])

    def onward(self, random: Random, lively: float = 0.5) -> Case | None:
        """One random move on, of any kind alike. With the chance `lively` it goes where things are."""
        moves = self.game.interpreter.legal_moves(self.state)
        if not moves:
            return None
        kind = random.choice(sorted({move.kind for move in moves}))
        moves = [move for move in moves if move.kind == kind]
        if moves[0].sites and random.random() < lively:
            taken = sum({1 << move.sites[-1] for move in moves}) & self.occupied()
            if not taken or random.random() < 0.3:
                taken = self.game.rules.board.neighbours.reach(self.occupied(), 0)
            moves = [move for move in moves if taken >> move.sites[-1] & 1] or moves
        return self.then(random.choice(moves))

    def occupied(self) -> int:
        found = 0
        for variable, value in zip(self.game.rules.variables, self.state, strict=True):
            found |= value if variable.stored and variable.sort is Sort.SET else 0
        return found

    def request(self) -> Record:
        rules = self.game.rules
        return {
            "game": self.game.spec.reference,
            "options": self.game.changed_options,
            "position": "start" if self.states[0] == rules.start else write_position(rules, self.states[0]),
            "moves": [rules.notation(move) for move in self.moves],
        }


def answer_for(position: Position) -> Record:
    """What a correct engine says."""
    facts = {"to_move": position.to_move, "winner": position.winner}
    return {**facts, "moves": position.legal_moves, "position": position.to_dict()}
