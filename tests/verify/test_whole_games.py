"""Long counterexamples, invariants that `verify` finds itself, and claims about play."""

import pytest
from command_line import ROOT, run, saved
from toy_game import text, toy

from hive_model import load_game
from hive_model.files.game import game_from_text
from hive_model.spec.nodes import Node
from hive_solver import reach_position, verify_game
from hive_solver.engines.explore.distance import distance
from hive_solver.engines.explore.goals import Goals
from hive_solver.engines.explore.graph import StateGraph
from hive_solver.engines.explore.playouts import NativePlayouts
from hive_solver.runtime.budget import Budget
from hive_solver.verify.guesses import null_space
from hive_solver.verify.invariants import InvariantFinder
from hive_solver.verify.verifier import Verifiers

COUNTERS = """
format: 1
name: counters
board: {coordinates: {x: "range(1, 2)"}, name: "a{x}", draw: {style: squares, x: x, y: 0}}
players: [ann, bob]
state: {left: {type: count, start: 3000}, a: {type: count}, b: {type: count}, c: {type: count}}
wins: {empty: {by: ann, holds: left <= 0}}
"""
HEAP = {"one": "left -= 1", "three": "left -= 3"}
ENDLESS = {"one": "a += 1", "two": "b += 1", "three": "c += 1"}


def counters(moves, claim=""):
    listed = "".join(f"  {name}: {{notation: {name}, effects: '{does}'}}\n" for name, does in moves.items())
    return game_from_text(f"{COUNTERS}moves:\n{listed}properties:\n  {claim}\n", "counters.yaml")


def judged(game):
    [finding] = verify_game(game, only=["claim"])
    return finding


def condition(game, words):
    return game.language.expression(Node(words))


def test_a_counterexample_of_a_thousand_moves_is_found_and_is_shortest():
    finding = judged(counters(HEAP, "claim: {from: start, always: left > 0}"))
    assert (finding.status, finding.method) == ("refuted", "a shortest game of 1000 moves")
    assert finding.witness.position.winner == "ann"


def test_a_counterexample_among_too_many_states_is_found_and_shrunk():
    finding = judged(counters(ENDLESS, "claim: {from: start, never: a == 400 and b > 300}"))
    assert finding.failed and finding.method.startswith("a game of") and len(finding.witness.moves) < 705
    assert finding.witness.position.to_dict()["a"] == 400


def test_each_search_meets_the_goal_and_a_full_graph_proves_nothing():
    game = counters(ENDLESS)
    goals = Goals(game.rules, [condition(game, "a == 400 and b > 300")], Budget())
    full = StateGraph(goals, game.rules.start, Budget(), 0, most=5000)
    assert full.codes is None and not full.is_complete and not full.has_circle()
    guided = StateGraph(goals, game.rules.start, Budget(), 0, guided=True, most=5000).codes
    for codes in (guided, NativePlayouts(goals).search(0, Budget())):
        moves = game.rules.written(map(goals.layout.move, codes))
        assert moves.count("one") == 400 and moves.count("two") > 300
    twice = Goals(game.rules, [condition(game, "a == 2 and c == 500")], Budget())
    padding = StateGraph(twice, game.rules.start, Budget(), 0, guided=True, most=5000).codes
    assert len(NativePlayouts(goals).shrunk(padding + guided, 0, Budget())) < 705


def test_the_distance_is_zero_just_where_the_condition_holds():
    game = toy()
    tests = ["laid == 2", "laid > 3 or not taken", 'has_group(stones["red"], 2) != (count(taken) <= 2)']
    states = {state for played in Verifiers().of(game).playouts.games for state, _ in played}
    for holds in (condition(game, words) for test in tests for words in (test, f"not ({test})")):
        for state in states:
            gap = game.interpreter.evaluate(distance(holds), state)
            assert gap >= 0 and (gap == 0) == bool(game.interpreter.evaluate(holds, state))


def invariants(game, never, samples=None):
    verifier = Verifiers().of(game)
    if samples is None:
        samples = [[state for state, _ in played] for played in verifier.playouts.games]
    finder = InvariantFinder(game, verifier.formulas, verifier.prover, samples)
    found = finder.ruling_out(verifier.facts(), [condition(game, never)], Budget(60))
    return found and [term.text for term in found]


def test_the_invariant_that_a_proof_needs_is_found_and_worded():
    assert 'laid == count(stones["red"]) + count(stones["blue"])' in invariants(toy(), "laid > 6")


def test_spacer_finds_an_invariant_that_no_guess_has(monkeypatch):
    monkeypatch.setattr("hive_solver.verify.guesses.Guesses.broken_by", lambda *_: ())
    moves = {"one": "a += 1", "two": "b = min(b + 1, a)", "three": "c = min(c + 1, b)"}
    assert len(list(filter(None, invariants(counters(moves), "c > a")))) > 1


def test_samples_that_mislead_prove_nothing_false():
    assert invariants(toy(), "laid == 5", samples=[]) is None


def test_equations_are_found_in_whole_numbers():
    assert list(null_space([[4, 6], [6, 9]])) == [[-3, 2]]


def test_a_game_that_must_end_and_one_that_need_not():
    assert judged(counters(HEAP, "claim: {must_end: true}")).method == "by ranking (left)"
    witness = judged(toy("claim: {must_end: true}")).witness
    assert witness.position in [witness.setup.play(*witness.moves[:n]) for n in range(len(witness.moves))]
    assert judged(counters(ENDLESS, "claim: {must_end: true}")).status == "unknown"


def test_a_circle_too_long_for_random_games_is_found():
    finding = judged(counters({"one": "a = a + 1 if a < 999 else 0"}, "claim: {must_end: true}"))
    assert finding.failed and len(finding.witness.moves) == 1000


def test_a_player_can_always_still_win_or_there_is_a_dead_end():
    claims = """
claim: {per: player, still_possible: won(player)}
claim-early: {per: player, given: laid <= 1, still_possible: won(player)}
claim-vacuous: {given: laid > 6, still_possible: game_over()}"""
    always, early, vacuous = verify_game(toy(claims), only=["claim*"])
    assert early.status == "proved" and not early.failed and vacuous.vacuous
    assert always.status == "refuted" and always.method.endswith("for red")
    seen, left = set(), [always.witness.position]
    while left:
        seen.add(position := left.pop())
        left += {position.play(move) for move in position.legal_moves} - seen
    assert "red" not in {position.winner for position in seen}


def test_a_position_that_can_arise_and_one_that_cannot(tmp_path):
    (tmp_path / "toy.yaml").write_text(
        text("claim: {reachable: {to_move: blue, red: {stones: a1}, laid: 1}}")
    )
    assert judged(game := load_game(tmp_path / "toy.yaml")).witness.moves == ("a1", "end")
    stones = {"to_move": "red", "red": {"stones": "a1 c2"}, "blue": {"stones": "b1 b2"}}
    file = saved(tmp_path, *({"game": "toy.yaml", "position": stones | {"laid": n}} for n in (4, 5)))
    ran = run("reach", file, "--json")
    assert ran.code == 1 and [record["verdict"] for record in ran.records] == ["reachable", "unreachable"]
    assert game.start.play(*ran.records[0]["moves"]) == game.position(stones | {"laid": 4})
    assert ran.records[1]["invariant"] == 'laid == count(stones["red"]) + count(stones["blue"])'
    assert reach_position(game.position(stones | {"laid": 4}), timeout=1e-9).verdict == "unknown"


@pytest.mark.slow
def test_a_position_on_a_large_board_gets_a_game_or_an_invariant():
    game = load_game("hex", {"size": 7})
    target = game.start.play("a1", "b2", "c3", "d4", "e5", "f6", "g7", "a7", "b6", "g1", "f2", "d1")
    assert game.start.play(*reach_position(target).moves) == target
    found = reach_position(game.position({"to_move": "white", "black": {"stones": "a1 c3 e5"}}))
    assert found.verdict == "unreachable" and "count(" in found.invariant


@pytest.mark.slow
def test_the_shipped_claims_need_no_helper(tmp_path):
    (tmp_path / "bare.yaml").write_text("extends: bees-and-wasps\nremove: [properties.open-babies-are-new]")
    crowding = ROOT / "specs" / "house-rules" / "bees-and-wasps-crowding.yaml"
    for spec, name in ((tmp_path / "bare.yaml", "no-jelly-on-babies"), (crowding, "colony-is-capped")):
        assert [f.status for f in verify_game(load_game(spec), only=[name], timeout=300)] == ["proved"]
