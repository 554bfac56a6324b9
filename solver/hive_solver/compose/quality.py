"""What a sound puzzle is like to solve: its themes, an estimate of its difficulty, and whether it is dull."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Turn
from hive_solver.analysis.study import Study
from hive_solver.compose.themes import AttackStep, themes_of
from hive_solver.positions.nearness import goal_distance

GRADES = {"easy": 0.0, "medium": 8.0, "hard": 11.0, "fiendish": 14.5}
"""The least score of each grade."""
MOST_RIVALS = 120
"""First turns that are weighed against the key."""
FEW = 3
"""A move that is one of this few forcing moves is the first that a solver tries."""


class Difficulty(NamedTuple):
    grade: str
    score: float
    tries: int
    """First turns that carry a threat, and fail."""
    quiet: int
    """The attacker's turns that take nothing, threaten no win next turn and get no nearer to the goal."""
    variations: int
    """The size of the proof: the different answers that the defences along the main line call for."""
    hidden: float
    """Over the attacker's turns before the last, the sum of log2(1 + the turns that look as good)."""


@dataclass
class Appraisal:
    """Of a question where the attacker is to move and wins in exactly `start.turns`. Worked out on demand."""

    study: Study
    start: Question
    given_key: Turn = ()
    """The key to follow, where there are several."""

    @cached_property
    def line(self) -> list[tuple[Question, Turn, Question]]:
        after = self.study.after(self.start, self.key)
        return [(self.start, self.key, after), *self.study.main_line(after)]

    @cached_property
    def attack(self) -> list[tuple[Question, Turn, Question]]:
        return [step for step in self.line if step[0].attacking]

    @cached_property
    def key(self) -> Turn:
        return self.given_key or self.study.fastest_turn(self.start)

    @cached_property
    def attack_steps(self) -> list[AttackStep]:
        study, end = self.study, self.line[-1][2]
        following = [*self.attack[1:], (end, (), end)]
        attack_steps = []
        for (before, turn, after), (replied, _, later) in zip(self.attack, following, strict=True):
            idle = study.unanswered(after)
            least = idle and study.least(idle)
            threats = len(study.good_turns(idle.within(least), 2)) if idle and least else 0
            attack_steps.append(
                AttackStep(turn, (before.state, after.state, replied.state, later.state), threats, least == 1)
            )
        return attack_steps

    @cached_property
    def themes(self) -> list[str]:
        return themes_of(self.study.game, self.start.attacker, self.attack_steps)

    @cached_property
    def difficulty(self) -> Difficulty:
        study = self.study
        idle = (study.unanswered(result) for _, result in self._rivals(self.start, self.key))
        tries = sum(question is not None and question.turns > 0 and study.wins(question) for question in idle)
        steps = list(zip(self.attack, self.attack_steps, strict=True))[:-1]
        quiet = sum(
            not attack_step.check and not self._forcing(before, after)
            for (before, _, after), attack_step in steps
        )
        variations = sum(self._answers_needed(after) for (_, _, after), _ in steps)
        hidden = sum(math.log2(1 + self.look_alikes(before, turn)) for before, turn, _ in self.attack[:-1])
        score = round((self.start.turns + math.log2(1 + tries)) / 2 + hidden + math.log2(1 + variations), 1)
        grade = [name for name, least in GRADES.items() if score >= least][-1]
        return Difficulty(grade, score, tries, quiet, variations, round(hidden, 1))

    def is_plain(self) -> bool:
        """Every turn before the last is the obvious one. A win in 1 is let off."""
        if self.start.turns == 1 or not self._obvious(self.start, self.key):
            return False
        return self.start.turns == 2 or all(
            self._obvious(before, turn) for before, turn, _ in self.attack[1:-1]
        )

    def is_forced(self) -> bool:
        """Every rival of the key loses at once. A win in 1 is let off."""
        study = self.study
        return self.start.turns > 1 and all(
            not result.attacking
            and study.session.wins(result._replace(attacker=result.state[MOVER], turns=1), study.budget)
            for _, result in self._rivals(self.start, self.key)
        )

    def _rivals(self, question: Question, turn: Turn) -> list[tuple[Turn, Question]]:
        """Alternatives to the turn: every other move or, in a long turn, the turn with one move changed."""
        study, own = self.study, self.study.after(question, turn)
        others = [short for short, _ in study.short_turns(question)] if len(turn) < 2 else []
        for index in range(len(turn) - 1):
            moves = study.moves(study.after(question, turn[:index]))
            others += [(*turn[:index], move, *turn[index + 1 :]) for move in moves]
        found: dict[Question, Turn] = {}
        for other in others[:: len(others) // MOST_RIVALS + 1]:
            if (result := study.played(question, other)) not in (None, own) and result:
                found.setdefault(result, other)
        return [(other, result) for result, other in found.items()]

    def _distance(self, question: Question) -> float:
        return goal_distance(self.study.interpreter, question.state, self.start.attacker)

    def _forcing(self, before: Question, after: Question) -> bool:
        return self.study.taken(before, after, own=False) > 0 or self._distance(after) < self._distance(
            before
        )

    def _obvious(self, question: Question, turn: Turn) -> bool:
        return self.look_alikes(question, turn) < FEW

    def look_alikes(self, question: Question, turn: Turn) -> int:
        """How many other turns take as much and get as near to the goal: all, if this one does neither."""
        study, own = self.study, self.study.after(question, turn)
        if not self._forcing(question, own):
            return max(FEW, len(self._rivals(question, turn)))
        taken, distance = study.taken(question, own, own=False), self._distance(own)
        as_good = (
            self._forcing(question, result)
            and study.taken(question, result, own=False) >= taken
            and self._distance(result) <= distance
            for _, result in self._rivals(question, turn)
        )
        return sum(as_good)

    def _answers_needed(self, question: Question) -> int:
        """The number of variations: defences that the same turn answers count as one."""
        study = self.study
        if question.is_over or question.attacking:
            return 1
        answers: list[Turn] = []
        for _, result in study.short_turns(question):
            result = study.after(result, study.best_reply(result))
            if not result.is_over and not any(study.answers(result, answer) for answer in answers):
                answers.append(study.fastest_turn(result))
        return len(answers)
