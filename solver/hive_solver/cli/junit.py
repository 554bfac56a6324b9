"""Results as JUnit XML, for a CI system."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Test(NamedTuple):
    name: str
    outcome: Literal["failure", "error", "skipped"] | None = None
    """None if it passed."""
    detail: str = ""


def junit_xml(suite: str, tests: Sequence[Test]) -> str:
    def clean(text: str) -> str:
        return _NOT_XML.sub("?", text)

    tallies = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {name: str(sum(test.outcome == outcome for test in tests)) for name, outcome in tallies.items()}
    root = ElementTree.Element("testsuite", counts, name=clean(suite), tests=str(len(tests)))
    for test in tests:
        case = ElementTree.SubElement(root, "testcase", name=clean(test.name), classname=clean(suite))
        if test.outcome:
            detail = clean(test.detail)
            ElementTree.SubElement(case, test.outcome, message=detail.partition("\n")[0]).text = detail
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=False) + "\n"
