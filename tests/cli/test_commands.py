from xml.etree import ElementTree

import pytest
from command_line import ROOT, cases, run, saved

from hive_model import load_puzzle

Q01 = ROOT / "puzzles" / "q01.yaml"
START = {"id": "start", "game": "queen-bee"}
BEES = {"id": "bees", "game": "bees-and-wasps", "options": {"side": 3}}


class TestSolve:
    def test_the_record_has_the_promised_fields_and_a_line_that_wins(self):
        (record,) = run("solve", Q01, "--json").records
        assert record.keys() >= {
            "id",
            "verdict",
            "player",
            "win_in",
            "searched",
            "keys",
            "line",
            "engine",
            "seconds",
        }
        assert load_puzzle(Q01).position.play(*record["line"]).winner == record["player"]

    def test_a_person_gets_the_board_the_key_the_line_and_the_defences(self):
        puzzle, ran = load_puzzle(Q01), run(Q01)
        key = puzzle.expect["keys"][0][0]
        assert ran.code == 0
        for part in (
            puzzle.title,
            "hive",
            "wins in 3",
            f"Key       {key}",
            f"Line      1. {key} ...",
            "Defences",
        ):
            assert part in ran.out

    def test_the_report(self):
        (record,) = run(Q01, "--report", "--json").records
        assert (record["report"]["keys"], record["report"]["cooks"]) == (record["keys"], [])
        shown = run(Q01, "--report").out
        assert "Cooks     none" in shown
        assert all(
            f"{each['turn'][0]}? {each['refutation'][0]}!" in shown for each in record["report"]["tries"]
        )

    def test_every_kind_of_verdict_can_be_shown(self, tmp_path):
        won = {**START, "position": {"to_move": "west", "west": {"queen": "hive"}, "east": {"queen": "f6"}}}
        defender_first = next(
            c
            for c in cases("queen-bee-wins")
            if c["expect"].get("win_in") == 2 and "keys" not in c["expect"] and "options" not in c
        )
        file = saved(tmp_path, {**won, "win_in": 1}, {**START, "win_in": 2}, defender_first)
        ran = run(file, "--report", "--jobs", 1, "--html", tmp_path / "page.html")
        assert (ran.code, ran.err) == (0, "")
        assert all(part in ran.out for part in ("has won already", "no forced win in 2 turns", "With "))

    def test_a_proof_passes_check(self, tmp_path):
        assert run(Q01, "--proof", tmp_path / "proof.json").code == 0
        assert run("check", tmp_path / "proof.json", "--json").records[0]["valid"]

    def test_several_proofs_need_a_folder_and_stay_inside_it(self, tmp_path):
        file = saved(tmp_path, *[{**START, "id": "../up", "win_in": 1}] * 2)
        assert run(file, "--proof", tmp_path / "proof.json").code == 2
        (tmp_path / "proofs").mkdir()
        assert run(file, "--proof", tmp_path / "proofs", "--jobs", 1).code == 0
        assert len(list((tmp_path / "proofs").iterdir())) == 2

    def test_cross_check(self, tmp_path):
        (record,) = run(saved(tmp_path, {**START, "win_in": 1}), "--cross-check", "--json").records
        assert {each["engine"] for each in record["cross_check"]["engines"]} >= {"search", "z3", "cpsat"}
        assert record["cross_check"]["disagreements"] == []

    @pytest.mark.parametrize("flag", ["--html", "--proof"])
    def test_the_input_is_never_overwritten(self, tmp_path, flag):
        file = saved(tmp_path, {**START, "win_in": 1})
        before = file.read_text()
        assert run(file, flag, file).code == 2
        assert file.read_text() == before


@pytest.mark.parametrize("engine", ["interpreter", "search", "z3", "cpsat"])
class TestOnEveryEngine:
    def test_moves(self, tmp_path, engine):
        case = cases("moves")[1]
        ran = run("moves", saved(tmp_path, case), "--engine", engine, "--json")
        assert ran.records == [{"id": case["id"], **case["expect"], "winners": [], "drawn": False}]

    def test_legal_names_the_first_illegal_move_and_its_rule(self, tmp_path, engine):
        ran = run("legal", saved(tmp_path, START), "b6-c4", "f6-f5", "a1-a1", "--engine", engine, "--json")
        (record,) = ran.records
        assert ran.code == 1
        assert (record["legal"], record["index"], record["move"]) == (False, 1, "f6-f5")
        assert record["rule"] == "no-own-capture"
        assert "f5" in record["reason"]

    def test_legal_accepts(self, tmp_path, engine):
        ran = run("legal", saved(tmp_path, START), "B6xC4", "e6-d4", "--engine", engine, "--json")
        assert (ran.code, ran.records[0]["legal"], ran.records[0]["index"]) == (0, True, None)


def test_legal_takes_moves_with_spaces_quoted_or_not(tmp_path):
    ran = run("legal", saved(tmp_path, BEES), "honey", "c3", "honey c3")
    assert ran.code == 1
    assert "move 2, honey c3, is illegal (free-cell)" in ran.out


def test_what_is_no_move_at_all_is_bad_input(tmp_path):
    assert run("legal", saved(tmp_path, START), "b6-z9").code == 2


def test_moves_inside_a_turn_have_no_position(tmp_path):
    assert (
        run("moves", saved(tmp_path, {**BEES, "moves": ["honey c3"]}), "--json").records[0]["position"]
        is None
    )


@pytest.mark.parametrize("engine", ["interpreter", "search"])
def test_perft_divides(tmp_path, engine):
    file = saved(tmp_path, START)
    (record,) = run("perft", file, 3, "--divide", "--engine", engine, "--json").records
    assert (record["nodes"], len(record["divide"]), sum(record["divide"].values())) == (3202, 14, 3202)
    assert run("perft", file, 0, "--divide", "--engine", engine, "--json").records[0]["nodes"] == 1


def test_show_writes_a_picture_of_one_puzzle_only(tmp_path):
    picture = tmp_path / "board.svg"
    assert run("show", saved(tmp_path, START, START), "--svg", picture).code == 2
    assert not picture.exists()
    assert run("show", saved(tmp_path, START), "--svg", picture).code == 0
    assert ElementTree.parse(picture).getroot().tag.endswith("svg")


def test_games_lists_options_and_themes():
    games = {record["name"]: record for record in run("games", "--json").records}
    assert games["queen-bee"]["options"]["hive"]["values"] == ["queens-only", "through", "open"]
    assert games["bees-and-wasps"]["options"]["side"]["max"] == 9
    assert "zugzwang" in run("games", "Queen Bee").out


def test_examples_copies_what_can_be_solved_and_keeps_your_changes(tmp_path):
    assert run("examples", tmp_path).code == run("examples", tmp_path).code == 0
    assert run(tmp_path / "puzzles" / "q01.yaml").code == 0
    spec = tmp_path / "specs" / "queen-bee.yaml"
    spec.write_text("mine")
    assert (run("examples", tmp_path).code, spec.read_text()) == (2, "mine")
    assert all((tmp_path / name).exists() for name in ("schemas/spec.schema.json", "examples/engine.js"))
    assert run("examples", tmp_path, "--force").code == 0
    assert spec.read_text() == (ROOT / "specs" / "queen-bee.yaml").read_text()
