"""OpenSpiel beside the product: equal move counts, an audit, and the times of both.

Its games are C++, called here from Python for each position; its alpha-beta search is written in Python.
"""

import subprocess
import sys
import time
from pathlib import Path

from open_spiel.python.algorithms.minimax import alpha_beta_search
from spiel.adapter import start

from hive_model import Puzzle, load_game
from hive_solver import perft, solve_puzzle

COUNTS = [
    ("hex", {"size": 3}, 9),
    ("hex", {"size": 5}, 5),
    ("connect-four", {}, 8),
    ("breakthrough", {}, 5),
    ("english-draughts", {}, 8),
]
THEIR_READINGS = {"english-draughts": ["--option", "quiet_moves=40", "--option", "progress=capture"]}
SEARCHES = [
    ("hex", {"size": 4}, 5),
    ("connect-four", {"columns": 6, "rows": 6, "connect": 3}, 5),
    ("breakthrough", {"columns": 2, "rows": 6}, 8),
]


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def their_count(state, depth):
    actions = state.legal_actions()
    return (
        len(actions) if depth == 1 else sum(their_count(state.child(action), depth - 1) for action in actions)
    )


def compare(job, name, options, ours, theirs):
    ours()  # compiles
    (our_answer, our_time), (their_answer, their_time) = timed(ours), timed(theirs)
    assert our_answer == their_answer, (name, our_answer, their_answer)
    shown = " ".join([name, *(f"{key}={value}" for key, value in options.items())])
    print(
        f"| {job} | {shown} | {our_answer} "
        f"| {our_time:.4f} | {their_time:.2f} | {their_time / our_time:.0f} |",
        flush=True,
    )


def count(name, options, depth):
    position = load_game(name, options).start
    compare(
        f"perft {depth}",
        name,
        options,
        lambda: perft(position, depth),
        lambda: their_count(start(name, options), depth),
    )


def search(name, options, turns):
    game, state = load_game(name, options), start(name, options)
    puzzle = Puzzle(name, game.start, game.players[0], win_in=turns)

    def theirs():
        value, _ = alpha_beta_search(state.get_game(), state, lambda _: 0, 2 * turns - 1, 0)
        return "win" if value > 0 else "no-win"

    compare(f"win in {turns}", name, options, lambda: solve_puzzle(puzzle).verdict, theirs)


if __name__ == "__main__":
    print(
        "| job | game | both give | hive-solve, s | OpenSpiel, s | times faster |\n|---|---|---|---|---|---|"
    )
    for case in COUNTS:
        count(*case)
    for case in SEARCHES:
        search(*case)
    print()
    for game_name in ("hex", "connect-four", "breakthrough", "english-draughts"):
        adapter = [sys.executable, Path(__file__).parent / "spiel" / "adapter.py"]
        audit = [
            sys.executable,
            "-m",
            "hive_solver.cli",
            "audit",
            "--game",
            game_name,
            *THEIR_READINGS.get(game_name, []),
            "--reachable-only",
            "--",
            *adapter,
        ]
        ran = subprocess.run(audit, capture_output=True, text=True)
        print(f"audit of {game_name}: exit {ran.returncode}; {ran.stdout.strip().splitlines()[-1]}")
