import json
from importlib.resources import files

import pytest
import yaml
from command_line import ROOT
from jsonschema import Draft202012Validator

from hive_model import load_game
from hive_model.core.errors import InputError
from hive_solver.engines.native.moves import NativeMoves
from hive_solver.sat.lowering import Lowering
from hive_solver.verify.scenarios import FIELDS
from hive_solver.verify.verification import verify_game

SAMPLE = ROOT / "tests" / "samples" / "scenarios-1.yaml"


def findings(path):
    return list(verify_game(load_game("hex"), scenarios=[path], only=["scenario/*"]))


def written(folder, fields):
    (folder / "cases.yaml").write_text(f"scenarios:\n  case: {{{fields}}}\n")
    return folder / "cases.yaml"


def test_the_sample_passes():
    assert [finding.status for finding in findings(SAMPLE)] == ["proved", "proved"]


def test_the_schema_fits_the_reader_and_the_shipped_files():
    schema = json.loads((files("hive_model") / "schemas" / "scenarios.schema.json").read_text())
    assert set(schema["$defs"]["scenario"]["properties"]) == set(FIELDS)
    validator = Draft202012Validator(schema)
    for path in (SAMPLE, *(ROOT / "specs" / "scenarios").glob("*.yaml")):
        validator.validate(yaml.safe_load(path.read_text()))
    assert not validator.is_valid({"scenarios": {"case": {"about": "expects nothing"}}})


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ("moves: a1 a1, winner: nobody", "a1 cannot be played (free-cell)"),
        ("moves: a1, legal: a1", "a1 is illegal (free-cell)"),
        ("illegal: a1", "a1 is legal"),
        ("moves: a1, illegal: {a1: own-turn}", "breaks free-cell, not own-turn"),
        ("only: a1", "also legal: a2"),
        ("to_move: white", "black is to move"),
        ("winner: black", "nobody has won"),
        ("holds: 'stones[mover]'", "does not hold"),
    ],
)
def test_each_expectation_can_fail(tmp_path, fields, fault):
    [finding] = findings(written(tmp_path, fields))
    assert finding.failed and fault in finding.method


def test_an_engine_that_disagrees_is_named(tmp_path, monkeypatch):
    path = written(tmp_path, "moves: a1, legal: a2")
    monkeypatch.setattr(NativeMoves, "play", lambda self, state, move: state)
    monkeypatch.setattr(Lowering, "requirements", lambda self, state, move: [])
    [finding] = findings(path)
    assert [fault.split()[0] for fault in finding.method.split("; ")] == ["search", "z3", "cpsat"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("about: idle", "expects nothing"),
        ("legal: []", "legal is empty"),
        ("winner: null", "nobody"),
        ("ilegal: a1", "illegal"),
        ("illegal: {z9: free-cell}", "z9"),
        ("holds: stons", "stones"),
        ("options: {size: 1}, legal: a1", "size"),
    ],
)
def test_a_slip_is_bad_input_with_its_line(tmp_path, fields, message):
    with pytest.raises(InputError, match=message) as raised:
        findings(written(tmp_path, fields))
    assert raised.value.where.line == 2


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "later.yaml").write_text("format: 2\ncases: {}\n")
    with pytest.raises(InputError, match="upgrade"):
        findings(tmp_path / "later.yaml")
