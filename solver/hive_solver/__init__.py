"""The solvers of hive-solve."""

from typing import TYPE_CHECKING

from hive_model.exports import on_first_use

if TYPE_CHECKING:
    from hive_solver.analysis.analyse import Analysis, analyse
    from hive_solver.analysis.batch import solve as solve_puzzle
    from hive_solver.analysis.outcome import Outcome
    from hive_solver.analysis.outcome import outcome as find_outcome
    from hive_solver.analysis.perft import perft
    from hive_solver.analysis.review import TurnReview
    from hive_solver.analysis.review import review as review_game
    from hive_solver.analysis.solution import Solution
    from hive_solver.audit.auditor import Audit, AuditFinding, assert_plays, audit_engine
    from hive_solver.balance.figures import Balance
    from hive_solver.balance.measuring import balance as measure_balance
    from hive_solver.compose.generator import generate as generate_puzzles
    from hive_solver.compose.recipe import Recipe
    from hive_solver.render.svg import draw as draw_svg
    from hive_solver.render.text import draw as draw_text
    from hive_solver.runtime.budget import LimitError
    from hive_solver.verify.differences import Difference, diff_games
    from hive_solver.verify.findings import Finding
    from hive_solver.verify.reaching import Reachability, reach_position
    from hive_solver.verify.verification import verify_game

_HOMES = {
    "Analysis": "analysis.analyse:Analysis",
    "Audit": "audit.auditor:Audit",
    "AuditFinding": "audit.auditor:AuditFinding",
    "Balance": "balance.figures:Balance",
    "Difference": "verify.differences:Difference",
    "Finding": "verify.findings:Finding",
    "LimitError": "runtime.budget:LimitError",
    "Outcome": "analysis.outcome:Outcome",
    "Reachability": "verify.reaching:Reachability",
    "Recipe": "compose.recipe:Recipe",
    "Solution": "analysis.solution:Solution",
    "analyse": "analysis.analyse:analyse",
    "TurnReview": "analysis.review:TurnReview",
    "assert_plays": "audit.auditor:assert_plays",
    "audit_engine": "audit.auditor:audit_engine",
    "diff_games": "verify.differences:diff_games",
    "draw_svg": "render.svg:draw",
    "draw_text": "render.text:draw",
    "find_outcome": "analysis.outcome:outcome",
    "generate_puzzles": "compose.generator:generate",
    "measure_balance": "balance.measuring:balance",
    "perft": "analysis.perft:perft",
    "reach_position": "verify.reaching:reach_position",
    "review_game": "analysis.review:review",
    "solve_puzzle": "analysis.batch:solve",
    "verify_game": "verify.verification:verify_game",
}

__all__ = [
    "Analysis",
    "Audit",
    "AuditFinding",
    "Balance",
    "Difference",
    "Finding",
    "LimitError",
    "Outcome",
    "Reachability",
    "Recipe",
    "Solution",
    "TurnReview",
    "analyse",
    "assert_plays",
    "audit_engine",
    "diff_games",
    "draw_svg",
    "draw_text",
    "find_outcome",
    "generate_puzzles",
    "measure_balance",
    "perft",
    "reach_position",
    "review_game",
    "solve_puzzle",
    "verify_game",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = on_first_use(__name__, _HOMES)
