"""The page in a real browser."""

import re
import shutil

import pytest
from command_line import ROOT, run, saved
from playwright.sync_api import expect, sync_playwright

from hive_model import load_puzzle
from hive_solver.analysis.batch import solve

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TITLE = """</script></h2><img src=x onerror="document.title='owned'"> & <!-- "quoted" """.strip()
QUEEN, BEES = (load_puzzle(ROOT / "puzzles" / name) for name in ("q01.yaml", "b01.yaml"))
KEY = QUEEN.expect["keys"][0][0]
TWO_WAYS = {
    "game": "queen-bee",
    "position": {"to_move": "west", "west": {"queen": "c6", "workers": "f4"}, "east": {"queen": "f6"}},
    "win_in": 1,
}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    puzzles = saved(folder, {**QUEEN.to_dict(), "title": TITLE}, BEES.to_dict(), TWO_WAYS)
    assert run("book", puzzles, "--out", folder / "book.html", "--title", TITLE, "--jobs", 1).code == 0
    return (folder / "book.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, book):
    """Opens the book; afterwards, checks that it raised no error and asked for nothing else."""
    trouble, contexts = [], []

    def visit(number=1, **settings):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", "offline": True, **settings}))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith(book) or trouble.append(request.url))
        page.goto(f"{book}#{number}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []


def site(page, name):
    return page.locator(f'.current [data-site="{name}"]')


def status(page):
    return page.locator(".current .status")


def press(page, label):
    page.locator(".current .panel").get_by_role("button", name=label, exact=True).first.click()


def click_move(page, move):
    for name in re.findall(r"[a-z]\d+|hive", move):
        site(page, name).click()
    if "-" not in move:
        press(page, move)


def follow_hints(page):
    while "Solved" not in status(page).inner_text():
        press(page, "Hint")
        press(page, "Hint")
        click_move(page, re.fullmatch(r"Hint: play (.*)\.", status(page).inner_text())[1])


def test_a_title_full_of_html_stays_text(visit):
    page = visit()
    assert page.title() == page.inner_text("h1") == TITLE
    assert page.inner_text(".current h2") == f"1. {TITLE}"
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(("number", "puzzle"), [(1, QUEEN), (2, BEES)])
def test_clicking_the_hints_wins_a_legal_game(visit, number, puzzle):
    page = visit(number)
    follow_hints(page)
    assert (
        puzzle.position.play(*page.locator(".current .log button").all_inner_texts()).winner == puzzle.player
    )
    expect(page.locator("option:checked")).to_contain_text("\u2713")


def test_the_reply_follows_the_move_after_a_pause(visit):
    page = visit(reduced_motion="no-preference")
    click_move(page, KEY)
    expect(page.locator(".current .log button").last).to_have_attribute("aria-current", "true")
    expect(status(page)).to_contain_text("win within 2 turns")


def test_a_wrong_try_is_refuted_and_can_be_undone(visit):
    page = visit()
    wrong = next(move for move in QUEEN.position.legal_moves if move != KEY)
    start = wrong.split("-")[0]
    before = site(page, start).get_attribute("aria-label")
    click_move(page, wrong)
    expect(status(page)).to_contain_text(f"No: {wrong} fails.")
    played = page.locator(".current .log button").all_inner_texts()
    assert len(played) == 2
    assert solve(load_puzzle({**QUEEN.to_dict(), "moves": played, "win_in": 2})).verdict == "no-win"
    press(page, "Undo")
    assert site(page, start).get_attribute("aria-label") == before
    expect(status(page)).to_contain_text("win within 3 turns")


@pytest.mark.parametrize("move", ["c6-hive", "f4-f6"])
def test_every_winning_move_is_accepted(visit, move):
    page = visit(3)
    click_move(page, move)
    expect(status(page)).to_contain_text("Solved")


def test_the_solution(visit):
    page = visit()
    press(page, "Solution")
    expect(status(page)).to_contain_text(f"Solution: 1. {KEY}")
    assert QUEEN.position.play(*page.locator(".current .log button").all_inner_texts()).winner == QUEEN.player


def test_by_keyboard_alone(visit):
    page = visit(3)

    def focused():
        return page.evaluate("document.activeElement.dataset.site")

    while not focused():
        page.keyboard.press("Tab")
    for _ in range(8):
        page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowLeft")
    for name in ("c6", "hive"):
        for _ in range(55):
            if focused() != name:
                page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
    expect(status(page)).to_contain_text("Solved")


def test_typing_moves(visit):
    page = visit()
    for typed, answer in (("<b>a1", "not a legal move here: <b>a1"), (KEY.upper(), "Good: ")):
        page.fill(".current input", typed)
        page.keyboard.press("Enter")
        expect(status(page)).to_contain_text(answer)


def test_on_a_phone(visit):
    page = visit(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for name in KEY.split("-"):
        assert site(page, name).bounding_box()["width"] >= 24
        site(page, name).tap()
    expect(status(page)).to_contain_text("Good: ")
    page.get_by_label("Next puzzle").tap()
    expect(page.locator(".current h2")).to_contain_text(BEES.title)


def test_it_prints_every_starting_diagram_and_then_the_answers(visit):
    page = visit()
    click_move(page, KEY)
    expect(page.locator(".answers")).to_be_hidden()
    page.emulate_media(media="print")
    assert page.locator(".diagram:visible").count() == page.locator(".answers li:visible").count() == 3
    assert page.locator(".board:visible, .panel:visible, nav:visible").count() == 0
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 2


def test_without_the_script_it_is_still_a_booklet(visit):
    page = visit(java_script_enabled=False)
    assert page.locator(".diagram:visible").count() == page.locator(".answers li:visible").count() == 3
