"""A puzzle's question as a file for other solvers."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from hive_model.core.errors import InputError
from hive_model.core.rules import MOVER, Rules
from hive_model.files.puzzle import Puzzle
from hive_solver.engines.refinement import slots
from hive_solver.engines.refinement.abstraction import Goal
from hive_solver.engines.refinement.engine import grammar_of
from hive_solver.engines.refinement.refinement import Refinement
from hive_solver.engines.refinement.slots import Slot
from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import FALSE, TRUE, Circuit, Clause, Lit
from hive_solver.sat.clauses import Encoder
from hive_solver.sat.lowering import Lowering

FORMAT = 1


class Formula(NamedTuple):
    meaning: str
    variables: int
    clauses: list[list[int]]
    names: dict[int, str]
    """Of the variables that spell out the mover's moves."""

    def smt_lib(self) -> str:
        from hive_solver.sat.z3_backend import smt_lib

        names = [f"(define-fun |{name}| () Bool v{variable})" for variable, name in self.names.items()]
        head = [f"; hive-solve export, format {FORMAT}", f"; {self.meaning}"]
        head += ["(set-option :produce-models true)", "(set-logic QF_UF)"]
        return "\n".join([*head, smt_lib(0, self.variables, self.clauses), *names, "(check-sat)\n"])

    def cp_sat(self) -> str:
        from hive_solver.sat.cpsat_backend import text_proto

        head = [f"# hive-solve export, format {FORMAT}", f"# {self.meaning}"]
        names = (
            json.dumps(self.names.get(variable, f"v{variable}")) for variable in range(1, self.variables + 1)
        )
        variables = [f"variables{{name:{name} domain:[0,1]}}" for name in names]
        return "\n".join([*head, *variables, text_proto(0, 0, self.clauses), ""])


def moves_formula(puzzle: Puzzle, budget: Budget) -> Formula:
    rules, state = puzzle.game.rules, puzzle.position.state
    lowering = Lowering(rules)
    position = lowering.state(state)
    kinds = [index for index, kind in enumerate(rules.kinds) if kind.player == state[MOVER]]
    slot = slots.one_move(lowering, grammar_of(rules, "z3"), position, kinds, -lowering.over(position))
    meaning = "Over the named variables, the models are the legal moves."
    return _formula(meaning, rules, lowering.circuit, [[slot.filled]], [slot], budget)


def win_formula(puzzle: Puzzle, budget: Budget) -> Formula:
    """Neither format alternates quantifiers, so this is the formula that the refinement ends on."""
    if puzzle.win_in is None:
        raise InputError("the puzzle asks no question", puzzle.where, "give it a win_in, or export its moves")
    if puzzle.stipulation != "win":
        cause = f"only a forced win can be exported, and this puzzle asks `{puzzle.stipulation}`"
        raise InputError(cause, puzzle.where, "leave out its stipulation, or export its moves")
    game, question = puzzle.game, puzzle.position.ask(puzzle.player, puzzle.win_in)
    refinement = Refinement(game.interpreter, Goal(grammar_of(game.rules, "z3"), question.attacker))
    claim = f"{puzzle.player} wins within {question.turns}"
    if question.is_settled:
        settled = TRUE if question.is_won else FALSE
        return _formula(
            f"Satisfiable if and only if {claim}.", game.rules, Circuit(), [[settled]], [], budget
        )
    abstraction = refinement.converged(question, budget)
    meaning = f"{'S' if question.attacking else 'Uns'}atisfiable if and only if {claim}."
    meaning += " A model is a turn that survives the replies that the refinement met."
    solver = abstraction.solver
    return _formula(meaning, game.rules, solver.circuit, solver.required, abstraction.turn.slots, budget)


def _formula(
    meaning: str, rules: Rules, circuit: Circuit, required: Iterable[Clause], turn: list[Slot], budget: Budget
) -> Formula:
    encoder, clauses = Encoder(circuit), []
    for clause in required:
        encoder.require(clause)
    inputs: dict[Lit, str] = {}
    for place, slot in enumerate(turn, 1):
        for move in slot.moves:
            label = f"{place} {rules.kinds[move.kind].name}"
            inputs |= {} if move.params else {move.made: label}
            for name, param in move.params.items():
                inputs |= {lit: f"{label} {name}={rules.board.names[s]}" for s, lit in param.open.items()}
    names = {encoder.mention(lit): _plain(name) for lit, name in inputs.items()}
    while taken := encoder.take(budget):
        clauses += taken
    return Formula(_plain(meaning), encoder.variables, clauses, names)


def _plain(text: str) -> str:
    """A spec's words must not be able to close a symbol or a comment."""
    return re.sub(r"[^A-Za-z0-9 _=.,-]", lambda match: f"%{ord(match[0]):x}%", text)
