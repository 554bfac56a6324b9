"""The trees of `help` and `save`, in which the solver makes every move that is judged."""

from __future__ import annotations

from collections import deque

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.report import parsed_moves
from hive_solver.analysis.saving import forced_loss, saving_turns, threats_to
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.study import Study
from hive_solver.booklet.tree import MOST_EDGES, MOST_SECONDS, Edge, Tree, TreeNode
from hive_solver.runtime.budget import Budget, LimitError


def own_turns(solution: Solution) -> int:
    """The turns of the puzzle's player that the solver gets; 0 if there is nothing to solve."""
    return solution.win_in or int(solution.verdict == "saved" and bool(solution.keys))


def grow_unopposed(puzzle: Puzzle, solution: Solution, session: Session, budget: Budget) -> Tree:
    """The solution's line gets its nodes first, so that hints never stop short."""
    tree = Tree(parsed_moves(puzzle.position, solution.line))
    if not own_turns(solution):
        return tree
    study, question = (
        Study(session, Budget(MOST_SECONDS, budget)),
        puzzle.position.ask(puzzle.player, own_turns(solution)),
    )
    judge, waiting, seen = _Judge(study, puzzle), deque[tuple[int, Question]](), set[Question]()
    for made, move in enumerate(tree.line):
        tree.nodes.append(TreeNode((made - 1, 0) if made else None, tree.line[made:], [Edge(move, True, ())]))
        waiting.append((made, question))
        seen.add(question)
        question = question.after(move)
    try:
        work = 0
        while waiting and work < MOST_EDGES:
            index, question = waiting.popleft()
            edges = tree.nodes[index].edges
            for move in (move for move in study.moves(question) if not edges or move != edges[0].move):
                after, work = question.after(move), work + 1
                holds, moves = judge.verdict(after)
                edges.append(Edge(move, holds, () if holds else moves))
                if holds and not after.is_settled and after not in seen:
                    seen.add(after)
                    waiting.append((len(tree.nodes), after))
                    tree.nodes.append(TreeNode((index, len(edges) - 1), moves, []))
    except LimitError:
        tree.cut_short = not budget.remaining
    return tree


class _Judge:
    def __init__(self, study: Study, puzzle: Puzzle) -> None:
        self._study, self._puzzle = study, puzzle

    def verdict(self, question: Question) -> tuple[bool, Turn]:
        """Whether the puzzle can still be solved; and how to go on, or else the moves that beat the try."""
        study, session, budget = self._study, self._study.session, self._study.budget
        if self._puzzle.stipulation == "help":
            holds = study.wins(question)
            return holds, next(session.good_turns(question, budget)) if holds and not question.is_over else ()
        threats = threats_to(study.game, question.state, self._puzzle.win_in or 0, question.attacker)
        if not question.is_settled and (turn := next(saving_turns(session, threats, budget), None)):
            return True, turn
        if (loss := forced_loss(session, threats, budget)) is None:
            return question.is_settled, ()
        return False, tuple(move for _, turn, _ in study.main_line(loss) for move in turn)
