import re

import pytest
import z3
from command_line import cases, run, saved
from ortools.sat.python import cp_model

from hive_model.files.puzzle import load_puzzle


def satisfiable(path):
    if path.suffix == ".smt2":
        solver = z3.Solver()
        solver.from_file(str(path))
        return solver.check() == z3.sat
    model = cp_model.CpModel()
    assert model.proto.parse_text_format(path.read_text())
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver.solve(model) == cp_model.OPTIMAL


@pytest.mark.parametrize("suffix", [".smt2", ".pbtxt"])
@pytest.mark.parametrize("verdict", ["win", "no-win"])
@pytest.mark.parametrize("attacker_moves", [True, False])
def test_another_solver_reads_the_question_and_agrees(tmp_path, suffix, verdict, attacker_moves):
    case = next(
        case
        for case in cases("queen-bee-wins")
        if (case["win_in"], case["expect"]["verdict"]) == (2, verdict)
        and (case["player"] == load_puzzle(case).position.to_move) == attacker_moves
    )
    out = tmp_path / f"question{suffix}"
    [record] = run("export", saved(tmp_path, case), "--out", out, "--json").records
    assert record["meaning"].startswith("Satisfiable" if attacker_moves else "Unsatisfiable")
    assert satisfiable(out) == ((verdict == "win") == attacker_moves)


def test_the_models_of_the_moves_question_are_the_legal_moves(tmp_path):
    puzzle = {"game": "queen-bee"}
    text = run("export", saved(tmp_path, puzzle), "--question", "moves").out
    names = {z3.Bool(v): site for site, v in re.findall(r"\|1 step \w+=(\w+)\| \(\) Bool (v\d+)", text)}
    solver, found = z3.Solver(), []
    solver.from_string(text)
    while solver.check() == z3.sat:
        chosen = [variable for variable in names if z3.is_true(solver.model()[variable])]
        found.append("-".join(names[variable] for variable in chosen))
        solver.add(z3.Not(z3.And(chosen)))
    assert sorted(found) == load_puzzle(puzzle).position.legal_moves


def test_a_puzzle_without_a_question_is_refused(tmp_path):
    ran = run("export", saved(tmp_path, {"game": "queen-bee"}))
    assert (ran.code, ran.out) == (2, "")
    assert "win_in" in ran.err
