"""Z3 is kept off its global context and its limits give no verdict; what is exported suits other solvers."""

import shutil
import subprocess
import sys

import pytest
import z3
from command_line import ROOT, run

from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat.backend import NO_LIMIT
from hive_solver.sat.z3_backend import Z3Backend


def test_the_global_context_is_never_made():
    script = """
import z3
from hive_model import load_game
from hive_solver.lemmas import pricing, proved
from hive_solver.runtime.budget import Budget
from hive_solver.sat.z3_backend import Z3Backend
pricing.MOST_TURNS = 1
assert proved.derived_prices(load_game("bees-and-wasps", {"side": 3, "wasp_goal": 6}), 1)
backend = Z3Backend()
backend.add(2, [[1, 2]])
assert not backend.solve([-1, -2], Budget(), 100) and backend.core()
assert backend.solve([-1], Budget(), 100) and backend.value(2)
assert z3.z3._main_ctx is None
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def failing(message):
    def fail(*_):
        raise z3.Z3Exception(message)

    return fail


@pytest.mark.parametrize(
    ("message", "error"),
    [(b"out of memory", LimitError), (b"canceled", LimitError), ("bad sort", z3.Z3Exception)],
)
def test_only_a_limit_is_unknown(message, error, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", failing(message))
    with pytest.raises(error):
        Z3Backend().solve([], Budget(), NO_LIMIT)


def test_a_formula_that_was_read_in_part_gives_no_model(monkeypatch):
    backend = Z3Backend()
    with monkeypatch.context() as patch, pytest.raises(LimitError):
        patch.setattr(z3.Solver, "from_string", failing(b"max. memory exceeded"))
        backend.add(1, [[1], [-1]])
    with pytest.raises(LimitError):
        backend.solve([], Budget(), NO_LIMIT)


def test_an_export_asks_for_models_and_cvc5_gives_one():
    text = run("export", ROOT / "puzzles" / "q01.yaml", "--question", "moves").out
    assert text.index("(set-option :produce-models true)") < text.index("(set-logic")
    if not shutil.which("cvc5"):
        pytest.skip("needs cvc5")
    asked = text + "(get-model)\n"
    answer = subprocess.run(["cvc5", "--lang", "smt2"], input=asked, capture_output=True, text=True).stdout
    assert answer.startswith("sat\n") and "(define-fun v2 () Bool" in answer
