"""The work that takes time: analysing, choosing the program's turn, reviewing and proving."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hive_model.core import limits
from hive_model.files.game import Game, Position
from hive_solver.analysis.analyse import analyses
from hive_solver.analysis.review import DEFAULT_SECONDS, TurnReview, forced_from, has_estimate, reviews
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution
from hive_solver.board.asking import Asked
from hive_solver.board.lane import Work
from hive_solver.board.views import move_view
from hive_solver.positions.plausible import plausible_turn
from hive_solver.render.lines import numbered
from hive_solver.runtime.budget import Budget, LimitError

ANALYSIS_SECONDS = 60.0
PROOF_SECONDS = 300.0
STRENGTHS = {"casual": 0.0, "steady": 0.3, "strong": 3.0}
"""The seconds that the program thinks for. With none it takes what it can see in one move."""
REVIEW_SECONDS = {"quick": 0.3, "normal": DEFAULT_SECONDS, "deep": 6.0}

SessionOf = Callable[[Game], Session]


def analysis(asked: Asked) -> Work:
    position = asked.path[-1]

    def work(session_of: SessionOf, budget: Budget) -> Iterator[dict[str, Any]]:
        session = session_of(position.for_solving().game)
        for found in analyses(position, session=session, budget=Budget(ANALYSIS_SECONDS, budget)):
            yield found.to_dict() | {
                "estimate": found.estimate if has_estimate(found) else None,
                "best": [move_view(position.game, position.parse_move(move)) for move in found.best or ()],
                "numbered": " ".join(numbered(position, found.line, position.to_move)),
            }

    return work


def reply(asked: Asked) -> Work:
    position = asked.path[-1]
    seconds = STRENGTHS[asked["strength"].choice(STRENGTHS, "a strength")]

    def work(session_of: SessionOf, budget: Budget) -> Iterator[dict[str, Any]]:
        yield {
            "turn": _thought_out(position, seconds, session_of, budget) if seconds else _glanced_at(position)
        }

    return work


def _glanced_at(position: Position) -> list[str]:
    return position.game.rules.written(plausible_turn(position.game.interpreter, position.state))


def _thought_out(position: Position, seconds: float, session_of: SessionOf, budget: Budget) -> list[str]:
    session = session_of(position.for_solving().game)
    session.guide.prepare(budget)
    (found,) = deque(analyses(position, session=session, budget=Budget(seconds, budget)), 1)
    return found.best or []


def review(asked: Asked) -> Work:
    """Yields each turn, with the count of the moves before it, and at last where the result was forced."""
    puzzle = asked.puzzle
    seconds = REVIEW_SECONDS[asked["depth"].choice(REVIEW_SECONDS, "a depth")]

    def work(session_of: SessionOf, budget: Budget) -> Iterator[dict[str, Any]]:
        turns, moves_before = list[TurnReview](), len(puzzle.moves)
        for turn in reviews(puzzle, session_of, seconds, budget):
            turns.insert(0, turn)
            moves_before -= len(turn.played)
            yield turn.to_dict() | {"after": moves_before}
        first = forced_from(turns, puzzle.position)
        yield {"forced": first and first.turn}

    return work


def proof(asked: Asked) -> Work:
    """The page says how fast a win it has seen. That only says when to stop looking."""
    puzzle, within = asked.puzzle, asked["within"].integer(0, limits.TURNS)

    def work(session_of: SessionOf, budget: Budget) -> Iterator[dict[str, Any]]:
        from hive_solver.analysis.proof.writing import write_proof

        session = session_of(puzzle.game)
        for found in analyses(puzzle, session=session, budget=Budget(ANALYSIS_SECONDS, budget)):
            if found.within is not None and found.within <= within:
                break
        if found.winner is None or found.within is None:
            raise LimitError("no win is proved here, so there is no proof to save")
        safe = found.safe[found.winner]
        solution = Solution(
            puzzle.id, "win", found.winner, found.within, safe, least=safe >= found.within - 1
        )
        with TemporaryDirectory() as folder:
            path, won = Path(folder, "proof"), replace(puzzle, player=found.winner, win_in=found.within)
            claim = write_proof(won, solution, path, session=session, budget=Budget(PROOF_SECONDS, budget))
            yield {"name": "position.proof.json", "text": path.read_text("utf-8"), "claim": claim}

    return work
