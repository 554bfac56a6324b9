"""How sound a position is for one stipulation: its keys, and its worst flaw."""

from __future__ import annotations

from enum import IntEnum
from itertools import islice

from hive_model.core.question import Question
from hive_model.core.rules import State, Turn
from hive_solver.analysis.report import Variations
from hive_solver.analysis.saving import saves, saving_turns, threats_to
from hive_solver.analysis.study import Study
from hive_solver.runtime.budget import LimitError

_CHOICES_COUNTED = 30


class Flaw(IntEnum):
    NONE = 0
    FINAL_DUAL = 1
    """Only the winning turn can be played in several ways."""
    DUAL = 2
    COOK = 3


class Examiner:
    """Asks one puzzle's question of any state. For `help`, the study's session must be one for help play."""

    def __init__(self, study: Study, stipulation: str, player: int, turns: int) -> None:
        self._study, self._stipulation, self._player, self._turns = study, stipulation, player, turns

    def question(self, state: State) -> Question:
        return Question(self._study.interpreter, state, self._player, self._turns)

    def keys(self, state: State, most: int) -> list[Turn]:
        """None, unless it takes exactly the puzzle's turns. If a defender moves first, the key is empty."""
        study, start = self._study, self.question(state)
        if self._stipulation == "save":
            return list(islice(saving_turns(study.session, self._threats(state), study.budget), most))
        if study.least(start) != start.turns:
            return []
        return study.good_turns(start, most) if start.attacking or self._stipulation == "help" else [()]

    def works(self, state: State, key: Turn) -> bool:
        study, start = self._study, self.question(state)
        if (after := study.played(start, key) if key else start) is None:
            return False
        if self._stipulation == "save":
            return saves(study.session, self._threats(state), key, study.budget)
        return study.wins(after) and not study.wins(start.within(start.turns - 1))

    def flaw(self, state: State, key: Turn) -> Flaw:
        """Of a position in which this key works."""
        study = self._study
        after = study.after(self.question(state), key)
        if len(self.keys(state, 2)) > 1:
            return Flaw.COOK
        if self._stipulation == "save":
            return Flaw.NONE
        for flaw in (Flaw.DUAL, Flaw.FINAL_DUAL):
            if self._has_dual(after, last_turn=flaw is Flaw.FINAL_DUAL):
                return flaw
        return Flaw.NONE

    def _has_dual(self, after: Question, last_turn: bool) -> bool:
        if self._stipulation == "help":
            return helped_line(self._study, after, last_turn)[1] > 1
        variations = Variations(self._study, last_turn=last_turn)
        if any(variations.duals(after)):
            return True
        if not variations.complete:
            raise LimitError("there are too many variations to rule out a dual")
        return False

    def _threats(self, state: State) -> list[Question]:
        return threats_to(self._study.game, state, self._turns, self._player)


def helped_line(study: Study, question: Question, last_turn: bool) -> tuple[Turn, int]:
    """A solution, and the product of the choices along it, with or without the winning turn's."""
    line, choices = Turn(), 1
    while not question.is_over:
        turns = study.good_turns(question, _CHOICES_COUNTED)
        if last_turn or not all(question.after(*turn).is_over for turn in turns):
            choices *= len(turns)
        turn = min(turns, key=len)
        line, question = line + turn, question.after(*turn)
    return line, choices
