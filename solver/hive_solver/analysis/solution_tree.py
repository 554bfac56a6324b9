"""The whole solution as a tree, laid out as problemists do: the threat, and then each defence against it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_solver.analysis.report import MOST_ANSWERS, MOST_STATES
from hive_solver.analysis.saving import forced_loss
from hive_solver.analysis.study import Study
from hive_solver.runtime.budget import LimitError

MOST_BRANCHES = 3_000
Role = Literal["attack", "threat", "defence", "help", "key", "try", "refutation"]


@dataclass
class Branch:
    role: Role
    turns: list[list[str]]
    """Defences that share what follows; or an attacker's turn, and then its duals."""
    then: list[Branch] = field(default_factory=list)


class TreeWriter:
    """Each method adds to a list, which keeps what was found when a limit raises `LimitError`."""

    def __init__(self, study: Study) -> None:
        self._study, self._branches = study, 0
        self.gap: str | None = None
        """What was left out for its width."""

    def forced_win(self, question: Question, into: list[Branch], key: Turn = ()) -> None:
        if question.attacking:
            self._attack(question, into, "attack", key)
        else:
            self._defences(question, into)

    def helped_win(self, question: Question, into: list[Branch]) -> None:
        study, ends = self._study, list[Turn]()
        for turn in study.session.good_turns(question, study.budget):
            if (after := study.after(question, turn)).is_over:
                ends.append(turn)
                if len(ends) == MOST_ANSWERS:
                    self.gap = f"at most {MOST_ANSWERS} winning turns are listed in one place"
                    break
            else:
                self.helped_win(after, self._add(into, "attack" if question.attacking else "help", [turn]))
        if ends:
            self._add(into, "attack" if question.attacking else "help", ends)

    def saves(self, own: Question, threats: list[Question], into: list[Branch]) -> None:
        """Each turn of the mover's is a key, or a try with the turn that beats it fastest."""
        study = self._study
        turns, complete = study.turns(own, MOST_STATES)
        self.gap = None if complete else f"only the {len(turns):,} shortest turns are listed"
        beaten: dict[Turn, list[Turn]] = {}
        for turn, _ in turns:
            loss = forced_loss(study.session, [study.after(threat, turn) for threat in threats], study.budget)
            if loss is None:
                self._add(into, "key", [turn])
            else:
                reply = study.fastest_turn(loss) if loss.attacking and not loss.is_over else ()
                beaten.setdefault(reply, []).append(turn)
        for reply, tries in beaten.items():
            then = self._add(into, "try", tries)
            if reply:
                self._add(then, "refutation", [reply])

    def _attack(self, question: Question, into: list[Branch], role: Role, turn: Turn = ()) -> None:
        study = self._study
        question = question.within(study.least(question) or 0)
        turn = turn or study.fastest_turn(question)
        after = study.after(question, turn)
        duals = [t for t in study.good_turns(question, MOST_ANSWERS) if study.after(question, t) != after]
        then = self._add(into, role, [turn, *sorted(duals)][:MOST_ANSWERS])
        if not after.is_over:
            self.forced_win(after, then)

    def _defences(self, question: Question, into: list[Branch]) -> None:
        study, threat = self._study, Turn()
        if (idle := study.unanswered(question)) is not None and study.wins(idle):
            threat = study.fastest_turn(idle)
            self._attack(idle, into, "threat")
        replies, complete = study.replies(question, MOST_STATES)
        if not complete:
            self.gap = "a turn has too many defences to list; only the shortest are shown"
        alike: dict[str, Branch] = {}
        for reply, result in replies:
            if threat and study.answers(result, threat) and not study.taken(question, result, own=True):
                continue
            then = self._add(into, "defence", [reply])
            if not result.is_over:
                self._attack(result, then, "attack")
            if (twin := alike.setdefault(repr(then), into[-1])) is not into[-1]:
                twin.turns += into.pop().turns
                self._branches -= 1 + len(then)

    def _add(
        self,
        into: list[Branch],
        role: Role,
        turns: list[Turn],
    ) -> list[Branch]:
        self._branches += 1
        if self._branches > MOST_BRANCHES:
            raise LimitError(f"it has more than {MOST_BRANCHES:,} branches")
        into.append(Branch(role, [self._study.written(turn) for turn in turns]))
        return into[-1].then
