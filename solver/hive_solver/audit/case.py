"""One question for an engine: a position, and moves played from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hive_model.core.ir import Sort
from hive_model.core.loading import unfinished
from hive_model.core.rules import UNDERWAY, Move, State
from hive_model.files.game import Game, Position
from hive_model.files.positions import write_position
from hive_model.files.puzzle import Puzzle
from hive_solver.positions.edits import Edit, applied
from hive_solver.positions.playouts import Policy, playout

Record = dict[str, Any]


@dataclass(frozen=True)
class AuditCase:
    game: Game
    moves: tuple[Move, ...]
    states: tuple[State, ...]
    """The position, and the state after each move."""

    @classmethod
    def at(cls, game: Game, written: State) -> AuditCase | None:
        """None unless the spec accepts the stored part of this state as an unfinished game."""
        state = unfinished(game.interpreter, written)
        return None if state is None else cls(game, (), (state,))

    @classmethod
    def opening(cls, game: Game) -> AuditCase:
        return cls(game, (), (game.rules.start,))

    @classmethod
    def of(cls, puzzle: Puzzle) -> AuditCase:
        case = cls(puzzle.setup.game, (), (puzzle.setup.state,))
        for text in puzzle.moves:
            case = case.then(case.position.parse_move(text))
        return case

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def position(self) -> Position:
        earlier = self.states[:-1] if self.game.rules.repetition else ()
        return Position(self.game, self.state, tuple(state for state in earlier if not state[UNDERWAY]))

    @property
    def pieces(self) -> int:
        pairs = zip(self.game.rules.variables, self.states[0], strict=True)
        return sum(
            value.bit_count() for variable, value in pairs if variable.sort is Sort.SET and variable.stored
        )

    def then(self, move: Move) -> AuditCase:
        return AuditCase(self.game, (*self.moves, move), (*self.states, self.position.after(move).state))

    def after_legal(self, moves: Iterable[Move]) -> AuditCase:
        """Play the moves in order, skipping any that is illegal."""
        case = self
        for move in moves:
            case = case.then(move) if self.game.interpreter.is_legal(case.state, move) else case
        return case

    def first(self, moves: int) -> AuditCase:
        return AuditCase(self.game, self.moves[:moves], self.states[: moves + 1])

    def prefixes(self) -> Iterator[AuditCase]:
        return map(self.first, range(len(self.states)))

    def rebased(self, most_turn_starts: int = 1) -> AuditCase:
        """The same case, begun at one of the last turn starts so that the request stays short."""
        starts = [i for i, state in enumerate(self.states[:-1]) if not state[UNDERWAY]][-most_turn_starts:]
        base = AuditCase.at(self.game, self.states[starts[0]]) if starts and starts[0] else None
        if base is None or base.state != self.states[starts[0]]:
            return self
        if self.game.rules.repetition and self.position.is_drawn:  # the draw may rest on the earlier turns
            return self
        return AuditCase(self.game, self.moves[starts[0] :], self.states[starts[0] :])

    def edited(self, edit: Edit) -> AuditCase | None:
        """The first position with these changes, and no moves."""
        return AuditCase.at(self.game, applied(self.states[0], edit))

    def continued(self, policy: Policy, most_moves: int) -> Iterator[AuditCase]:
        """Yield the case after each move of a playout."""
        case = self
        for move, state in playout(self.game.interpreter, self.state, policy, most_moves):
            if self.game.rules.repetition:
                case = case.then(move)
            else:
                case = AuditCase(self.game, (*case.moves, move), (*case.states, state))
            yield case
            if case.state != state:  # drawn by repetition
                return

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
    return {**position.standing, "moves": position.legal_moves, "position": position.to_dict()}
