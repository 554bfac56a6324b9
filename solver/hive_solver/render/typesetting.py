"""PNG and PDF, set by Typst. Users' text goes in as data, and never as markup."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import typst

_PNG_DOTS_AN_INCH = 216
_PICTURE = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg")"""


class Entry(NamedTuple):
    """One puzzle of a printed booklet."""

    heading: str
    grade: str
    byline: str
    picture: str
    """An SVG file."""
    description: str
    answer: str
    remarks: str


def as_png(picture: str) -> bytes:
    return _compiled(_PICTURE, {"svg": picture}, "png")


def as_pdf(title: str, rules: Sequence[tuple[str, list[str]]], entries: Sequence[Entry]) -> bytes:
    """`rules` are headings with their paragraphs. The diagrams follow them, and the answers come last."""
    booklet = {"title": title, "rules": rules, "entries": [entry._asdict() for entry in entries]}
    text = json.dumps(booklet, ensure_ascii=False).encode("utf-8", "replace").decode()
    return _compiled(Path(__file__).with_name("booklet.typ").read_bytes(), {"booklet": text}, "pdf")


def _compiled(source: bytes, inputs: dict[str, str], form: str) -> bytes:
    made = typst.compile(source, format=form, ppi=_PNG_DOTS_AN_INCH, sys_inputs=inputs)  # type: ignore[call-overload]
    assert isinstance(made, bytes)
    return made
