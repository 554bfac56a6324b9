"""The verdicts and replies that a page needs, worked out beforehand, since the page can play but not solve.

A node is a point where the solver is to move. It has a winning turn as a hint, and an edge for every legal
move, which says whether the move still wins in time and what follows. The last turn needs no edges: the
board shows whether it wins. Nodes are opened nearest to the main line first, until `MOST_EDGES` or the time
is spent.
"""

from __future__ import annotations

import heapq
from dataclasses import dataclass, field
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
_EDGES_A_HINT = 5
"""What a node counts for besides its edges."""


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
    """The time ran out."""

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
    study, start = Study(session, budget), puzzle.position.ask(solution.player, solution.win_in)
    try:
        tree.line = tuple(move for _, turn, _ in study.main_line(start) for move in turn)
        tree.opening = study.best_reply(start)
        _Grower(study, tree).open_from(study.after(start, tree.opening))
    except LimitError:
        tree.cut_short = True
    if not tree.line:
        position = puzzle.position
        for text in solution.line:
            tree.line += (position.parse_move(text),)
            position = position.play(text)
    return tree


class _Grower:
    def __init__(self, study: Study, tree: Tree) -> None:
        self._study, self._nodes, self._refuter = study, tree.nodes, Refuter(study, tree.line)
        self._opened: set[Question] = set()
        self._waiting: list[tuple[int, tuple[int, int], Question]] = []
        self._edges = 0

    def open_from(self, first: Question) -> None:
        self._open_line(first, None, 0)
        while self._waiting and self._edges < MOST_EDGES:
            detours, via, question = heapq.heappop(self._waiting)
            self._open_line(question, via, detours)

    def _open_line(self, question: Question, via: tuple[int, int] | None, detours: int) -> None:
        """Open a node and those that its hints lead to, so that hints never stop short of the win."""
        while not question.is_over and question not in self._opened:
            hint = self._study.fastest_turn(question)
            moves = self._study.moves(question) if question.turns > 1 else []
            node, index = (
                TreeNode(via, hint, [self._edge(question, move) for move in moves]),
                len(self._nodes),
            )
            self._nodes.append(node)
            self._opened.add(question)
            self._edges += len(moves) + _EDGES_A_HINT
            ends = {
                number: self._study.after(question, (move, *reply))
                for number, (move, wins, reply) in enumerate(node.edges)
                if wins
            }
            for number, end in ends.items():
                # The same moves in another order, or a node without a choice, are the least of detours.
                is_near = moves[number] in hint or end.turns == 1 or len(self._study.moves(end)) == 1
                heapq.heappush(self._waiting, (detours + (1 if is_near else 8), (index, number), end))
            if moves:
                question, via = ends[moves.index(hint[0])], (index, moves.index(hint[0]))

    def _edge(self, question: Question, move: Move) -> Edge:
        result, _ = self._study.step(question, move)
        wins = self._study.wins(result)
        return Edge(move, wins, self._study.best_reply(result) if wins else self._refuter.line(result))
