"""No proof of a false claim is valid, whatever spec it holds."""

import json
from collections import Counter

from command_line import ROOT, run
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_games import PLAYERS, least_fixed_point, tiny_games

from hive_model import check_proof
from hive_model.proof.trusted.verdict import seal


def test_a_move_cannot_hide_behind_another_that_is_spelt_alike():
    ran = run("check", ROOT / "tests" / "samples" / "twin-false.proof.json", "--json")
    assert (ran.code, ran.records[0]["valid"]) == (1, False)
    assert "after drop a1" in ran.records[0]["reason"]


def forged(question, winning, won, nodes, random, line=()):
    """The best case that can be made for a claim: good moves where it has any, and each spelling once."""
    moves = (
        [] if question.is_settled or question in line else question.interpreter.legal_moves(question.state)
    )
    if not moves or len(line) > 7:
        return None
    moves = sorted(
        random.sample(moves, len(moves)), key=lambda move: (question.after(move) in won) == winning
    )
    spelt = {question.interpreter.rules.notation(move): move for move in moves}

    def following(text):
        return forged(question.after(spelt[text]), winning, won, nodes, random, (*line, question))

    if question.attacking == winning:
        text = question.interpreter.rules.notation(moves[-1])
        node = [text, following(text)]
    else:
        node = {text: following(text) for text in spelt}
        if random.random() < 0.3:
            node["*"] = node.pop(random.choice(sorted(node)))
    nodes.append(node)
    return len(nodes) - 1


def test_no_forged_proof_of_a_false_claim_is_valid(tmp_path):
    seen = Counter()

    @settings(max_examples=150)
    @given(tiny_games(), st.sampled_from(PLAYERS), st.integers(1, 2), st.randoms(use_true_random=False))
    def forge(game, player, turns, random):
        question = game.start.ask(player, turns)
        won = least_fixed_point(question)
        for part, winning in (("win", True), ("no_win", False)):
            forged(question, winning, won, nodes := [], random)
            proof = {
                "format": 1,
                "puzzle": {"game": "tiny", "player": player, "win_in": turns},
                "spec": {"text": game.spec.text, "sha256": game.spec.hash},
                part: {"turns": turns, "nodes": nodes},
            }
            (tmp_path / "proof.json").write_text(json.dumps(proof | {"seal": seal(proof)}))
            seen[(question in won) == winning, check_proof(tmp_path / "proof.json").valid] += 1

    forge()
    assert seen[False, True] == 0
    assert seen[True, True] > 50  # the same forger's true claims pass, so the failures mean something
