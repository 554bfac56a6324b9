"""Turns that go round in a circle, or run deeper than the compiled search goes, still get their answer."""

import pytest
from command_line import run, saved
from hypothesis import given, settings
from small_games import ENDLESS
from tiny_games import PLAYERS, least_fixed_point, tiny_games

from hive_model import load_puzzle
from hive_model.files.game import game_from_text
from hive_solver import solve_puzzle
from hive_solver.analysis.session import Session
from hive_solver.engines.native import long_turns
from hive_solver.engines.native.long_turns import LongTurnSearch, Place, Step
from hive_solver.engines.native.threads import TooDeepError
from hive_solver.runtime.budget import Budget, LimitError

FREE_FOR_RED = ENDLESS.replace("{notation: switch,", "{by: red, notation: switch,")


@pytest.mark.parametrize("engine", ["auto", "search", "z3", "cpsat"])
def test_a_free_move_of_the_attackers_changes_no_answer(engine, tmp_path):
    (tmp_path / "spec.yaml").write_text(FREE_FOR_RED.replace("score >= 3", "score >= 3 and lamp"))
    puzzles = saved(tmp_path, *({"game": "spec.yaml", "win_in": turns} for turns in (1, 3)))
    short, long = run(puzzles, "--engine", engine, "--json", "--all-keys", "--jobs", 1).records
    assert (short["verdict"], long["verdict"], long["win_in"]) == ("no-win", "win", 2)
    assert len(long["keys"]) == 2 and long["reason"] is None


def test_a_defender_with_a_free_move_never_loses_unless_they_help(tmp_path):
    (tmp_path / "spec.yaml").write_text(ENDLESS)
    asked = [{"game": "spec.yaml", "win_in": 3, "stipulation": kind} for kind in ("win", "help")]
    forced, helped = run(saved(tmp_path, *asked), "--json", "--jobs", 1).records
    assert (forced["verdict"], helped["verdict"], helped["win_in"]) == ("no-win", "win", 2)


def test_a_turn_of_three_thousand_moves():
    options, position = {"side": 2, "bee_goal": 3}, {"to_move": "wasp", "workers": 3, "food": 9000}
    puzzle = {
        "game": "bees-and-wasps",
        "options": options,
        "position": position,
        "player": "bee",
        "win_in": 1,
    }
    assert solve_puzzle(load_puzzle(puzzle), timeout=60).win_in == 1


def test_a_run_that_never_repeats_hides_no_win_and_is_no_proof_of_none(monkeypatch):
    monkeypatch.setattr(long_turns, "MOST_MOVES", 50)
    spec = FREE_FOR_RED.replace("lamp = not lamp", "score += 2").replace("score >= 3", "score == 9 or lamp")
    game = game_from_text(spec, "counting.yaml")
    session = Session(game, "search")
    assert session.wins(game.start.ask("red", 1), Budget())
    with pytest.raises(LimitError, match="limit of 50 moves"):
        session.wins(game.position({"to_move": "red", "score": 10}).ask("red", 1), Budget())


@settings(max_examples=150)
@given(tiny_games())
def test_the_walk_alone_agrees_with_minimax(game):
    def kernel(place):
        if asked(place).is_settled:
            return asked(place).is_won
        raise TooDeepError

    def asked(place):
        return root._replace(state=place.state, turns=place.turns)

    def steps(place):
        for move in game.interpreter.legal_moves(place.state):
            after, ends_turn = asked(place).after(move), game.interpreter.step(place.state, move)[1]
            yield Step(Place(after.state, after.turns), ends_turn, after.is_won if after.is_settled else None)

    for player in PLAYERS:
        root = game.start.ask(player, 3)
        search = LongTurnSearch(kernel, steps, lambda place: asked(place).attacking, Budget())
        won = least_fixed_point(root)
        assert search.wins(Place(root.state, 3)) == (root in won)
        assert all(search.wins(place) == (asked(place) in won) for place in list(search._known))
