"""Each way of installing gives a program that works with no checkout and no compiler."""

import json
import pkgutil
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest
from command_line import ROOT
from serving import Server

from hive_solver.cli import commands

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
Q01 = "puzzles/q01.yaml"
USES = {
    "examples": [],
    "solve": [Q01, "--proof", "proof.json", "--html", "q01.html", "--cross-check"],
    "check": ["proof.json"],
    "moves": [Q01],
    "legal": ["start.yaml", "a4-b3", "--engine", "z3"],
    "perft": [Q01, "2"],
    "outcome": [Q01],
    "analyse": [Q01, "--timeout", "30"],
    "tables": ["--game", "queen-bee", "--pieces", "Q v Q"],
    "study": [Q01],
    "mine": ["examples/game.txt", "--out", "mined.jsonl", "--win-in", "2", "--unique", "essential"],
    "balance": ["hex", "--option", "size=2", "--games", "5", "--rounds", "1", "--chart", "shares.png"],
    "review": ["game.txt", "--timeout", "0.2"],
    "show": [Q01, "--svg", "q01.svg"],
    "games": [],
    "export": [Q01, "--question", "moves"],
    "book": [Q01, "--out", "book.pdf"],
    "generate": ["--game", "queen-bee", "--win-in", "2", "--count", "1", "--out", "set.jsonl", "--jobs", "1"],
    "verify": ["domineering", "--option", "rows=2", "--option", "columns=2"],
    "reach": ["start.yaml"],
    "diff": ["specs/hex.yaml", "hex", "--option", "size=2"],
    "vectors": ["--game", "hex", "--option", "size=2", "--cases", "5"],
    "audit": ["--game", "hex", "--option", "size=2", "--cases", "5", "--", "hive-solve", "engine"],
}


def test_every_package_is_listed():
    tools = PROJECT["tool"]["setuptools"]
    found = {
        ".".join([name, *marker.parent.relative_to(ROOT / folder).parts])
        for name, folder in tools["package-dir"].items()
        for marker in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(tools["packages"])


def test_every_command_is_listed():
    assert set(commands.SUMMARIES) == {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert set(commands.SUMMARIES) == {*USES, "engine", "serve"}


def test_every_data_file_is_shipped():
    tools = PROJECT["tool"]["setuptools"]
    patterns = [pattern.removeprefix("**/") for pattern in tools["package-data"]["*"]]
    files = (path for folder in tools["package-dir"].values() for path in (ROOT / folder).rglob("*.*"))
    kept = [path for path in files if path.is_file() and path.suffix not in (".py", ".pyc")]
    assert [path for path in kept if not any(map(path.match, patterns))] == []


def must(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **settings)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Made from a copy of the working tree, so that no stale build folder can fill a gap."""
    folder = tmp_path_factory.mktemp("sources")
    tree = folder / "tree"
    shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info"))
    for stale in ("build", "dist"):
        shutil.rmtree(tree / stale, ignore_errors=True)
    must("git", "init", cwd=tree)
    must("git", "add", ".", cwd=tree)
    must("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Copy", cwd=tree)
    must(sys.executable, "-m", "build", "--outdir", folder, tree)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{tree.as_uri()}"}


@pytest.mark.slow
@pytest.mark.posix
@pytest.mark.parametrize("way", ["wheel", "sdist", "git"])
def test_every_command_runs_from_an_empty_folder(way, sources, tmp_path, tmp_path_factory):
    home, folder = tmp_path / "environment", tmp_path / "empty"
    venv.create(home)
    folder.mkdir()
    python = home / "bin" / "python"
    must(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", sources[way])
    # The dependencies are borrowed. A folder named so brings none of its own .pth files, so no checkout.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    cache = tmp_path_factory.getbasetemp() / "installed-cache"
    bare = {"PATH": str(home / "bin"), "HOME": str(tmp_path), "HIVE_SOLVE_CACHE": str(cache)}

    def program(*arguments, **more):
        return must("hive-solve", *arguments, cwd=folder, env=bare | more, stdin=subprocess.DEVNULL)

    names = ", ".join(PROJECT["tool"]["setuptools"]["package-dir"])
    script = f"import {names}\nfor package in {names}: print(package.__path__[0])"
    assert {Path(path).parent for path in must(python, "-c", script, cwd=folder).splitlines()} == {packages}
    assert all((packages / name / "py.typed").exists() for name in ("hive_model", "hive_solver"))
    assert program("--version").split() == ["hive-solve", PROJECT["project"]["version"]]
    completed = program(_HIVE_SOLVE_COMPLETE="complete_bash", COMP_WORDS="hive-solve outc", COMP_CWORD="1")
    assert completed.split() == ["outcome"]

    (folder / "start.yaml").write_text("game: queen-bee\n")
    (folder / "game.txt").write_text("game: queen-bee\n1. b6-c4\n")
    assert json.loads(program(Q01, "--json"))["win_in"] == 3  # the shipped one
    command = ["hive-solve", "serve", "--port", "0", "--no-open", "--json"]
    with subprocess.Popen(command, cwd=folder, env=bare, stdout=subprocess.PIPE) as process:
        try:
            server = Server(process)
            assert server.ask("game", {"game": "hex"})[1]["title"] == "Hex"
            with urlopen(server.url) as page:
                assert b"<script" in page.read()
        finally:
            process.terminate()
    for name, arguments in USES.items():
        records = list(map(json.loads, program(name, "--json", *arguments).splitlines()))
        assert records, name
    assert json.loads(program(Q01, "--json"))["win_in"] == 3
    assert (folder / "schemas" / "spec.schema.json").exists()
    assert (folder / "examples" / "engine.js").exists()
