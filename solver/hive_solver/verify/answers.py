"""Whether a puzzle's answer changes between two readings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hive_model.core.errors import InputError
from hive_model.files.game import Game, game_of
from hive_model.files.puzzle import Puzzle, parse_puzzle
from hive_model.spec.nodes import Node
from hive_model.spec.spec import Spec
from hive_solver.analysis.batch import solve


def compare_answers(
    puzzle: Puzzle,
    first: Spec,
    second: Spec,
    shared: Mapping[str, Any],
    changes: Mapping[str, Any],
    timeout: float | None,
) -> dict[str, Any]:
    """The puzzle keeps its own options, except those given. `changed` is None if a limit ran out."""
    options = {**puzzle.game.changed_options, **shared}
    before = _moved(puzzle, game_of(first, options))
    game = game_of(second, {**options, **changes})
    # Long turns can have too many keys to list, so there only the verdict and the length are compared.
    all_keys = not (before.game.rules.has_long_turns or game.rules.has_long_turns)
    answers = [_answer(before, all_keys, timeout)]
    try:
        after = _moved(puzzle, game)
    except InputError as error:
        answers.append({"verdict": "refused", "win_in": None, "keys": [], "reason": error.cause})
    else:
        answers.append(_answer(after, all_keys, timeout))
    one, other = ((a["verdict"], a["win_in"], a["keys"]) for a in answers)
    unsettled = any(a["reason"] and a["verdict"] != "refused" for a in answers)
    return {
        "id": puzzle.id,
        "changed": None if unsettled else one != other,
        "first": answers[0],
        "second": answers[1],
    }


def _moved(puzzle: Puzzle, game: Game) -> Puzzle:
    fields = {name: value for name, value in puzzle.to_dict().items() if name not in ("expect", "meta")}
    return parse_puzzle(Node.of(fields, puzzle.where), puzzle.id, game=game)


def _answer(puzzle: Puzzle, all_keys: bool, timeout: float | None) -> dict[str, Any]:
    found = solve(puzzle, timeout=timeout, all_keys=all_keys).to_dict()
    keys = sorted(found["keys"]) if all_keys else []
    reason = found.get("reason") or ("a limit ran out" if found["verdict"] == "unknown" else None)
    return {"verdict": found["verdict"], "win_in": found["win_in"], "keys": keys, "reason": reason}
