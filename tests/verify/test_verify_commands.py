import runpy
from xml.etree import ElementTree

import pytest
from command_line import ROOT, run, saved
from toy_game import text

from hive_model import load_game
from hive_model.files.game import game_from_text


@pytest.fixture
def spec(tmp_path):
    def write(properties="", *edits, name="toy.yaml"):
        (tmp_path / name).write_text(text(properties, *edits))
        return tmp_path / name

    return write


def test_exit_codes(spec):
    assert run("verify", spec()).code == 0
    assert run("verify", spec(), "--timeout", "1e-9").code == 3
    assert run("verify", spec(), "--only", "one-winer").code == 2
    assert run("verify", "--option", "size=3").code == 2
    ran = run("verify", spec("few: {about: few stones, always: laid < 2}"), "--only", "few")
    assert ran.code == 1 and "few stones" in ran.out and "from start" in ran.out


def test_json_junit_and_witnesses(spec, tmp_path):
    path = spec('"few <&\\x01": {always: laid < 2}')
    ran = run("verify", path, "--json", "--junit", tmp_path / "out.xml", "--witnesses", tmp_path / "w.jsonl")
    assert all({"property", "status", "method", "witness"} <= set(record) for record in ran.records)
    suite = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (suite.get("failures"), suite.get("skipped"), len(suite)) == ("1", "1", len(ran.records))
    replayed = run("moves", tmp_path / "w.jsonl", "--json")
    assert replayed.code == 0
    assert [r["id"] for r in replayed.records] == [r["property"] for r in ran.records if r["witness"]]


def test_what_is_only_bounded_is_named_and_fails_under_strict(spec, tmp_path):
    lax = run("verify", spec(), "--only", "counters-fit")
    assert lax.code == 0 and "Not proved: counters-fit" in lax.out
    assert (
        run("verify", spec(), "--only", "counters-fit", "--strict", "--junit", tmp_path / "j.xml").code == 1
    )
    assert ElementTree.parse(tmp_path / "j.xml").getroot().get("failures") == "1"
    strict = run("verify", spec(), "--only", "one-result", "--strict")
    assert strict.code == 0 and "Not proved" not in strict.out


def test_the_spec_is_never_overwritten(spec):
    assert run("verify", spec(), "--junit", spec()).code == 2
    assert run("diff", spec(), "--with", "pair=true", "--witness", spec()).code == 2


def test_scenarios_beside_the_spec_are_run(spec, tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "toy.yaml").write_text("scenarios: {wrong: {illegal: a1}}")
    assert run("verify", spec(), "--only", "scenario/*").code == 1


def test_each_reading_is_covered(spec):
    ran = run("verify", spec("one: {always: left <= 1}"), "--only", "one", "--cover", "all", "--json")
    assert [(r["status"], r["options"]) for r in ran.records] == [("proved", {}), ("refuted", {"pair": True})]


def test_diff_lists_the_puzzles_whose_answer_changes(spec, tmp_path):
    puzzles = saved(
        tmp_path,
        *(
            {
                "id": name,
                "game": str(spec()),
                "position": {"to_move": "red", "red": {"stones": own}},
                "win_in": 1,
            }
            for name, own in (("one-short", "a1 b1"), ("two-short", "a1"))
        ),
    )
    ran = run("diff", spec(), "--with", "pair=true", "--puzzles", puzzles, "--json")
    assert ran.code == 1 and [record["changed"] for record in ran.records[1:]] == [False, True]
    assert "two-short: no-win -> win in 1" in run("diff", spec(), "--with=pair=yes", "--puzzles", puzzles).out
    assert run("diff", spec(), spec("", ("left > 0", "left >= 1"), name="other.yaml")).code == 0
    assert run("diff", spec()).code == 2
    for games in (
        [spec(), "--with", "pair=true"],
        [spec(), spec("", ("default: false", "default: true"), name="b.yaml")],
    ):
        assert run("diff", *games, "--puzzles", puzzles, puzzles, "--json").records[1:] == ran.records[1:] * 2


@pytest.mark.parametrize(
    ("name", "stride"),
    [
        ("queen-bee", 9),
        pytest.param("queen-bee", 1, marks=pytest.mark.slow),
        pytest.param("bees-and-wasps", 1, marks=pytest.mark.slow),
    ],
)
def test_no_mutant_is_missed(name, stride):
    script, game = runpy.run_path(str(ROOT / "reports" / "build" / "mutation.py")), load_game(name)
    for description, mutant in list(script["mutants"](game))[::stride]:
        assert script["fate"](game, game_from_text(mutant, "mutant.json"))[0] != "missed", description
