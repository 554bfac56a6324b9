"""Looking for a puzzle near the ends of the guide's games."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from random import Random
from typing import NamedTuple

from hive_model.core.board import set_of
from hive_model.core.rules import MOVER, Move, State, Turn
from hive_solver.compose.guided import Temperament, guided_game, temperaments
from hive_solver.compose.judge import ACCEPTED, NO_WIN
from hive_solver.compose.points import Played, points_within
from hive_solver.compose.wide_judge import WideJudge
from hive_solver.positions.shrinking import shrink

GAMES, NODES, SCORES = 1_000, 10_000_000, 2_000
"""An attempt ends after so many games, so much search, or so many positions scored."""
REPEATS = 10
"""More games between the same players, once one of theirs could be used."""
TURNS_VARIED = 14
LAST_MOVES, EARLY_CHANGES = 7, 0.7
"""Until there is a key only the last moves are changed, and after that also the earlier, this often."""
LONGEST_TURN = 8
"""A longer one can look narrow on a crowded board, but takes long to settle."""
CHANGES_FOR_THE_CONDITIONS = 150
SIDEWAYS = 0.05
"""The share of changes that are scored though they remove no cook."""
IDLE_STEPS = (60, 700, 700, 700, 150)
"""Changes that are tried after the score last rose, by the number of keys. With a few, most are cheap."""


class Found(NamedTuple):
    moves: Turn
    state: State
    changed: int
    """How many of the moves are not the guide's."""


class GuidedSearch:
    def __init__(self, judge: WideJudge, random: Random) -> None:
        self._judge, self._game, self._random = judge, judge.game, random
        self._moves, self.scored = judge.engine.moves, 0

    def run(self) -> Found | None:
        judge, random, seats, repeats = self._judge, self._random, list[Temperament](), 0
        for _ in range(GAMES):
            judge.budget.check()
            seats, scored = seats if repeats else temperaments(self._game, random), self.scored
            record, winners = guided_game(self._game, seats, random)
            own = [index for index, played in enumerate(record) if played.state[MOVER] in winners]
            if len(own) >= judge.recipe.win_in and (
                found := self._look(record[: own[-judge.recipe.win_in] + 1])
            ):
                return found
            if self._is_spent():
                break
            repeats = REPEATS if self.scored > scored and not repeats else max(0, repeats - 1)
        return None

    def _is_spent(self) -> bool:
        return self._judge.nodes_visited > NODES or self.scored > SCORES

    def _score(self, state: State) -> float:
        self.scored += 1
        return self._judge.score(state)

    def _look(self, record: list[Played]) -> Found | None:
        """In the record's last turn, which is the one from which the winner took the turns that are asked."""
        judge, base = self._judge, record[-TURNS_VARIED:][0]
        if record[-1].state[MOVER] not in judge.conditions or len(record[-1].turn) > LONGEST_TURN:
            return None
        luck = self._random.random()
        for point in points_within(self._game.interpreter, record[-1], 1):
            if judge.too_wide(point.state) or luck > judge.cheapness(point.state):
                break
            if not (found := self._conditioned(base.state, point.moves[len(base.earlier) :], point.state)):
                break
            self.scored += 1
            judge.begin(found[1])
            if judge.needs_a_move(found[1]):
                return self._varied(base, point.moves[len(base.earlier) :], *found)
        return None

    def _conditioned(self, start: State, played: Turn, state: State) -> tuple[Turn, State] | None:
        """The moves as they are or with one of them changed, if that meets the conditions."""
        moves, reached = played, state
        for _ in range(CHANGES_FOR_THE_CONDITIONS if played else 1):
            if self._judge.meets_conditions(reached) and reached[MOVER] == state[MOVER]:
                return moves, reached
            moves = played and self._changed(start, played, [])
            reached = self._replayed(start, moves) or state
        return None

    def _varied(self, base: Played, played: Turn, moves: Turn, state: State) -> Found | None:
        """Local search over the game's moves, which keeps the position reachable."""
        judge, idle = self._judge, 0
        while judge.score(state) != ACCEPTED:
            idle += 1
            patience = IDLE_STEPS[min(len(judge.likely_keys(state)), len(IDLE_STEPS) - 1)]
            if idle > patience or judge.score(state) < NO_WIN or not moves or self._is_spent():
                return None
            other = self._changed(base.state, moves, judge.likely_keys(state))
            reached = self._replayed(base.state, other)
            if not reached or reached == state or reached[MOVER] != state[MOVER]:
                continue
            is_worth_scoring = self._random.random() < SIDEWAYS or judge.is_promising(state, reached)
            if is_worth_scoring and self._score(reached) >= judge.score(state):
                idle *= judge.score(reached) == judge.score(state)
                moves, state = other, reached

        def restorations(own: Turn) -> Iterator[Turn]:
            return ((*own[:i], move, *own[i + 1 :]) for i, move in enumerate(played) if own[i] != move)

        def is_accepted(own: Turn) -> bool:
            reached = self._replayed(base.state, own)
            return reached is not None and judge.score(reached) == ACCEPTED

        moves = shrink(moves, restorations, is_accepted)
        changed = sum(one != other for one, other in zip(moves, played, strict=True))
        return Found(base.earlier + moves, reduce(self._game.interpreter.play, moves, base.state), changed)

    def _changed(self, start: State, moves: Turn, keys: list[Turn]) -> Turn:
        """One move replaced by another that is legal there: most often of the same kind, and near a key."""
        kinds, random = self._game.rules.kinds, self._random
        named = [i for i, move in enumerate(moves) if move.sites] or [0]
        index = random.choice(named if keys and random.random() < EARLY_CHANGES else named[-LAST_MOVES:])
        legal = self._moves.legal_moves(self._moves.replayed(start, moves[:index]) or start)
        choices: list[Move] = [
            m for m in legal if kinds[m.kind].ends_turn == kinds[moves[index].kind].ends_turn
        ]
        if random.random() < 0.6:
            choices = [move for move in choices if move.kind == moves[index].kind]
        if keys and random.random() < 0.6:
            near = set_of(site for move in random.choice(keys) for site in move.sites[-1:])
            near |= self._game.rules.board.neighbours.reach(near, 0) if random.random() < 0.6 else 0
            choices = [move for move in choices if move.sites and near >> move.sites[-1] & 1] or choices
        return (*moves[:index], random.choice(choices), *moves[index + 1 :])

    def _replayed(self, state: State, moves: Turn) -> State | None:
        reached = self._moves.replayed(state, moves)
        return reached if reached and self._moves.winners(reached) is None else None
