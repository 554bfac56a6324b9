"""The verdicts and replies that a page needs, worked out beforehand, since the page can play but not solve.

A node is a point where the solver is to move. It has a winning turn as a hint, and edges, each of which says
whether a move still wins in time and what follows. The last turn needs no edges: the board shows whether it
wins. The tree starts as the main line, and widens until `MOST_EDGES` or `MOST_SECONDS` are spent.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from hive_model.core.question import Question
from hive_model.core.rules import Move, Rules, Turn
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.study import Study
from hive_solver.booklet.program import packed_moves
from hive_solver.booklet.refutation import Refuter
from hive_solver.runtime.budget import Budget, LimitError

MOST_EDGES = 1_500
MOST_SECONDS = 20.0
_EDGES_A_LINE = 5
"""What following a winning move counts for."""


class Edge(NamedTuple):
    move: Move
    wins: bool
    reply: Turn
    """The best defence, or a refutation."""


class TreeNode(NamedTuple):
    via: tuple[int, int] | None
    """The earlier node, and its edge, that lead here."""
    hint: Turn
    edges: list[Edge]


@dataclass
class Tree:
    line: Turn = ()
    """The solution."""
    opening: Turn = ()
    """What the defenders play before the solver's first turn."""
    nodes: list[TreeNode] = field(default_factory=list)
    cut_short: bool = False
    """The caller's time ran out."""

    def packed(self, rules: Rules) -> dict[str, Any]:
        """For attempt.js. An edge is [move, wins, *reply]."""
        nodes = [
            {
                "via": via,
                "hint": packed_moves(rules, hint),
                "edges": [
                    [*packed_moves(rules, [move]), int(wins), *packed_moves(rules, reply)]
                    for move, wins, reply in edges
                ],
            }
            for via, hint, edges in self.nodes
        ]
        return {
            "line": packed_moves(rules, self.line),
            "opening": packed_moves(rules, self.opening),
            "nodes": nodes,
        }


def grow(puzzle: Puzzle, solution: Solution, session: Session, budget: Budget) -> Tree:
    tree = Tree()
    if not solution.win_in:
        return tree
    study = Study(session, Budget(MOST_SECONDS, budget))
    start, grower = puzzle.position.ask(solution.player, solution.win_in), _Grower(study, tree.nodes)
    try:
        tree.line = _main_line(study, start)
    except LimitError:
        position = puzzle.position
        for text in solution.line:
            tree.line += (position.parse_move(text),)
            position = position.play(text)
    tree.opening = _until(study, start, tree.line, lambda question: question.attacking)
    grower.add_line(study.after(start, tree.opening), None, tree.line[len(tree.opening) :], 0)
    try:
        grower.widen(Refuter(study, tree.line))
    except LimitError:
        tree.cut_short = not budget.remaining
    return tree


def _main_line(study: Study, question: Question) -> Turn:
    return tuple(move for _, turn, _ in study.main_line(question) for move in turn)


def _until(study: Study, question: Question, moves: Turn, stops: Callable[[Question], bool]) -> Turn:
    """The moves that come before the first question at which to stop."""
    for count, move in enumerate(moves):
        if stops(question):
            return moves[:count]
        question, _ = study.step(question, move)
    return moves


class _Grower:
    def __init__(self, study: Study, nodes: list[TreeNode]) -> None:
        self._study, self._nodes = study, nodes
        self._questions: set[Question] = set()
        self._waiting: list[tuple[int, int, Move, int, Question]] = []
        """Detours, a node, a move, its edge's index or -1 if it has none yet, and the question there."""

    def add_line(self, question: Question, via: tuple[int, int] | None, line: Turn, detours: int) -> None:
        """Add a node for each point of a winning line, so that hints never stop short of the win."""
        study = self._study
        while line and question not in self._questions:
            hint = _until(study, question, line, partial(_in_later_turn, question))
            index = len(self._nodes)
            self._questions.add(question)
            self._nodes.append(TreeNode(via, hint, []))
            if question.turns == 1:
                return
            for move in question.interpreter.legal_moves(question.state):
                if move != line[0]:
                    heapq.heappush(self._waiting, (detours + (move not in hint), index, move, -1, question))
            result, _ = study.step(question, line[0])
            reply = _until(study, result, line[1:], lambda later: later.attacking)
            self._nodes[index].edges.append(Edge(line[0], True, reply))
            question, via, line = study.after(result, reply), (index, 0), line[1 + len(reply) :]

    def widen(self, refuter: Refuter) -> None:
        """Judge the other moves, and follow those that win, the smallest detours first."""
        study, work = self._study, 0
        while self._waiting and work < MOST_EDGES:
            study.budget.check()
            detours, index, move, edge, question = heapq.heappop(self._waiting)
            if edge >= 0:
                if question not in self._questions:
                    self.add_line(question, (index, edge), _main_line(study, question), detours)
                    work += _EDGES_A_LINE
                continue
            node, (result, _) = self._nodes[index], study.step(question, move)
            wins, work = study.wins(result), work + 1
            node.edges.append(Edge(move, wins, study.best_reply(result) if wins else refuter.line(result)))
            if wins and not (end := study.after(result, node.edges[-1].reply)).is_over:
                # The same moves in another order, or a point without a choice, are the least of detours.
                is_near = move in node.hint or end.turns == 1 or len(study.moves(end)) == 1
                heapq.heappush(
                    self._waiting, (detours + (1 if is_near else 8), index, move, len(node.edges) - 1, end)
                )


def _in_later_turn(than: Question, question: Question) -> bool:
    return question.turns < than.turns
