"""An engine's answers to "win in N", for one that gives them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hive_model.core.rules import UNDERWAY
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.analysis.solving import is_key, solve_in
from hive_solver.audit.case import AuditCase, Record
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget

WinClaim = tuple[AuditCase, Puzzle, Solution]
QUESTIONS = 60
_NODES = 3000
"""A question that takes our own search more is not fair to ask."""


def questions(cases: Iterable[AuditCase], budget: Budget) -> Iterator[WinClaim]:
    """Yield questions with their true answers, about half of them wins."""
    left, engine = {"win": QUESTIONS // 2, "no-win": QUESTIONS // 2, "unknown": QUESTIONS}, None
    for number, case in enumerate(case for case in cases if _can_be_asked(case)):
        game = case.game
        engine = engine or native_engine(game)
        engine.limit_nodes(_NODES)
        player = game.players[number // 2 % len(game.players)]
        puzzle = Puzzle("claim", case.position, player, win_in=2 if number % 2 else 1)
        truth = solve_in(Session(game, engine, forgets=True), puzzle, budget)
        left[truth.verdict] -= 1
        if truth.verdict != "unknown" and left[truth.verdict] >= 0:
            yield case, puzzle, truth
        if max(left["win"], left["no-win"]) <= 0 or left["unknown"] <= 0 or number > 30 * QUESTIONS:
            return


def _can_be_asked(case: AuditCase) -> bool:
    """A turn begins, and no earlier position bears on the answer."""
    position = case.position
    return not case.state[UNDERWAY] and not position.is_finished and position.for_solving() is position


def false_claim(puzzle: Puzzle, truth: Solution, got: Record, budget: Budget) -> str | None:
    """Why the engine's answer is wrong, or None. `unknown` is never wrong."""
    verdict, right = (
        got.get("verdict"),
        f"a win in {truth.win_in}" if truth.verdict == "win" else f"no win within {puzzle.win_in}",
    )
    if verdict in (None, "unknown"):
        return None
    if verdict != truth.verdict or (verdict == "win" and got.get("win_in", truth.win_in) != truth.win_in):
        return f"{puzzle.player} has {right}, but the engine says {verdict} (win_in: {got.get('win_in')})"
    keys, session = got.get("keys"), Session(puzzle.game, "search")
    question = puzzle.position.ask(puzzle.player, truth.win_in or 0)
    for key in keys if truth.win_in and isinstance(keys, list) else ():
        if not is_key(session, question, list(map(str, key if isinstance(key, list) else [key])), budget):
            return f"{puzzle.player} has {right}, but {key} is no key"
    return None


def replayed(case: AuditCase, puzzle: Puzzle, budget: Budget) -> list[WinClaim]:
    truth = solve_in(Session(puzzle.game, "search"), puzzle, budget)
    return [] if truth.verdict == "unknown" else [(case, puzzle, truth)]
