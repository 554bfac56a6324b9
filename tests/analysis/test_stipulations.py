"""`help` and `save`: known answers, plain enumeration on random rules, and their proofs."""

import json
import random
from dataclasses import replace

import pytest
from command_line import CASES, ROOT, cases, run, saved
from proofs import resealed
from random_variants import random_positions, random_variant, wins_with_history

from hive_model import Puzzle, check_proof, load_puzzle
from hive_solver import solve_puzzle
from hive_solver.analysis.batch import Settings
from hive_solver.analysis.proof.writing import write_proof
from hive_solver.analysis.solution import place_after
from hive_solver.runtime.budget import Budget

KNOWN = {case["id"][-3:]: case for case in cases("stipulations")}
SAMPLES = ROOT / "tests" / "samples"


def test_the_known_answers():
    ran = run("solve", CASES / "stipulations.jsonl", "--all-keys", "--jobs", 1, "--json")
    assert ran.code == 0
    for case, record in zip(KNOWN.values(), ran.records, strict=True):
        assert {name: record[name] for name in case["expect"]} == case["expect"]
        if record["verdict"] in ("win", "lost"):
            winner = record["loses_to"]["player"] if record["verdict"] == "lost" else case["player"]
            assert load_puzzle(case).position.play(*record["line"]).winner == winner


def proved(puzzle, path):
    _, solution, session = Settings("search", all_keys=True).solve(puzzle)
    if solution.verdict != "lost" or solution.loses_to:
        write_proof(puzzle, solution, path, session=session, budget=Budget())
        assert check_proof(path).valid
    return solution


@pytest.mark.parametrize(
    "index", [4, *(pytest.param(i, marks=pytest.mark.slow) for i in range(18) if i != 4)]
)
def test_both_equal_plain_enumeration_and_are_proved(index, tmp_path):
    rng, verdicts = random.Random(index), set()
    game = random_variant(rng, tmp_path, index)
    for found in random_positions(rng, game, 8):
        if found.to_dict() is None:
            continue
        position = game.position(found.to_dict())
        for player in game.players:
            solution = proved(Puzzle("", position, player, win_in=2, stipulation="help"), tmp_path / "p.json")
            assert solution.win_in == next(
                (n for n in range(3) if wins_with_history(position, player, n, helped=True)), None
            )
            verdicts.add(solution.verdict)
        rivals = [player for player in game.players if player not in game.side(position.to_move)]
        turns = (game.rules.written(turn) for turn, _ in game.interpreter.turns(position.state))
        keys = [t for t in turns if not any(wins_with_history(position.play(*t), p, 2) for p in rivals)]
        puzzle = Puzzle("", position, position.to_move, win_in=2, stipulation="save")
        solution = proved(puzzle, tmp_path / "p.json")
        assert {place_after(position, k) for k in solution.keys} == {place_after(position, k) for k in keys}
        holds = keys or not (position.legal_moves or set(position.winners) & set(rivals))
        assert solution.verdict == ("saved" if holds else "lost")
    assert verdicts


def test_a_constraint_engine_finds_the_same_saving_turns(tmp_path):
    shorter = {**KNOWN["053"], "win_in": 1, "expect": None}
    puzzle = load_puzzle(shorter)
    assert solve_puzzle(puzzle, engine="z3", all_keys=True).keys == solve_puzzle(puzzle, all_keys=True).keys


def test_a_limit_gives_unknown():
    for stipulation in ("help", "save"):
        puzzle = replace(load_puzzle({"game": "queen-bee", "win_in": 40}), stipulation=stipulation)
        assert solve_puzzle(puzzle, timeout=1e-6).verdict == "unknown"


@pytest.mark.parametrize(
    ("case", "change", "flags", "code", "words"),
    [
        ("053", {"expect": {"keys": [["a3-b3"]]}}, [], 1, "expected the key a3-b3"),
        ("053", {"expect": {"verdict": "lost"}}, [], 1, "found saved"),
        ("053", {"expect": {"verdict": "win"}}, [], 2, "not a verdict of `save`"),
        ("053", {"player": "west"}, [], 2, "but east is to move"),
        ("053", {"stipulation": "safe"}, [], 2, "did you mean 'save'"),
        ("004", {}, ["--engine", "z3"], 2, "only the search"),
        ("004", {}, ["--report"], 2, "hive-solve study"),
    ],
)
def test_a_miss_or_a_misuse_is_named(case, change, flags, code, words, tmp_path):
    ran = run("solve", saved(tmp_path, KNOWN[case] | change), *flags)
    assert (ran.code, words in ran.err) == (code, True), ran.err


@pytest.mark.parametrize(
    ("name", "claim"),
    [("help", "wins in 2 turns IF EVERYBODY HELPS, and no"), ("saved", "after a3-a4, no opp")],
)
def test_the_samples_pass(name, claim):
    checked = check_proof(SAMPLES / f"proof-3-{name}.json")
    assert checked.valid and claim in checked.claim


def as_forced_win(proof):
    proof["win"], proof["no_win"] = proof.pop("help"), proof.pop("no_help")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("help", as_forced_win),
        ("help", lambda proof: proof.update(win=proof["help"])),
        ("help", lambda proof: proof.update(format=2)),
        ("help", lambda proof: proof["help"].update(turns=1)),
        ("help", lambda proof: proof["no_help"].update(turns=2)),
        ("help", lambda proof: proof["no_help"].update(nodes=[])),
        ("saved", lambda proof: proof["saved"].update(key=["a3-b3"])),
        ("saved", lambda proof: proof["saved"].update(key=[])),
        ("saved", lambda proof: proof["saved"].update(key=["a3-a4", "c1-c2"])),
        ("saved", lambda proof: proof["saved"].update(turns=4)),
        ("saved", lambda proof: proof["saved"].update(against={})),
        ("saved", lambda proof: proof["saved"].update(against={"west": []})),
        ("saved", lambda proof: proof["puzzle"].update(player="west")),
    ],
)
def test_an_edited_proof_fails(name, change, tmp_path):
    proof = json.loads((SAMPLES / f"proof-3-{name}.json").read_text())
    change(proof)
    assert not resealed(tmp_path, proof).valid
