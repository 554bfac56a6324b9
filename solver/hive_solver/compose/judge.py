"""How close a position is to a puzzle that the recipe accepts, as a score that local search can climb."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, State, Turn
from hive_solver.analysis.report import Variations
from hive_solver.analysis.session import Session
from hive_solver.analysis.study import Study
from hive_solver.compose.essentials import unique_keys
from hive_solver.compose.played import turn_width
from hive_solver.compose.quality import Appraisal
from hive_solver.compose.recipe import Recipe
from hive_solver.engines.native.engine import NativeEngine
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


class Sound(NamedTuple):
    """What is written with a position that is accepted."""

    keys: list[Turn]
    """The first holds only essential moves."""
    line: Turn
    meta: dict[str, Any]


class Judge:
    """Scores forced wins. It limits nodes, not seconds, and starts afresh, so it is repeatable."""

    keys_counted = KEYS_COUNTED

    def __init__(self, recipe: Recipe, seconds: float | None) -> None:
        self.recipe, self.game = recipe, recipe.game
        self.engine = self.unhelped = self._engine()
        self.engine.prepare()
        self._session = Session(self.game, self.engine, forgets=True)
        self.budget = self._session.budget(seconds)
        self.conditions = {attacker: recipe.condition(attacker) for attacker in recipe.attackers}
        self.node_limit = min(40_000 * 4 ** max(0, recipe.win_in + recipe.margin - 2), 200_000_000)
        """The nodes that one position may take."""
        self.rejected: Counter[str] = Counter()
        self.accepted: dict[State, Sound] = {}
        self._keys: dict[State, list[Turn]] = {}
        self._scores: dict[State, float] = {}

    def _engine(self) -> NativeEngine:
        return native_engine(self.game, probes=self.recipe.tables)

    def score(self, state: State) -> float:
        if state not in self._scores:
            try:
                usable = self.meets_conditions(state) and not self.too_wide(state)
                self.engine.limit_nodes(self._nodes_for(state) if usable else 0)
                self._scores[state] = self._score(state) if usable else UNUSABLE
            except LimitError:
                self.budget.check()
                self.rejected["it takes too much work to settle"] += 1
                self._scores[state] = UNUSABLE + 0.5
        return self._scores[state]

    def _nodes_for(self, state: State) -> int:
        return self.node_limit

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
            and self._find_keys(study, start, 2)[1]
            and not self._slower_key(Appraisal(study, start))
        )

    def closeness(self, state: State) -> float:
        """How near the mover is to the goal, from 0 to 0.5."""
        return 1 / (2 + goal_distance(self.game.interpreter, state, state[MOVER]))

    def too_wide(self, state: State) -> bool:
        return turn_width(self.game, self.engine, state) > WIDEST_TURN

    def _score(self, state: State) -> float:
        study, start = self._study(state)
        if (wrong := self._wrong_length(study, start)) is not None:
            return wrong
        if not self.recipe.keep_dull and self._is_walkover(study, start):
            # Scored low, as is a forced key, or the search would settle for taking all choice away.
            self.rejected["the defender cannot do anything"] += 1
            return UNUSABLE
        keys, is_unique = self._find_keys(study, start, self.keys_counted)
        self._keys[state] = keys
        if not is_unique:
            self.rejected["there is more than one key"] += 1
            return COOKED + 1 / len(keys)
        self.engine.limit_nodes(APPRAISAL_NODE_LIMITS * self._nodes_for(state))
        appraisal = Appraisal(study, start)
        if not self.recipe.keep_dull and appraisal.is_forced():
            self.rejected["the key is the only turn that does not lose at once"] += 1
            return UNUSABLE
        checks = (self._dull, self._off_theme, self._slower_key, self._off_grade, self._dual)
        for passed, check in enumerate(checks):
            if reason := check(appraisal):
                self.rejected[reason] += 1
                return SOUND + passed
        others = [key for key in keys if study.after(start, key) != study.after(start, appraisal.key)]
        line = tuple(move for _, turn, _ in appraisal.line for move in turn)
        meta = {"themes": appraisal.themes, "difficulty": appraisal.difficulty._asdict()}
        self.accepted[state] = Sound([appraisal.key, *sorted(others)], line, meta)
        return ACCEPTED

    def _wrong_length(self, study: Study, start: Question) -> float | None:
        """The score, unless the win takes exactly the turns that are asked for."""
        if (least := study.least(start)) == start.turns:
            return None
        closeness = self.closeness(start.state)
        return NO_WIN + closeness if least is None else TOO_FAST + (least - closeness) / start.turns

    def _find_keys(self, study: Study, start: Question, most: int) -> tuple[list[Turn], bool]:
        """Some keys, and whether the key is unique as the recipe means it. If it is, they are all there."""
        return unique_keys(
            self.game.rules, study.session.good_turns(start, self.budget), most, self.recipe.unique
        )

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
            if not self._find_keys(appraisal.study, start.within(start.turns + extra), 2)[1]:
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
        if not self.recipe.no_duals and not self.recipe.no_early_duals:
            return None
        variations = Variations(appraisal.study, last_turn=self.recipe.no_duals)
        if any(variations.duals(appraisal.study.after(appraisal.start, appraisal.key))):
            return "it has a dual"
        return None if variations.complete else "it has too many variations to rule out a dual"
