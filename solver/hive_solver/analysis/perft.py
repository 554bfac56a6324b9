"""perft: counting the sequences of so many moves, or of so many whole turns."""

from __future__ import annotations

from collections import Counter

from hive_model.core import limits
from hive_model.core.errors import InputError, nearest, quoted
from hive_model.core.rules import UNDERWAY, Move
from hive_model.files.game import Position
from hive_solver.engines.native.kernels.protocol import MOST_PLIES, TOO_DEEP
from hive_solver.engines.native.moves import NativeMoves
from hive_solver.engines.native.threads import limit_error
from hive_solver.runtime.budget import Budget


def perft(position: Position, depth: int, engine: str = "search", *, turns: bool = False) -> int:
    """The number of sequences of exactly `depth` legal moves, or with `turns` of `depth` whole turns.

    A turn under way counts as one, and a move that ends the game ends its turn.
    """
    return _Perft(position, depth, engine, turns).count(position, depth)


def divide(position: Position, depth: int, engine: str = "search", *, turns: bool = False) -> dict[str, int]:
    """The same, for each first move."""
    counter, moves = _Perft(position, depth, engine, turns), position.legal_moves if depth else []
    return {move: counter.count(*counter.after(position, position.parse_move(move), depth)) for move in moves}


class _Perft:
    def __init__(self, position: Position, depth: int, engine: str, turns: bool) -> None:
        if not 0 <= depth <= limits.TURNS:
            raise InputError(f"the depth must be from 0 to {limits.TURNS}, not {depth}")
        if engine not in ("search", "interpreter"):
            raise InputError(
                f"{quoted(engine)} cannot count moves", None, nearest(engine, ["search", "interpreter"])
            )
        self._rules, self._interpreter = position.game.rules, position.game.interpreter
        self._by_turns = turns and self._rules.has_long_turns
        self._native = NativeMoves(self._rules) if engine == "search" else None

    def after(self, position: Position, move: Move, depth: int) -> tuple[Position, int]:
        """The position after the move, and the depth that is left."""
        later = position.after(move)
        goes_on = self._by_turns and later.state[UNDERWAY] and not later.is_finished
        return later, depth - (not goes_on)

    def count(self, position: Position, depth: int) -> int:
        total, waiting = 0, [(position, depth, 0)]
        while waiting:
            position, depth, ply = waiting.pop()
            if ply > MOST_PLIES:
                raise limit_error(TOO_DEEP)
            if not depth:
                total += 1
            elif self._native and not self._may_repeat(position, depth):
                kernel = self._native.perft_turns if self._by_turns else self._native.perft
                total += kernel(position.state, depth, Budget())
            elif depth == 1 and not self._by_turns:
                total += len(self._interpreter.legal_moves(position.state))
            else:
                moves = self._interpreter.legal_moves(position.state)
                waiting += [(*self.after(position, move, depth), ply + 1) for move in moves]
        return total

    def _may_repeat(self, position: Position, depth: int) -> bool:
        """A draw by repetition may cut a sequence short, which machine code cannot see."""
        if not self._rules.repetition:
            return False
        # Each further occurrence takes a turn at least, and one after the last move cuts nothing short.
        seen = max(Counter([*position.history, position.state]).values())
        return self._rules.repetition.times - seen < depth
