"""`analyse` against OpenSpiel's C++ Monte Carlo tree search, on one thread each and at equal time a move.

Then self-play shows how well `estimate` predicts results. Arguments: seconds of learning, and games.
"""

import os
import random
import sys
import tempfile
import time
from collections import defaultdict, deque

import pyspiel
from spiel.adapter import actions, start

from hive_model import load_game
from hive_solver.analysis.analyse import analyses
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget

GAMES = {"connect-four": {}, "hex": {"size": 7}, "breakthrough": {}}
SECONDS_A_MOVE, SECONDS_IN_SELF_PLAY = 0.05, 0.004
RANDOM_MOVES, SELF_PLAY_GAMES = 2, 60


def simulations_in_time(state):
    """Its bot takes a count and no deadline, so the count is measured, and kept up to date in play."""
    began = time.perf_counter()
    bot(state, 2000, 0).step(state)
    return 2000 * SECONDS_A_MOVE / (time.perf_counter() - began)


def bot(state, simulations, seed):
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(state.get_game(), rollouts, 2**0.5, int(simulations), 1000, True, seed, False)


def match(name, session, number, clocks):
    """Our score. Each random opening is played from both sides."""
    game, rng, state = session.game, random.Random(number // 2), start(name, GAMES[name])
    position, ours, simulations = game.start, game.players[number % 2], simulations_in_time(state)
    while not state.is_terminal():
        legal, began, mover = actions(name, state), time.perf_counter(), position.to_move == ours
        if len(state.history()) < RANDOM_MOVES:
            move = rng.choice(sorted(legal))
        elif mover:
            [move] = deque(analyses(position, session=session, budget=Budget(SECONDS_A_MOVE)), 1)[0].best
        else:
            action = bot(state, simulations, number).step(state)
            move = next(move for move in legal if legal[move] == action)
            simulations *= min(1.5, SECONDS_A_MOVE / (time.perf_counter() - began))
            simulations = min(simulations, 1e6)
        clocks[mover].append(time.perf_counter() - began)
        position = position.play(move)
        state.apply_action(legal[move])
    return 0.5 if position.winner is None else float(position.winner == ours)


def calibration(session):
    """The first player's estimated chance before each turn, with the result of that game."""
    game, rng, pairs = session.game, random.Random(0), []
    for _ in range(SELF_PLAY_GAMES):
        position, chances = game.start, []
        for _ in range(2 * RANDOM_MOVES):
            position = position.play(rng.choice(position.legal_moves))
        while position.legal_moves:
            advice = session.guide.advise(position.state, Budget(SECONDS_IN_SELF_PLAY))
            chances.append(0.5 + (advice.chances[0] - advice.chances[1]) / 2)
            position = position.play(*game.rules.written(advice.line[0]))
        result = 0.5 if position.winner is None else float(position.winner == game.players[0])
        pairs += [(chance, result) for chance in chances]
    bins = defaultdict(list)
    for chance, result in pairs:
        bins[min(4, int(5 * chance))].append(result)
    brier = sum((chance - result) ** 2 for chance, result in pairs) / len(pairs)
    return f"{brier:.2f} | " + ", ".join(f"{sum(own) / len(own):.0%}" for _, own in sorted(bins.items()))


if __name__ == "__main__":
    learning, games = map(int, sys.argv[1:] or (60, 40))
    print("| game | rounds | score (target: 70%) | ms: ours, theirs | Brier | won, by fifths of estimate |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HIVE_SOLVE_CACHE"] = scratch
        for game_name, options in GAMES.items():
            rules = load_game(game_name, options)
            Session(rules, jobs=2).guide.learn(Budget(learning))
            player, times = Session(rules), defaultdict(list)
            deque(analyses(rules.start, session=player, budget=Budget(5)), 0)  # compiles
            score = sum(match(game_name, player, number, times) for number in range(games))
            means = ", ".join(f"{1000 * sum(times[side]) / len(times[side]):.0f}" for side in (True, False))
            rounds = player.guide.rounds
            print(
                f"| {game_name} | {rounds} | {score:g} of {games} | {means} | {calibration(player)} |",
                flush=True,
            )
