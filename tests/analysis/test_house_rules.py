"""Under changed rules, every engine, proof and outcome still agrees with plain minimax."""

from itertools import islice

import pytest
from command_line import run
from house_rules import HOUSE_RULES, house_game, random_positions
from small_games import minimax

from hive_model import InputError, load_game, load_puzzle
from hive_model.core.question import Question
from hive_model.files.game import game_from_text
from hive_model.files.puzzle import Puzzle
from hive_model.proof.checker import check
from hive_solver import verify_game
from hive_solver.analysis.outcome import outcome
from hive_solver.analysis.proof.writing import write_proof
from hive_solver.analysis.session import Session
from hive_solver.analysis.solving import solve_in
from hive_solver.engines.portfolio import make_engine
from hive_solver.runtime.budget import Budget

QUICK = ["a worker's move earns another"]
TINY = """
board: {coordinates: {x: "range(1, 3)"}, name: "a{x}", draw: {style: squares, x: x, y: 0}}
players: [red, blue]
state:
  score: {type: count, per: player}
  out: {type: flag, per: player}
"""


def assert_proved(puzzle, engine, folder):
    solution = solve_in(Session(puzzle.game, engine), puzzle, Budget())
    write_proof(
        puzzle, solution, folder / "proof.json", session=Session(puzzle.game, engine), budget=Budget()
    )
    assert check(folder / "proof.json").reason is None
    return solution


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in HOUSE_RULES]
)
def test_engines_proofs_and_outcomes_are_those_of_minimax(name, tmp_path):
    game = house_game(name)
    engines = [make_engine(engine, game) for engine in ("search", "z3", "cpsat")]
    for position in islice(random_positions(game, seed=2), 2 if name in QUICK else 4):
        legal = sorted(game.interpreter.legal_moves(position.state))
        assert all(sorted(engine.legal_moves(position.state)) == legal for engine in engines)
        for attacker, player in enumerate(game.players):
            wins, puzzle = minimax(game, attacker), Puzzle("house", position, player, win_in=2)
            least = next((turns for turns in (1, 2) if wins(position.state, turns)), None)
            assert [
                solve_in(Session(puzzle.game, engine), puzzle, Budget()).win_in for engine in engines
            ] == [least] * 3
            if position.to_dict() and min(position.state) >= 0:
                assert_proved(puzzle, engines[0], tmp_path)
            if least:
                found = outcome(position, timeout=60)
                assert (found.winner, found.win_in) == (player, least)


def test_a_player_who_is_out_gets_no_turn_when_the_other_is_stuck():
    rules = """
moves:
  go: {by: red, notation: go, effects: "out[mover] = True"}
turns: {out: "out[player]", stuck: {effects: pass}}
wins: {rich: {holds: "score[player] >= 1"}}
"""
    game = game_from_text(TINY + rules, "tiny.yaml")
    after = game.start.play("go")
    assert (after.to_move, after.legal_moves, after.winner) == ("blue", [], None)
    assert game.position(after.to_dict()) == after


def test_a_defence_that_puts_the_attacker_out_inside_a_turn_is_proved(tmp_path):
    rules = """
moves:
  oust:
    by: red
    notation: oust
    ends_turn: false
    requires: {once: {holds: not underway, else: only once}}
    effects: out["blue"] = True
  end: {notation: end, effects: "score[mover] += 1"}
turns: {out: "out[player]"}
wins: {rich: {by: blue, holds: "score[player] >= 1"}}
"""
    game = game_from_text(TINY + rules, "tiny.yaml")
    puzzle = Puzzle("oust", game.start, "blue", win_in=1)
    assert assert_proved(puzzle, make_engine("z3", game), tmp_path).verdict == "no-win"


@pytest.mark.parametrize("engine", ["search", "z3", "cpsat"])
@pytest.mark.parametrize("diver", ["red", "blue"])
def test_an_attacker_who_is_out_for_a_moment_does_not_win(engine, diver, tmp_path):
    rules = """
moves:
  dive:
    notation: dive
    ends_turn: false
    requires: {first: {holds: not underway, else: only first}}
    effects: out["ATTACKER"] = mover == "DIVER"
  rise:
    notation: rise
    requires: {second: {holds: underway, else: dive first}}
    effects: |
      out["ATTACKER"] = False
      score[mover] += 1
turns: {out: "out[player]"}
wins: {rich: {by: ATTACKER, holds: "score[player] >= 1"}}
"""
    for attacker in ("red", "blue"):
        game = game_from_text(TINY + rules.replace("ATTACKER", attacker).replace("DIVER", diver), "tiny.yaml")
        solution = assert_proved(
            Puzzle("dive", game.start, attacker, win_in=1), make_engine(engine, game), tmp_path
        )
        assert solution.win_in == (1 if (attacker, diver) == ("red", "blue") else None)


@pytest.mark.parametrize("engine", ["search", "z3", "cpsat"])
@pytest.mark.parametrize(
    ("tick", "verdict"), [("1 - score[mover]", "no-win"), ("1 + score[mover]", "unknown")]
)
def test_a_defender_who_moves_for_ever(engine, tick, verdict):
    rules = f"""
moves: {{tick: {{by: blue, notation: tick, effects: "score[mover] = {tick}"}}}}
turns: {{stuck: {{effects: pass}}}}
wins: {{rich: {{by: red, holds: 'score["blue"] == 5000'}}}}
"""
    game = game_from_text(TINY + rules, "tiny.yaml")
    puzzle = Puzzle("idle", game.start, "red", win_in=2)
    if (engine, verdict) == ("search", "unknown"):
        verdict = "win"  # it alone follows all 5,000 moves
    assert solve_in(Session(game, engine), puzzle, Budget()).verdict == verdict


DRIFTING = """
moves: {go: {notation: go, effects: "score[mover] += 1"}}
wins: {rich: {holds: "score[player] >= 9"}}
position: {complete: 'score["red"] += 2'}
properties: {five: {never: 'score["red"] == 5 and out["red"]'}}
"""


def test_a_witness_is_read_back_as_itself(tmp_path):
    (tmp_path / "tiny.yaml").write_text(TINY + DRIFTING)
    (finding,) = verify_game(load_game(tmp_path / "tiny.yaml"), only=["five"], depth=1)
    assert load_puzzle(finding.witness.to_dict()).position.to_dict()["red"]["score"] == 5


def test_no_puzzle_is_composed_that_a_file_cannot_state(tmp_path):
    rules = """
moves:
  one: {notation: one, effects: "score[mover] -= 1"}
  two: {notation: two, effects: "score[mover] -= 2"}
wins: {poor: {holds: "score[player] == -4"}}
"""
    (tmp_path / "tiny.yaml").write_text(TINY + rules)
    flags = ["--win-in", 1, "--source", "composed", "--keep-dull", "--jobs", 1, "--timeout", 2]
    ran = run("generate", "--game", tmp_path / "tiny.yaml", *flags, "--out", tmp_path / "set.jsonl")
    assert (ran.code, "found 0 of" in ran.err) == (3, True)


def test_no_proof_is_written_of_a_position_that_reading_changes(tmp_path):
    rules = """
moves: {go: {notation: go, effects: "score[mover] += 1"}}
wins: {rich: {holds: "score[player] >= 4"}}
position: {complete: 'score["red"] += 1'}
"""
    game = game_from_text(TINY + rules, "tiny.yaml")
    puzzle = Puzzle("drift", game.position({"to_move": "red", "red": {"score": 2}}), "red", win_in=1)
    with pytest.raises(InputError, match="changes each time"):
        assert_proved(puzzle, make_engine("z3", game), tmp_path)
    assert not (tmp_path / "proof.json").exists()


def test_no_lemma_may_take_a_count_that_starts_below_zero_to_be_positive():
    rules = """\
  debt: {type: count, start: -1}
moves: {go: {notation: go, effects: "score[mover] += 1 if debt < 0 else 0"}}
wins: {rich: {holds: "score[player] >= 1"}}
lemmas: {never: {turns: 1, no_win_if: true}}
"""
    game = game_from_text(TINY + rules, "tiny.yaml")
    assert game.start.play("go").winner == "red"
    assert make_engine("z3", game).wins(Question(game.interpreter, game.rules.start, 0, 1), Budget())
