"""Lemmas are proved together, by induction over one move.

From a state where a lemma for n turns holds, no move may win for its player, and after every move
some lemma must hold for the turns that are then left.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from hive_model.core import build, limits
from hive_model.core.build import and_, not_, or_
from hive_model.core.ir import Expr
from hive_model.core.rewrite import consequences, substitute
from hive_model.core.rules import MOVER, Move, MoveKind, State
from hive_model.files.game import Game
from hive_model.spec.lemmas import Lemma, stated_lemmas
from hive_solver.lemmas.counting import is_impossible
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.lowering import Lowering
from hive_solver.sat.solver import Solver

_SECONDS_FOR_A_COUNTEREXAMPLE = 10
_SECONDS_WITH_A_KNOWN_CAUSE = 2
"""Where counting fails only for a count below 0, the board seldom saves the lemma."""
_LEANS = "it may lean on a lemma that failed"


@dataclass(frozen=True)
class Judgement:
    lemma: Lemma
    status: Literal["proved", "refuted", "unknown"]
    counterexample: tuple[State, Move] | None = None
    """The lemma holds in this state, and this move wins or leads to where no lemma holds."""
    doubt: str = ""
    """Why it is unknown."""


def judge_lemmas(game: Game, lemmas: Sequence[Lemma] | None = None) -> list[Judgement]:
    """Of the spec's own lemmas, unless others are given."""
    lemmas = stated_lemmas(game.spec, game.language) if lemmas is None else lemmas
    induction = _induction(game) if lemmas else None
    failed: dict[Lemma, Judgement] = {}
    while induction:
        standing = [lemma for lemma in lemmas if lemma not in failed]
        faults = (induction.fault(lemma, standing, list(failed)) for lemma in standing)
        if (fault := next(filter(None, faults), None)) is None:
            break
        # One that fails only for want of a lemma already dropped is not thereby shown to be wrong.
        sides = game.rules.sides
        leans = any(sides[other.player] == sides[fault.lemma.player] for other in failed)
        failed[fault.lemma] = (
            Judgement(fault.lemma, "unknown", doubt=fault.doubt or _LEANS) if leans else fault
        )
    return [failed.get(lemma) or Judgement(lemma, "proved") for lemma in lemmas]


def is_proved_by_counting(game: Game, lemmas: Sequence[Lemma]) -> bool:
    """All of them are, from the sizes of sets alone."""
    return not any(next(_induction(game).escapes(lemma, lemmas), None) for lemma in lemmas)


@lru_cache(maxsize=2)
def _induction(game: Game) -> _Induction:
    return _Induction(game)


class _Induction:
    def __init__(self, game: Game) -> None:
        self._game, self._rules = game, game.rules
        self._finished = game.rules.finished
        self._known: dict[Expr, bool] = {}
        # A position can state no negative count, but a start or a default can.
        floors = [
            build.at_most(build.number(0), variable.expr)
            for variable, start in zip(game.rules.variables, game.rules.start, strict=True)
            if variable.type == "count" and min(start, variable.default) >= 0
        ]
        self._invariant, hoped = and_(*floors), floors
        while not self._stays_true(self._invariant):
            kept = list(filter(self._stays_true, floors))
            if kept == floors:
                break
            floors = kept
            self._invariant = and_(*floors)
        self._sinking = [floor for floor in hoped if floor not in floors]

    def _stays_true(self, fact: Expr) -> bool:
        return all(map(self._impossible, self._ways_to_break(fact)))

    def _ways_to_break(self, fact: Expr) -> Iterator[Expr]:
        rules, after = self._rules, self._game.language.after
        for update in (rules.completion, rules.arrival, *rules.handover):
            yield and_(self._invariant, not_(after(update, [fact])[0]))
        for kind in rules.kinds:
            yield and_(self._legal(kind), not_(after(kind.effects, [fact])[0]))

    def _impossible(self, formula: Expr) -> bool:
        if formula not in self._known:
            self._known[formula] = formula is build.FALSE or is_impossible(
                formula, self._rules.board.everywhere
            )
        return self._known[formula]

    def _legal(self, kind: MoveKind) -> Expr:
        return and_(self._invariant, not_(self._finished), *(need.holds for need in kind.requirements))

    def escapes(self, lemma: Lemma, lemmas: Sequence[Lemma]) -> Iterator[tuple[int, Expr]]:
        """Yield each kind for which counting leaves a doubt, with the formula for a counterexample."""
        for index, kind in enumerate(self._rules.kinds):
            mover = {self._rules.variables[MOVER].expr: build.number(kind.player)}
            escape = substitute(not_(self._stays_hopeless(lemma, lemmas, kind)), mover)
            before = substitute(and_(lemma.holds, self._legal(kind)), mover)
            if not self._impossible(and_(before, substitute(escape, consequences(before)))):
                yield index, and_(before, escape)

    def fault(self, lemma: Lemma, lemmas: Sequence[Lemma], failed: Sequence[Lemma]) -> Judgement | None:
        for kind, formula in self.escapes(lemma, lemmas):
            if any((other.name, other.player) == (lemma.name, lemma.player) for other in failed):
                return Judgement(lemma, "unknown", doubt=_LEANS)  # not worth a search of the board
            if fault := self._counterexample(lemma, kind, formula):
                return fault
        return None

    def _stays_hopeless(self, lemma: Lemma, lemmas: Sequence[Lemma], kind: MoveKind) -> Expr:
        rules, side = self._rules, self._rules.sides[lemma.player]
        left = lemma.turns - (kind.ends_turn and kind.player in side)
        covered = or_(*(other.holds for other in lemmas if other.player in side and other.turns >= left))
        safe = and_(
            not_(rules.wins[lemma.player]),
            or_(self._finished, rules.side_out[lemma.player], covered, build.truth(not left)),
        )
        if kind.ends_turn:
            safe = build.ite(
                self._finished, safe, self._game.language.after(rules.handover[kind.player], [safe])[0]
            )
        return self._game.language.after(kind.effects, [safe])[0]

    def _counterexample(self, lemma: Lemma, kind: int, formula: Expr) -> Judgement | None:
        """Search the real board for a counterexample that counting could not rule out."""
        rules, budget = self._rules, Budget(_SECONDS_FOR_A_COUNTEREXAMPLE)
        sound = and_(*(need.holds for need in rules.position_requirements))
        # A small valid position makes the clearest message; only the last question is a proof.
        questions = [((0, most), and_(sound, formula)) for most in (40, limits.WRITTEN_COUNT)]
        if self._sinking and self._impossible(and_(formula, *self._sinking)):
            questions, budget = [], Budget(_SECONDS_WITH_A_KNOWN_CAUSE)
        for counts, wanted in (*questions, ((-limits.COUNTER, limits.COUNTER), formula)):
            lowering = Lowering(rules)
            state, move, solver = (
                lowering.any_state(counts),
                lowering.any_move(kind),
                Solver(lowering.circuit, "z3"),
            )
            solver.require(lowering.to_move(state, rules.kinds[kind].player))
            solver.require(lowering.truth(wanted, state, move.params))
            solver.watch(
                [*state.literals(), *(lit for site in move.params.values() for lit in site.open.values())]
            )
            try:
                if not solver.solve(budget):
                    continue
            except LimitError:
                return self._doubted(lemma, kind, "the time ran out")
            if counts[0] < 0:  # No position states this, so the lemma may well be true.
                return self._doubted(lemma, kind, "it fails only with a count that no position can state")
            found, made = state.read(solver.holds), move.read(solver.holds)
            sites = dict(zip(rules.kinds[kind].params, made.sites, strict=True))
            assert self._game.interpreter.evaluate(formula, found, sites), (
                "the solver's model does not replay"
            )
            return Judgement(lemma, "refuted", (found, made))
        return None

    def _doubted(self, lemma: Lemma, kind: int, why: str) -> Judgement:
        names = sorted({self._rules.variables[index].name for floor in self._sinking for index in floor.vars})
        sinking = f"; {', '.join(names)} may fall below 0" if names else ""
        doubt = f"on the move {self._rules.kinds[kind].name}, {why}{sinking}"
        return Judgement(lemma, "unknown", doubt=doubt)
