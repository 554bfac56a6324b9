"""Playing on after a wrong move, so that the solver sees why it fails."""

from __future__ import annotations

from collections import deque

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.core.rules import Move, Turn
from hive_solver.analysis.study import Study
from hive_solver.positions.nearness import goal_distance

_REPLIES_KEPT = 4


class Refuter:
    def __init__(self, study: Study, solution: Turn) -> None:
        self._study, self._kinds = study, study.rules.kinds
        self._idea = [move for move in solution if not self._kinds[move.kind].ends_turn]
        self._replies: deque[Turn] = deque(maxlen=_REPLIES_KEPT)

    def line(self, question: Question) -> Turn:
        """Natural tries and their refutations, up to the attacker's last turn, which the page plays."""
        moves: Turn = ()
        while not question.is_settled and len(moves) < limits.MOVES_IN_A_TURN:
            if question.attacking and question.turns == 1:
                break
            onward = self._try(question) if question.attacking else self._reply(question)
            if not onward:
                break
            moves, question = moves + onward, self._study.after(question, onward)
        return moves

    def _try(self, question: Question) -> Turn:
        """Inside a long turn, a move of the solution; else the closing move that gets nearest the goal."""
        study, legal = self._study, self._study.moves(question)
        if planned := [move for move in self._idea if move in legal]:
            return (planned[0],)

        def distance(move: Move) -> float:
            return goal_distance(study.interpreter, study.step(question, move)[0].state, question.attacker)

        closers = [move for move in legal if self._kinds[move.kind].ends_turn]
        return (min(closers or legal, key=distance),) if legal else ()

    def _reply(self, question: Question) -> Turn:
        """Long turns are costly to choose among, so a recent refutation is used again if it holds."""
        study = self._study
        for reply in self._replies if study.rules.has_long_turns else ():
            result = study.played(question, reply)
            if result is not None and not study.wins(result):
                return reply[: next(n for n in range(len(reply) + 1) if study.played(question, reply[:n]))]
        self._replies.appendleft(study.best_reply(question))
        return self._replies[0]
