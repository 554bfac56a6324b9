"""Proofs that lean on a lemma, and proofs of draws."""

import json
import random

import pytest
from command_line import ROOT, cases, run, saved
from proofs import SAMPLES, prove, resealed, sample, setting_of
from random_variants import random_positions, random_variant, wins_with_history

from hive_model import check_proof, load_game, load_puzzle
from hive_model.files.puzzle import Puzzle
from hive_model.proof.trusted.terms import frame_of
from hive_solver.analysis.proof.induction import evidence_for
from hive_solver.runtime.budget import Budget

SIDE_BY_SIDE = {"to_move": "red", "red": {"token": "a"}, "blue": {"token": "b"}}


def leaves(cases):
    if isinstance(cases, dict):
        return [leaf for name in ("yes", "no") for leaf in leaves(cases.get(name))]
    return [cases] if cases else []


@pytest.fixture
def leaning():
    return sample("proof-2-lemma")


@pytest.fixture
def draw():
    return sample("proof-2-draw")


def test_the_samples_pass():
    ran = run("check", SAMPLES / "proof-2-lemma.json", SAMPLES / "proof-2-draw.json", "--json")
    assert [record["claim"].split(": ")[-1] for record in ran.records] == [
        "bee has no forced win within 1 turn",
        "nobody has a forced win in any number of turns",
    ]
    assert ran.code == 0


def test_the_opening_is_certified_as_exactly_seven_turns():
    checked = check_proof(ROOT / "reports" / "bees-and-wasps-opening.proof.json")
    assert checked.valid
    assert checked.puzzle.to_dict()["position"] == "start"
    assert checked.claim.endswith("bee wins in 7 turns against every defence, and no sooner")


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: proof.pop("lemmas"),
        lambda proof: proof.pop("invariants"),
        lambda proof: proof["lemmas"][0].update(holds="true"),
        lambda proof: proof["lemmas"][0].update(holds=proof["lemmas"][0]["holds"].replace("< 9 *", "< 10 *")),
        lambda proof: proof["lemmas"][0].update(turns=2),
        lambda proof: proof["lemmas"][0].update(player="wasp"),
        lambda proof: proof["lemmas"][0]["steps"].pop(),
        lambda proof: proof["lemmas"][0]["steps"][0].update(cases=None),
        lambda proof: proof["lemmas"][0]["steps"][0].update(uses=[]),
        lambda proof: proof["invariants"][0].update(holds="workers < 0"),
        lambda proof: proof["no_win"].update(turns=2),
    ],
)
def test_an_edited_lemma_fails(change, leaning, tmp_path):
    change(leaning)
    assert not resealed(tmp_path, leaning).valid


@pytest.mark.parametrize("spoil", [lambda f: 0, lambda f: -f, lambda f: f / 2])
def test_spoilt_factors_fail(spoil, leaning, tmp_path):
    factors = leaves(leaning["lemmas"][0]["steps"][0]["cases"])[0]
    factors[:] = map(spoil, factors)
    assert "lemma" in resealed(tmp_path, leaning).reason


@pytest.mark.parametrize(("slack", "true"), [(0, True), (1, False)])
def test_only_a_true_lemma_gets_evidence(slack, true):
    game = load_game("bees-and-wasps")
    holds = f"count(honey) + (actions if mover == 'bee' else workers + count(babies)) < 20 + {slack}"
    entries = [{"player": "bee", "turns": 1, "holds": f"(mover == 'bee' or not opening) and {holds}"}]
    assert bool(evidence_for(game, setting_of(game), entries, Budget())) == true


def test_a_draw_that_stops_early_fails(draw, tmp_path):
    for player, nodes in draw["draw"].items():
        for index, node in list(enumerate(nodes))[-6:]:
            nodes[index] = [node[0], None] if isinstance(node, list) else {"*": None}
            assert resealed(tmp_path, draw).valid == (nodes[index] == node), (player, index)
            nodes[index] = node


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: proof["draw"].popitem(),
        lambda proof: proof["draw"].update(dict.fromkeys(proof["draw"], ())),
        lambda proof: proof["draw"].update(
            {p: nodes[len(nodes) // 2 :] for p, nodes in proof["draw"].items()}
        ),
        lambda proof: proof["puzzle"].update(position=SIDE_BY_SIDE),
        lambda proof: proof.update(win={"turns": 1, "nodes": []}),
        lambda proof: proof.update(format=1),
    ],
)
def test_an_edited_draw_fails(change, draw, tmp_path):
    change(draw)
    assert not resealed(tmp_path, draw).valid


def test_a_circle_wins_nothing(draw, tmp_path):
    strategies = draw.pop("draw")
    draw["puzzle"]["player"] = "red"
    assert (
        "no earlier node"
        in resealed(tmp_path, draw | {"win": {"turns": 50, "nodes": strategies["blue"]}}).reason
    )


def test_outcome_proves_a_draw_and_a_win(draw, tmp_path):
    (tmp_path / "chase.yaml").write_text(draw["spec"]["text"])
    won = {"game": "chase.yaml", "id": "won", "position": SIDE_BY_SIDE}
    ran = run(
        "outcome", saved(tmp_path, {"game": "chase.yaml", "id": "drawn"}, won), "--proof", tmp_path, "--json"
    )
    checked = run("check", *(record["proof"]["path"] for record in ran.records), "--json")
    assert (ran.code, checked.code) == (0, 0)
    assert [record["claim"] for record in checked.records] == [
        record["proof"]["claim"] for record in ran.records
    ]
    assert ["a draw" in record["claim"] for record in checked.records] == [True, False]


@pytest.mark.slow
def test_a_drawn_ending_of_queen_bee_is_certified(tmp_path):
    case = next(case for case in cases("queen-bee-endings") if case["expect"]["outcome"]["verdict"] == "draw")
    assert run("outcome", saved(tmp_path, case), "--proof", tmp_path / "proof.json").code == 0
    checked = check_proof(tmp_path / "proof.json")
    assert (checked.valid, "a draw" in checked.claim) == (True, True)


@pytest.mark.parametrize(
    "index", [pytest.param(i, marks=pytest.mark.slow if i > 1 else ()) for i in range(12)]
)
def test_proofs_under_teams_draws_and_history_state_what_minimax_finds(index, tmp_path):
    rng = random.Random(index)
    game = random_variant(rng, tmp_path, index)
    for setup in [p for p in random_positions(rng, game, 20) if p.to_dict() and not p.is_finished][:3]:
        position, moves = game.position(setup.to_dict()), []
        setup = position
        while len(moves) < 4 * (index % 5 == 1) and position.legal_moves:
            position = position.play(move := rng.choice(position.legal_moves))
            moves.append(move)
        player = rng.choice(game.players)
        claim = prove(Puzzle("p", setup, player, tuple(moves), 2), tmp_path / "proof.json", "search")
        assert (check_proof(tmp_path / "proof.json").reason, "not covered" in claim) == (None, False)
        assert ("no forced win" in claim) != wins_with_history(position, player, 2)


def test_a_repetition_in_the_history_draws(draw, tmp_path):
    spec = draw["spec"]["text"].replace("wins:", "draws: {again: {repetitions: 2}}\nwins:")
    (tmp_path / "chase.yaml").write_text(spec)
    puzzle = load_puzzle({"game": str(tmp_path / "chase.yaml"), "moves": ["to b", "to e", "to a"]})
    setting = setting_of(puzzle.game, moves=puzzle.moves)
    drawn = {
        text: bool(
            setting.rules.finished.run(
                setting.play.step(frame_of(setting.start), setting.play.parsed(1, text))[0]
            )
        )
        for text in puzzle.position.legal_moves
    }
    assert (
        drawn
        == {text: puzzle.position.play(text).is_drawn for text in drawn}
        == {"to d": True, "to f": False}
    )


@pytest.mark.slow
def test_a_derived_bound_gets_evidence_too(tmp_path):
    (tmp_path / "plain.yaml").write_text("extends: bees-and-wasps\nremove: [lemmas.too-little-honey]\n")
    puzzle = load_puzzle({"game": str(tmp_path / "plain.yaml"), "player": "bee", "win_in": 3})
    assert prove(puzzle, tmp_path / "proof.json", "search").endswith("no forced win within 3 turns")
    assert json.loads((tmp_path / "proof.json").read_text())["no_win"]["nodes"] == []
    assert check_proof(tmp_path / "proof.json").valid
