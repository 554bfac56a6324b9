import json
from importlib.resources import files

import pytest
import yaml
from command_line import ROOT
from jsonschema import Draft202012Validator

from hive_model.files.puzzle import FIELDS
from hive_model.files.specs import SECTIONS
from hive_solver.compose import themes
from hive_solver.verify import properties


def schema(name):
    return json.loads((files("hive_model") / "schemas" / f"{name}.schema.json").read_text())


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("puzzle", "puzzles/[qb]*.yaml"),
        ("spec", "specs/*.yaml"),
        ("spec", "specs/house-rules/*.yaml"),
        ("plan", "puzzles/*/*.plan.yaml"),
        ("scenarios", "specs/scenarios/*.yaml"),
    ],
)
def test_the_shipped_files_fit_and_a_misspelt_key_does_not(name, pattern):
    Draft202012Validator.check_schema(schema(name))
    validator, paths = Draft202012Validator(schema(name)), list(ROOT.glob(pattern))
    assert paths
    for path in paths:
        document = yaml.safe_load(path.read_text("utf-8"))
        validator.validate(document)
        assert not validator.is_valid(document | {"titel": "x"})


def test_the_schemas_know_the_fields_that_the_readers_do():
    assert set(schema("puzzle")["properties"]) == set(FIELDS)
    assert set(schema("spec")["properties"]) == set(SECTIONS)
    for section, fields in [("themes", themes.FIELDS), ("properties", [*properties.FIELDS, "intended"])]:
        assert set(schema("spec")["properties"][section]["additionalProperties"]["properties"]) == set(fields)
