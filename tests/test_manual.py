"""The examples in the manual run, and its links lead somewhere."""

import doctest
import re
import shlex
import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest
from command_line import ROOT, run, spawn
from serving import serving

from hive_model import load_game
from hive_solver.cli.commands import SUMMARIES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TOUR = ROOT / "docs" / "tour.md"
COMMAND = re.compile(r"(?m)^(?:\$ )?(?:echo (.*) \| )?hive-solve (?!.*\[--)(.*)")
"""With what is piped into it. A synopsis, which has flags in brackets, is no command."""
SHORTER = {
    "analyse": "--timeout 5",
    "audit": "--cases 50",
    "balance": "--games 2 --rounds 1 --nodes 0 --no-thought",
    "generate": "--count 1 --timeout 900",
    "review": "--timeout 0.1",
}
"""For the commands of `sh` blocks, which may take minutes as they stand."""


def blocks(page, runners):
    found = re.findall(r"(?ms)^ *```([\w ]*)\n(.*?)^ *```", page.read_text("utf-8"))
    return [(runners[kind], textwrap.dedent(text)) for kind, text in found if kind in runners]


def solve_puzzle(text):
    Path("example.yaml").write_text(text)
    assert run("example.yaml").code == 0


def show_record(text):
    Path("game.txt").write_text(text)
    assert run("show", "game.txt").code == 0


def load_spec(text):
    Path("house.yaml").write_text(text)
    load_game("house.yaml")


def run_commands(text, added=None):
    """Returns all that they print."""
    printed = ""
    for piped, line in COMMAND.findall(text.replace("\\\n", " ")):
        name, *rest = shlex.split(line, comments=True)
        at = rest.index("--") if "--" in rest else len(rest)
        rest[at:at] = (added or {}).get(name, "").split()
        if name == "serve":
            with serving(*rest) as server:
                assert server.ask("game", {"game": "hex"})[0] == 200
            continue
        with ExitStack() as stack:
            if "--scheduler" in rest:
                rest[rest.index("--scheduler") + 1] = stack.enter_context(cluster()).scheduler_address
            ran = spawn(name, *rest, stdin=shlex.split(piped)[0]) if piped else run(name, *rest)
        assert ran.code in ((0, 1) if name in ("legal", "diff", "verify", "reach") else (0,)), (line, ran.err)
        printed += ran.out
    return printed


def cluster():
    from distributed import LocalCluster

    return LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def run_doctest(text):
    test = doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test) == (0, len(test.examples))


QUICK = {
    "yaml puzzle": solve_puzzle,
    "text record": show_record,
    "yaml spec": load_spec,
    "console": run_commands,
    "python": lambda text: exec(text, {"__name__": "manual"}),
    "pycon": run_doctest,
}
LONG = {"yaml spec": load_spec, "sh": lambda text: run_commands(text, SHORTER)}


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("examples").code == 0


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, QUICK)], ids=lambda page: page.name)
def test_the_examples_run(page, examples):
    for runner, text in blocks(page, QUICK):
        runner(text)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, {"sh": None}) and page != TOUR],
    ids=lambda page: page.name,
)
def test_the_longer_commands_run(page, examples):
    for runner, text in blocks(page, LONG):
        runner(text)


@pytest.mark.slow
def test_the_tour_shows_what_its_commands_print(examples):
    commands, shown = ("".join(text for _, text in blocks(TOUR, {kind: None})) for kind in ("sh", "text"))
    printed = run_commands(commands, {"review": SHORTER["review"]})
    assert [line for line in shown.splitlines() if line not in printed] == []


def test_every_command_has_its_row():
    listed = re.findall(r"(?m)^\| \[(`.*`)\]", (ROOT / "docs" / "commands.md").read_text("utf-8"))
    assert set(re.findall(r"\w+", " ".join(listed))) == set(SUMMARIES)


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted((ROOT / "reports").glob("*.md"))], ids=lambda page: page.name
)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_shows_what_the_demo_prints():
    printed = run(ROOT / "puzzles" / "q01.yaml").out
    shown = re.search(r"(?s)```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))[1]
    assert all(line in printed for line in shown.splitlines())
