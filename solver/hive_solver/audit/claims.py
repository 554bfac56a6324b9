"""An engine's answers to "win in N", for one that gives them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hive_model.puzzle import Puzzle
from hive_model.rules import UNDERWAY
from hive_solver.audit.case import Case, Record
from hive_solver.budget import Budget
from hive_solver.solve.engines import native_engine
from hive_solver.solve.puzzles import solve_on
from hive_solver.solve.solution import Solution, after_turn

Question = tuple[Case, Puzzle, Solution]
QUESTIONS = 60
_NODES = 3000
"""A question that takes our own search more is not fair to ask."""


def questions(cases: Iterable[Case], budget: Budget) -> Iterator[Question]:
    """About as many wins as not."""
    left, engine = {"win": QUESTIONS // 2, "no-win": QUESTIONS // 2, "unknown": QUESTIONS}, None
    for number, case in enumerate(
        case for case in cases if not case.state[UNDERWAY] and not case.position.winner
    ):
        game = case.game
        engine = engine or native_engine(game)
        engine.ration(_NODES)
        player = game.players[number // 2 % len(game.players)]
        puzzle = Puzzle("claim", case.position, player, win_in=2 if number % 2 else 1)
        truth = solve_on(engine, puzzle, budget)
        left[truth.verdict] -= 1
        if truth.verdict != "unknown" and left[truth.verdict] >= 0:
            yield case, puzzle, truth
        if max(left["win"], left["no-win"]) <= 0 or left["unknown"] <= 0 or number > 30 * QUESTIONS:
            return


def false_claim(puzzle: Puzzle, truth: Solution, got: Record, budget: Budget) -> str | None:
    """`unknown` is never false."""
    verdict, right = (
        got.get("verdict"),
        f"a win in {truth.win_in}" if truth.verdict == "win" else f"no win within {puzzle.win_in}",
    )
    if verdict in (None, "unknown"):
        return None
    if verdict != truth.verdict or (verdict == "win" and got.get("win_in", truth.win_in) != truth.win_in):
        return f"{puzzle.player} has {right}, but the engine says {verdict} (win_in: {got.get('win_in')})"
    keys = got.get("keys")
    for key in keys if truth.win_in and isinstance(keys, list) else ():
        after = after_turn(puzzle.position, list(map(str, key if isinstance(key, list) else [key])))
        attacker = puzzle.game.players.index(puzzle.player)
        if not (
            after and native_engine(puzzle.game).wins(after.state, attacker, (truth.win_in or 0) - 1, budget)
        ):
            return f"{puzzle.player} has {right}, but {key} is no key"
    return None


def replayed(case: Case, puzzle: Puzzle, budget: Budget) -> list[Question]:
    truth = solve_on(native_engine(puzzle.game), puzzle, budget)
    return [] if truth.verdict == "unknown" else [(case, puzzle, truth)]
