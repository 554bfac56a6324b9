"""A tree of replies for a turn that is too wide to list, grown from counterexamples.

The solver finds a line that escapes the tree, the engine answers it, and the answer joins the tree.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Move
from hive_model.proof.trusted.encoding import Place
from hive_model.proof.trusted.paths import members
from hive_model.proof.trusted.play import state_of
from hive_model.proof.trusted.wide import REPLIES, Escape, Slot, Turn, formula
from hive_solver.analysis.proof.cadical import Incremental, refutation
from hive_solver.analysis.proof.job import Job
from hive_solver.engines.refinement.replies import restated
from hive_solver.positions.width import measure_turn
from hive_solver.runtime.budget import Budget, LimitError

Node = dict[str, Any]
_SPARES = 5


def wide_node(job: Job, question: Question, budget: Budget) -> Node:
    tree = _Growth(job, question, budget).tree()
    clauses = formula(job.goal, state_of(job.frame(question)), question.turns, tree)
    return {REPLIES: tree, "lrat": refutation(clauses, budget)}


class _Growth(Escape):
    """The checker's encoding, with each node's turn kept from one round to the next."""

    def __init__(self, job: Job, question: Question, budget: Budget) -> None:
        super().__init__(job.goal, state_of(job.frame(question)))
        self._job, self._question, self._budget = job, question, budget
        self._game = job.puzzle.game
        self._turns: dict[int, tuple[Place, Turn]] = {}
        self._solver = Incremental(self.circuit)
        self._served: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)

    def turn(self, node: Any, player: int, at: Place) -> Turn:
        if id(node) not in self._turns or self._turns[id(node)][0] is not at:
            self._budget.check()
            self._turns[id(node)] = at, super().turn(node, player, at)
        return self._turns[id(node)][1]

    def tree(self) -> list[Node]:
        tree: list[Node] = []
        with self._solver:
            while self._solver.solve(self.escapes(tree, self.start, self._question.turns), self._budget):
                if not self._mend(tree, self._question):
                    raise LimitError("a turn is too wide to list, and the formula for it is too coarse")
        return tree

    def _mend(self, tree: list[Node], question: Question) -> bool:
        """Follow the solver's line from here, and add what stops it. False if it is no real escape."""
        job = self._job
        if job.is_done(question):
            return False
        mover = self._game.players[question.state[MOVER]]
        own = [node for node in tree if node["by"] == mover]
        if job.plays(question):
            return self._mend_replies(tree, own, question)
        if not own:
            tree.append(
                {"by": mover, "most": measure_turn(question.interpreter, question.state)[1], "then": []}
            )
            return True
        [node] = own
        if id(node) not in self._turns:
            return False
        *slots, longer, last = self._turns[id(node)][1].slots
        if self._move_in(longer):
            if node["most"] == limits.MOVES_IN_A_TURN:
                raise LimitError(f"a turn can run past the limit of {limits.MOVES_IN_A_TURN} moves")
            node["most"] += 1
            del self._turns[id(node)]
            return True
        for chosen in filter(None, map(self._move_in, [*slots, last])):
            if question.is_settled or not (move := self._if_legal(chosen, question)):
                return self._mend_groups(node, question)
            question = question.after(move)
        if self._mend_groups(node, question):
            return True
        return self._move_in(last) is not None and self._mend(node["then"], question)

    def _mend_replies(self, tree: list[Node], own: list[Node], question: Question) -> bool:
        job = self._job
        reached = [(node, after) for node in own if (after := self._after_reply(node, question))]
        for node, after in reached:
            if job.succeeds(after):
                return self._mend_groups(node, after)
        # Going on with a reply that is there already keeps the formula small.
        for node, after in reached:
            if not after.is_settled and job.session.wins(after, self._budget) == job.winning:
                return self._mend_groups(node, after) or self._mend(node["then"], after)
        turn, _ = job.choose(question, self._budget)
        attempts = [
            [Move(move.kind, (move.sites[0], end)) for end in reversed(ray)] or [move]
            for move, ray in restated(question.interpreter, question.state, turn)
        ]
        play = [self._game.rules.written(moves) for moves in attempts]
        if not play or any(node["play"][: len(play)] == play for node in own):
            return False
        if not self._game.rules.kinds[turn[-1].kind].ends_turn:
            # It ends the game here. Elsewhere it may fall short, so it goes on with moves that served before.
            served = self._served[question.state[MOVER]]
            play += [list(moves) for moves, _ in served.most_common() if list(moves) not in play][:_SPARES]
            served.update(map(tuple, play[: len(turn)]))
        tree.append({"by": self._game.players[question.state[MOVER]], "play": play, "then": []})
        return True

    def _after_reply(self, node: Node, question: Question) -> Question | None:
        """None if the reply neither ends the turn nor settles the question."""
        play, interpreter, mover = self._job.setting.play, question.interpreter, question.state[MOVER]
        for attempt in node["play"]:
            moves = (self._if_legal(play.parsed(mover, text), question) for text in attempt)
            if move := next(filter(None, moves), None):
                step = interpreter.step(question.state, move)
                question = question.reached(*step)
                if step.ended_turn or question.is_over:
                    return question
        return None

    def _mend_groups(self, node: Node, after: Question) -> bool:
        """Where the solver has `has_group` wrong after the node's turn, add the fact that it lacks."""
        frame, mended = self._job.frame(after), False
        for term, group in self._turns[id(node)][1].after.groups.items() if id(node) in self._turns else ():
            if min(term.free) < 0:
                continue
            found = group.edges.large_group(term.args[0].run(frame), group.size)
            if self._solver.holds(group.holds) and not found and "witness" not in node:
                node["witness"] = mended = True
                self.demand_witness(group)
            elif found and not self._solver.holds(group.holds):
                names, seeds = self._game.rules.board.names, node.setdefault("seeds", [])
                if not any(names[site] in seeds for site in members(found)):
                    seed = members(found & group.sites.certain or found)[0]
                    seeds.append(names[seed])
                    self.admit_witness(group, seed)
                    mended = True
        return mended

    def _move_in(self, slot: Slot) -> tuple[int, ...] | None:
        holds = self._solver.holds
        for kind in (kind for kind, made in slot.made.items() if holds(made)):
            places = (-1, -2)[: len(self._rules.kinds[kind].choices)]
            return (kind, *(s for place in places for s, has in slot.sites[place].has.items() if holds(has)))
        return None

    def _if_legal(self, move: tuple[int, ...], question: Question) -> Move | None:
        """The checker's move as the interpreter's, which has two kinds where `ends_turn` is a condition."""
        named = self._rules.kinds[move[0]][:2]
        kinds = (i for i, kind in enumerate(self._game.rules.kinds) if (kind.name, kind.player) == named)
        moves = (Move(kind, move[1:]) for kind in kinds)
        return next((move for move in moves if question.interpreter.is_legal(question.state, move)), None)
