"""The `search` engine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

from hive_model.rules import MOVER, Move, Rules, State, Turn
from hive_solver.native.compiler import compiled
from hive_solver.native.guidance import Guidance
from hive_solver.native.kernels import protocol
from hive_solver.native.kernels.protocol import CROWDED, ENDED, OVERFLOWED, PAUSED, TOO_LARGE, WINNER, WINS
from hive_solver.native.layout import CASE_BITS, Layout
from hive_solver.native.memory import Block, memory_cap
from hive_solver.native.moves import NativeMoves, new_arena
from hive_solver.native.program import Program
from hive_solver.native.threads import first_result, limit_error
from hive_solver.solve.engine import Budget

TABLE_MEGABYTES = 1024
_FIRST_BUCKETS = 1 << 13
_GROWTH = 4
_UNLIMITED = 1 << 62
_WORK_A_CALL = 20


class _Worker:
    def __init__(self, rules: Rules, history: Block) -> None:
        self.job, self.arena = Block(8 * protocol.JOB_WORDS), new_arena(rules)
        self._history = history
        self.job.words[protocol.HISTORY] = self._history.address
        self._path = Block(8 * (protocol.MOST_PLIES + 2))
        self._recalled = Block(
            8 * len(rules.players) * protocol.RECALLED_TURNS * (protocol.LONGEST_RECALLED + 1)
        )
        self.job.words[protocol.PATH] = self._path.address
        self.job.words[protocol.RECALLED] = self._recalled.address
        self.job.words[protocol.ARENA_END] = self.arena.end


class _Searcher:
    """The compiled search with its table, which grows with the work and is kept from call to call."""

    def __init__(self, program: Program, workers: list[_Worker], glance: int) -> None:
        self._search, self._carry_over = program.function("search", 4), program.function("carry_over", 3)
        self.ordered_moves = program.function("ordered_moves", 4)
        self.make_move = program.function("make_move", 3)
        self._bucket_bytes = program.function("bucket_bytes", 0)()
        self.workers, self._glance = workers, glance
        self._most_buckets = 1 << (memory_cap(TABLE_MEGABYTES) // self._bucket_bytes).bit_length() - 1
        self.ration, self.work_done = _UNLIMITED, 0
        self._busy = Block(8 * protocol.BUSY_SLOTS)
        self._allocate(min(_FIRST_BUCKETS, self._most_buckets))

    def _allocate(self, buckets: int) -> None:
        self._table = Block(buckets * self._bucket_bytes, huge=buckets > _FIRST_BUCKETS)
        self._buckets = buckets
        self._set(protocol.TABLE, self._table.address)
        self._set(protocol.BUCKETS, buckets)
        self._set(
            protocol.STORES_LEFT,
            2 * buckets // len(self.workers) if buckets < self._most_buckets else _UNLIMITED,
        )

    def _set(self, word: int, value: int) -> None:
        for worker in self.workers:
            worker.job.words[word] = value

    def _grow(self) -> None:
        old, buckets, job = self._table, self._buckets, self.workers[0].job
        self._allocate(min(buckets * _GROWTH, self._most_buckets))
        allowance, job.words[protocol.BUSY] = job.words[protocol.STORES_LEFT], 0
        self._carry_over(job.address, old.address, buckets)
        job.words[protocol.STORES_LEFT] = allowance

    def wins(self, state: bytes, attacker: int, turns: int, budget: Budget) -> bool:
        budget.check()
        # Most questions are small: a short first try saves them the cost of a thread.
        first, words = self.workers[0], self.workers[0].job.words
        allowed = min(self._glance, self.ration)
        words[protocol.ATTACKER], words[protocol.WORK_LEFT], words[protocol.BUSY] = attacker, allowed, 0
        result = self._search(first.job.address, state, turns, first.arena.address)
        self._charge(_WORK_A_CALL + allowed - words[protocol.WORK_LEFT])
        while result in (PAUSED, CROWDED) and self.ration > 0:
            if result == CROWDED:
                self._grow()
            allowed = self.ration
            self._set(protocol.ATTACKER, attacker)
            self._set(protocol.WORK_LEFT, allowed)
            self._set(protocol.BUSY, self._busy.address if len(self.workers) > 1 else 0)
            calls = [
                (w.job, partial(self._search, w.job.address, state, turns, w.arena.address))
                for w in self.workers
            ]
            try:
                result = first_result(calls, budget)
            finally:
                self._charge(sum(allowed - w.job.words[protocol.WORK_LEFT] for w in self.workers))
        if result > WINS or self.ration <= 0:
            raise limit_error(PAUSED if self.ration <= 0 else result)
        return result == WINS

    def _charge(self, work: int) -> None:
        self.work_done += work
        self.ration -= work


class NativeEngine:
    """Under a plan, a win is a real win and its absence means nothing. One thread at a time may call it."""

    name = "search"

    def __init__(self, rules: Rules, guidance: Guidance, threads: int = 1) -> None:
        self._rules, self._guidance, self._threads = rules, guidance, threads
        self._layout = Layout(rules)
        self._after = Block(8 * self._layout.words)
        self._searcher: _Searcher | None = None

    @cached_property
    def moves(self) -> NativeMoves:
        return NativeMoves(self._rules)

    def _ready(self, budget: Budget | None = None) -> _Searcher:
        if self._searcher is None:
            program = compiled("search", self._rules, self._guidance, budget or Budget())
            # Threads that order their moves alike meet in the same subtrees, and so can share them out.
            history = Block(4 * max(1, len(self._rules.kinds)) << CASE_BITS + 2 * self._layout.site_bits)
            workers = [_Worker(self._rules, history) for _ in range(self._threads)]
            self._searcher = _Searcher(program, workers, 300 if self._rules.has_long_turns else 4000)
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
        return self._ready(budget).wins(self._layout.pack(state), attacker, turns, budget)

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
        worker = searcher.workers[0]
        worker.job.words[protocol.ATTACKER] = attacker
        count = searcher.ordered_moves(worker.job.address, state, turns, worker.arena.address)
        for code in worker.arena.words[:count].tolist():
            result = searcher.make_move(state, code, self._after.address)
            if result & OVERFLOWED:
                raise limit_error(TOO_LARGE)
            yield self._layout.move(code), bytes(self._after.bytes), result & (WINNER | ENDED)
