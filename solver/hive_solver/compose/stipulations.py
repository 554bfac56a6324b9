"""Judges for `help` and `save`, on the same scale as that of forced wins."""

from __future__ import annotations

from itertools import islice

from hive_model.core.rules import State, Turn
from hive_solver.analysis.saving import forced_loss, saving_turns, threats_to
from hive_solver.analysis.study import skipped
from hive_solver.compose.judge import (
    ACCEPTED,
    APPRAISAL_NODE_LIMITS,
    COOKED,
    KEYS_COUNTED,
    NO_WIN,
    SOUND,
    TOO_FAST,
    UNUSABLE,
    Judge,
    Sound,
)
from hive_solver.compose.recipe import Recipe
from hive_solver.compose.soundness import helped_line
from hive_solver.engines.native.cooperation import HelpEngine
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.engines.portfolio import native_engine
from hive_solver.positions.nearness import goal_distance


def judge_of(recipe: Recipe, seconds: float | None) -> Judge:
    return {"win": Judge, "help": HelpJudge, "save": SaveJudge}[recipe.stipulation](recipe, seconds)


class _WholeJudge(Judge):
    """One with no cheaper test than its score."""

    def is_promising(self, state: State, changed: State) -> bool:
        return True

    def has_only_key(self, state: State, key: Turn) -> bool:
        return self.score(state) == ACCEPTED and self.accepted[state].keys == [key]


class HelpJudge(_WholeJudge):
    def __init__(self, recipe: Recipe, seconds: float | None) -> None:
        super().__init__(recipe, seconds)
        self.unhelped = native_engine(self.game)
        self.unhelped.prepare()

    def _engine(self) -> NativeEngine:
        return HelpEngine(self.game)

    def _score(self, state: State) -> float:
        study, start = self._study(state)
        if (wrong := self._wrong_length(study, start)) is not None:
            return wrong
        keys = study.good_turns(start, KEYS_COUNTED)
        self.unhelped.limit_nodes(self._nodes_for(state))
        if not self.recipe.keep_dull and start.turns > 1 and self.unhelped.wins(start, self.budget):
            self.rejected["it needs no help"] += 1
            return TOO_FAST + 1 - 1 / (2 * start.turns)
        if len(keys) > 1:
            self.rejected["there is more than one key"] += 1
            return COOKED + 1 / len(keys)
        self.engine.limit_nodes(APPRAISAL_NODE_LIMITS * self._nodes_for(state))
        line, choices = helped_line(study, start, self.recipe.no_duals)
        if choices > 1 and (self.recipe.no_duals or self.recipe.no_early_duals):
            self.rejected["it has a dual"] += 1
            return SOUND + 1 / choices
        self.accepted[state] = Sound(keys, line, {})
        return ACCEPTED


class SaveJudge(_WholeJudge):
    def closeness(self, state: State) -> float:
        """How near some other side is to its goal, from 0 to 0.5."""
        rivals = (threat.attacker for threat in threats_to(self.game, state, 0))
        return max((1 / (2 + goal_distance(self.game.interpreter, state, p)) for p in rivals), default=0)

    def _score(self, state: State) -> float:
        session, budget, turns = self._session, self.budget, self.recipe.win_in
        threats = threats_to(self.game, state, turns)
        if not (keys := list(islice(saving_turns(session, threats, budget), KEYS_COUNTED))):
            return TOO_FAST - self.closeness(state)
        if len(keys) > 1:
            idle = [threat._replace(state=skipped(self.game, state)) for threat in threats]
            if not forced_loss(session, idle, budget):
                return NO_WIN + self.closeness(state)
            self.rejected["there is more than one key"] += 1
            return COOKED + 1 / len(keys)
        self.engine.limit_nodes(APPRAISAL_NODE_LIMITS * self._nodes_for(state))
        sooner = [threat.within(turns - 1) for threat in threats]
        if len(list(islice(saving_turns(session, sooner, budget), 2))) < 2:
            self.rejected[f"no other turn holds for {turns - 1}"] += 1
            return TOO_FAST + 0.5
        if not self.recipe.keep_dull and self._wins_outright(state, keys[0]):
            self.rejected["the key simply wins"] += 1
            return UNUSABLE
        self.accepted[state] = Sound(keys, keys[0], {})
        return ACCEPTED

    def _wins_outright(self, state: State, key: Turn) -> bool:
        study, start = self._study(state)
        return study.answers(start, key)
