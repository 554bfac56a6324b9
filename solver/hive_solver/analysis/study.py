"""Exploring a puzzle's tree: what reports, themes and pages are built from.

Every choice made here depends on an engine's verdicts alone, never on the order in which it finds
things, so the same puzzle gives the same lines on every engine and in every run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from hive_model.core.interpreter import Step
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Move, State, Turn
from hive_model.core.turns import Successor, list_turns, stops_first
from hive_model.files.game import Game
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget


class Listing(NamedTuple):
    ways: list[tuple[Turn, Question]]
    complete: bool


def skipped(game: Game, state: State) -> State:
    """The state after a null move: the turn passes, whether or not the rules allow that."""
    own = [(index, kind) for index, kind in enumerate(game.rules.kinds) if kind.player == state[MOVER]]
    closers = [index for index, kind in own if kind.ends_turn]
    # Where one bare move closes every turn, what it does belongs to the turn's end.
    if len(closers) == 1 < len(own) and not game.rules.kinds[closers[0]].params:
        return game.interpreter.play(state, Move(closers[0], ()))
    return game.interpreter.updated(state, game.rules.handover[state[MOVER]])


class Study:
    def __init__(self, session: Session, budget: Budget | None = None) -> None:
        self.session, self.budget = session, budget or session.budget()
        self.game, self.rules, self.interpreter = session.game, session.game.rules, session.game.interpreter
        self.written = self.rules.written
        self._verdicts: dict[Question, bool] = {}
        self._steps: dict[tuple[State, Move], tuple[Step, bool]] = {}

    def moves(self, question: Question) -> list[Move]:
        self.budget.check()
        return sorted(self.session.engine.legal_moves(question.state))

    def step(self, question: Question, move: Move) -> tuple[Question, bool]:
        """The question after the move, and whether the turn stops there."""
        if (question.state, move) not in self._steps:
            step = self.interpreter.step(question.state, move)
            self._steps[question.state, move] = step, self.interpreter.stops(step)
        step, stops = self._steps[question.state, move]
        return question.reached(*step), stops

    def successors(self, question: Question) -> Iterator[Successor[Question]]:
        for move in self.moves(question):
            yield move, *self.step(question, move)

    def after(self, question: Question, moves: Iterable[Move]) -> Question:
        for move in moves:
            question, _ = self.step(question, move)
        return question

    def wins(self, question: Question) -> bool:
        if question.turns < 0:
            return question.is_won
        if question not in self._verdicts:
            self._verdicts[question] = self.session.wins(question, self.budget)
        return self._verdicts[question]

    def least(self, question: Question) -> int | None:
        """The fewest turns that the attacker needs, if `question.turns` are enough."""
        return next((turns for turns in range(question.turns + 1) if self.wins(question.within(turns))), None)

    def good_turns(self, question: Question, most: int) -> list[Turn]:
        """Up to `most` of `Engine.good_turns`. Only their number is the same on every engine."""
        return list(islice(self.session.good_turns(question, self.budget), most))

    def turns(self, question: Question, most: int) -> Listing:
        """The distinct ways to finish this turn, as far as `most` states go."""
        return self._list(question, most, self.successors)

    def replies(self, question: Question, most: int) -> Listing:
        """The defenders' distinct ways to play until the attacker moves, as far as `most` states go."""

        def successors(inside: Question) -> Iterator[Successor[Question]]:
            for move, result, _ in self.successors(inside):
                yield move, result, result.attacking or result.is_over

        return self._list(question, most, successors)

    def fastest_turn(self, question: Question) -> Turn:
        """One of the attacker's turns that win soonest, with no move that it can do without."""
        least = self.least(question)
        if least is None:
            raise ValueError("the attacker does not win here")
        question = question.within(least)
        turn = self._first_turn(question, self.wins)
        for index in reversed(range(len(turn) - 1)):
            if self.answers(question, shorter := turn[:index] + turn[index + 1 :]):
                turn = shorter
        return turn

    def played(self, question: Question, turn: Turn) -> Question | None:
        """The question after the moves, or None if they are not a legal turn. A win ends the turn early."""
        for move in turn:
            kind = self.rules.kinds[move.kind]
            if kind.player != question.state[MOVER] or self.interpreter.broken(question.state, move):
                return None
            question, stops = self.step(question, move)
            if stops:
                return question
        return None

    def answers(self, question: Question, turn: Turn) -> bool:
        """Is this turn legal here, and does it win in time?"""
        result = None if question.is_over else self.played(question, turn)
        return result is not None and self.wins(result)

    def short_turns(self, question: Question) -> list[tuple[Turn, Question]]:
        """The turns of one move, plus the move that ends the turn where one is needed."""
        ways: list[tuple[Turn, Question]] = []
        for move, result, stops in self.successors(question):
            if stops:
                ways.append(((move,), result))
            elif closer := next((m for m in self.moves(result) if self.rules.kinds[m.kind].ends_turn), None):
                ways.append(((move, closer), self.after(result, [closer])))
        return ways

    def taken(self, before: Question, after: Question, own: bool) -> int:
        """How many of the attacker's `own` things, or else of the others', have left the board."""
        return sum(
            before.state[index].bit_count() - after.state[index].bit_count()
            for index, variable in enumerate(self.rules.variables)
            if variable.symbol and (variable.owner in self.rules.sides[before.attacker]) == own
        )

    def best_reply(self, question: Question) -> Turn:
        """The defenders' moves until the attacker's next: an escape, or else the longest defence."""
        moves: Turn = ()
        seen = set()
        while not question.attacking and not question.is_over and question not in seen:
            seen.add(question)
            turn = self._best_defence(question)
            moves, question = moves + turn, self.after(question, turn)
        return moves

    def main_line(self, question: Question) -> Iterator[tuple[Question, Turn, Question]]:
        """Best play to the win: the attacker's turns and the replies, each between its two questions."""
        while not question.is_over:
            turn = self.fastest_turn(question) if question.attacking else self.best_reply(question)
            result = self.after(question, turn)
            yield question, turn, result
            question = result

    def unanswered(self, question: Question) -> Question | None:
        """The question after a null move by every defender; None if the attacker does not get to move."""
        for _ in self.rules.players:
            if question.attacking or question.is_over:
                break
            question = self.skip(question)
        return question if question.attacking and not question.is_over else None

    def skip(self, question: Question) -> Question:
        return question.reached(skipped(self.game, question.state), False)

    def _best_defence(self, question: Question) -> Turn:
        """A longest defence, preferring one that parries the threat and leaves a single answer."""
        least = self.least(question)
        denied = question if least is None else question.within(least - 1)
        ways = self.short_turns(denied)
        ways.sort(key=lambda way: (not way[1].is_over, -self.taken(question, way[1], own=True), -len(way[0])))
        longest = (way for way in ways if not self.wins(way[1]))
        if least is None:
            choices = list(islice(longest, 1))
        else:
            choices = [(turn, result.within(least)) for turn, result in longest]
            idle = self.unanswered(question.within(least))
            if idle is not None and self.wins(idle):
                threat = self.fastest_turn(idle)
                choices = [way for way in choices if not self.answers(way[1], threat)] or choices
        if not choices:
            longer = self._first_turn(denied, lambda result: not self.wins(result))
            return longer or self._first_turn(question, lambda _: True)  # every turn may lose on the question
        if least is None or not all(result.attacking for _, result in choices):
            return choices[0][0]
        forcing = (turn for turn, result in choices if len(self.good_turns(result, 2)) == 1)
        return next(forcing, choices[0][0])

    def _first_turn(self, question: Question, keeps: Callable[[Question], bool]) -> Turn:
        """The first turn all of whose steps `keeps` accepts; at each step, moves that stop it come first."""
        turns = list_turns(question, lambda inside: stops_first(self.successors(inside)), keeps)
        return next((turn for turn, _ in turns), ())

    def _list(
        self, question: Question, most: int, successors: Callable[[Question], Iterable[Successor[Question]]]
    ) -> Listing:
        seen = 0

        def has_room(_: Question) -> bool:
            nonlocal seen
            seen += 1
            return seen <= most

        ways = list_turns(
            question, lambda inside: takewhile(lambda _: seen <= most, successors(inside)), has_room, True
        )
        return Listing(list(ways), complete=seen <= most)
