"""Moves on machine code, without a search."""

from __future__ import annotations

from collections.abc import Callable

from hive_model.core.rules import Move, Rules, State, Turn
from hive_solver.engines.native.compiler import compiled
from hive_solver.engines.native.extras import Extras
from hive_solver.engines.native.kernels.protocol import ARENA_END, JOB_WORDS, OVERFLOWED, TOO_LARGE
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.threads import limit_error, run_jobs
from hive_solver.runtime.budget import Budget

_ARENA_BYTES = 32 << 20


def new_arena(rules: Rules) -> Block:
    """Room for the lists of moves along one line of play."""
    return Block(_ARENA_BYTES + 32 * rules.most_moves)


class NativeMoves:
    def __init__(self, rules: Rules) -> None:
        program = compiled("moves", rules, Extras(), Budget())
        self._list, self._make = program.function("list_moves", 2), program.function("make_move", 3)
        self._winner, self._perft = program.function("winner_of", 1), program.function("perft", 4)
        self._perft_turns, self._find = program.function("perft_turns", 5), program.function("find_move", 4)
        self._is_winner, self._players = program.function("is_winner", 2), len(rules.players)
        self._layout, self._arena = StateLayout(rules), new_arena(rules)
        self._after = Block(8 * self._layout.words)

    def _codes(self, packed: bytes) -> dict[Move, int]:
        return {
            self._layout.move(code): code
            for code in self._arena.words[: self._list(packed, self._arena.address)]
        }

    def legal_moves(self, state: State) -> list[Move]:
        return sorted(self._codes(self._layout.pack(state)))

    def winner(self, state: State) -> int | None:
        return min(self.winners(state) or (), default=None)

    def winners(self, state: State) -> frozenset[int] | None:
        """As `Interpreter.winners`."""
        packed = self._layout.pack(state)
        if not self._winner(packed):
            return None
        return frozenset(player for player in range(self._players) if self._is_winner(packed, player))

    def play(self, state: State, move: Move) -> State:
        packed = self._layout.pack(state)
        return self._layout.unpack(self._made(packed, self._codes(packed)[move])[0])

    def step(self, packed: bytes, move: Move) -> tuple[bytes, bool] | None:
        """The state after the move, and whether the turn or the game ends there. None if it is illegal."""
        code = self._find(
            packed, self._layout.code_without_case(move), self._layout.case_mask, self._arena.address
        )
        return None if code < 0 else self._made(packed, code)

    def replayed(self, state: State, moves: Turn) -> State | None:
        """None if a move is illegal."""
        packed = self._layout.pack(state)
        for move in moves:
            if not (step := self.step(packed, move)):
                return None
            packed = step[0]
        return self._layout.unpack(packed)

    def _made(self, packed: bytes, code: int) -> tuple[bytes, bool]:
        if (result := self._make(packed, code, self._after.address)) & OVERFLOWED:
            raise limit_error(TOO_LARGE)
        return bytes(self._after.bytes), bool(result)

    def perft(self, state: State, depth: int, budget: Budget) -> int:
        if depth < 2 or self.winners(state) is not None:
            return len(self.legal_moves(state)) if depth else 1
        return self._count(self._perft, state, depth, budget)

    def perft_turns(self, state: State, turns: int, budget: Budget) -> int:
        if not turns or self.winners(state) is not None:
            return int(not turns)
        return self._count(lambda *args: self._perft_turns(*args, 0), state, turns, budget)

    def _count(self, kernel: Callable[..., int], state: State, depth: int, budget: Budget) -> int:
        job, packed = Block(8 * JOB_WORDS), self._layout.pack(state)
        job.words[ARENA_END] = self._arena.end
        total = run_jobs([(job, lambda: kernel(job.address, packed, depth, self._arena.address))], budget)
        if total < 0:
            raise limit_error(-total)
        return total
