"""Lines of play that show something, checked on the interpreter."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hive_model.core.loading import is_writable
from hive_model.core.rules import Move, State
from hive_model.files.game import Game, Position
from hive_model.files.positions import write_position
from hive_model.files.puzzle import Puzzle
from hive_solver.sat.backend import SolverFaultError
from hive_solver.verify.formulas import Situation


class Trace(NamedTuple):
    setup: Position
    moves: tuple[str, ...]
    attempt: str = ""
    shortest: bool = False
    """No game from the start shows it in fewer moves."""
    written: State | None = None
    """What a file says, to give `setup`."""

    @property
    def reachable(self) -> bool:
        return self.setup == self.setup.game.start

    def describe(self) -> str:
        length = f"{len(self.moves)} move{'' if len(self.moves) == 1 else 's'}"
        if not self.reachable:
            return "a composed position" + (f" and {length}" if self.moves else "")
        if not self.moves:
            return "the start"
        return f"{'a shortest' if self.shortest else 'a'} game of {length}"

    def puzzle(self, name: str) -> Puzzle:
        meta: dict[str, Any] = {"reachable": self.reachable}
        meta |= {"attempt": self.attempt} if self.attempt else {}
        return Puzzle(name, self.setup, self.setup.to_move, self.moves, meta=meta, written=self.fields())

    def fields(self) -> dict[str, Any] | None:
        """The fields of a position file that loads as `setup`."""
        game = self.setup.game
        if self.written and not is_writable(game.interpreter, self.setup.state):
            return write_position(game.rules, self.written)
        return self.setup.to_dict()

    def with_moves(self, moves: Iterable[str]) -> Trace:
        return Trace(self.setup, tuple(moves), written=self.written)


def replayed(
    game: Game, setup: State, moves: Iterable[Move], case: Situation, sites: Mapping[str, int]
) -> Trace:
    """The moves must be legal and lead to the case; its own move, if it has one, is added."""
    rules, state, line = game.rules, setup, list(moves)
    for move in line:
        state = _played(game, state, move)
    if not game.interpreter.evaluate(case.holds, state, sites):
        raise SolverFaultError("a witness does not replay on the interpreter")
    if case.kind is not None:
        line.append(Move(case.kind, tuple(sites[name] for name in rules.kinds[case.kind].params)))
        _played(game, state, line[-1])
    attempt = case.attempt.format_map({name: rules.board.names[site] for name, site in sites.items()})
    return Trace(Position(game, setup), tuple(map(rules.notation, line)), attempt)


def _played(game: Game, state: State, move: Move) -> State:
    if move not in game.interpreter.legal_moves(state):
        raise SolverFaultError("a witness has a move that the interpreter rejects")
    return game.interpreter.play(state, move)


def sites_of(game: Game, case: Situation) -> tuple[str, ...]:
    named = [part.split("}")[0] for part in case.attempt.split("{")[1:]]
    return (*named, *(() if case.kind is None else game.rules.kinds[case.kind].params))


def shown_by(game: Game, cases: Sequence[Situation], state: State, move: Move | None) -> bool:
    """The state is one of the cases; or with a move, which must be legal, that move is."""
    sites = dict(zip(game.rules.kinds[move.kind].params, move.sites, strict=True)) if move else {}
    return any(
        game.interpreter.evaluate(case.holds, state, sites)
        for case in cases
        if case.kind == (move.kind if move else None) and not case.attempt
    )
