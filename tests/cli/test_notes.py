"""What a command says, beside its answer, about the file that it was given."""

import pytest
from command_line import run, saved

from hive_model import load_game

LATE = {"game": "bees-and-wasps", "options": {"side": 2}}
LATE["position"] = {"to_move": "wasp", "propolis": "a1", "wasps": "c3", "workers": 5}


def test_a_position_that_breaks_a_proved_invariant_cannot_arise(tmp_path):
    stocked = LATE | {"position": LATE["position"] | {"propolis_left": 4}}
    file = saved(tmp_path, LATE, stocked)
    assert [r["cannot_arise"] for r in run("show", file, "--json").records] == [["propolis-is-conserved"], []]
    assert run("show", file).out.count("cannot arise in play") == 1


def test_a_false_invariant_gives_no_note(tmp_path):
    claim = "properties:\n  bare: {from: start, per: player, always: 'not stones[player]'}\n"
    (tmp_path / "own.yaml").write_text(load_game("hex").spec.text + claim)
    file = saved(tmp_path, {"game": "own.yaml", "options": {"size": 2}, "moves": "a1"})
    assert run("show", file, "--json").records[0]["cannot_arise"] == []
    assert run("verify", tmp_path / "own.yaml", "-o", "size=2", "--only", "bare").code == 1


@pytest.mark.parametrize("name", ["puzzles/q01.yaml", "q01.yaml", "puzzles/q01.yaml#q01"])
def test_a_shipped_puzzle_is_found_from_an_empty_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = run("solve", name, "--json")
    assert (ran.code, ran.records[0]["win_in"]) == (0, 3) and "the shipped file of that name" in ran.err
    assert "no such file" in run("solve", "other/q01.yaml").err


def test_a_file_of_ones_own_comes_before_a_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = run("moves", saved(tmp_path, {"game": "hex", "id": "own"}, name="q01.yaml").name, "--json")
    assert (ran.records[0]["id"], ran.err) == ("own", "")
