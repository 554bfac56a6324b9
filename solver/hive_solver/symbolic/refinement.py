"""Win in N by counterexample-guided refinement of abstract game trees.

The solver proposes a turn that survives every line met so far. The position after it is settled
the same way from the other side. If the turn fails, the lines that beat it join the abstraction.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from hive_model.interpreter import Interpreter
from hive_model.rules import MOVER, State, Turn
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.engine import Engine
from hive_solver.symbolic.abstraction import Abstraction, Detail, Goal
from hive_solver.symbolic.lines import Answer, Edge, Lines, merged, pruned
from hive_solver.symbolic.replay import Played, checked, replay
from hive_solver.symbolic.replies import restated
from hive_solver.symbolic.shortcut import Shortcut

MOST_CHOICES_LEARNED = 6
"""From one refutation. A larger tree costs more to encode than the turns that it rules out."""
KILLERS = 2
MOST_REMEMBERED = 200_000
MOST_TURNS_IN_A_LINE = 200
"""Of all players together. Each takes three frames of Python's stack."""


class Refinement:
    def __init__(self, interpreter: Interpreter, goal: Goal, helper: Engine | None = None) -> None:
        self._interpreter, self._goal, self._attacker = interpreter, goal, goal.attacker
        self._shortcut = Shortcut(helper, interpreter, goal.attacker) if helper else None
        self._answers: dict[tuple[State, int], Answer] = {}
        self._line: set[tuple[State, int]] = set()
        self._killers: dict[tuple[int, int], list[Turn]] = {}

    def settle(self, state: State, turns: int, budget: Budget) -> Answer:
        interpreter = self._interpreter
        winner = interpreter.winner(state)
        if winner is not None or turns <= 0 or interpreter.is_out(state, self._attacker):
            return Answer(winner == self._attacker, {})
        if any(interpreter.evaluate(hopeless, state) for hopeless in self._goal.hopeless(turns)):
            return Answer(False, {Edge(self._attacker): {}} if turns == 1 else {})
        answer = self._answers.get((state, turns))
        if answer is None:
            if (state, turns) in self._line:  # the defenders can go round for ever
                return Answer(False, {})
            if len(self._line) > MOST_TURNS_IN_A_LINE:
                raise LimitError(f"a line of play runs past the limit of {MOST_TURNS_IN_A_LINE} turns")
            self._line.add((state, turns))
            try:
                answer = self._shortcut.answer(state, turns, budget) if self._shortcut else None
                answer = answer or self._refine(state, turns, budget)
            finally:
                self._line.remove((state, turns))
            if len(self._answers) >= MOST_REMEMBERED:
                self._answers.clear()
            self._answers[state, turns] = answer
        return answer

    def good_turns(self, state: State, turns: int, budget: Budget) -> Iterator[Turn]:
        attacking, turns = state[MOVER] == self._attacker, max(turns, 0)
        first = self.settle(state, turns, budget)
        if first.attacker_wins != attacking or self._interpreter.winner(state) is not None:
            return
        tried: set[State] = set()
        if first.turn is not None and (played := self._replay(state, first.turn)).finished:
            tried.add(played.state)
            yield played.turn
        abstraction = Abstraction(self._goal, state, turns, budget, Detail.SORTED)
        if abstraction.propose(abstraction.turn.decided) is not None:
            # Where a turn can end the game, the order of its moves decides where it stops.
            abstraction = Abstraction(self._goal, state, turns, budget, Detail.EXACT)
        abstraction.solver.require(abstraction.turn.ended, abstraction.turn.decided)
        for seen in tried:
            abstraction.exclude(seen)
        yield from self._sift(abstraction, state, turns, budget, tried)

    def converged(self, state: State, turns: int, budget: Budget) -> Abstraction:
        """The mover's abstraction, refined until it has a model just if there is a good turn."""
        abstraction = Abstraction(self._goal, state, turns, budget, Detail.SORTED)
        next(self._sift(abstraction, state, turns, budget, set()), None)
        return abstraction

    def _sift(
        self, abstraction: Abstraction, state: State, turns: int, budget: Budget, tried: set[State]
    ) -> Iterator[Turn]:
        while (turn := abstraction.propose()) is not None:
            played = checked(self._interpreter, self._attacker, state, turn, tried)
            answer = self._after(state, played, turns, budget)
            if answer.attacker_wins == (state[MOVER] == self._attacker):
                yield played.turn
            else:
                abstraction.learn(pruned(answer.lines, MOST_CHOICES_LEARNED))
            abstraction.exclude(played.state)

    def _refine(self, state: State, turns: int, budget: Budget) -> Answer:
        mover, attacking = state[MOVER], state[MOVER] == self._attacker
        killers = self._killers.setdefault((mover, turns), [])
        lessons: list[Lines] = []
        for played in self._candidates(state, turns, budget, lessons):
            answer = self._after(state, played, turns, budget)
            if answer.attacker_wins == attacking:
                killers[:] = [played.meant, *(turn for turn in killers if turn != played.meant)][:KILLERS]
                edge = Edge(mover, restated(self._interpreter, state, played.meant))
                return Answer(attacking, {edge: answer.lines}, played.turn)
            lessons.append(pruned(answer.lines, MOST_CHOICES_LEARNED))
        nothing: Lines = {}
        return Answer(not attacking, {Edge(mover): reduce(merged, lessons, nothing)})

    def _candidates(self, state: State, turns: int, budget: Budget, lessons: list[Lines]) -> Iterator[Played]:
        """Turns that were good elsewhere, then the solver's. The caller adds a lesson for each that fails."""
        tried: set[State] = set()
        for killer in list(self._killers[state[MOVER], turns]):
            played = self._replay(state, killer)
            if played.finished and played.state not in tried:
                tried.add(played.state)
                yield played
        for detail in (Detail.ROUGH, Detail.SORTED):
            abstraction = Abstraction(self._goal, state, turns, budget, detail)
            for lesson in lessons:
                abstraction.learn(lesson)
            for seen in sorted(tried):
                abstraction.exclude(seen)
            while True:
                turn = abstraction.propose_strong()
                if turn is None:
                    return
                played = checked(self._interpreter, self._attacker, state, turn, tried)
                yield played
                if not abstraction.learn(lessons[-1]) and abstraction.is_rough:
                    break  # Known lines did not rule the turn out, so the outlines are too rough here.
                abstraction.exclude(played.state)

    def _replay(self, state: State, turn: Turn) -> Played:
        return replay(self._interpreter, self._attacker, state, turn)

    def _after(self, state: State, played: Played, turns: int, budget: Budget) -> Answer:
        if not played.finished:  # The mover is stuck, which is a win for nobody.
            return Answer(False, {})
        return self.settle(played.state, turns - (state[MOVER] == self._attacker), budget)
