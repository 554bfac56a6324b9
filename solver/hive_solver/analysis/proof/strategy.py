"""A strategy as a proof's nodes: the other side's turns are listed, or covered by a formula."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from functools import cache
from typing import Any, NamedTuple

from hive_model.core.errors import InputError
from hive_model.core.question import Question
from hive_model.core.rules import UNDERWAY, Move
from hive_model.proof.trusted.replay import ANY_OTHER
from hive_solver.analysis.proof.job import Job
from hive_solver.positions.width import measure_turn
from hive_solver.runtime.budget import Budget, LimitError

Reference = int | None
Visit = Generator[Question, Reference, Reference]

_WIDER_WITHOUT_REPLIES = 10
"""The attacker's last turn needs no engine's answer to each of its forms, so more of them can be listed."""


class Listing(NamedTuple):
    widest: int
    """A turn with more positions than this gets a formula."""
    most_formulas: int


class Strategy:
    """One side's turn in each position that the other can bring about. Equal nodes are stored once."""

    def __init__(self, job: Job, listing: Listing, most_moves: int, budget: Budget) -> None:
        self._job, self._listing, self._most_moves, self._budget = job, listing, most_moves, budget
        self._rules = job.puzzle.game.rules
        self._written = cache(self._rules.notation)
        self.moves, self.is_listed = 0, False
        self._indices: dict[str, int] = {}
        self._nodes: list[Any] = []
        self._wide: list[tuple[Question, dict[str, Any]]] = []

    def nodes(self) -> list[Any]:
        # Lines of play are longer than Python's stack is deep, so each visit is a generator.
        root = self._job.root
        stack, done, pending = [(root, self._visit(root))], dict[Question, Reference](), {root}
        reference: Reference = None
        while stack:
            question, visit = stack[-1]
            try:
                asked = visit.send(reference)
            except StopIteration as result:
                reference = done[question] = result.value
                pending.remove(stack.pop()[0])
                continue
            if asked in pending:
                raise LimitError(
                    "a turn can go round in a circle, which a proof within so many turns cannot list"
                )
            reference = done.get(asked)
            if asked not in done:
                pending.add(asked)
                stack.append((asked, self._visit(asked)))
        self.is_listed = True
        for question, node in self._wide:  # last, so that none is paid for in a strategy that does not fit
            from hive_solver.analysis.proof.replies import wide_node

            node |= wide_node(self._job, question, self._budget)
        return self._nodes

    def _visit(self, question: Question) -> Visit:
        job = self._job
        if job.is_done(question):
            return None
        self._budget.check()
        if job.plays(question):
            turn, question = job.choose(question, self._budget)
            for made, move in enumerate(turn, 1):
                question = self._play(question, move)
                if question.is_over:  # the attacker may be out though the turn goes on
                    turn = turn[:made]
                    break
            return self._store([*map(self._written, turn), (yield question)]) if turn else None
        if self._is_wide(question):
            if len(self._wide) == self._listing.most_formulas:
                raise LimitError(f"the proof would need more than {len(self._wide)} formulas")
            self._nodes.append({})
            self._wide.append((question, self._nodes[-1]))
            return len(self._nodes) - 1
        answers: dict[str, Reference] = {}
        for move in question.interpreter.legal_moves(question.state):
            answer = yield self._play(question, move)
            if answers.setdefault(self._written(move), answer) != answer:
                cause = f"two moves are written {self._written(move)}, and a proof cannot tell them apart"
                raise InputError(cause, job.puzzle.where, "give one of them another notation")
        if not answers:
            if job.winning:
                raise job.contradiction("counts a stuck game as won")
            return None
        [(usual, _)] = Counter(answers.values()).most_common(1)
        others = {text: answer for text, answer in answers.items() if answer != usual}
        return self._store(others | {ANY_OTHER: usual})

    def _is_wide(self, question: Question) -> bool:
        if self._job.helped:
            return False
        if not self._rules.has_long_turns or (question.state[UNDERWAY] and question != self._job.root):
            return False
        last = question.attacking and question.turns == 1
        return measure_turn(question.interpreter, question.state)[0] > self._listing.widest * (
            _WIDER_WITHOUT_REPLIES if last else 1
        )

    def _play(self, question: Question, move: Move) -> Question:
        self.moves += 1
        if self.moves > self._most_moves:
            raise LimitError(f"the proof would hold more than the limit of {self._most_moves:,} moves")
        return question.after(move)

    def _store(self, node: Any) -> int:
        index = self._indices.setdefault(repr(node), len(self._nodes))
        if index == len(self._nodes):
            self._nodes.append(node)
        return index
