"""Playouts by weak players, as a source of positions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from hive_model.core.question import Question
from hive_model.core.rules import MOVER, UNDERWAY, Move, State, Turn
from hive_model.files.game import Game
from hive_solver.engines.protocol import Engine
from hive_solver.positions.nearness import goal_distance
from hive_solver.positions.playouts import playout
from hive_solver.runtime.budget import Budget

MOST_MOVES = 400
LONGEST_TURN_WEIGHED = 20
LOOKS = (1, 1, 2, 4, 8, 24)
"""How many moves a player compares before choosing. Each player of each game draws one of these."""
SECOND_THOUGHTS = 6
"""How often a move that loses at once is taken back."""


def play_game(game: Game, engine: Engine, random: Random, budget: Budget) -> Iterator[tuple[Turn, State]]:
    """Yield the state at the start of each turn of one game, with the moves that reach it."""
    interpreter, looks = game.interpreter, [random.choice(LOOKS) for _ in game.players]

    def policy(state: State, moves: list[Move]) -> Move:
        mover = state[MOVER]
        for _ in range(SECOND_THOUGHTS):
            move, after = _choose(game, state, random.sample(moves, min(looks[mover], len(moves))))
            # With long turns, asking whether a move loses at once costs as much as a puzzle does.
            if game.rules.has_long_turns or game.rules.are_allies(after[MOVER], mover):
                break
            if not engine.wins(Question(interpreter, after, after[MOVER], 1), budget):
                break
            moves = [other for other in moves if other != move] or moves
        return move

    played: Turn = ()
    seen = {game.rules.start}
    legal_moves = lru_cache(maxsize=1)(lambda state: sorted(engine.legal_moves(state)))
    if legal_moves(game.rules.start):
        yield played, game.rules.start
    for move, state in playout(interpreter, game.rules.start, policy, MOST_MOVES - 1, legal_moves):
        budget.check()
        if game.rules.repetition and not state[UNDERWAY] and state in seen:
            return
        played += (move,)
        seen.add(state)
        if not state[UNDERWAY] and legal_moves(state):
            yield played, state


def turn_width(game: Game, engine: Engine, state: State) -> float:
    """A rough count of the ways to play this turn, from the branching down one line and ignoring order."""
    kinds, width = game.rules.kinds, 1.0
    if not game.rules.has_long_turns:
        return width
    for length in range(1, LONGEST_TURN_WEIGHED):
        moves = [move for move in sorted(engine.legal_moves(state)) if not kinds[move.kind].ends_turn]
        if not moves:
            break
        width *= max(1, len(moves) / length)
        commonest = Counter(move.kind for move in moves).most_common(1)[0][0]
        # A line that ends the game early would hide the turn's width.
        ranked = sorted(moves, key=lambda move: move.kind != commonest)
        onward = (game.interpreter.play(state, move) for move in ranked)
        if not (state := next((after for after in onward if not game.interpreter.is_finished(after)), ())):
            break
    return width


def _choose(game: Game, state: State, moves: list[Move]) -> tuple[Move, State]:
    """The move that most improves the mover's distance to the goal over the nearest rival's."""
    interpreter, mover = game.interpreter, state[MOVER]
    results = [(move, interpreter.play(state, move)) for move in moves]
    if len(results) == 1:
        return results[0]
    rivals = [player for player in range(len(game.players)) if not game.rules.are_allies(player, mover)]

    def lead(after: State) -> float:
        distances = [goal_distance(interpreter, after, player) for player in range(len(game.players))]
        return min(map(distances.__getitem__, rivals)) - distances[mover]

    return max(results, key=lambda result: lead(result[1]))
