"""Local search for a puzzle: reach the right length, remove the cooks, then remove idle pieces."""

from __future__ import annotations

from random import Random

from hive_model.core.rules import State
from hive_solver.analysis.study import skipped
from hive_solver.compose.judge import ACCEPTED, COOKED, NO_WIN, SOUND, TOO_FAST, Judge
from hive_solver.compose.played import turn_width
from hive_solver.positions import edits
from hive_solver.positions.shrinking import shrink

STEPS, IDLE_STEPS = 1_500, 250
"""The most changes tried: in all, and since the score last rose."""
NODE_LIMITS = 20
"""The search stops after the work of this many hard positions."""
WIDTHS = (2e4, 5e4, 2e5)
"""Each search draws one, and keeps to positions with about that many ways to play a turn and a reply."""
LOOKS = 6
"""Changes compared by their distance from the goal, while the length of the win is wrong."""


class LocalSearch:
    def __init__(self, judge: Judge, random: Random) -> None:
        self._judge, self._game, self._random = judge, judge.game, random
        self._widest = random.choice(WIDTHS)

    def run(self, state: State) -> State | None:
        judge = self._judge
        most_work = judge.engine.nodes_visited + NODE_LIMITS * judge.node_limit
        state = self._narrowed(state)
        last_gain = 0
        for step in range(STEPS):
            if judge.engine.nodes_visited > most_work or step > last_gain + IDLE_STEPS:
                break
            if judge.score(state) == ACCEPTED:
                stripped = self._stripped(state)
                if judge.score(stripped) == ACCEPTED:
                    return stripped
                # What made it look good did no work. Go on from the bare bones, or failing that give up.
                if judge.score(stripped) < SOUND:
                    break
                state = stripped
            changed = self._changed(state)
            if changed is not None and self._is_better(state, changed):
                last_gain = step if judge.score(changed) > judge.score(state) else last_gain
                state = changed
        return None

    def _narrowed(self, state: State) -> State:
        """Remove material until turns have few forms, which makes keys quick to find and often unique."""
        while (width := self._width(state)) > self._widest:
            smaller = filter(None, (self._edited(state, edit) for edit in edits.removals(self._game, state)))
            choices = [s for s in smaller if self._width(s) < 0.8 * width and self._has_play(s)]
            if not choices:
                self._widest = width
                break
            state = self._random.choice(choices)
        return state

    def _sides(self, state: State) -> list[State]:
        """The states at the start of the attacker's turn and, unless it wins in 1, of the next two turns."""
        if self._judge.recipe.win_in == 1:
            return [state]
        reply = skipped(self._game, state)
        return [state, reply, skipped(self._game, reply)]

    def _width(self, state: State) -> float:
        first, *later = (turn_width(self._game, self._judge.engine, side) for side in self._sides(state))
        return first * max(1, sum(later) / 2)

    def _has_play(self, state: State) -> bool:
        return all(len(self._judge.engine.legal_moves(side)) > 1 for side in self._sides(state))

    def _changed(self, state: State) -> State | None:
        score = self._judge.score(state)
        wrong_length = NO_WIN <= score < COOKED
        looks = self._random.choice((1, LOOKS)) if wrong_length else 1
        changes = (
            self._edited(state, edits.random_edit(self._game, state, self._random)) for _ in range(looks)
        )
        sign = 1 if score < TOO_FAST else -1
        return min(filter(None, changes), key=lambda changed: sign * self._distance(changed), default=None)

    def _is_better(self, state: State, changed: State) -> bool:
        """Whether to accept a change. On a tie, added material is mostly refused unless there are cooks."""
        judge, score = self._judge, self._judge.score(state)
        if self._width(changed) > 1.2 * self._widest or not judge.is_promising(state, changed):
            return False
        if judge.score(changed) != score:
            return judge.score(changed) > score
        return (
            COOKED <= score < SOUND
            or self._weight(changed) <= self._weight(state)
            or self._random.random() < 0.2
        )

    def _stripped(self, state: State) -> State:
        """Remove everything that the key does not need to stay the only one."""
        key = self._judge.accepted[state].keys[0]
        return shrink(
            state,
            lambda own: (self._edited(own, edit) for edit in edits.removals(self._game, own)),
            lambda smaller: self._judge.has_only_key(smaller, key),
        )

    def _edited(self, state: State, edit: edits.Edit) -> State | None:
        changed = edits.edited(self._game, state, edit)
        return changed if changed and changed != state and self._judge.meets_conditions(changed) else None

    def _distance(self, state: State) -> float:
        return 1 / self._judge.closeness(state)

    def _weight(self, state: State) -> int:
        variables = zip(self._game.rules.variables, state, strict=True)
        return sum(
            value.bit_count() if v.symbol else value
            for v, value in variables
            if v.symbol or v.type == "count"
        )
