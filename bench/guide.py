"""The guide on Bees and Wasps, from an empty cache. Arguments choose among the parts after the learning."""

import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from speed import CASES, PROGRAM, timed

from hive_model import load_game, load_puzzles
from hive_solver import analyse
from hive_solver.engines.guide.guide import Guide, Worker
from hive_solver.engines.guide.kernels.protocol import RANDOM
from hive_solver.engines.native.kernels.protocol import WORK_LEFT
from hive_solver.positions.playouts import playout
from hive_solver.runtime.budget import Budget

START = '{"game": "bees-and-wasps"}'
TARGETS = {"midgame": 22, "raids": 14}


def opening(folder):
    proof = folder / "start.proof.json"
    command = [*PROGRAM, "analyse", "-", "--timeout", 180, "--proof", proof, "--json"]
    seconds, megabytes, out = timed(command, START)
    found = json.loads(out)
    checking, _, said = timed([*PROGRAM, "check", proof])
    print(f"the start: {found['winner']} within {found['within']} (target: 7), least: {found['least']}")
    print(
        f"  analysis {found['seconds']:.0f} s, with proof {seconds:.0f} s (target: 300), {megabytes:.0f} MB"
    )
    print(f"  check {checking:.0f} s: {said.splitlines()[0]}")
    print(f"  {Guide(load_game('bees-and-wasps'), Budget()).rounds} rounds of learning", flush=True)


def cases(name):
    _, megabytes, out = timed([*PROGRAM, "analyse", CASES / f"bees-and-wasps-{name}.jsonl", "--json"])
    answers = [json.loads(line) for line in out.splitlines()]
    wins = [f"{a['id'][-2:]}:{a['winner']}{a['within']}" for a in answers if a["winner"]]
    slowest = max(answer["seconds"] for answer in answers)
    print(
        f"{name}: {len(wins)} of {len(answers)} (target: {TARGETS[name]}), "
        f"slowest {slowest:.1f} s, {megabytes:.0f} MB"
    )
    print(" ", *wins, flush=True)


def keeping():
    """Each turn is analysed anew, and the defender moves at random."""
    rng, kept, games = random.Random(0), 0, 0
    for puzzle in list(load_puzzles(CASES / "bees-and-wasps-midgame.jsonl"))[1::3]:
        position, winner = puzzle.position, analyse(puzzle, timeout=1, jobs=2).winner
        while winner and not position.is_finished:
            if position.to_move != winner:
                position = position.play(rng.choice(position.legal_moves))
            elif (found := analyse(position, timeout=1, jobs=2)).winner == winner:
                position = position.play(*found.best)
            else:
                break
        games, kept = games + bool(winner), kept + bool(winner and position.winner == winner)
    print(f"playing best at 1 s a turn: {kept} of {games} proved wins stay proved to the end", flush=True)


def playouts():
    game, rng = load_game("bees-and-wasps"), random.Random(0)
    began = time.perf_counter()
    games = (playout(game.interpreter, game.rules.start, lambda _, m: rng.choice(m), 400) for _ in range(60))
    interpreted = sum(1 for moves in games for _ in moves) / (time.perf_counter() - began)
    guide = Guide(game, Budget())
    worker, start, play = (
        Worker(guide),
        guide.layout.pack(game.rules.start),
        guide.program.function("random_playout", 4),
    )
    worker.job.words[RANDOM], began = 1, time.perf_counter()
    for _ in range(20_000):
        play(worker.job.address, start, 400, worker.arena.address)
    compiled = -worker.job.words[WORK_LEFT] / (time.perf_counter() - began)
    print(f"random moves a second: {compiled:,.0f} in machine code, {interpreted:,.0f} in Python", end="")
    print(f": {compiled / interpreted:.0f} times (target: 100)", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HIVE_SOLVE_CACHE"] = scratch
        opening(Path(scratch))
        for part in sys.argv[1:] or [*TARGETS, "keeping", "playouts"]:
            cases(part) if part in TARGETS else {"keeping": keeping, "playouts": playouts}[part]()
