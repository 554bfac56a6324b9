"""`help` and `save` on the page, and the booklet as a PDF."""

import pytest
from command_line import ROOT, cases, run, saved
from pypdf import PdfReader
from visitor import PLAIN, ways

KNOWN = {case["id"][-3:]: case for case in cases("stipulations")}
MARKUP = '#panic("x") *a* <b>'


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    puzzles = saved(folder, KNOWN["011"], KNOWN["053"] | {"author": MARKUP})
    assert run("book", puzzles, "--out", folder / "book.html", "--jobs", 1).code == 0
    return (folder / "book.html").as_uri()


@ways(PLAIN)
def test_the_solver_moves_for_both_sides_of_a_help(visit, book, way):
    page = visit(way, f"{book}#1")
    page.sees(".stipulation", "everybody helps west to win in 2")
    page.play("c3-c2")
    page.sees(".status", "No: c3-c2 fails")
    page.press("Undo")
    for move, mover in (("a3-a5", "west"), ("a8-a5", "east"), ("c3-c4", "west")):
        page.play(move)
        page.sees(".status", f"Good: {move}. Your move, as {mover}")
    page.play("a5-c4")
    page.sees(".status", "Solved! West has won.")


@ways(PLAIN)
def test_a_save_is_solved_by_its_key_and_a_try_is_played_out(visit, book, way):
    page = visit(way, f"{book}#2")
    page.sees(".about", MARKUP)
    page.play("a3-b3")
    assert "West has won" in page.sees(".status", "No: a3-b3 fails")
    page.press("Undo")
    page.play("a3-a4")
    page.sees(".status", "Solved! No other player can force a win in time.")


def test_the_pdf_has_rules_diagrams_and_answers(tmp_path):
    puzzles = saved(tmp_path, KNOWN["053"] | {"title": MARKUP, "comment": MARKUP}, KNOWN["038"])
    ran = run("book", ROOT / "puzzles" / "q01.yaml", puzzles, "--out", tmp_path / "book.PDF", "--json")
    assert (ran.code, ran.records[0]["puzzles"]) == (0, 3)
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(tmp_path / "book.PDF").pages).split())
    assert text.count(MARKUP) == 2
    assert all(words in text for words in ("How to play Queen Bee", "1. c6-d6", "1. a3-a4", "No turn holds."))
