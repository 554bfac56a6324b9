"""The examples in the manual run, and its links lead somewhere."""

import doctest
import re
import shlex
import textwrap

import pytest
from command_line import ROOT, run

from hive_model.files.game import game_from_text

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    found = re.findall(r"(?ms)^ *```([\w ]*)\n(.*?)^ *```", page.read_text("utf-8"))
    return [(kind, textwrap.dedent(text)) for kind, text in found if kind in RUNNERS]


def solve_puzzle(text, folder):
    (folder / "example.yaml").write_text(text)
    assert run("example.yaml").code == 0


def show_record(text, folder):
    (folder / "game.txt").write_text(text)
    assert run("show", "game.txt").code == 0


def run_session(text, folder):
    for line in re.findall(r"(?m)^\$ hive-solve (.*)", text.replace("\\\n", " ")):
        ran = run(*shlex.split(line, comments=True))
        assert ran.code in (0, 1), (line, ran.err)


def run_doctest(text, folder):
    test = doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test) == (0, len(test.examples))


RUNNERS = {
    "yaml puzzle": solve_puzzle,
    "text record": show_record,
    "yaml spec": lambda text, folder: game_from_text(text, "example.yaml"),
    "console": run_session,
    "python": lambda text, folder: exec(text, {"__name__": "manual"}),
    "pycon": run_doctest,
}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("examples").code == 0
    for kind, text in blocks(page):
        RUNNERS[kind](text, tmp_path)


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
