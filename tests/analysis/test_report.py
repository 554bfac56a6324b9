"""The composer's report, against plain minimax on the interpreter."""

from functools import cache

import pytest
from command_line import cases

from hive_model import load_puzzle
from hive_model.core.rules import MOVER
from hive_solver.analysis import report as reports
from hive_solver.analysis.batch import solve
from hive_solver.analysis.session import Session
from hive_solver.cli.solutions import _variations
from hive_solver.runtime.budget import Budget

TWO_MOVERS = [
    case
    for case in cases("queen-bee-wins")
    if "options" not in case and case["expect"].get("win_in") == 2 and case["expect"].get("keys")
]
COOKED = next(case for case in cases("queen-bee-wins") if len(case["expect"].get("keys", ())) > 1)


def studied(case, budget=None):
    puzzle = load_puzzle(case)
    return puzzle, reports.report(puzzle, solve(puzzle), Session(puzzle.game, "search"), budget)


@cache
def wins(position, player, turns):
    if position.winner or not turns:
        return position.winner == player
    own = position.to_move == player
    results = (wins(position.play(move), player, turns - own) for move in position.legal_moves)
    return any(results) if own else all(results)


def winning_moves(position, player, turns):
    return [[move] for move in position.legal_moves if wins(position.play(move), player, turns - 1)]


@pytest.mark.parametrize("case", TWO_MOVERS[:8], ids=lambda case: case["id"])
def test_a_two_mover_in_full(case):
    puzzle, report = studied(case)
    start, player = puzzle.position, puzzle.player
    assert sorted(report.keys) == winning_moves(start, player, 2)
    assert report.cooks == report.keys[1:]

    tries = {}
    for move in start.legal_moves:
        after = start.play(move)
        escapes = [reply for reply in after.legal_moves if not wins(after.play(reply), player, 1)]
        if len(escapes) == 1:
            tries[move] = escapes
    assert {each.turn[0]: each.refutation for each in report.tries} == tries

    after = start.play(*report.keys[0])
    answers = {reply: winning_moves(after.play(reply), player, 1) for reply in after.legal_moves}
    assert {each.moves[0]: each.answers for each in report.defences} == answers
    assert all(answers[dual.line[1]] == sorted(dual.answers) for dual in report.duals)
    assert len(report.duals) == len({str(moves) for moves in answers.values() if len(moves) > 1})

    idle = puzzle.game.position({**after.to_dict(), "to_move": player})
    assert report.threats == winning_moves(idle, player, 1)


def test_the_composers_key_comes_first_and_the_others_are_cooks():
    *others, intended = COOKED["expect"]["keys"]
    _, report = studied({**COOKED, "expect": {"keys": [intended]}})
    assert (report.keys[0], sorted(report.cooks)) == (intended, sorted(others))


def test_a_defence_runs_until_the_attacker_moves_again():
    case = next(
        case
        for case in cases("queen-bee-wins")
        if case.get("options") == {"players": 3} and case["expect"].get("win_in") == 2
    )
    puzzle, report = studied(case)
    after = puzzle.position.play(*(report.keys or [[]])[0])
    assert report.defences
    for defence in report.defences:
        result = after.play(*defence.moves)
        assert result.winner or result.state[MOVER] == puzzle.game.players.index(puzzle.player)
        assert all(result.play(*answer).winner == puzzle.player for answer in defence.answers)


def test_too_many_turns_are_sampled_and_said_to_be(monkeypatch):
    monkeypatch.setattr(reports, "MOST_STATES", 1)
    _, report = studied(TWO_MOVERS[0])
    assert report.defences
    assert {"defences", "tries", "duals"} <= report.omitted.keys()


def test_a_budget_that_has_run_out_claims_nothing():
    _, report = studied(TWO_MOVERS[0], Budget(0))
    assert (report.defences, report.tries, report.duals) == ([], [], [])
    assert {"defences", "tries", "duals"} <= report.omitted.keys()


def test_the_line_and_the_defences_name_the_same_answer():
    puzzles = [
        load_puzzle(case) for case in cases("queen-bee-wins") if (case["expect"].get("win_in") or 0) > 1
    ]
    choices = 0
    for puzzle in (p for p in puzzles if p.game is puzzles[0].game and p.player == p.position.to_move):
        found = reports.report(puzzle, solve(puzzle), Session(puzzle.game), brief=True)
        main = found.defences[0]
        assert found.line[1:3] == [*main.moves, *main.answers[0]]
        shown = next(answer for answer, alike in _variations(found.defences) if alike[0].moves == main.moves)
        assert shown == found.line[2]
        choices += len(main.answers) > 1
    assert choices
