"""The guide behind the `Engine` protocol. Making one costs nothing until it is asked."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING

from hive_model.core.question import Question
from hive_model.core.rules import Move, State, Turn
from hive_model.files.game import Game
from hive_solver.engines.guide.store import weights_entry
from hive_solver.engines.protocol import Engine, Proposer
from hive_solver.positions.width import measure_turn
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget, LimitError

if TYPE_CHECKING:
    from hive_solver.engines.guide.adviser import Advice, Adviser
    from hive_solver.engines.guide.guide import Guide
    from hive_solver.engines.guide.learning import Learner
    from hive_solver.engines.guide.prover import GuidedProver
    from hive_solver.engines.native.complete import CompleteSearch

EFFORTS = 7
"""Each effort tries more of the attacker's turns than the one before."""
_ENOUGH_ROUNDS, _ENOUGH_ROUNDS_IN_A_RACE = 3000, 800
_PATIENT_TURNS = 40
_WINS_KEPT = 64
_MOST_THREADS = 16
_MOST_LISTED_TURNS, _MOST_LISTED_TURNS_WITH_MORE_TO_COME = 5_000_000, 100_000
"""Against a defender with more turns than this, a constraint engine examines the defences."""


class GuidedEngine:
    """As under a plan, a win is a real win and its absence means nothing.

    `refiner` makes a constraint engine that takes its first turns from a proposer.
    """

    name = "guide"

    def __init__(
        self, game: Game, refiner: Callable[[Proposer], Engine], jobs: int = 1, megabytes: int | None = None
    ) -> None:
        self._game, self._refiner, self._megabytes = game, refiner, megabytes
        self._jobs = min(jobs, _MOST_THREADS)
        self._loaded: Guide | None = None
        self._refiners: dict[int, Engine] = {}
        self._provers_of: dict[int, Engine] = {}
        self._proved: deque[Question] = deque(maxlen=_WINS_KEPT)

    def prepare(self, budget: Budget) -> Guide:
        """Compiles or loads the guide. If the budget ends first, compiling goes on for a later call."""
        from hive_solver.engines.guide.guide import Guide

        self._loaded = self._loaded or Guide(self._game, budget)
        return self._loaded

    @property
    def has_learned(self) -> bool:
        """There are weights from self-play, here or in the cache."""
        if self._loaded:
            return self._loaded.rounds > 0
        return cache.load(weights_entry(self._game)) is not None

    @property
    def rounds(self) -> int:
        """Of self-play, once the guide is prepared."""
        return self._loaded.rounds if self._loaded else 0

    @property
    def is_practised(self) -> bool:
        """More self-play would gain little."""
        return self.rounds >= self._enough_rounds

    @property
    def _enough_rounds(self) -> int:
        return _ENOUGH_ROUNDS_IN_A_RACE if self._loaded and self._loaded.is_race else _ENOUGH_ROUNDS

    @cached_property
    def _learner(self) -> Learner:
        from hive_solver.engines.guide.learning import Learner

        return Learner(self.prepare(Budget()), self._jobs)

    @cached_property
    def _adviser(self) -> Adviser:
        from hive_solver.engines.guide.adviser import Adviser

        return Adviser(self.prepare(Budget()), self._jobs, self._megabytes)

    @cached_property
    def _prover(self) -> GuidedProver:
        from hive_solver.engines.guide.prover import GuidedProver

        return GuidedProver(self.prepare(Budget()), self._jobs, self._megabytes)

    @cached_property
    def complete_search(self) -> CompleteSearch:
        """In the guide's order. Each turn must be one move."""
        from hive_solver.engines.guide.guide import Worker
        from hive_solver.engines.native.complete import CompleteSearch

        guide = self.prepare(Budget())
        workers = [Worker(guide) for _ in range(self._jobs)]
        return CompleteSearch(self._game, guide.program, "decide", workers, self._megabytes)

    def learn(self, budget: Budget, until: int | None = None) -> None:
        """By default, until the guide is practised."""
        self.prepare(budget)
        self._learner.learn(budget, until or self._enough_rounds)

    def advise(self, state: State, budget: Budget) -> Advice:
        self.prepare(budget)
        return self._adviser.advise(state, budget)

    def likely_turns(self, question: Question, count: int) -> list[Turn]:
        return self._adviser.turns(question, count)

    def needs(self, question: Question, effort: int, budget: Budget) -> int | None:
        """The turns within which a win is proved. None, at this effort, proves nothing."""
        self.prepare(budget)
        if question.is_settled:
            return 0 if question.is_won else None
        if (needed := self._needs(question, effort, budget)) is not None:
            self._proved.append(question.within(needed))
        return needed

    def patient_form(self, question: Question) -> Question | None:
        """The question with so many turns that the guide plays for a small proof, if it can here."""
        is_possible = self.prepare(Budget()).is_race and not self.has_wide_defence(question)
        return question.within(_PATIENT_TURNS) if is_possible else None

    def has_proved(self, question: Question) -> bool:
        """This is one of the wins that `needs` gave lately."""
        return question in self._proved

    def _needs(self, question: Question, effort: int, budget: Budget) -> int | None:
        if not self.has_wide_defence(question):
            self._provers_of.pop(question.attacker, None)
            return self._prover.needs(question, effort, budget)
        if effort not in self._refiners:
            self._refiners[effort] = self._refiner(
                partial(self._adviser.turns, count=2 + effort, width=2 + effort)
            )
        if not self._refiners[effort].wins(question, budget):
            return None
        self._provers_of[question.attacker] = self._refiners[effort]
        return question.turns

    def known_turns(self, question: Question) -> int | None:
        """As `needs`, but only from what the machine-code search has found already."""
        if question.is_settled or question.attacker in self._provers_of:
            return None
        with contextlib.suppress(LimitError):
            return self._prover.needs(question, 0, Budget(0))
        return None

    def has_wide_defence(self, question: Question) -> bool:
        """Judged by the first defence on the guide's line."""
        for _ in self._game.players if self._game.rules.has_long_turns else ():
            if question.is_settled:
                break
            if not question.attacking:
                most = _MOST_LISTED_TURNS if question.turns == 1 else _MOST_LISTED_TURNS_WITH_MORE_TO_COME
                return measure_turn(question.interpreter, question.state)[0] > most
            question = question.after(*next(iter(self._adviser.turns(question, 1, 1)), ()))
        return False

    def legal_moves(self, state: State) -> list[Move]:
        return self._game.interpreter.legal_moves(state)

    def wins(self, question: Question, budget: Budget) -> bool:
        """Goes on with the search that last proved a win for this attacker."""
        self.prepare(budget)
        if refiner := self._provers_of.get(question.attacker):
            return refiner.wins(question, budget)
        return any(self._prover.needs(question, effort, budget) is not None for effort in range(EFFORTS))

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        """One winning turn, if it finds one. It knows no refutations."""
        self.prepare(budget)
        if not question.attacking or question.is_settled:
            return
        if refiner := self._provers_of.get(question.attacker):
            yield from islice(refiner.good_turns(question, budget), refiner.wins(question, budget))
            return
        found = (self._prover.winning_turn(question, effort, budget) for effort in range(EFFORTS))
        yield from islice(filter(None, found), 1)
