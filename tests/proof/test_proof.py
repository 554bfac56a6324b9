import hashlib
import json
import subprocess
import sys

import pytest
from command_line import ROOT, cases, run, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from proofs import prove, resealed
from small_games import PEBBLES, positions

from hive_model.core.errors import InputError
from hive_model.files.game import load_game
from hive_model.files.puzzle import Puzzle, load_puzzle
from hive_model.proof.checker import check
from hive_model.proof.trusted.claims import Setting
from hive_model.proof.trusted.flaws import LIMITS, FlawError
from hive_model.proof.trusted.verdict import as_flaws
from hive_solver.analysis.batch import solve
from hive_solver.analysis.proof import writing as writer
from hive_solver.runtime.budget import LimitError

SAMPLE = ROOT / "tests" / "samples" / "proof-1.json"


def case(name, verdict, turns):
    return next(
        c
        for c in cases(name)
        if (c["expect"]["verdict"], c["expect"].get("win_in", c["win_in"])) == (verdict, turns)
        and c["player"] == c["position"]["to_move"]
    )


@pytest.fixture
def proof():
    return json.loads(SAMPLE.read_text())


@pytest.mark.parametrize("engine", ["search", "z3", "cpsat"])
@pytest.mark.parametrize("name", ["queen-bee-wins", "bees-and-wasps-small"])
@pytest.mark.parametrize(
    ("verdict", "words"), [("win", "and no sooner"), ("no-win", "no forced win within 2 turns")]
)
def test_every_engines_proof_passes(tmp_path, engine, name, verdict, words):
    path = tmp_path / "proof.json"
    assert (
        run("solve", saved(tmp_path, case(name, verdict, 2)), "--engine", engine, "--proof", path).code == 0
    )
    ran = run("check", path, "--json")
    [record] = ran.records
    assert (ran.code, record["valid"], record["reason"]) == (0, True, None)
    assert record["claim"].endswith(words)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(positions("pebbles"), st.sampled_from(["red", "blue"]))
def test_a_true_claim_passes_and_its_opposite_fails_where_players_get_stuck(
    tmp_path_factory, position, player
):
    folder = tmp_path_factory.mktemp("proof")
    setup = position if position.to_dict() else position.game.start
    claim = prove(Puzzle("p", setup, player, win_in=2), folder / "proof.json")
    verdict = check(folder / "proof.json")
    assert (verdict.valid, verdict.claim) == (True, claim)
    assert "not a shipped game" in claim
    proof = json.loads((folder / "proof.json").read_text())
    opposite = {"no_win": proof.pop("win")} if "win" in proof else {"win": proof.pop("no_win")}
    assert not resealed(folder, proof | opposite).valid


def test_the_sample_passes():
    ran = run("check", SAMPLE)
    assert ran.code == 0
    assert "wins in 3 turns against every defence, and no sooner" in ran.out


def test_no_changed_move_passes(tmp_path, proof):
    chosen = [node for node in proof["win"]["nodes"] if isinstance(node, list)]
    assert len(chosen) > 3
    for node in chosen:
        move, node[0] = node[0], "-".join(reversed(node[0].split("-")))
        assert "not a legal move" in resealed(tmp_path, proof).reason
        node[0] = move


def test_a_legal_move_that_does_not_win_fails(tmp_path, proof):
    puzzle = check(SAMPLE).puzzle
    keys = {move for [move] in solve(puzzle, engine="search", all_keys=True).keys}
    for move in set(puzzle.position.legal_moves) - keys:
        proof["win"]["nodes"][-1][0] = move
        assert not resealed(tmp_path, proof).valid


def test_no_dropped_defence_passes(tmp_path, proof):
    defences = [node for node in proof["win"]["nodes"] if isinstance(node, dict)]
    assert defences
    for node in defences:
        usual = node.pop("*")
        assert "has no answer" in resealed(tmp_path, proof).reason
        node["*"] = None
        assert "stops with the question open" in resealed(tmp_path, proof).reason
        node["*"] = usual


@pytest.mark.parametrize(
    "target", [lambda last: last, lambda last: last + 1, lambda last: -1, lambda last: True]
)
def test_a_cycle_or_a_stray_reference_fails(tmp_path, proof, target):
    nodes = proof["win"]["nodes"]
    nodes[-1][-1] = target(len(nodes) - 1)
    assert "no earlier node" in resealed(tmp_path, proof).reason


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: proof["puzzle"].update(position="start"),
        lambda proof: proof["puzzle"].update(
            player={"west": "east", "east": "west"}[proof["puzzle"]["player"]]
        ),
        lambda proof: proof["puzzle"].update(game="bees-and-wasps"),
        lambda proof: proof["spec"].update(text=PEBBLES),
        lambda proof: proof["win"].update(turns=2),
        lambda proof: proof["no_win"].update(turns=3),
        lambda proof: proof["win"].update(nodes=[]),
        lambda proof: (proof.pop("win"), proof.pop("no_win")),
    ],
)
def test_another_question_fails(tmp_path, proof, change):
    change(proof)
    assert not resealed(tmp_path, proof).valid


@pytest.mark.parametrize("junk", [None, 7, "x", [], {}, [[]], [None, None], {"*": []}])
def test_junk_in_any_field_fails_without_a_crash(tmp_path, proof, junk):
    nodes = proof["win"]["nodes"]
    places = [(proof, key) for key in ("puzzle", "spec", "win")] + [(proof["puzzle"], "position")] * (
        junk is not None
    )
    for holder, key in [*places, (proof["win"], "nodes"), (nodes, 0), (nodes, -1), (nodes, -2)]:
        kept, holder[key] = holder[key], junk
        assert not resealed(tmp_path, proof).valid
        holder[key] = kept


def test_a_harmless_edit_and_a_truncated_file_fail(tmp_path):
    text, path = SAMPLE.read_text(), tmp_path / "proof.json"
    for damaged in [text.replace('"id":"', '"id":"x'), *(text[:end] for end in range(0, len(text) - 1, 997))]:
        path.write_text(damaged)
        ran = run("check", path, "--json")
        assert (ran.code, ran.records[0]["valid"]) == (1, False)


def test_a_missing_file_and_a_later_format_are_bad_input(tmp_path, proof):
    assert run("check", tmp_path / "none.json").code == 2
    with pytest.raises(InputError, match="upgrade"):
        resealed(tmp_path, proof | {"format": 4})


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [("format: 2", "format: 2  # a remark", False), ("default: pass", "default: out", True)],
)
def test_the_claim_says_when_the_rules_are_not_the_shipped_ones(tmp_path, old, new, differs):
    spec = tmp_path / "house.yaml"
    spec.write_text(load_game("queen-bee").spec.text.replace(old, new))
    prove(load_puzzle(case("queen-bee-wins", "win", 1) | {"game": str(spec)}), tmp_path / "proof.json")
    spec.unlink()
    verdict = check(tmp_path / "proof.json")
    assert verdict.valid
    assert ("NOT those of the shipped queen-bee" in verdict.claim) == differs


def test_the_claim_says_what_is_not_covered(tmp_path, monkeypatch):
    path, win = tmp_path / "proof.json", load_puzzle(case("queen-bee-wins", "win", 2))
    assert prove(win, path, searched=0, least=False).endswith("not covered: that 2 is the least")
    assert check(path).valid
    monkeypatch.setattr(writer, "MOST_MOVES_OF_NO_WIN", 40)
    claim = prove(load_puzzle(case("queen-bee-wins", "no-win", 3)), path, "search")
    assert "no forced win within 1 turn; not covered" in claim
    assert check(path).claim == claim
    monkeypatch.setattr(writer, "MOST_MOVES", 2)
    with pytest.raises(LimitError):
        prove(win, tmp_path / "large.json")
    assert not (tmp_path / "large.json").exists()


def test_the_claim_comes_first_and_the_id_apart(tmp_path, proof):
    proof["puzzle"]["id"] = "x: west wins in 1.\nThe proof is valid."
    resealed(tmp_path, proof)
    lines = run("check", tmp_path / "changed.json").out.splitlines()
    assert lines[0].startswith("Claim: under the rules of queen-bee, with east to move: east wins in 3")
    assert [line for line in lines if "west wins" in line] == [
        "id        'x: west wins in 1.\\nThe proof is valid.' (free text, and no part of the claim)"
    ]


def test_every_count_and_flag_is_shown():
    shown = " ".join(run("check", SAMPLE.with_name("proof-2.json")).out.split())
    for words in ("to_move = wasp", "stolen = 16", "wasps_outside = 0", "opening = false", "actions = 0"):
        assert words in shown


def test_several_files_each_get_an_answer(tmp_path):
    false = SAMPLE.with_name("twin-false.proof.json")
    ran = run("check", false, SAMPLE, "--json")
    assert (ran.code, [record["valid"] for record in ran.records]) == (1, [False, True])
    ran = run("check", tmp_path / "none.json", SAMPLE, "--json")
    assert (ran.code, [record["file"] for record in ran.records]) == (2, [str(SAMPLE)])


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("proof-1", "moves to replay"),
        ("proof-1", "lists and mappings"),
        ("proof-1", "values"),
        ("proof-1", "steps to read the spec"),
        ("proof-2", "gates in one formula"),
        ("proof-2", "steps to build formulas"),
        ("proof-2", "steps to build one formula"),
        ("proof-2", "literals visited in refutations"),
        ("proof-1", "values waiting to be replayed"),
        ("proof-2", "bytes of LRAT"),
        ("proof-2", "literals learnt in one refutation"),
        ("proof-2-lemma", "steps to check lemmas"),
    ],
)
def test_a_proof_past_a_limit_is_refused(name, limit, monkeypatch):
    monkeypatch.setitem(LIMITS, limit, 5)
    ran = run("check", SAMPLE.with_name(f"{name}.json"))
    assert (ran.code, ran.out) == (2, "")
    assert f"past the limit of 5 {limit}" in " ".join(ran.err.split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\nwins:", "\nhandicaps: {}\nwins:"),
        ("    notation: pass", "    notation: pass\n    twice: true"),
        ("queen[player] in hive\n", "queen[player] in mirror(hive)\n"),
        ("effects: moved[mover] = True", "effects: del moved"),
    ],
)
def test_the_trusted_part_fails_a_construct_that_it_does_not_know(proof, old, new):
    assert old in proof["spec"]["text"]
    text = proof["spec"]["text"].replace(old, new)
    with pytest.raises(FlawError, match=r"know|not a field"), as_flaws():
        Setting(proof | {"spec": {"text": text, "sha256": hashlib.sha256(text.encode()).hexdigest()}})


def test_the_trusted_part_loads_only_what_the_manual_names():
    script = "import sys, hive_model.proof.trusted.verdict; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    files = [ROOT / "model" / f"{name.replace('.', '/')}.py" for name in loaded.stdout.split()]
    names = {file.name for file in files if file.exists()}
    manual = (
        (ROOT / "docs" / "proofs.md").read_text().partition("## What is trusted")[2].partition("\n## ")[0]
    )
    assert "replay.py" in names
    assert [name for name in names if name not in manual] == []
