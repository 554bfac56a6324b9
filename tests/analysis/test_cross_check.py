import pytest
from command_line import cases, run, saved

from hive_model.files.puzzle import load_puzzle
from hive_solver.analysis.cross_check import cross_check
from hive_solver.engines.refinement.engine import ConstraintEngine

CASE = next(
    c
    for c in cases("queen-bee-wins")
    if c["expect"].get("win_in") == 2 and len(c["expect"].get("keys", ())) > 1
)


def test_sound_engines_agree():
    checked = cross_check(load_puzzle(CASE), timeout=None, all_keys=True)
    assert [(s.engine, s.win_in) for s in checked.solutions] == [("search", 2), ("z3", 2), ("cpsat", 2)]
    assert checked.disagreements == []


@pytest.mark.parametrize(
    ("method", "spoil", "complaint"),
    [
        ("wins", lambda answer: False, "search finds a win in 2, and z3 none"),
        ("good_turns", lambda turns: iter([next(turns)]), "search finds keys that z3 does not"),
        ("legal_moves", lambda moves: moves[1:], "z3 and the interpreter differ"),
    ],
)
def test_a_faulty_engine_fails_the_command(tmp_path, monkeypatch, method, spoil, complaint):
    sound = getattr(ConstraintEngine, method)
    monkeypatch.setattr(ConstraintEngine, method, lambda *arguments: spoil(sound(*arguments)))
    ran = run("solve", saved(tmp_path, CASE), "--cross-check", "--all-keys", "--json")
    assert ran.code == 1
    assert complaint in ran.err
