"""The speed of `review` and of `serve`: python bench/board.py [review] [blunders] [board]

`board` needs Chromium. Each part first warms the cache, so that compiling is not measured.
"""

import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from hive_model import load_puzzle, load_puzzles
from hive_solver import review_game, solve_puzzle
from hive_solver.analysis.analyse import analyse

ROOT = Path(__file__).parent.parent
CORES = os.cpu_count() or 1
LONG_GAME = ROOT / "bench" / "games" / "bees-and-wasps-30-turns.txt"
GAMES = ROOT / "tests" / "cases" / "queen-bee-games.jsonl"
SECONDS_BETWEEN_MOVES = 0.5

# Clicks a move's sites and its button, and times what the page shows after the last click.
TIMED_MOVE = """async ([move, sites]) => {
  const part = (id) => document.getElementById(id);
  const count = part("moves").children.length;
  let began;
  const click = (element) => {
    began = performance.now();
    element.dispatchEvent(new MouseEvent("click"));
  };
  const when = async (holds) => {
    do await new Promise(requestAnimationFrame); while (!holds() && performance.now() - began < 5000);
    return (performance.now() - began) / 1000;
  };
  for (const site of sites) click(document.querySelector(`[data-site="${site}"]`));
  [...part("choices").querySelectorAll("button")].filter((one) => one.textContent === move).forEach(click);
  const shown = await when(() => part("moves").children.length > count);
  return [shown, await when(() => part("best").textContent), await when(() => part("chances").textContent)];
}"""


def review():
    game = load_puzzle(LONG_GAME)
    analyse(game.setup, timeout=15, jobs=CORES)
    began = time.monotonic()
    ran = subprocess.run(
        [sys.executable, "-m", "hive_solver.cli", "review", LONG_GAME, "--json"],
        capture_output=True,
        check=True,
    )
    turns = [json.loads(line) for line in ran.stdout.splitlines()]
    marked, proved = (sum(bool(turn[field]) for turn in turns) for field in ("mark", "winner"))
    print(f"review: {len(turns)} turns in {time.monotonic() - began:.1f} s (target 60)")
    print(f"  {marked} marked, {proved} with a proved win")


def blunders():
    for game in load_puzzles(GAMES):
        number, winner = game.meta["blunder"], game.meta["winner"]
        turn = review_game(game, timeout=1, jobs=CORES)[number - 1]
        better = replace(game, moves=(*game.moves[: number - 1], *turn.best), player=winner, win_in=6)
        holds = solve_puzzle(better).verdict == "no-win"
        print(f"{game.id}: turn {number} is {turn.mark}, proved {turn.proved}; best holds for 6: {holds}")


def board():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for game in (load_puzzle(LONG_GAME), next(load_puzzles(GAMES))):
            analyse(game.setup, timeout=15, jobs=CORES)
            _play_through(browser.new_page(), game)


def _play_through(page, game):
    import psutil

    command = [
        sys.executable,
        "-m",
        "hive_solver.cli",
        "serve",
        game.game.name,
        "--port",
        "0",
        "--no-open",
        "--json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            page.goto(json.loads(server.stdout.readline())["url"])
            page.locator(".chance").first.wait_for(timeout=120_000)
            times, memory = [], []
            names = game.game.rules.board.names
            for move in game.moves[:-1]:
                sites = [names[site] for site in game.game.notation.readings(move)[0].sites]
                time.sleep(SECONDS_BETWEEN_MOVES)
                times.append(page.evaluate(TIMED_MOVE, [move, sites]))
                memory.append(psutil.Process(server.pid).memory_info().rss >> 20)
            page.click("#first")
            time.sleep(SECONDS_BETWEEN_MOVES)
        finally:
            began = time.monotonic()
            server.send_signal(signal.SIGINT)
    print(f"{game.game.name}, {len(times)} moves, each played while the last search runs")
    for name, column in zip(
        ("move shown (target 0.1)", "best turn (target 0.5)", "chances"),
        zip(*times, strict=True),
        strict=True,
    ):
        print(f"  {name}: median {statistics.median(column):.3f} s, worst {max(column):.3f} s")
    print(f"  memory: {memory[len(memory) // 2]} MB half way, at most {max(memory)} MB")
    print(f"  Ctrl-C: {time.monotonic() - began:.2f} s (target 1)")


if __name__ == "__main__":
    for part in (review, blunders, board):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
