"""The constraint engines: Z3 or CP-SAT behind the `Engine` protocol."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Move, Requirement, Rules, State, Turn
from hive_model.files.game import Game
from hive_solver.engines.protocol import Engine, Proposer
from hive_solver.engines.refinement.abstraction import Goal
from hive_solver.engines.refinement.grammar import Grammar
from hive_solver.engines.refinement.refinement import Refinement
from hive_solver.lemmas.proved import proved_lemmas
from hive_solver.runtime import memory
from hive_solver.runtime.budget import Budget
from hive_solver.runtime.threads import awaited
from hive_solver.sat.backend import SolverFaultError
from hive_solver.sat.lowering import Lowering
from hive_solver.sat.solver import Solver


@lru_cache(maxsize=32)
def grammar_of(rules: Rules, backend: str) -> Grammar:
    return Grammar(rules, backend)


class ConstraintEngine:
    """`helper`, if given, is asked briefly about last turns before the solver is."""

    def __init__(
        self, game: Game, backend: str, helper: Engine | None = None, proposer: Proposer | None = None
    ) -> None:
        self.name = backend
        self._rules = game.rules
        self._game, self._helper, self._proposer = game, helper, proposer
        self._refinements: dict[int, Refinement] = {}
        memory.shedders.add(self)

    def shed(self) -> None:
        self._refinements = {}

    def _refinement(self, attacker: int, budget: Budget) -> Refinement:
        refinements = self._refinements
        if attacker not in refinements:
            lemmas = awaited(("lemmas", self._game), partial(proved_lemmas, self._game), budget)
            goal = Goal(grammar_of(self._rules, self.name), attacker, lemmas)
            refinements[attacker] = Refinement(self._game.interpreter, goal, self._helper, self._proposer)
        return refinements[attacker]

    def legal_moves(self, state: State) -> list[Move]:
        """Every model of the requirements, as the spec states them."""
        lowering, moves = Lowering(self._rules), set[Move]()
        position = lowering.state(state)
        for index, kind in enumerate(self._rules.kinds):
            if kind.player != state[MOVER]:
                continue
            solver, move = Solver(lowering.circuit, self.name), lowering.any_move(index)
            solver.require(lowering.legal(position, move))
            solver.watch(lit for param in move.params.values() for lit in param.open.values())
            while solver.solve(Budget()):
                found = move.read(solver.holds)
                if found in moves or min(found.sites, default=0) < 0:
                    raise SolverFaultError(f"{self.name} gave a model that its constraints forbid")
                moves.add(found)
                solver.require(
                    *(-param[s] for param, s in zip(move.params.values(), found.sites, strict=True))
                )
        return sorted(moves)

    def broken_rule(self, state: State, move: Move) -> Requirement | None:
        """The first requirement that the move breaks, supposing that its player is to move."""
        lowering = Lowering(self._rules)
        solver, free = Solver(lowering.circuit, self.name), lowering.any_move(move.kind)
        for param, site in zip(free.params.values(), move.sites, strict=True):
            solver.require(param[site])
        assumed = lowering.requirements(lowering.state(state), free)
        broken = None
        # A core need not be minimal, nor the first: drop its last member and all that follow, and ask again.
        while not solver.solve(Budget(), *assumed):
            core = solver.core()
            if not core or solver.solve(Budget(), *core):
                raise SolverFaultError(f"{self.name} gave a core that is none")
            broken = max(map(assumed.index, core))
            assumed = assumed[:broken]
        return None if broken is None else self._rules.kinds[move.kind].requirements[broken]

    def wins(self, question: Question, budget: Budget) -> bool:
        return self._refinement(question.attacker, budget).settle(question, budget).attacker_wins

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        return self._refinement(question.attacker, budget).good_turns(question, budget)
