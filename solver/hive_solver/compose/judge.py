"""How close a position is to a puzzle that the recipe accepts, as a score that local search can climb."""

from __future__ import annotations

from collections import Counter

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, State, Turn
from hive_solver.analysis.report import Variations
from hive_solver.analysis.session import Session
from hive_solver.analysis.study import Study
from hive_solver.compose.played import turn_width
from hive_solver.compose.quality import Appraisal
from hive_solver.compose.recipe import Recipe
from hive_solver.engines.portfolio import native_engine
from hive_solver.positions.nearness import goal_distance
from hive_solver.runtime.budget import LimitError

# Fractions above each of these order the near misses.
UNUSABLE, NO_WIN, TOO_FAST, COOKED, SOUND, ACCEPTED = 0, 1, 2, 3, 4, 10
KEYS_COUNTED = 30
WIDEST_TURN = 10_000
"""Positions with roughly more ways to play a turn are passed over: they are slow, and seldom sound."""
APPRAISAL_NODE_LIMITS = 10
"""A sound position may take this many times the work of an ordinary one."""


class Judge:
    """Scores positions. It limits nodes, not seconds, and starts with an empty table, so it is repeatable."""

    def __init__(self, recipe: Recipe, seconds: float) -> None:
        self.recipe, self.game = recipe, recipe.game
        self.engine = native_engine(self.game)
        self.engine.prepare()
        self._session = Session(self.game, self.engine, forgets=True)
        self.budget = self._session.budget(seconds)
        self.conditions = {attacker: recipe.condition(attacker) for attacker in recipe.attackers}
        self.node_limit = min(40_000 * 4 ** max(0, recipe.win_in + recipe.margin - 2), 200_000_000)
        """The nodes that one position may take."""
        self.rejected: Counter[str] = Counter()
        self.accepted: dict[State, Appraisal] = {}
        self._keys: dict[State, list[Turn]] = {}
        self._scores: dict[State, float] = {}

    def score(self, state: State) -> float:
        if state not in self._scores:
            self.engine.limit_nodes(self.node_limit)
            try:
                self._scores[state] = self._score(state)
            except LimitError:
                self.budget.check()
                self.rejected["it takes too much work to settle"] += 1
                self._scores[state] = UNUSABLE + 0.5
        return self._scores[state]

    def meets_conditions(self, state: State) -> bool:
        condition = self.conditions.get(state[MOVER])
        return condition is not None and bool(self.game.interpreter.evaluate(condition, state))

    def is_promising(self, state: State, changed: State) -> bool:
        """A cheap filter before `score`: the change keeps a key, and removes a cook if there were any."""
        keys = self._keys.get(state)
        if keys is None:
            return True
        study, start = self._study(changed)
        self.engine.limit_nodes(self.node_limit // 4)
        try:
            return 0 < sum(study.answers(start, key) for key in keys) < max(2, len(keys))
        except LimitError:
            self.budget.check()
            return False

    def has_only_key(self, state: State, key: Turn) -> bool:
        """Is it a sound puzzle, with this key, that meets the conditions and keeps the margin?"""
        study, start = self._study(state)
        self.engine.limit_nodes(APPRAISAL_NODE_LIMITS * self.node_limit)
        return (
            self.meets_conditions(state)
            and study.answers(start, key)
            and not study.wins(start.within(start.turns - 1))
            and len(study.good_turns(start, 2)) == 1
            and not self._slower_key(Appraisal(study, start))
        )

    def closeness(self, state: State) -> float:
        """How near the mover is to the goal, from 0 to 0.5."""
        return 1 / (2 + goal_distance(self.game.interpreter, state, state[MOVER]))

    def too_wide(self, state: State) -> bool:
        return turn_width(self.game, self.engine, state) > WIDEST_TURN

    def _score(self, state: State) -> float:
        if not self.meets_conditions(state) or self.too_wide(state):
            return UNUSABLE
        study, start = self._study(state)
        least = study.least(start)
        if least != start.turns:
            closeness = self.closeness(state)
            return NO_WIN + closeness if least is None else TOO_FAST + (least - closeness) / start.turns
        if not self.recipe.keep_dull and self._is_walkover(study, start):
            # Scored low, as is a forced key, or the search would settle for taking all choice away.
            self.rejected["the defender cannot do anything"] += 1
            return UNUSABLE
        keys = self._keys[state] = study.good_turns(start, KEYS_COUNTED)
        if len(keys) > 1:
            self.rejected["there is more than one key"] += 1
            return COOKED + 1 / len(keys)
        self.engine.limit_nodes(APPRAISAL_NODE_LIMITS * self.node_limit)
        appraisal = Appraisal(study, start)
        if not self.recipe.keep_dull and appraisal.is_forced():
            self.rejected["the key is the only turn that does not lose at once"] += 1
            return UNUSABLE
        checks = (self._dull, self._off_theme, self._slower_key, self._off_grade, self._dual)
        for passed, check in enumerate(checks):
            if reason := check(appraisal):
                self.rejected[reason] += 1
                return SOUND + passed
        _ = appraisal.themes, appraisal.difficulty  # while the node_limit lasts
        self.accepted[state] = appraisal
        return ACCEPTED

    def _study(self, state: State) -> tuple[Study, Question]:
        return Study(self._session, self.budget), Question(
            self.game.interpreter, state, state[MOVER], self.recipe.win_in
        )

    def _is_walkover(self, study: Study, start: Question) -> bool:
        defence = study.skip(start)
        return start.turns > 1 and len(self.game.players) == 2 and len(study.moves(defence)) < 2

    def _dull(self, appraisal: Appraisal) -> str | None:
        return "every turn is the obvious one" if not self.recipe.keep_dull and appraisal.is_plain() else None

    def _slower_key(self, appraisal: Appraisal) -> str | None:
        start = appraisal.start
        for extra in range(1, self.recipe.margin + 1):
            if len(appraisal.study.good_turns(start.within(start.turns + extra), 2)) > 1:
                return "another first turn wins within the margin"
        return None

    def _off_theme(self, appraisal: Appraisal) -> str | None:
        missing = [theme for theme in self.recipe.themes if theme not in appraisal.themes]
        return f"it shows no {missing[0]}" if missing else None

    def _off_grade(self, appraisal: Appraisal) -> str | None:
        if self.recipe.grades and appraisal.difficulty.grade not in self.recipe.grades:
            return f"it is {appraisal.difficulty.grade}"
        return None

    def _dual(self, appraisal: Appraisal) -> str | None:
        if not self.recipe.no_duals:
            return None
        variations = Variations(appraisal.study)
        if any(variations.duals(appraisal.study.after(appraisal.start, appraisal.key))):
            return "it has a dual"
        return None if variations.complete else "it has too many variations to rule out a dual"
