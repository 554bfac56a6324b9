"""The abstraction: one side's turns are unknowns, and must survive the replies met so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from hive_model.core import build
from hive_model.core.ir import Expr
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, State, Turn
from hive_model.spec.lemmas import Lemma
from hive_solver.engines.refinement.grammar import Grammar
from hive_solver.engines.refinement.lines import Edge, Lines
from hive_solver.engines.refinement.turns import SymbolicTurn, TurnMaker
from hive_solver.positions.nearness import goal_quantity
from hive_solver.runtime.budget import Budget
from hive_solver.sat.circuit import FALSE, TRUE, Lit
from hive_solver.sat.lowering import Lowering, SymbolicState
from hive_solver.sat.solver import Solver

IMPROVING_CONFLICTS = 300


class Goal(NamedTuple):
    """Who is to win, in which game."""

    grammar: Grammar
    attacker: int
    lemmas: Sequence[Lemma] = ()
    """Proved ones only."""

    @property
    def side(self) -> tuple[int, ...]:
        return self.grammar.rules.sides[self.attacker]

    def hopeless(self, turns: int) -> list[Expr]:
        return [lemma.holds for lemma in self.lemmas if lemma.player in self.side and lemma.turns == turns]


class Detail(Enum):
    ROUGH = auto()
    """The attacker's last turns in the lines are only outlined."""
    SORTED = auto()
    EXACT = auto()
    """The mover's turn has every order of its moves."""


@dataclass
class Node:
    state: SymbolicState
    turns: int
    reached: Lit
    """Play gets here with the question still open."""
    children: dict[Edge, Node] = field(default_factory=dict)


class Abstraction:
    """An over-approximation of the good turns: if it has no model, there is no good turn."""

    def __init__(self, goal: Goal, question: Question, budget: Budget, detail: Detail) -> None:
        self._goal, self._budget, self._detail = goal, budget, detail
        self._lowering = Lowering(goal.grammar.rules)
        self._maker = TurnMaker(self._lowering, goal.grammar, goal.attacker, budget)
        self._attacking, state = question.attacking, question.state
        self.solver = Solver(self._lowering.circuit, goal.grammar.backend)
        root = Node(self._lowering.state(state), question.turns, TRUE)
        self.turn = self._maker.chosen(root.state, state[MOVER], exact=detail is Detail.EXACT)
        self._after = self._constrain(root, TRUE, self.turn, chosen=True)

    @property
    def is_rough(self) -> bool:
        return self._maker.was_rough

    def propose(self, *assumptions: Lit) -> Turn | None:
        return self.turn.read(self.solver.holds) if self.solver.solve(self._budget, *assumptions) else None

    def propose_strong(self) -> Turn | None:
        """Propose a turn that moves the win condition far, since such a turn refutes more replies."""
        solver, nearness = self.solver, goal_quantity(self._lowering.rules.wins[self._goal.attacker])
        score = self._lowering.number(build.scale(1 if self._attacking else -1, nearness), self.turn.state)
        steps = () if score.terms else score.steps
        solver.watch(steps)
        turn = self.propose()
        for _ in () if turn is None else solver.improve(steps, self._budget, IMPROVING_CONFLICTS):
            turn = self.turn.read(solver.holds)
        return turn

    def learn(self, lines: Lines) -> bool:
        """Add lines of play that start after the mover's turn. Was any of them new?"""
        stack, grew = [(self._after, lines)], False
        while stack:
            node, lines = stack.pop()
            for edge, below in lines.items() if node.reached != FALSE else ():
                self._budget.check()
                if edge not in node.children:
                    node.children[edge], grew = self._branch(node, edge), True
                stack.append((node.children[edge], below))
        return grew

    def exclude(self, state: State) -> None:
        self.solver.require(-self.turn.stops_in(self._lowering.state(state)))

    def _branch(self, node: Node, edge: Edge) -> Node:
        taken = self._lowering.circuit.both(node.reached, self._lowering.to_move(node.state, edge.player))
        if taken == FALSE:
            return Node(node.state, node.turns, FALSE)
        if edge.reply is None:
            rough = self._detail is Detail.ROUGH and self._attacking and node.turns == 1
            turn = self._maker.chosen(node.state, edge.player, rough=rough)
        else:
            turn = self._maker.replayed(node.state, edge.player, edge.reply)
        return self._constrain(node, taken, turn, chosen=edge.reply is None)

    def _constrain(self, node: Node, taken: Lit, turn: SymbolicTurn, chosen: bool) -> Node:
        """Require that this side survives the turn. A replayed reply that fails to end constrains nothing."""
        circuit, require = self._lowering.circuit, self.solver.require
        turns = node.turns - (turn.player in self._goal.side)
        goes_on, has_hope = circuit.both(taken, turn.goes_on), self._has_hope(turn.state, turns)
        if self._attacking:
            require(-taken, -turn.lost)
            require(-taken, turn.won, turn.ended if chosen else -turn.stuck)
            require(-goes_on, has_hope)
        else:
            require(-taken, -turn.won)
            if chosen:
                require(-taken, turn.lost, turn.ended, turn.stuck)
        return Node(turn.state, turns, circuit.both(goes_on, has_hope))

    def _has_hope(self, state: SymbolicState, turns: int) -> Lit:
        lowering, attacker = self._lowering, self._goal.attacker
        if turns <= 0:
            return FALSE
        # A last turn that is about to be encoded says more than a lemma does.
        is_last = turns == 1 and any(lowering.to_move(state, member) == TRUE for member in self._goal.side)
        dashed = [lowering.rules.side_out[attacker], *([] if is_last else self._goal.hopeless(turns))]
        return lowering.circuit.all(-lowering.truth(expr, state) for expr in dashed)
