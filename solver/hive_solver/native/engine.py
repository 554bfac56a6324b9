"""The `search` engine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

from hive_model.rules import MOVER, Move, Rules, State, Turn
from hive_solver.budget import Budget
from hive_solver.native.compiler import compiled
from hive_solver.native.guidance import Guidance
from hive_solver.native.kernels.protocol import ENDED, OVERFLOWED, TOO_LARGE, WINNER
from hive_solver.native.layout import Layout
from hive_solver.native.memory import Block
from hive_solver.native.moves import NativeMoves
from hive_solver.native.searcher import Searcher
from hive_solver.native.threads import limit_error


class NativeEngine:
    """Under a plan, a win is a real win and its absence means nothing. One thread at a time may call it."""

    name = "search"

    def __init__(self, rules: Rules, guidance: Guidance, threads: int = 1) -> None:
        self._rules, self._guidance, self._threads = rules, guidance, threads
        self._layout = Layout(rules)
        self._after = Block(8 * self._layout.words)
        self._searcher: Searcher | None = None

    @cached_property
    def moves(self) -> NativeMoves:
        return NativeMoves(self._rules)

    def _ready(self, budget: Budget | None = None) -> Searcher:
        if self._searcher is None:
            program = compiled("search", self._rules, self._guidance, budget or Budget())
            self._searcher = Searcher(program, self._rules, self._threads)
        return self._searcher

    def prepare(self, budget: Budget | None = None) -> None:
        """Compiles or loads the search now, so that no shorter budget has to pay for it."""
        self._ready(budget)

    def ration(self, nodes: int) -> None:
        """Later calls may visit so many nodes in all. On one thread, that limit falls alike in every run."""
        self._ready().ration = nodes

    @property
    def work_done(self) -> int:
        """The nodes visited so far."""
        return self._ready().work_done

    def ordered_moves(self, state: State, attacker: int, turns: int) -> list[Move]:
        return [move for move, _, _ in self._children(self._layout.pack(state), attacker, turns)]

    def legal_moves(self, state: State) -> list[Move]:
        return self.moves.legal_moves(state)

    def wins(self, state: State, attacker: int, turns: int, budget: Budget) -> bool:
        twins = partial(self._twins, state, attacker, turns)
        return self._ready(budget).wins(self._layout.pack(state), attacker, turns, budget, twins)

    def _twins(self, state: State, attacker: int, turns: int) -> list[int]:
        """In a symmetric position, the moves that are images of earlier ones, and so as good as those."""
        from hive_solver.symmetry import permuted_move, symmetries_of

        mappings = [] if self._guidance.plan else symmetries_of(self._rules, state)  # a plan may be lopsided
        images, twins = set[Move](), []
        codes = self._ready().ordered_codes(self._layout.pack(state), attacker, turns) if mappings else []
        for code in codes:
            move = self._layout.move(code)
            if move in images:
                twins.append(code)
            images |= {permuted_move(move, mapping) for mapping in mappings}
        return twins

    def good_turns(self, state: State, attacker: int, turns: int, budget: Budget) -> Iterator[Turn]:
        searcher, attacking = self._ready(budget), state[MOVER] == attacker
        if attacking and not turns:
            return
        root = self._layout.pack(state)
        passed, reached = {root}, set[bytes]()
        stack: list[tuple[Turn, Iterator[tuple[Move, bytes, int]]]] = [
            ((), self._children(root, attacker, turns))
        ]
        while stack:
            turn, children = stack[-1]
            for move, after, result in children:
                seen = reached if result else passed
                if after in seen:
                    continue
                seen.add(after)
                left = turns - (attacking and bool(result & ENDED))
                if searcher.wins(after, attacker, left, budget) == attacking:
                    if not result:
                        stack.append(((*turn, move), self._children(after, attacker, turns)))
                        break
                    yield (*turn, move)
            else:
                stack.pop()

    def _children(self, state: bytes, attacker: int, turns: int) -> Iterator[tuple[Move, bytes, int]]:
        searcher = self._ready()
        for code in searcher.ordered_codes(state, attacker, turns):
            result = searcher.make_move(state, code, self._after.address)
            if result & OVERFLOWED:
                raise limit_error(TOO_LARGE)
            yield self._layout.move(code), bytes(self._after.bytes), result & (WINNER | ENDED)
