"""Writing a proof: an engine's answers, laid out as a strategy that `hive_model.proof` replays."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Generator
from functools import cache
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.core.loading import is_writable
from hive_model.core.question import Question
from hive_model.core.rules import Move, Turn
from hive_model.files.puzzle import Puzzle
from hive_model.files.writing import write_whole
from hive_model.proof import checker
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.runtime.budget import Budget, LimitError

MOST_MOVES = 5_000_000
"""For the checker to replay in the proof of a win."""
MOST_MOVES_OF_NO_WIN = 1_000_000
MOST_MOVES_OF_NO_SOONER = 250_000

Reference = int | None
Visit = Generator[Question, Reference, Reference]


class ContradictionError(RuntimeError):
    """The engine's answers do not add up to the strategy that it promised."""


def write_proof(
    puzzle: Puzzle, solution: Solution, path: str | os.PathLike[str], *, session: Session, budget: Budget
) -> str:
    """Prove as much of the solution as the size allows, and return the claim, which says how much.

    Raises `LimitError`, and writes nothing, if a win cannot be laid out within the limits.
    """
    if solution.verdict == "unknown":
        raise LimitError("the puzzle is not settled, so there is nothing to prove")
    setup = puzzle.setup
    if setup != puzzle.game.start and not is_writable(puzzle.game.interpreter, setup.state):
        cause = "this position changes each time it is read, so a proof cannot state it"
        raise InputError(cause, puzzle.where, "see the spec's `position.complete` and `turns.stuck`")
    parts: dict[str, dict[str, Any]] = {}
    if solution.win_in is not None:
        strategy = _Strategy(puzzle, session, budget, MOST_MOVES, winning=True, hurry=solution.least)
        parts["win"] = strategy.within(solution.win_in)
    if solution.win_in != 0:
        parts["no_win"] = _no_win(puzzle, solution, session, budget)
    spec = puzzle.game.spec
    written = {name: value for name, value in puzzle.to_dict().items() if name not in ("expect", "meta")}
    proof = {
        "format": checker.FORMAT,
        "puzzle": written | {"game": spec.name},
        "spec": {"sha256": spec.hash, "text": spec.text},
        **parts,
    }
    text = json.dumps(proof | {"seal": checker.seal(proof)}, separators=(",", ":")) + "\n"
    if len(text) > limits.FILE_BYTES:
        raise LimitError(f"the proof would be larger than the limit of {limits.FILE_BYTES >> 20} MB")
    write_whole(path, text)
    return checker.describe(puzzle, *(parts.get(name, {}).get("turns") for name in ("win", "no_win")))


def _no_win(puzzle: Puzzle, solution: Solution, session: Session, budget: Budget) -> dict[str, Any]:
    """The defence against as many of the turns that are known not to win as the size allows."""
    if solution.win_in is None:
        safe, most = solution.searched, MOST_MOVES_OF_NO_WIN
    else:
        safe, most = min(solution.searched, solution.win_in - 1), MOST_MOVES_OF_NO_SOONER
    part: dict[str, Any] = {"turns": 0, "nodes": []}
    moves = 1
    for turns in range(1, safe + 1):
        strategy = _Strategy(puzzle, session, budget, most, winning=False)
        try:
            part = strategy.within(turns)
        except LimitError:
            break
        except ContradictionError:
            # An engine under a plan may offer a defence that holds only against the plan.
            if solution.win_in is None:
                raise
            break
        growth, moves = strategy.moves / moves, max(strategy.moves, 1)
        if turns > 1 and moves * growth > 2 * most:
            break
    return part


class _Strategy:
    """One side's turn in each position that the other can bring about. Equal nodes are stored once.

    With `hurry` the attacker takes the fastest win everywhere, which keeps the graph small.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        session: Session,
        budget: Budget,
        most_moves: int,
        winning: bool,
        hurry: bool = False,
    ) -> None:
        self._puzzle, self._session, self._budget = puzzle, session, budget
        self._most_moves, self._winning, self._hurry = most_moves, winning, hurry
        self._interpreter, self._written = puzzle.game.interpreter, cache(puzzle.game.rules.notation)
        self.moves = 0
        self._indices: dict[str, int] = {}
        self._nodes: list[Any] = []

    def within(self, turns: int) -> dict[str, Any]:
        # Lines of play are longer than Python's stack is deep, so each visit is a generator.
        root = self._puzzle.position.ask(self._puzzle.player, turns)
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
                raise LimitError("a turn can go round in a circle, which a proof cannot hold")
            reference = done.get(asked)
            if asked not in done:
                pending.add(asked)
                stack.append((asked, self._visit(asked)))
        return {"turns": turns, "nodes": self._nodes}

    def _visit(self, question: Question) -> Visit:
        if question.is_settled:
            if question.is_won != self._winning:
                raise ContradictionError(f"a line that the {self._session.engine.name} engine chose fails")
            return None
        self._budget.check()
        if question.attacking == self._winning:
            turn, question = self._choose(question)
            for made, move in enumerate(turn, 1):
                question = self._play(question, move)
                if question.is_over:  # the attacker may be out though the turn goes on
                    turn = turn[:made]
                    break
            return self._store([*map(self._written, turn), (yield question)]) if turn else None
        answers: dict[str, Reference] = {}
        for move in self._interpreter.legal_moves(question.state):
            answer = yield self._play(question, move)
            if answers.setdefault(self._written(move), answer) != answer:
                cause = f"two moves are written {self._written(move)}, and a proof cannot tell them apart"
                raise InputError(cause, self._puzzle.where, "give one of them another notation")
        if not answers:
            if self._winning:
                raise ContradictionError(f"the {self._session.engine.name} engine counts a stuck game as won")
            return None
        [(usual, _)] = Counter(answers.values()).most_common(1)
        others = {text: answer for text, answer in answers.items() if answer != usual}
        return self._store(others | {checker.ANY_OTHER: usual})

    def _choose(self, question: Question) -> tuple[Turn, Question]:
        """The side's moves here, and the question that they answer: with `hurry`, a shorter one."""
        session, budget, name = self._session, self._budget, self._session.engine.name
        if self._hurry:
            shorter = session.deepen(question.within(question.turns - 1), budget)
            question = question.within(next((turns for turns, wins in shorter if wins), question.turns))
        for turn in session.good_turns(question, budget):
            return turn, question
        if self._winning:
            raise ContradictionError(f"the {name} engine finds no way to go on with the win")
        # The defence is to get stuck, which finishes no turn.
        moves = self._interpreter.legal_moves(question.state)
        move = next((move for move in moves if not session.wins(question.after(move), budget)), None)
        if moves and move is None:
            raise ContradictionError(f"the {name} engine finds no way to go on with the defence")
        return (move,) if move else (), question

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
