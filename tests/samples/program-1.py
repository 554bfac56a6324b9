"""A program written against the first release's docs/api.md. It must run unchanged on every later one."""

import sys
from pathlib import Path

import hive_model as model
import hive_solver as solver

ROOT = Path(sys.argv[1])

game = model.load_game("queen-bee", options={"players": 3})
assert isinstance(game, model.Game)
assert (game.name, game.players, game.options["hive"]) == (
    "queen-bee",
    ("west", "northeast", "southeast"),
    "queens-only",
)
position = game.start.play("b6-c4")
assert isinstance(position, model.Position)
assert (position.game, position.to_move, position.winner) == (game, "northeast", None)
assert position.legal_moves[:2] == ["d11-c10", "d8-c6"]
assert game.position(position.to_dict()) == position
violation = position.why_illegal("e10-e9")
assert isinstance(violation, model.Violation)
assert (violation.rule, "e9" in violation.reason) == ("no-own-capture", True)
try:
    model.load_game("no-such-game")
except model.InputError as error:
    assert isinstance(error, ValueError)
else:
    raise AssertionError

puzzle = model.load_puzzle(ROOT / "puzzles" / "q01.yaml")
assert list(model.load_puzzles(ROOT / "puzzles" / "q01.yaml")) == [puzzle]
own = model.Puzzle(id="own", setup=puzzle.position, player="west", moves=(), win_in=3)
assert (own.title, own.expect, own.meta, own.game, own.to_dict()["win_in"]) == (
    None,
    {},
    None,
    puzzle.game,
    3,
)
checked = model.check_proof(ROOT / "tests" / "samples" / "proof-1.json")
assert isinstance(checked, model.ProofCheck)
assert (checked.valid, checked.reason, "in 3 turns" in checked.claim, checked.puzzle.win_in) == (
    True,
    None,
    True,
    3,
)

heard = []
solution = solver.solve_puzzle(
    puzzle, engine="auto", timeout=60, jobs=1, all_keys=True, plan=None, progress=heard.append
)
assert isinstance(solution, solver.Solution)
assert (solution.verdict, solution.win_in, solution.keys, solution.misses(puzzle)) == (
    "win",
    3,
    [["c6-d6"]],
    [],
)
assert heard == [1, 2, 3]
fields = [
    "id",
    "verdict",
    "player",
    "win_in",
    "searched",
    "keys",
    "line",
    "engine",
    "seconds",
    "reason",
    "least",
]
assert all(solution.to_dict()[name] == getattr(solution, name) for name in fields)
found = solver.find_outcome(puzzle.position, timeout=60, jobs=1)
assert isinstance(found, solver.Outcome)
assert (found.verdict, found.winner, found.win_in, found.safe) == ("win", "west", 3, {"west": 2, "east": 200})
assert all(found.to_dict()[name] == getattr(found, name) for name in ("method", "seconds", "reason"))
assert (
    solver.perft(puzzle.game.start, 3)
    == solver.perft(puzzle.game.start, depth=3, engine="interpreter")
    == 3202
)
assert "(Q)" in solver.draw_text(puzzle.position)
assert solver.draw_svg(puzzle.position).startswith("<svg")
assert issubclass(solver.LimitError, Exception)

recipe = solver.Recipe(
    puzzle.game, win_in=2, seed=1, player="west", source="auto", material=(), no_duals=False
)
[made] = solver.generate_puzzles(recipe, 1, exclude=[puzzle], jobs=1)
assert made.expect["win_in"] == 2
[finding] = solver.verify_game(puzzle.game, only=["one-result"], timeout=60)
assert isinstance(finding, solver.Finding)
assert (finding.name, finding.status, finding.failed) == ("one-result", "proved", False)
difference = solver.diff_games(puzzle.game, game, timeout=60)
assert isinstance(difference, solver.Difference)
assert difference.verdict == "different"


def engine(request):
    reached = model.load_puzzle(request).position
    return {"to_move": reached.to_move, "winner": reached.winner, "moves": reached.legal_moves}


solver.assert_plays(puzzle.game, engine, seed=0, cases=20, reachable_only=True)
audit = solver.audit_engine(
    puzzle.game,
    lambda request: engine(request) | {"moves": []},
    seed=0,
    cases=5,
    reachable_only=True,
    timeout=60,
)
assert isinstance(audit, solver.Audit)
assert (audit.cases, audit.claims, audit.reading, audit.reason, bool(audit.coverage)) == (
    5,
    0,
    None,
    None,
    True,
)
first = audit.findings[0]
assert isinstance(first, solver.AuditFinding)
assert (first.kind, first.got["moves"]) == ("missing-move", [])
assert first.rule and first.reason and first.request and first.expected
