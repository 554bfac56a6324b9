"""One strategy that is to be written: its question, its lemmas, and the engine's choice of turns."""

from __future__ import annotations

import contextlib
from collections import deque
from functools import cached_property
from typing import Any

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Turn
from hive_model.files.puzzle import Puzzle
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.goal import Goal
from hive_model.proof.trusted.lemmas import read_lemma
from hive_model.proof.trusted.terms import Frame, frame_of
from hive_solver.analysis.proof.induction import Evidence, evidence_for
from hive_solver.analysis.proof.stating import candidates
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget, LimitError

_KILLERS = 4
_SECONDS_FOR_A_COUNTERATTACK = 1.0
_SECONDS_FOR_A_LOST_TURN = 60.0


class ContradictionError(RuntimeError):
    """The engine's answers do not add up to the strategy that it promised."""


class Job:
    """With `hurry` the attacker takes the fastest win everywhere, which keeps the strategy small.

    A puzzle that asks `help` gets a strategy for help play. `root` stands in for the puzzle's own question.
    `exact` is asked for a winning turn where `session`, which is then the guide's, does not find one again.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        setting: Setting,
        session: Session,
        turns: int,
        budget: Budget,
        winning: bool,
        hurry: bool = False,
        root: Question | None = None,
        lemmas: bool = True,
        exact: Session | None = None,
    ) -> None:
        self.puzzle, self.setting, self.session, self._exact = puzzle, setting, session, exact
        self.turns, self.winning, self.hurry = turns, winning, hurry
        self.root, self.helped = (
            root or puzzle.position.ask(puzzle.player, turns),
            puzzle.stipulation == "help",
        )
        attacker = puzzle.game.players[self.root.attacker]
        self._candidates = candidates(puzzle.game, attacker, turns) if lemmas and not winning else []
        self._hoped = self._goal(self._candidates)
        self._budget = budget
        self._evidence: Evidence = {}
        self._killers: deque[Turn] = deque(maxlen=_KILLERS)

    def _goal(self, entries: list[dict[str, Any]]) -> Goal:
        lemmas = [read_lemma(self.setting.rules, entry) for entry in entries]
        return Goal(self.setting.play, self.root.attacker, self.winning, lemmas, self.helped)

    @cached_property
    def goal(self) -> Goal:
        """With those of the lemmas that have evidence, which is looked for on first use."""
        if self._candidates:
            self._evidence = evidence_for(self.puzzle.game, self.setting, self._candidates, self._budget)
        return self._goal(self._evidence.get("lemmas", []))

    def evidence(self) -> Evidence:
        """The fields of the proof that its lemmas need."""
        return self._evidence

    def frame(self, question: Question) -> Frame:
        return frame_of(question.state)

    def plays(self, question: Question) -> bool:
        return (self.helped or question.attacking) == self.winning

    def is_done(self, question: Question) -> bool:
        """The strategy has what it needs here. Raises if the question is settled against it."""
        if question.is_settled:
            if question.is_won != self.winning:
                raise self.contradiction("chose a line that fails")
            return True
        if not self._candidates or not self._hoped.hopeless(question.turns).run(self.frame(question)):
            return False
        return bool(self.goal.hopeless(question.turns).run(self.frame(question)))

    def succeeds(self, question: Question) -> bool:
        return question.is_won == self.winning if question.is_settled else self.is_done(question)

    def contradiction(self, what: str) -> ContradictionError:
        return ContradictionError(f"the {self.session.engine.name} engine {what}")

    def choose(self, question: Question, budget: Budget) -> tuple[Turn, Question]:
        """The side's moves here, and the question that they answer: with `hurry`, a shorter one."""
        if self.puzzle.game.rules.has_long_turns and (turn := self._finishing_turn(question, budget)):
            return turn, question
        session = self.session
        if self.hurry:
            question = _fastest_win(session, question.within(question.turns - 1), budget) or question
        turn = next(session.good_turns(question, budget), None)
        if turn is None and self._exact:
            share = Budget(_SECONDS_FOR_A_LOST_TURN, budget)
            if fastest := _fastest_win(self._exact, question, share):
                turn, question = next(self._exact.good_turns(fastest, share), None), fastest
        if turn is not None:
            self._killers.appendleft(turn)
            return turn, question
        if self.winning:
            raise self.contradiction("finds no way to go on with the win")
        # The defence is to get stuck, which finishes no turn.
        moves = question.interpreter.legal_moves(question.state)
        move = next((move for move in moves if not session.wins(question.after(move), budget)), None)
        if moves and move is None:
            raise self.contradiction("finds no way to go on with the defence")
        return (move,) if move else (), question

    def _finishing_turn(self, question: Question, budget: Budget) -> Turn | None:
        """A turn after which nothing is left to prove: one that served elsewhere, or a defender's own win."""
        for killer in self._killers:
            after = question
            for made, move in enumerate(killer, 1):
                if after.is_settled or not after.interpreter.is_legal(after.state, move):
                    break
                after = after.after(move)
                if (after.is_over or made == len(killer)) and self.succeeds(after):
                    return killer[:made]
        if self.winning or question.interpreter.rules.shares_wins:
            return None
        own = Question(question.interpreter, question.state, question.state[MOVER], 1)
        with contextlib.suppress(LimitError):
            for turn in self.session.good_turns(own, Budget(_SECONDS_FOR_A_COUNTERATTACK, budget)):
                self._killers.appendleft(turn)
                return turn if self.succeeds(question.after(*turn)) else None
        return None


def _fastest_win(session: Session, question: Question, budget: Budget) -> Question | None:
    """The question with the fewest turns that win, if its own turns are enough."""
    return next((question.within(turns) for turns, wins in session.deepen(question, budget) if wins), None)
