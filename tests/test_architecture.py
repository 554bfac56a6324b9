import ast
import re
import subprocess
import sys

import pytest
from command_line import ROOT

import hive_model
import hive_solver

HEAVY = {
    "z3",
    "ortools",
    "llvmlite",
    "distributed",
    "networkx",
    "numpy",
    "hypothesis",
    "pydantic",
    "rich",
    "starlette",
    "uvicorn",
}


def test_no_code_names_a_game_or_its_pieces():
    names = re.compile(r"\b(queens?|bees?|wasps?|honey|propolis|warriors?|domineering|breakthrough)\b", re.I)
    sources = [path for folder in ("model", "solver") for path in (ROOT / folder).rglob("*.py")]
    assert not [(path.name, found[0]) for path in sources if (found := names.search(path.read_text()))]


def test_no_code_evaluates_text():
    trees = (
        ast.parse(path.read_text())
        for folder in ("model", "solver")
        for path in (ROOT / folder).rglob("*.py")
    )
    used = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert not used & {"eval", "exec", "pickle", "marshal"}


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [(["--help"], set()), ([ROOT / "puzzles" / "q01.yaml"], {"llvmlite", "yaml", "hive_model.files.game"})],
)
def test_a_command_imports_only_what_it_uses(arguments, allowed):
    script = "import sys; from hive_solver.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert {*HEAVY, "yaml", "hive_model.files.game"} & set(ran.stderr.split()) == allowed


@pytest.mark.parametrize("package", [hive_model, hive_solver])
def test_every_public_name_is_there_and_in_the_manual(package):
    manual = (ROOT / "docs" / "api.md").read_text()
    assert [name for name in package.__all__ if getattr(package, name) and name not in manual] == []


def test_a_program_written_against_the_first_release_still_runs():
    subprocess.run([sys.executable, ROOT / "tests" / "samples" / "program-1.py", ROOT], check=True)
