"""Proofs of turns that are too wide to list."""

import base64
import contextlib
import json
import random
import zlib
from collections import Counter

import pytest
from command_line import cases, run
from dratify import check_proof as outside_check
from dratify import parse_dimacs
from hypothesis import given, settings
from hypothesis import strategies as st
from proofs import SAMPLES, prove, resealed, sample, setting_of
from pysat.solvers import Cadical195
from random_variants import random_positions, random_variant
from tiny_games import PLAYERS, least_fixed_point, tiny_games

from hive_model import check_proof, load_puzzle
from hive_model.files.game import Position
from hive_model.proof.trusted.flaws import FlawError, Meter
from hive_model.proof.trusted.goal import Goal
from hive_model.proof.trusted.lrat import check_refutation
from hive_model.proof.trusted.wide import REPLIES, formula
from hive_solver.analysis.proof import writing
from hive_solver.analysis.proof.strategy import Listing


@pytest.fixture
def proof():
    return sample("proof-2")


def wide(proof):
    return next(node for node in proof["win"]["nodes"] if REPLIES in node)


def packed(lines):
    return base64.b64encode(zlib.compress("\n".join([*lines, ""]).encode())).decode()


def steps(node):
    return zlib.decompress(base64.b64decode(node["lrat"])).decode().splitlines()


def test_the_sample_passes():
    assert check_proof(SAMPLES / "proof-2.json").claim.endswith(
        "wins in 2 turns against every defence, and no sooner"
    )
    assert check_proof(SAMPLES / "proof-2.json").valid


@pytest.mark.parametrize("player", [pytest.param("bee", marks=pytest.mark.slow), "wasp"])
@pytest.mark.parametrize("verdict", ["win", "no-win"])
def test_turns_within_turns_are_proved_by_formulas_alone(player, verdict, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_FEW_FORMULAS", Listing(0, 1))
    monkeypatch.setattr(writing, "_MOSTLY_LISTED", Listing(0, 1))
    case = next(
        case
        for case in cases("bees-and-wasps-small")
        if (case["player"], case["expect"]["verdict"]) == (player, verdict)
        and case["expect"].get("win_in", case["win_in"]) == 2
    )
    claim = prove(load_puzzle(case), tmp_path / "proof.json", "search")
    checked = check_proof(tmp_path / "proof.json")
    assert (checked.reason, checked.claim, "not covered" in claim) == (None, claim, False)
    assert json.loads((tmp_path / "proof.json").read_text())["format"] == 2


def random_tree(rng, goal, depth):
    """Any strategy at all, as a tree of replies."""
    rules, nodes = goal.play.rules, []
    for player, name in enumerate(rules.players) if depth else ():
        kinds = [(index, kind) for index, kind in enumerate(rules.kinds) if kind.player == player]
        if not goal.plays(player):
            nodes.append({"by": name, "most": rng.randrange(3), "then": random_tree(rng, goal, depth - 1)})
        for _ in range(2 if goal.plays(player) else 0):
            play = [
                [
                    goal.play.written((i, *rng.choices(range(len(rules.board.names)), k=len(kind.choices))))
                    for _ in range(6)
                ]
                for i, kind in rng.choices(kinds, k=3)
            ]
            nodes.append({"by": name, "play": play, "then": random_tree(rng, goal, depth - 1)})
    return nodes


def tally_formulas(position, player, turns, rng, seen):
    question, setting = position.ask(player, turns), setting_of(position.game)
    won = question in least_fixed_point(question)
    for winning in (True, False) if not question.is_settled else ():
        goal = Goal(setting.play, question.attacker, winning)
        tree = random_tree(rng, goal, 3 if len(position.game.players) == 2 else 2)
        with Cadical195(formula(goal, position.state, turns, tree)) as solver:
            seen[won == winning, not solver.solve()] += 1


def test_no_formula_of_a_false_claim_is_unsatisfiable(tmp_path):
    seen = Counter()

    @settings(max_examples=80)
    @given(tiny_games(), st.sampled_from(PLAYERS), st.integers(1, 2), st.integers())
    def tiny(game, player, turns, seed):
        with contextlib.suppress(FlawError):  # where two kinds are spelt alike, an attempt may mix them
            tally_formulas(game.start, player, turns, random.Random(seed), seen)

    tiny()
    for index in range(9):
        rng = random.Random(index)
        game = random_variant(rng, tmp_path, index)
        for position in random_positions(rng, game, 4):
            tally_formulas(Position(game, position.state), rng.choice(game.players), 1, rng, seen)
    assert seen[False, True] == 0
    assert seen[True, True] > 30  # true claims do get refutations, so the first count means something


@pytest.mark.parametrize(
    "change",
    [
        lambda node: node.update({REPLIES: []}),
        lambda node: node[REPLIES][0].update(most=node[REPLIES][0]["most"] - 1),
        lambda node: node[REPLIES][0].update(then=[]),
        lambda node: node[REPLIES][0]["then"][0].update(play=[["end"]]),
        lambda node: node[REPLIES][0].update(play=[["end"]]),
        lambda node: node[REPLIES][0].update(by="wasp"),
        lambda node: node.update(lrat=packed(steps(node)[:-1])),
        lambda node: node.update(lrat=packed(steps(node)[1:])),
        lambda node: node.update(lrat=packed(["999999 0 0"])),
        lambda node: node.update(lrat=packed(["999999 0 -1 0"])),
        lambda node: node.update(lrat=packed(["not a step"])),
        lambda node: node.update(lrat=node["lrat"][: len(node["lrat"]) // 8 * 4]),
        lambda node: node.update(lrat="?"),
        lambda node: node.pop("lrat"),
    ],
)
def test_an_edited_formula_or_refutation_fails(change, proof, tmp_path):
    change(wide(proof))
    assert not resealed(tmp_path, proof).valid


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: proof["puzzle"]["position"].update(stolen=proof["puzzle"]["position"]["stolen"] - 2),
        lambda proof: proof["puzzle"]["position"].update(workers=12),
        lambda proof: proof.update(format=1),
    ],
)
def test_a_refutation_serves_no_other_question(change, proof, tmp_path):
    change(proof)
    assert not resealed(tmp_path, proof).valid


@given(st.data())
def test_a_satisfiable_formula_has_no_refutation(data):
    literals = st.sampled_from([1, -1, 2, -2, 3, -3])
    clauses = data.draw(st.lists(st.lists(literals, min_size=1, max_size=2), min_size=3, max_size=6))
    clauses = [
        clause if max(clause) > 0 else [-clause[0], *clause[1:]] for clause in clauses
    ]  # all true fits
    hints = st.lists(st.integers(1, len(clauses) + 2), max_size=5)
    lines = [
        " ".join(map(str, [len(clauses) + 1 + i, *clause, 0, *data.draw(hints), 0])).encode()
        for i, clause in enumerate([[data.draw(literals)], [data.draw(literals)], []])
    ]
    with pytest.raises(FlawError):
        check_refutation(clauses, lines, Meter("literals visited in refutations"))


def test_an_outside_checker_accepts_the_exported_refutation(tmp_path):
    assert run("check", SAMPLES / "proof-2.json", "--export", tmp_path).code == 0
    lines = [f" {line.partition(' ')[2]}" for line in (tmp_path / "formula-1.lrat").read_text().splitlines()]
    drat = "".join(f"{line.partition(' 0 ')[0]} 0\n" for line in lines)
    formula = (tmp_path / "formula-1.cnf").read_text()
    assert outside_check(parse_dimacs(formula), drat).ok
    weakened = formula.rsplit("\n", 2)[0] + "\n1 0\n"
    assert not outside_check(parse_dimacs(weakened), drat).ok
