"""Reachability: a situation is shown by a line of play, or ruled out by k-induction.

There are two worlds: all that follows from any position that a file may hold, and all that follows
from the start. What is proved of a world is assumed in later proofs about it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.build import and_, not_, or_
from hive_model.core.ir import Expr
from hive_model.core.loading import settle
from hive_model.core.rules import Move
from hive_model.files.game import Game
from hive_solver.engines.explore.playouts import NativePlayouts
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.backend import NO_LIMIT
from hive_solver.verify.alignment import declaration
from hive_solver.verify.exploring import Exploration, goals_of, listing_method
from hive_solver.verify.formulas import Formulas, Situation, numbered
from hive_solver.verify.prover import Prover
from hive_solver.verify.reach import Playouts, Unrolling
from hive_solver.verify.traces import Trace, replayed, sites_of
from hive_solver.verify.vocabulary import Term

DEPTH = 6
MOST_INDUCTION = 3
MOST_COMPOSED_MOVES = 2
_CONFLICTS = 600
_FEW_THINGS = (4, 8)


class Answer(NamedTuple):
    happens: bool | None
    """None where it is only ruled out for some moves."""
    method: str
    trace: Trace | None = None
    invariants: Sequence[Term] = ()
    """Those that were found for the proof."""


class Verifiers:
    """The verifiers of one run, which share their work where their games have one shape."""

    def __init__(self, seconds: float | None = None, depth: int | None = None) -> None:
        self.seconds, self.depth = seconds, depth
        self._provers: dict[object, Prover] = {}
        self._by_game: dict[Game, Verifier] = {}

    def budget(self) -> Budget:
        return Budget(self.seconds)

    def release_games(self) -> None:
        """Free the memory held for each game. The provers keep their results."""
        self._by_game.clear()

    def of(self, game: Game) -> Verifier:
        if game not in self._by_game:
            if shape(game) not in self._provers:
                self._provers[shape(game)] = Prover(game)
            self._by_game[game] = Verifier(game, self._provers[shape(game)], self)
        return self._by_game[game]


def shape(game: Game) -> object:
    variables = tuple(map(declaration, game.rules.variables))
    return tuple(game.rules.board.names), game.players, variables


class Verifier:
    def __init__(self, game: Game, prover: Prover, verifiers: Verifiers) -> None:
        self.game, self.rules, self.prover, self._verifiers = game, game.rules, prover, verifiers
        self.formulas, self.playouts = Formulas(game.rules), Playouts(game)
        self._learned: dict[bool, list[Expr]] = {False: [], True: []}

    @cached_property
    def _unrolling(self) -> Unrolling:
        return Unrolling(self.game)

    @cached_property
    def standing(self) -> list[Expr]:
        """The largest inductive subset of some candidate invariants (Houdini)."""
        formulas, rules, budget = self.formulas, self.rules, self._verifiers.budget()
        likely = [need.holds for need in rules.position_requirements]
        likely += [build.at_most(build.number(0), counter) for counter in formulas.counters]
        likely += [or_(formulas.finished, not_(formulas.on_turn(p, out))) for p, out in enumerate(rules.out)]

        def may_fail(facts: Expr, goal: Expr) -> bool:
            try:
                return self.prover.find(facts, goal, budget) is not None
            except LimitError:
                return True

        def survives(fact: Expr, facts: Expr) -> bool:
            changes = ((kind, formulas.after(kind, fact)) for kind in rules.kinds)
            return not any(
                may_fail(facts, formulas.legal(kind, not_(later)))
                for kind, later in changes
                if later is not fact
            )

        likely = [fact for fact in likely if self.game.interpreter.evaluate(fact, rules.start)]
        kept = [f for f in dict.fromkeys(likely) if not may_fail(formulas.accepted, not_(formulas.loaded(f)))]
        while (fewer := [fact for fact in kept if survives(fact, and_(*kept))]) != kept:
            kept = fewer
        return kept

    def facts(self, from_start: bool = False) -> Expr:
        return and_(*self.standing, *self._learned[False], *(self._learned[True] if from_start else ()))

    def learn(self, impossible: Sequence[Situation], from_start: bool) -> None:
        self._learned[from_start] += [not_(case.holds) for case in impossible if not case.holds.params]

    def ask(
        self, cases: Sequence[Situation], budget: Budget, from_start: bool = False, likely: bool = False
    ) -> Answer:
        """`likely` looks for a witness before a proof. From the start, see also `played`."""
        if likely and not from_start and (trace := self.composed(cases, 0, budget)):
            return Answer(True, trace.describe(), trace)
        cases = [case for case in cases if self.prover.find(self.facts(from_start), case.holds, budget)]
        if not cases:
            by_earlier = from_start and self._learned[True]
            return Answer(False, "from the invariants above" if by_earlier else "for all positions")
        for moves in range(MOST_INDUCTION if from_start else MOST_COMPOSED_MOVES + 1):
            if from_start:
                trace, settled = self._unrolling.search(cases, range(moves, moves + 1), budget, NO_LIMIT)
                if not trace and settled == moves:
                    raise LimitError("Z3 gave up")
            else:
                trace = self.composed(cases, moves, budget)
            if trace:
                return Answer(True, trace.describe(), trace)
            if self._inductive(cases, moves + 1, from_start, budget):
                origin = "the start" if from_start else "any position"
                return Answer(False, f"by {f'{moves + 1}-' if moves else ''}induction from {origin}")
        return Answer(
            None, f"within {MOST_COMPOSED_MOVES} moves of {'the start' if from_start else 'any position'}"
        )

    def played(self, cases: Sequence[Situation], budget: Budget, hint: Sequence[Move] = ()) -> Answer:
        """Find a game from the start that reaches a case, or the depth to which none does."""
        own_move = any(case.kind is not None for case in cases)
        hinted = self.playouts.cut(list(hint), cases) if hint else None
        depth, conflicts = self._verifiers.depth, NO_LIMIT
        if depth is None:
            depth, conflicts = DEPTH, _CONFLICTS
        if hinted is not None:
            # A game far beyond the default depth could not be shown to be shortest anyway.
            beyond = self._verifiers.depth is None and len(hinted) > 2 * DEPTH
            depth = 0 if beyond else min(depth, len(hinted) - 1)
        trace, open_at = self._unrolling.search(cases, range(depth + 1 - own_move), budget, conflicts)
        if not trace:
            trace = self.playouts.search(cases, budget) if hinted is None else self.playouts.trace(hinted)
            trace = trace and trace._replace(shortest=len(trace.moves) == open_at + own_move)
        if trace:
            return Answer(True, trace.describe(), trace)
        return Answer(None, f"within {max(0, open_at + own_move - 1)} moves of the start")

    def explored(self, cases: Sequence[Situation], budget: Budget, strengthen: bool = True) -> Answer | None:
        """Settle it for games from the start: by a long game, by listing all states, or by new invariants."""
        if any(case.attempt for case in cases):
            return None
        found = Exploration(self.game, cases, budget)
        if found.trace:
            return Answer(True, found.trace.describe(), found.trace)
        if found.states:
            return Answer(False, listing_method(found.states))
        return self.strengthened(cases, budget) if strengthen else None

    def strengthened(self, cases: Sequence[Situation], budget: Budget) -> Answer | None:
        """Rule the cases out for games from the start, with invariants found for the purpose."""
        from hive_solver.verify.invariants import InvariantFinder

        samples = NativePlayouts(goals_of(self.game, cases, budget)).samples(budget)
        finder = InvariantFinder(self.game, self.formulas, self.prover, samples)
        needed = finder.ruling_out(self.facts(from_start=True), [case.holds for case in cases], budget)
        if needed is None:
            return None
        texts = "; ".join(term.text for term in needed if term.text)
        return Answer(
            False, "by induction from the start" + (f", with: {texts}" if texts else ""), None, needed
        )

    def _inductive(self, cases: Sequence[Situation], moves: int, from_start: bool, budget: Budget) -> bool:
        facts = self.facts(from_start)
        return not any(
            self.prover.find(facts, goal, budget)
            for case in cases
            for _, goal in self._paths(case.holds, moves, cases)
        )

    def _paths(
        self, end: Expr, moves: int, avoided: Sequence[Situation]
    ) -> Iterator[tuple[tuple[int, ...], Expr]]:
        """For each sequence of kinds: it can be played from here to `end`, and meets no avoided case."""
        if end is build.FALSE or not moves:
            yield from [((), end)] * (end is not build.FALSE)
            return
        for index, kind in enumerate(self.rules.kinds):
            here = (c.holds for c in avoided if c.kind == index or (c.kind is None and not c.holds.params))
            earlier = self.formulas.before(kind, moves - 1, end, not_(or_(*here)))
            for kinds, goal in self._paths(earlier, moves - 1, avoided):
                yield (*kinds, index), goal

    def composed(
        self,
        cases: Sequence[Situation],
        moves: int,
        budget: Budget,
        most_things: int | None = None,
        conflicts: int = NO_LIMIT,
    ) -> Trace | None:
        """A small position from which exactly so many moves lead to one of the cases."""
        facts = self.formulas.accepted
        if most_things is not None:
            facts = and_(facts, build.at_most(self.formulas.things, build.number(most_things)))
        for case in cases:
            for kinds, goal in self._paths(case.holds, moves, ()):
                params = [
                    [numbered(p, step) for p in self.rules.kinds[k].params] for step, k in enumerate(kinds)
                ]
                names = (*sites_of(self.game, case), *case.holds.params, *(p for own in params for p in own))
                goal = self.formulas.loaded(goal)
                if model := self.prover.find(facts, goal, budget, names, conflicts):
                    model = self.prover.shrunk(facts, goal, model, budget)
                    line = [
                        Move(k, tuple(model.sites[p] for p in own))
                        for k, own in zip(kinds, params, strict=True)
                    ]
                    written = self.rules.as_written(model.state)
                    setup = settle(self.game.interpreter, written)
                    return replayed(self.game, setup, line, case, model.sites)._replace(written=written)
        return None

    def tidied(self, cases: Sequence[Situation], trace: Trace, budget: Budget) -> Trace:
        """Replace a composed witness by one with far fewer pieces, if one is easy to find."""
        things = self.game.interpreter.evaluate(self.formulas.things, trace.setup.state)
        moves = len(trace.moves) - any(case.kind is not None for case in cases)
        for most in (most for most in _FEW_THINGS if most < things - 1):
            with suppress(LimitError):
                if smaller := self.composed(cases, moves, budget, most, _CONFLICTS):
                    return smaller
        return trace
