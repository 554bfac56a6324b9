"""One attempt at a puzzle. What it finds depends only on the recipe and the attempt's number."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from hive_model.core.loading import is_writable
from hive_model.core.rules import MOVER, UNDERWAY, State, Turn
from hive_model.files.game import Position
from hive_model.files.puzzle import Puzzle
from hive_solver.compose.conditions import nearest_position
from hive_solver.compose.judge import NO_WIN, Judge, Sound
from hive_solver.compose.local_search import LocalSearch
from hive_solver.compose.played import play_game
from hive_solver.compose.recipe import Recipe
from hive_solver.compose.sources import is_guided
from hive_solver.compose.stipulations import judge_of
from hive_solver.compose.wide_judge import WideJudge
from hive_solver.engines.native.cooperation import HelpEngine
from hive_solver.engines.portfolio import native_engine
from hive_solver.positions import edits
from hive_solver.runtime.budget import Budget, LimitError

FORMAT = 1
"""Of what is written under `meta`."""
MOVES_PLAYED = 1_500
NODE_LIMITS_A_GAME, NODE_LIMITS_PLAYING = 1, 3
"""Looking through one game, and through all, stops after the work of this many hard positions."""


class Task(NamedTuple):
    recipe: Recipe
    number: int
    seconds: float


@dataclass
class Result:
    number: int
    rejected: Counter[str]
    """Why positions were thrown away."""
    puzzle: Puzzle | None = None
    ran_out: bool = False
    impossible: bool = False
    """No position meets the conditions."""


def judge_for(recipe: Recipe, seconds: float | None) -> Judge:
    return (WideJudge if is_guided(recipe) else judge_of)(recipe, seconds)


def prepare(recipe: Recipe, budget: Budget, jobs: int = 1) -> None:
    """Compile and learn what the attempts need, so that each worker finds it in the cache."""
    native_engine(recipe.game).prepare(budget)
    if recipe.stipulation == "help":
        HelpEngine(recipe.game).prepare(budget)
    if is_guided(recipe):
        from hive_solver.engines.guide.players import fixed_guide

        fixed_guide(recipe.game, budget, jobs)


def attempt(task: Task) -> Result:
    composer = _Composer(task)
    try:
        composer.run()
    except LimitError:
        composer.result.ran_out = not composer.judge.budget.remaining
    return composer.result


class _Composer:
    def __init__(self, task: Task) -> None:
        self.number, self.recipe, self.game = task.number, task.recipe, task.recipe.game
        prepare(task.recipe, Budget())  # in a worker that has no cache, this is not the attempt's time
        self.judge = judge_for(task.recipe, task.seconds)
        # Sets that share a seed must not share their games, or one would repeat the other's ideas.
        wishes = (self.recipe.win_in, self.recipe.source, self.recipe.player)
        self.random = Random(f"{self.recipe.seed}/{wishes}/{task.number}")
        self.result = Result(task.number, self.judge.rejected)

    def run(self) -> None:
        if isinstance(self.judge, WideJudge):
            from hive_solver.compose.guided_search import GuidedSearch

            search = GuidedSearch(self.judge, self.random)
            if found := search.run():
                self._publish(found.state, found.moves, {"changed_moves": found.changed})
            if search.scored or self.recipe.source == "played":
                return
            self.judge = judge_of(self.recipe, self.judge.budget.remaining)
            self.result.rejected = self.judge.rejected
        moves, state = self._best_played()
        if self.recipe.source != "composed" and state in self.judge.accepted:
            self._publish(state, moves)
        elif self.recipe.source != "played" and (first := self._first_position(state)):
            composed = LocalSearch(self.judge, self.random).run(first)
            if composed is not None and is_writable(self.game.interpreter, composed):
                self._publish(composed, None)
            elif composed is not None:
                self.result.rejected["no file can state it"] += 1

    def _best_played(self) -> tuple[Turn, State]:
        """The first position of played games that is accepted, or else the one that came closest."""
        judge, length = self.judge, 0
        best: tuple[Turn, State] = ((), self.game.rules.start)
        most = MOVES_PLAYED // 5 if self.recipe.source == "composed" else MOVES_PLAYED
        while length < most:
            record: list[tuple[Turn, State]] = []
            judge.unhelped.limit_nodes(judge.node_limit)
            for moves, state in play_game(self.game, judge.unhelped, self.random, judge.budget):
                # The first turns of a game may be long by rule; later, long turns only grow longer.
                if len(record) >= len(self.game.players) and judge.too_wide(state):
                    break
                record.append((moves, state))
            length += 1 + (len(record[-1][0]) if record else 0)
            # The end of a game first: that is where the wins are.
            began = judge.engine.nodes_visited
            for moves, state in reversed(record):
                if state[MOVER] in judge.conditions and self._promise(state) >= self._promise(best[1]):
                    best = moves, state
                if (
                    best[1] in judge.accepted
                    or judge.engine.nodes_visited > NODE_LIMITS_PLAYING * judge.node_limit
                ):
                    return best
                if judge.engine.nodes_visited > began + NODE_LIMITS_A_GAME * judge.node_limit:
                    break
        return best

    def _promise(self, state: State) -> float:
        """The position's score, or its nearness to the goal if that is higher."""
        if state[MOVER] not in self.judge.conditions:
            return 0
        return max(self.judge.score(state), NO_WIN + self.judge.closeness(state))

    def _first_position(self, hint: State) -> State | None:
        if self.judge.meets_conditions(hint):
            return hint
        for attacker, condition in sorted(self.judge.conditions.items(), key=lambda it: it[0] != hint[MOVER]):
            state = nearest_position(self.game, attacker, condition, hint, self.random, self.judge.budget)
            if state is not None:
                return edits.edited(self.game, state, {})
        self.result.impossible = True
        return None

    def _publish(self, state: State, moves: Turn | None, notes: dict[str, int] | None = None) -> None:
        game, sound, recipe = self.game, self.judge.accepted[state], self.recipe
        if moves and (reached := game.start.play(*game.rules.written(moves))).for_solving() is not reached:
            moves = None  # it was judged without its history, which would bar repetitions
        if moves is None and state[UNDERWAY]:
            return
        setup = Position(game, state) if moves is None else game.start
        source = "composed" if moves is None else "played"
        puzzle = sound_puzzle(recipe, setup, moves or (), state, sound)
        made = {"format": FORMAT, "recipe": recipe.digest, "attempt": self.number}
        self.result.puzzle = replace(
            puzzle, meta={"source": source, **(notes or {}), **puzzle.meta, "generator": made}
        )


def sound_puzzle(recipe: Recipe, setup: Position, moves: Turn, state: State, sound: Sound) -> Puzzle:
    """The puzzle in the state that the moves reach, with its answer and with what makes its key unique."""
    written, turns = recipe.game.rules.written, recipe.win_in
    answer = {"verdict": "saved"} if recipe.stipulation == "save" else {"verdict": "win", "win_in": turns}
    key: dict[str, Any] = {"start": "inside-turn" if state[UNDERWAY] else "turn", "unique": "turn"}
    if len(sound.keys) > 1:
        key |= {"unique": "essential", "essential": written(sound.keys[0])}
    return Puzzle(
        id="",
        setup=setup,
        moves=tuple(written(moves)),
        player=recipe.game.players[state[MOVER]],
        win_in=turns,
        stipulation=recipe.stipulation,
        expect=answer | {"keys": [written(key) for key in sound.keys]},
        meta={**sound.meta, "line": written(sound.line), "key": key},
    )
