"""The page in real browsers."""

import re

import pytest
from command_line import ROOT, run, saved
from visitor import FOX, FOX_KEYS, KEYS, PLAIN, SMALL, needs_chromium, ways

from hive_model import load_puzzle
from hive_solver.analysis.batch import solve

TITLE = """</script></h2><img src=x onerror="document.title='owned'"> & <!-- "quoted" """.strip()
QUEEN = load_puzzle({**load_puzzle(ROOT / "puzzles" / "q01.yaml").to_dict(), "title": TITLE})
KEY = QUEEN.expect["keys"][0][0]
SMALL_HIVE = {"side": 3, "bee_goal": 8, "wasp_goal": 6}
BEES = load_puzzle(
    {
        "game": "bees-and-wasps",
        "options": SMALL_HIVE,
        "position": {"to_move": "bee", "honey": "a2 a3 b1 b2 d4", "larvae": "c3", "babies": "b4"}
        | {"wasps": "c4", "workers": 1},
        "win_in": 3,
        "meta": {"difficulty": {"grade": "hard"}},
    }
)
TWO_WAYS = {
    "game": "queen-bee",
    "position": {"to_move": "west", "west": {"queen": "c6", "workers": "f4"}, "east": {"queen": "f6"}},
    "win_in": 1,
}
SPARE_ACTIONS = {
    "game": "bees-and-wasps",
    "position": {"to_move": "bee", "honey": "c1 c2 c3 c4 c5 c6 c7 d1 d2 d3 d4 d5 d6 d7 d8 f4 f5 f6 f7"}
    | {"wasps": "a1", "workers": 4, "propolis_left": 1},
    "win_in": 1,
}
RAID = {
    "game": "bees-and-wasps",
    "options": SMALL_HIVE,
    "position": {"to_move": "wasp", "honey": "c3 c4", "wasps": "c2", "wasps_outside": 1, "stolen": 4},
    "win_in": 1,
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    puzzles = saved(folder, QUEEN.to_dict(), BEES.to_dict(), TWO_WAYS, SPARE_ACTIONS, RAID)
    assert run("book", puzzles, "--out", folder / "book.html", "--title", TITLE, "--jobs", 1).code == 0
    return (folder / "book.html").as_uri()


def played(page):
    return page.texts(".log button")


def follow_hints(page):
    while "Solved" not in page.text(".status"):
        page.press("Hint")
        page.press("Hint")
        page.play(re.fullmatch(r"Hint: play (.*)\.", page.text(".status"))[1])


@ways(PLAIN)
def test_a_title_full_of_html_stays_text(visit, book, way):
    page = visit(way, f"{book}#1")
    assert page.run("document.title") == page.text("h1") == TITLE
    assert f"1. {TITLE}" in page.run("document.querySelector('select').textContent")
    assert page.run("document.images.length") == 0


@ways(PLAIN, FOX_KEYS)
def test_a_newcomer_is_taught_each_game_and_given_an_easy_puzzle(visit, book, way):
    page = visit(way, book)
    assert "warriors: each goes exactly 3 steps" in page.texts(".things span")
    page.play("c9-d8")
    page.sees(".status", "Solved! West has won.")
    page.press("Next puzzle")
    page.sees(".lesson > .goal", "The Bees win with 8 honey cells")
    assert "raid" in page.text(".rules") and "must raid" not in page.text(".rules")
    follow_hints(page)
    page.window.go(f"{book}#4")
    page.press("How to play")
    page.sees("details .goal", "The Bees win with 20 honey cells")


@pytest.mark.parametrize(("number", "puzzle"), [(1, QUEEN), (2, BEES)], ids=["queen", "bees"])
@ways(KEYS, FOX)
def test_the_hints_win_a_legal_game(visit, book, way, number, puzzle):
    page = visit(way, f"{book}#{number}")
    follow_hints(page)
    assert puzzle.position.play(*played(page)).winner == puzzle.player


@pytest.mark.parametrize("move", ["c6-hive", "f4-f6"])
@ways(PLAIN)
def test_every_winning_move_is_accepted(visit, book, way, move):
    page = visit(way, f"{book}#3")
    page.play(move)
    page.sees(".status", "Solved")


@ways(PLAIN)
def test_solved_comes_only_when_the_game_is_won(visit, book, way):
    page = visit(way, f"{book}#4")
    for left, move in enumerate(["jelly h8", "propolis b2", "honey g5"]):
        assert f"actions left: {4 - left}" in page.texts(".gauges span")
        page.play(move)
        assert "Solved" not in page.text(".status")
    assert "bee, honey group: 15 of 20" in page.texts(".gauges span")
    page.play("honey e5")
    page.sees(".status", "Solved! Bee has won.")
    page.press("Undo")
    page.play("honey i9")
    page.press("Hint")
    page.sees(".status", "undo your last move")
    page.play("end")
    page.sees(".status", "No: end does not win. Your turns have run out (bee, honey group: 15 of 20).")


@ways(PLAIN)
def test_a_wrong_try_is_played_out_and_can_be_undone(visit, book, way):
    page = visit(way, f"{book}#1")
    wrong = next(move for move in QUEEN.position.legal_moves if move != KEY)
    before = page.on(wrong.split("-")[0])
    page.play(wrong)
    page.sees(".status", f"No: {wrong} fails.")
    line = played(page)
    assert solve(load_puzzle({**QUEEN.to_dict(), "moves": line[:2], "win_in": 2})).verdict == "no-win"
    end = QUEEN.position.play(*line)
    assert end.winner == "east" or (len(line) == 5 and end.winner is None)
    page.press("Undo")
    assert page.on(wrong.split("-")[0]) == before
    page.sees(".status", "win within 3 turns")


@pytest.mark.parametrize(
    ("number", "sites", "said"),
    [
        (
            1,
            "b6 d7",
            "the bee on b6 moves exactly 1, and no free path of that length leads to d7 (clear-path)",
        ),
        (1, "e8", "e8 holds none of west's bees (own-bee)"),
        (4, "c1", "c1 is not empty (free-cell)"),
        (5, "c2 e5", "no straight line of empty cells leads from c2 to e5"),  # and no wasp enters there
    ],
    ids=["path", "rival", "taken", "slide"],
)
@ways(SMALL)
def test_an_illegal_click_names_its_rule_and_plays_nothing(visit, book, way, number, sites, said):
    page = visit(way, f"{book}#{number}")
    for site in sites.split():
        page.touch(site)
    page.sees(".status", said)
    assert played(page) == []


@ways(PLAIN, FOX_KEYS)
def test_progress_survives_a_reload(visit, book, way):
    page = visit(way, f"{book}#3")
    page.play("c6-hive")
    page.window.go(f"{book}#1")
    page.play(KEY)
    before = played(page)
    page.window.reload()
    assert played(page) == before and len(before) == 2
    listed = page.run("[...document.querySelectorAll('option')].map((e) => e.textContent)")
    assert listed[3:5] == ["2. puzzle (hard)", "\u2713 3. puzzles"]
    assert page.text(".score") == "1 of 5 solved"


@ways(SMALL, FOX)
def test_a_double_click_plays_once_and_the_board_stays_put(visit, book, way):
    page = visit(way, f"{book}#4")
    place = page.box(".board")
    for site, action in (("a3", "honey"), ("i9", "propolis"), ("h7", "jelly")):
        page.touch(site)
        page.press(f"{action} {site}", times=2)
        assert way.hand == "keyboard" or page.box(".board") == place
    assert played(page) == ["honey a3", "propolis i9", "jelly h7"]
    assert page.box(".status")["top"] - page.box("body")["top"] + 48 <= way.size[1]
    assert page.run("document.documentElement.scrollWidth") <= way.size[0]
    assert page.box(".site")["width"] >= 24


@ways(KEYS, PLAIN)
def test_escape_clears_a_choice(visit, book, way):
    page = visit(way, f"{book}#2")
    page.touch("e5")
    assert page.texts(".choices button") == ["honey e5", "propolis e5", "jelly e5", "end"]
    page.press("propolis e5")
    page.sees(".status", "the Bees have run out of propolis")
    page.touch("e5")
    page.window.keys(["Escape"])
    assert (page.texts(".choices button"), page.texts(".site.chosen")) == (["end"], [])


@ways(PLAIN)
def test_a_puzzle_that_is_not_there(visit, book, way):
    page = visit(way, f"{book}#999")
    assert "There is no puzzle 999" in page.text(".status") and page.texts(".board") == []
    page.press("Next puzzle")
    page.sees("h2", "How to play")


@ways(PLAIN)
def test_the_solution_and_typed_moves(visit, book, way):
    page = visit(way, f"{book}#1")
    page.press("Solution")
    page.sees(".status", f"Solution: 1. {KEY}")
    assert QUEEN.position.play(*played(page)).winner == QUEEN.player
    page.press("Undo")
    for typed, answer in (
        ("<b>a1", "not a legal move here: <b>a1"),
        ("e8 e7", "(own-bee)"),
        (KEY.upper(), "Good: "),
    ):
        page.write(".current input", f"{typed}\n")
        page.sees(".status", answer)


@needs_chromium
def test_on_a_touch_screen_the_reply_follows_after_a_pause(visit, book):
    page = visit(SMALL, f"{book}#1", animated=True, has_touch=True, is_mobile=True)
    for name in KEY.split("-"):
        page.window.page.tap(f'.current [data-site="{name}"]')
    page.until(lambda: page.texts(".log [aria-current=true]") == played(page)[1:])
    page.sees(".status", "win within 2 turns")


@needs_chromium
def test_it_prints_lessons_diagrams_and_answers_on_numbered_pages(visit, book, tmp_path):
    from pypdf import PdfReader

    page = visit(PLAIN, f"{book}#1")
    page.play(KEY)
    page.window.page.pdf(format="A4", path=tmp_path / "book.pdf")
    texts, sizes = [], []

    def measure(text, placed, matrix, font, size):
        if re.fullmatch(r"([a-i]\d+\s*)+", text):
            sizes.append(size * abs(placed[0] * matrix[0]))

    for sheet in PdfReader(tmp_path / "book.pdf").pages:
        texts.append(sheet.extract_text(visitor_text=measure))
    assert ["How to play" in text for text in texts] == [True, True, False, False, False]
    assert "Answers" in texts[-1] and KEY in texts[-1] and not any("Hint" in text for text in texts)
    assert all(re.search(rf"(?m)^{number}|{number}$", text) for number, text in enumerate(texts, 1))
    assert len(sizes) > 50 and min(sizes) >= 6.5


@needs_chromium
def test_without_the_script_it_is_still_a_booklet(visit, book):
    page = visit(PLAIN, book, java_script_enabled=False).window.page
    assert (
        page.locator(".puzzle .diagram:visible").count() == page.locator(".answers li:visible").count() == 5
    )
