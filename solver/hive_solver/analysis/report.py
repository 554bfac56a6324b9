"""The composer's report: keys, cooks, threats, defences, duals and tries.

A turn of many moves can be played in more ways than anyone can list. Each list is therefore bounded,
and `Report.omitted` says which are not complete, and why.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from hive_model.core.question import Question
from hive_model.core.rules import Turn
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.lines import winning_turns
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution, after_turn
from hive_solver.analysis.solving import distinct_keys
from hive_solver.analysis.study import Study
from hive_solver.runtime.budget import Budget, LimitError

MOST_KEYS = 50
MOST_ANSWERS = 4
"""Winning turns listed in one place, other than at the start."""
MOST_STATES = 2_000
"""States looked at to list the turns, or the replies, in one place."""
MOST_SAMPLED = 20
"""Defences shown where they cannot all be."""
MOST_VARIATIONS = 3_000
"""Places searched for duals."""
MOST_DUALS = 10

Moves = list[str]


@dataclass(frozen=True)
class Defence:
    moves: Moves
    """All that the defenders play before the attacker's next turn."""
    win_in: int
    """The turns that the attacker still needs."""
    answers: list[Moves]
    """Turns that win that fast."""


@dataclass(frozen=True)
class Dual:
    """A place in a full-length variation where several turns win in time: the first with these turns."""

    line: Moves
    answers: list[Moves]


@dataclass(frozen=True)
class Try:
    """A first turn that fails to one reply only."""

    turn: Moves
    refutation: Moves


@dataclass
class Report:
    keys: list[Moves] = field(default_factory=list)
    """The composer's own key first, if `expect` names one."""
    cooks: list[Moves] = field(default_factory=list)
    """Every key but the first."""
    threats: list[Moves] = field(default_factory=list)
    """What would win in time after the first key, if the defenders did nothing."""
    defences: list[Defence] = field(default_factory=list)
    duals: list[Dual] = field(default_factory=list)
    tries: list[Try] = field(default_factory=list)
    omitted: dict[str, str] = field(default_factory=dict)
    """For each list that may be incomplete, why."""
    line: Moves = field(default_factory=list)
    """The main line after the first key. Its defence is the first of `defences`, with its answer first."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def report(
    puzzle: Puzzle, solution: Solution, session: Session, budget: Budget | None = None, *, brief: bool = False
) -> Report:
    """Study a solved puzzle. A `no-win` has only tries; a `brief` report has only threats and defences."""
    study = Study(session, budget)
    turns = solution.searched if solution.win_in is None else solution.win_in
    writer = _Writer(study, puzzle.position.ask(solution.player, turns or 0))
    if solution.verdict == "unknown" or solution.reason:
        writer.result.omitted["report"] = "the puzzle is not solved in full"
        return writer.result
    if writer.start.is_over:
        return writer.result
    first, won = writer.start.attacking, solution.verdict == "win"
    if won and first:
        position = puzzle.position
        intended = [
            parsed_moves(position, key) for key in puzzle.expect.get("keys", ()) if after_turn(position, key)
        ]
        writer.key = parsed_moves(position, solution.keys[0])
        writer.attempt("keys", lambda: writer.keys(intended), not brief)
    writer.attempt("line", lambda: writer.line(puzzle.position, solution), won)
    writer.attempt("threats", writer.threats, won and first)
    writer.attempt("defences", writer.defences, won)
    writer.attempt("tries", writer.tries, first and not brief)
    writer.attempt("duals", writer.duals, won and not brief)
    return writer.result


def near_misses(study: Study, first_turns: list[tuple[Turn, Question]]) -> Iterator[tuple[Turn, Turn]]:
    """The first turns that exactly one reply refutes, each with that reply."""
    for turn, result in first_turns:
        if result.turns > 0 and not result.is_over and not result.attacking:
            refutations = study.good_turns(result, 2)
            if len(refutations) == 1:
                yield turn, refutations[0]


class Variations:
    """The attacker's later turns, in every variation where the defence holds out to the end."""

    def __init__(self, study: Study, most: int = MOST_VARIATIONS, last_turn: bool = True) -> None:
        """Without `last_turn`, several ways to play the winning turn are no dual."""
        self.study, self.most, self._last_turn = study, most, last_turn
        self.complete = True
        self._seen: set[Question] = set()

    def duals(self, question: Question, line: Turn = ()) -> Iterator[tuple[Turn, list[Turn]]]:
        """Yield each line after which several turns win, with those turns. A defender is to move."""
        study = self.study
        if question.is_over or (question.turns < 2 and not self._last_turn):
            return
        replies, complete = (
            ([((), question)], True) if question.attacking else study.replies(question, MOST_STATES)
        )
        self.complete &= complete
        deeper = []
        for reply, result in replies:
            if result in self._seen or result.is_over or study.wins(result.within(result.turns - 1)):
                continue
            if len(self._seen) >= self.most:
                self.complete = False
                return
            self._seen.add(result)
            answers = study.good_turns(result, MOST_ANSWERS)
            if len(answers) > 1:
                yield line + reply, sorted(answers)
            else:
                deeper.append((study.after(result, answers[0]), line + reply + answers[0]))
        for result, longer in deeper:
            yield from self.duals(result, longer)


class _Writer:
    def __init__(self, study: Study, start: Question) -> None:
        self.study, self.start = study, start
        self.key: Turn = ()
        self._line: Turn = ()
        self.result = Report()

    def attempt(self, name: str, fill: Callable[[], None], wanted: bool) -> None:
        try:
            if wanted:
                fill()
        except LimitError as error:
            self.result.omitted[name] = str(error)

    def keys(self, intended: list[Turn]) -> None:
        study = self.study
        self.key = next((key for key in intended if study.wins(study.after(self.start, key))), self.key)
        self.result.keys.append(study.written(self.key))
        for key in islice(distinct_keys(study.session, self.start, study.budget, [self.key]), 1, None):
            if len(self.result.keys) == MOST_KEYS:
                self.result.omitted["keys"] = f"there are more than {MOST_KEYS}"
                return
            self.result.keys.append(study.written(key))
            self.result.cooks.append(study.written(key))

    def line(self, position: Position, solution: Solution) -> None:
        study, line = self.study, parsed_moves(position, solution.line)
        if line[: len(self.key)] != self.key:
            line = sum(
                winning_turns(study.session, study.after(self.start, self.key), study.budget), self.key
            )
        self._line, self.result.line = line, study.written(line)

    def _main_variation(self, question: Question) -> tuple[Turn, Turn]:
        """The line's first defence, and its answer."""
        rest, defence, answer = self._line[len(self.key) :], Turn(), Turn()
        for move in rest:
            attacking = question.attacking
            question, stops = self.study.step(question, move)
            defence, answer = (defence, (*answer, move)) if attacking else ((*defence, move), answer)
            if attacking and stops:
                break
        return defence, answer

    def threats(self) -> None:
        question = self.study.unanswered(self.study.after(self.start, self.key))
        if question is not None and (least := self.study.least(question)):
            self.result.threats = self._answers(question.within(least), "threats")

    def defences(self) -> None:
        study, question = self.study, self.study.after(self.start, self.key)
        if question.is_over or question.attacking:
            return
        replies, complete = study.replies(question, MOST_STATES)
        main, main_answer = self._main_variation(question)
        main = main or study.best_reply(question)
        end = study.after(question, main)
        others = [way for way in replies if way[1] != end]
        if not complete:
            self.result.omitted["defences"] = (
                "there are too many to list; these are a longest one and a sample"
            )
            others = others[:: len(others) // MOST_SAMPLED + 1]
        replies = [(main, end), *others]
        for reply, result in replies:
            least = study.least(result)
            if least is None:
                raise AssertionError(f"the {study.session.engine.name} engine contradicts the solution")
            answers = self._answers(result.within(least), "answers") if least else []
            if reply == main and main_answer:
                reached = study.after(result, main_answer)
                rest = (
                    a
                    for a in answers
                    if study.after(result, parsed_moves(Position(study.game, result.state), a)) != reached
                )
                answers = [study.written(main_answer), *rest][:MOST_ANSWERS]
            self.result.defences.append(Defence(study.written(reply), least, answers))
        self.result.defences.sort(key=lambda defence: -defence.win_in)

    def tries(self) -> None:
        if self.start.turns < 2:
            return
        first_turns, complete = self.study.turns(self.start, MOST_STATES)
        if not complete:
            self.result.omitted["tries"] = f"only the {len(first_turns):,} shortest first turns were tried"
        for turn, refutation in near_misses(self.study, first_turns):
            self.result.tries.append(Try(self.study.written(turn), self.study.written(refutation)))

    def duals(self) -> None:
        study, variations, seen = self.study, Variations(self.study), set()
        for line, answers in variations.duals(study.after(self.start, self.key), self.key):
            if tuple(answers) in seen:
                continue
            seen.add(tuple(answers))
            if len(self.result.duals) == MOST_DUALS:
                self.result.omitted["duals"] = f"there are more than {MOST_DUALS}"
                return
            self.result.duals.append(Dual(study.written(line), [study.written(turn) for turn in answers]))
        if not variations.complete:
            self.result.omitted["duals"] = "there are too many variations to search them all"

    def _answers(self, question: Question, name: str) -> list[Moves]:
        found = self.study.good_turns(question, MOST_ANSWERS + 1)
        if len(found) > MOST_ANSWERS:
            self.result.omitted[name] = f"at most {MOST_ANSWERS} are listed in one place"
        return sorted(self.study.written(turn) for turn in found[:MOST_ANSWERS])


def parsed_moves(position: Position, moves: list[str]) -> Turn:
    return tuple(position.play(*moves[:index]).parse_move(move) for index, move in enumerate(moves))
