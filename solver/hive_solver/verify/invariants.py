"""Finds the invariants that a claim about games from the start needs.

Where induction fails, the solver shows a state from which a move goes wrong. The simplest guess that this
state breaks is assumed, and must then be proved in its turn. A guess that nothing can save is dropped. So a
wrong guess costs time, and never a verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain

from hive_model.core import build
from hive_model.core.build import and_, not_
from hive_model.core.ir import Expr
from hive_model.core.rules import State
from hive_model.files.game import Game
from hive_solver.positions.shrinking import shrink
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.verify.formulas import Formulas, for_some_sites
from hive_solver.verify.guesses import Guesses
from hive_solver.verify.prover import Prover
from hive_solver.verify.sizes import spacer_guesses
from hive_solver.verify.vocabulary import Term, Vocabulary

_MOST_GUESSES = 150
_LONGEST_CHAIN = 8
"""Of guesses that each serve the proof of the one before."""
_CONFLICTS = 3_000
_SECONDS_TO_PRUNE = 4


class InvariantFinder:
    def __init__(
        self, game: Game, formulas: Formulas, prover: Prover, samples: Iterable[Sequence[State]]
    ) -> None:
        self._game, self._formulas, self._prover = game, formulas, prover
        self._vocabulary = Vocabulary(game, formulas)
        self._guesses = Guesses(game, self._vocabulary, samples)

    def ruling_out(self, facts: Expr, goals: Sequence[Expr], budget: Budget) -> list[Term] | None:
        """Invariants that hold at the start, are kept by every move, and leave no state for any goal.

        `facts` must hold in every game. An invariant that only denies a goal has no text.
        """
        evaluate = self._game.interpreter.evaluate

        @cache
        def own() -> list[Term]:
            terms = (Term("", not_(for_some_sites(goal, self._game.rules))) for goal in goals)
            return [term for term in terms if all(self._guesses.values(term))]

        def broken(terms: Iterable[Term], state: State) -> Iterator[Term]:
            return (term for term in terms if not evaluate(term.expr, state))

        def sampled(state: State) -> Iterator[Term]:
            yield from self._guesses.broken_by(state)
            yield from broken(own(), state)

        with suppress(LimitError):
            found = self._strengthened(facts, goals, sampled, Budget(budget.remaining * 2 / 3, budget))
            if found is not None:
                return found
        given = spacer_guesses(self._game, self._formulas, self._vocabulary, facts, goals, budget)
        return self._strengthened(facts, goals, partial(broken, given), budget) if given else None

    def _strengthened(
        self, facts: Expr, goals: Sequence[Expr], guesses: Callable[[State], Iterator[Term]], budget: Budget
    ) -> list[Term] | None:
        start, evaluate = self._game.rules.start, self._game.interpreter.evaluate
        proved, chosen, depths, dropped = list[Term](), list[Term](), list[int](), set[Expr]()
        # For each formula that no state meets: how many of the first `chosen` the proof assumed.
        settled: dict[Expr, int] = {}
        for _ in range(_MOST_GUESSES):
            known = and_(facts, *(term.expr for term in proved))
            if not (gap := self._gap(known, goals, chosen, settled, budget)):
                return self._pruned(facts, goals, proved + chosen, Budget(_SECONDS_TO_PRUNE, budget))
            owner, states = gap
            depth = 1 if owner is None else depths[owner] + 1
            fresh = (term for state in states for term in guesses(state) if term.expr not in dropped)
            guess = (
                next((t for t in fresh if evaluate(t.expr, start)), None) if depth <= _LONGEST_CHAIN else None
            )
            if guess and not self._gap(known, (), [guess], {}, budget):
                # It stands alone, and may do without the guesses that led to it.
                proved.append(guess)
                if not self._gap(and_(known, guess.expr), goals, [], {}, budget):
                    chosen, depths, settled = [], [], {}
            elif guess:
                chosen.append(guess)
                depths.append(depth)
            elif owner is None:
                return None
            else:
                dropped.add(chosen[owner].expr)
                del chosen[owner:], depths[owner:]
                settled = {goal: count for goal, count in settled.items() if count <= owner}
        return None

    def _pruned(self, facts: Expr, goals: Sequence[Expr], proved: list[Term], budget: Budget) -> list[Term]:
        """Without those that the proof turns out not to need, as far as there is time to see."""
        return shrink(
            proved,
            lambda terms: ([*terms[:index], *terms[index + 1 :]] for index in range(len(terms))),
            lambda terms: self._suffice(facts, goals, terms, budget),
            budget,
        )

    def _suffice(self, facts: Expr, goals: Sequence[Expr], terms: list[Term], budget: Budget) -> bool:
        with suppress(LimitError):
            return not self._gap(facts, goals, terms, {}, budget)
        return False

    def _gap(
        self, facts: Expr, goals: Sequence[Expr], chosen: list[Term], settled: dict[Expr, int], budget: Budget
    ) -> tuple[int | None, list[State]] | None:
        """The newest guess that a move may break, or else None for a goal; and where that happens."""
        assumed = and_(facts, *(term.expr for term in chosen))
        ways = (
            (index, way) for index in reversed(range(len(chosen))) for way in self._escapes(chosen[index])
        )
        for owner, goal in chain(ways, ((None, goal) for goal in goals)):
            if goal not in settled and (states := self._meeting(assumed, goal, budget)) is not None:
                return owner, states
            settled.setdefault(goal, len(chosen))
        return None

    def _escapes(self, invariant: Term) -> Iterator[Expr]:
        for kind in self._game.rules.kinds:
            if (later := self._formulas.after(kind, invariant.expr)) is not invariant.expr:
                yield self._formulas.legal(kind, not_(later))

    def _meeting(self, facts: Expr, goal: Expr, budget: Budget) -> list[State] | None:
        """None if no state meets the goal. Otherwise a plain one, or none where the solver gave up."""
        if goal is build.FALSE:
            return None
        try:
            model = self._prover.find(facts, goal, budget, conflicts=_CONFLICTS)
        except LimitError:
            budget.check()
            return []
        return model and [self._prover.stripped(and_(facts, goal), model).state]
