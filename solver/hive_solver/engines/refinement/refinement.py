"""Win in N by counterexample-guided refinement of abstract game trees.

The solver proposes a turn that survives every line met so far. The position after it is settled
the same way from the other side. If the turn fails, the lines that beat it join the abstraction.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from hive_model.core.interpreter import Interpreter
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, State, Turn
from hive_solver.engines.protocol import Engine, Proposer
from hive_solver.engines.refinement.abstraction import Abstraction, Detail, Goal
from hive_solver.engines.refinement.lines import Answer, Edge, Lines, merged, pruned
from hive_solver.engines.refinement.replay import Played, checked, replay
from hive_solver.engines.refinement.replies import restated
from hive_solver.engines.refinement.shortcut import Shortcut
from hive_solver.runtime.budget import Budget, LimitError

MOST_CHOICES_LEARNED = 6
"""From one refutation. A larger tree costs more to encode than the turns that it rules out."""
KILLERS = 2
MOST_REMEMBERED = 200_000
MOST_TURNS_IN_A_LINE = 200
"""Of all players together. Each takes three frames of Python's stack."""


class Refinement:
    """With a `proposer` the attacker tries only its turns, until the last: a failure then proves nothing."""

    def __init__(
        self,
        interpreter: Interpreter,
        goal: Goal,
        helper: Engine | None = None,
        proposer: Proposer | None = None,
    ) -> None:
        self._interpreter, self._goal, self._proposer = interpreter, goal, proposer
        self._shortcut = Shortcut(helper, len(interpreter.rules.players)) if helper else None
        self._answers: dict[Question, Answer] = {}
        self._line: set[Question] = set()
        self._interrupted: dict[Question, list[Lines]] = {}
        """The refutations found so far, where a limit ran out."""
        self._killers: dict[tuple[int, int], list[Turn]] = {}

    def settle(self, question: Question, budget: Budget) -> Answer:
        interpreter, state, _, turns = question
        if question.is_settled:
            return Answer(question.is_won, {})
        if any(interpreter.evaluate(hopeless, state) for hopeless in self._goal.hopeless(turns)):
            return Answer(False, {Edge(member): {} for member in self._goal.side} if turns == 1 else {})
        answer = self._answers.get(question)
        if answer is None:
            if question in self._line:  # the defenders can go round for ever
                return Answer(False, {})
            if len(self._line) > MOST_TURNS_IN_A_LINE:
                raise LimitError(f"a line of play runs past the limit of {MOST_TURNS_IN_A_LINE} turns")
            self._line.add(question)
            try:
                # A proposer finds a defender's escapes sooner than the helper does.
                shortcut = None if self._proposer and not question.attacking else self._shortcut
                answer = shortcut.answer(question, budget) if shortcut else None
                answer = answer or self._refine(question, budget)
            finally:
                self._line.remove(question)
            if len(self._answers) >= MOST_REMEMBERED:
                self._answers.clear()
            self._answers[question] = answer
        return answer

    def good_turns(self, question: Question, budget: Budget) -> Iterator[Turn]:
        question = question.within(max(question.turns, 0))
        attacking, state = question.attacking, question.state
        first = self.settle(question, budget)
        if first.attacker_wins != attacking or self._interpreter.is_finished(state):
            return
        tried: set[State] = set()
        if first.turn is not None and (played := replay(question, first.turn)).finished:
            tried.add(played.state)
            yield played.turn
        abstraction = Abstraction(self._goal, question, budget, Detail.SORTED)
        if abstraction.propose(abstraction.turn.decided) is not None:
            # Where a turn can end the game, the order of its moves decides where it stops.
            abstraction = Abstraction(self._goal, question, budget, Detail.EXACT)
        abstraction.solver.require(abstraction.turn.ended, abstraction.turn.decided)
        for seen in tried:
            abstraction.exclude(seen)
        yield from self._enumerate(abstraction, question, budget, tried)

    def converged(self, question: Question, budget: Budget) -> Abstraction:
        """The mover's abstraction, refined until it has a model just if there is a good turn."""
        abstraction = Abstraction(self._goal, question, budget, Detail.SORTED)
        next(self._enumerate(abstraction, question, budget, set()), None)
        return abstraction

    def _enumerate(
        self, abstraction: Abstraction, question: Question, budget: Budget, tried: set[State]
    ) -> Iterator[Turn]:
        while (turn := abstraction.propose()) is not None:
            played = checked(question, turn, tried)
            answer = self._after(question, played, budget)
            if answer.attacker_wins == question.attacking:
                yield played.turn
            else:
                abstraction.learn(pruned(answer.lines, MOST_CHOICES_LEARNED))
            abstraction.exclude(played.state)

    def _refine(self, question: Question, budget: Budget) -> Answer:
        state, mover, attacking = question.state, question.state[MOVER], question.attacking
        killers = self._killers.setdefault((mover, question.turns), [])
        refutations = self._interrupted.setdefault(question, [])
        for played in self._candidates(question, budget, refutations):
            answer = self._after(question, played, budget)
            if answer.attacker_wins == attacking:
                killers[:] = [played.meant, *(turn for turn in killers if turn != played.meant)][:KILLERS]
                del self._interrupted[question]
                edge = Edge(mover, restated(self._interpreter, state, played.meant))
                return Answer(attacking, {edge: answer.lines}, played.turn)
            refutations.append(pruned(answer.lines, MOST_CHOICES_LEARNED))
        del self._interrupted[question]
        nothing: Lines = {}
        return Answer(not attacking, {Edge(mover): reduce(merged, refutations, nothing)})

    def _candidates(self, question: Question, budget: Budget, refutations: list[Lines]) -> Iterator[Played]:
        """Yield proposed and killer turns, then the solver's. The caller appends each one's refutation."""
        tried: set[State] = set()
        proposed = self._proposer(question) if self._proposer else []
        for likely in [*proposed[:1], *self._killers[question.state[MOVER], question.turns], *proposed[1:]]:
            played = replay(question, likely)
            if played.finished and played.state not in tried:
                tried.add(played.state)
                yield played
        if self._proposer and question.attacking and question.turns > 1:
            return
        for detail in (Detail.ROUGH, Detail.SORTED):
            abstraction = Abstraction(self._goal, question, budget, detail)
            for refutation in refutations:
                abstraction.learn(refutation)
            for seen in sorted(tried):
                abstraction.exclude(seen)
            while True:
                turn = abstraction.propose_strong()
                if turn is None:
                    return
                played = checked(question, turn, tried)
                yield played
                if not abstraction.learn(refutations[-1]) and abstraction.is_rough:
                    break  # Known lines did not rule the turn out, so the outlines are too rough here.
                abstraction.exclude(played.state)

    def _after(self, question: Question, played: Played, budget: Budget) -> Answer:
        if not played.finished:  # The mover is stuck, which is a win for nobody.
            return Answer(False, {})
        return self.settle(question.reached(played.state, True), budget)
