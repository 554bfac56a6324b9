"""The guide's advice: a line of play and each player's chances. All of it is an estimate."""

from __future__ import annotations

import contextlib
from collections import Counter
from functools import partial
from typing import NamedTuple

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, State, Turn
from hive_solver.engines.guide.guide import Guide, Worker, word_at
from hive_solver.engines.guide.kernels import protocol as words
from hive_solver.engines.native.kernels.protocol import ATTACKER
from hive_solver.engines.native.memory import Block, memory_cap
from hive_solver.engines.native.threads import run_jobs
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.memory import room

_TREE_MEGABYTES = 512
_MOST_SIMULATIONS = 1 << 40
_LONGEST_LINE = 24
"""In turns of all players together."""
_TRUSTED_VISITS = 8


class Advice(NamedTuple):
    line: list[Turn]
    chances: list[float]


class Adviser:
    """Each thread grows a tree of its own, and their visits are added up."""

    def __init__(self, guide: Guide, jobs: int, megabytes: int | None = None) -> None:
        self._guide, self._workers = guide, [Worker(guide) for _ in range(jobs)]
        self._list_bytes = guide.program.function("list_bytes", 1)
        self._room = min(memory_cap(_TREE_MEGABYTES, megabytes), max(1 << 20, room() // 4)) // jobs
        self._trees = [Block(self._room + self._list_bytes(1024)) for _ in range(jobs)]
        self._grown_for: tuple[State, int] | None = None

    def advise(self, state: State, budget: Budget) -> Advice:
        """Search until the budget ends. Asked again, with the same weights, it goes on where it was."""
        guide, players = self._guide, len(self._guide.game.players)
        if self._grown_for != (state, guide.version):
            self._plant(state)
        grow, calls = guide.program.function("grow_tree", 4), []
        for worker, tree in zip(self._workers, self._trees, strict=True):
            for index in range(players + 1):
                worker.job.words[words.CHANCE_SUMS + index] = 0
            calls.append(
                (
                    worker.job,
                    partial(grow, worker.job.address, tree.address, _MOST_SIMULATIONS, worker.arena.address),
                )
            )
        with contextlib.suppress(LimitError):
            run_jobs(calls, budget)
        *sums, leaves = (
            sum(w.job.words[words.CHANCE_SUMS + i] for w in self._workers) for i in range(players + 1)
        )
        return Advice(self._line(state), [(own / words.ONE + 1 / players) / (leaves + 1) for own in sums])

    def turns(self, question: Question, count: int, width: int = 2) -> list[Turn]:
        """The mover's likeliest turns, for or against this win, the best first. There is no search."""
        worker = self._workers[0]
        worker.job.words[ATTACKER] = question.attacker
        return self._propose(question.state, max(1, question.turns), count, width)

    def _propose(self, state: State, turns: int, count: int, width: int) -> list[Turn]:
        worker, arena = self._workers[0], self._workers[0].arena
        worker.refresh()
        worker.job.words[words.NOISE], arena.words[words.ROOM] = 0, count
        self._guide.program.function("propose_turns", 6)(
            worker.job.address,
            self._guide.layout.pack(state),
            width,
            turns,
            arena.address,
            arena.address + self._list_bytes(count),
        )
        ranked = sorted(self._records(arena.address), key=lambda record: -word_at(record, words.RANK))
        return [self._guide.turn_in(record) for record in ranked]

    def _plant(self, state: State) -> None:
        guide = self._guide
        self._grown_for = state, guide.version
        head = bytes(8 * (words.SCORES + len(guide.game.players))) + guide.layout.pack(state)
        for index, (worker, tree) in enumerate(zip(self._workers, self._trees, strict=True)):
            worker.refresh()
            tree.bytes[: len(head)] = head
            job = worker.job.words
            job[words.TREE_NEXT], job[words.TREE_END] = (
                tree.address + self._list_bytes(1),
                tree.address + self._room,
            )
            job[words.RANDOM] = (guide.seed << 8) + index

    def _records(self, records: int) -> list[int]:
        count = word_at(records, words.COUNT) if records else 0
        return [records + self._list_bytes(index) for index in range(count)]

    def _line(self, state: State) -> list[Turn]:
        """The most visited turns, and the guide's own choices where the visits become few."""
        guide, nodes = self._guide, [tree.address for tree in self._trees]
        interpreter, line = guide.game.interpreter, list[Turn]()
        while len(line) < _LONGEST_LINE and not interpreter.is_finished(state):
            children = [
                (guide.turn_in(c), c) for node in nodes for c in self._records(word_at(node, words.CHILDREN))
            ]
            worth = Counter[Turn]()
            for turn, child in children:
                score = word_at(child, words.SCORES + state[MOVER])
                worth[turn] += word_at(child, words.VISITS) + (
                    score << 32 if abs(score) > words.SETTLED else 0
                )
            best = [turn for turn, visits in worth.most_common(1) if not 0 <= visits < _TRUSTED_VISITS]
            if not best:
                turns = guide.program.function("choose_aim", 2)(
                    self._workers[0].job.address, guide.layout.pack(state)
                )
                if not (best := self._propose(state, turns, 1, 2)):
                    break
            line += best
            nodes = [child for turn, child in children if turn == best[0]]
            for move in best[0]:
                state = interpreter.play(state, move)
        return line
