"""What the names of files on the command line mean."""

import pytest
from command_line import ROOT, run, saved

from hive_solver.cli.file_lists import with_flags_repeated

Q01, HEX = ROOT / "puzzles" / "q01.yaml", str(ROOT / "specs" / "hex.yaml")


@pytest.mark.parametrize("flag", ["--svg", "--png"])
@pytest.mark.parametrize(("name", "start"), [("x.svg", b"<svg"), ("x.PNG", b"\x89PNG")])
def test_a_picture_has_the_format_that_its_name_says(flag, name, start, tmp_path):
    assert run("show", Q01, flag, tmp_path / name).code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("command", "name", "fix"),
    [
        (["show", Q01, "--svg"], "x.jpg", ".svg or .png"),
        (["show", Q01, "--png"], "x.pdf", "book --out"),
        (["book", Q01, "--out"], "x.docx", ".pdf"),
        ([Q01, "--html"], "x.pdf", "book --out"),
        ([Q01, "--proof"], "x.html", ".json"),
        (["outcome", Q01, "--proof"], "x.pdf", ".json"),
        (["export", Q01, "--out"], "x.gz", ".smt2"),
        (["generate", "--game", "hex", "--win-in", 1, "--out"], "x.html", "book --out"),
        (["mine", Q01, "--out"], "x.csv", ".jsonl"),
        (["vectors", "--game", "hex", "--out"], "x.csv", ".jsonl"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(command, name, fix, tmp_path):
    ran = run(*command, tmp_path / name)
    assert (ran.code, fix in ran.err, list(tmp_path.iterdir())) == (2, True, [])


def test_several_files_follow_one_flag(tmp_path):
    puzzle = {"game": "hex", "options": {"size": 2}, "win_in": 2}
    files = [saved(tmp_path, puzzle | {"id": name}, name=f"{name}.jsonl") for name in "abc"]
    ran = run("diff", "hex", "--puzzles", *files, HEX, "--option", "size=2", "--json")
    assert (ran.code, [record["id"] for record in ran.records[1:]]) == (0, ["a", "b", "c"])


@pytest.mark.parametrize(
    "last", [["hex"], ["hexx"], [HEX], ["--json", "b.yaml"], ["--", "--exclude", "a", "b.c"]]
)
def test_what_is_no_further_file_stays_an_argument(last):
    words = ["verify", "--scenarios", "a.yaml", *last]
    assert with_flags_repeated(words) == words
