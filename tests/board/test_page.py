"""Each job of the analysis board, in a real browser against the real server."""

import json
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from command_line import ROOT, run
from serving import MARKUP, OWN_SPEC, serving
from visitor import FOX, FOX_KEYS, KEYS, PLAIN, needs_chromium

from hive_model import check_proof, load_game, load_puzzle


class Case(NamedTuple):
    game: str
    options: dict
    opening: list[str]
    """A turn for each player."""
    other_opening: str
    illegal: tuple[str, str]
    """Sites to click after the opening, and the rule that this breaks."""
    things: dict[str, str]
    """A position in which the first player wins in 1."""
    invalid: tuple[dict[str, str], str]
    count: str | None
    win: list[str]
    record: str
    """A game in which turn `blunder` loses by force."""
    blunder: int


CASES = {
    "own": Case(
        game="own.yaml",
        options={},
        opening=["b2", "a1"],
        other_opening="c3",
        illegal=("b2", f"b2 is taken {MARKUP}"),
        things={"red: stones": "a1 a2", "blue: stones": "b1 b2"},
        invalid=({"red: stones": "a3", "blue: stones": "b3"}, "both have three"),
        count="placed",
        win=["a3"],
        record="position: {to_move: red, red: {stones: a1 a2}, blue: {stones: b1 b2}}\n1. c3 b3",
        blunder=1,
    ),
    "queen": Case(
        game="queen-bee",
        options={},
        opening=["b6-c4", "e6-d4"],
        other_opening="b7-c7",
        illegal=("c4 f9", "clear-path"),
        things={"west: queen": "c6", "east: queen": "f6"},
        invalid=({"west: warriors": "a3 a4 a5 a7"}, "more warriors than the 3"),
        count=None,
        win=["c6-hive"],
        record="position: {to_move: west, west: {queen: c6}, east: {queen: e6}}\n"
        "1. c6-b6? Qd6 2. b6-c6 d6-hive 0-1",
        blunder=1,
    ),
    "bees": Case(
        game="bees-and-wasps",
        options={"side": 3, "bee_goal": 8, "wasp_goal": 6},
        opening=["honey c3", "end", "enter a1", "end"],
        other_opening="jelly b2",
        illegal=("c3", "free-cell"),
        things={"bee: honey": "a1 a2 a3 b1 b2 c4 c5", "wasp: wasps": "e5"},
        invalid=({}, ""),
        count="workers",
        win=["honey b3"],
        record="position: {to_move: bee, honey: a1 a2 a3 b1 b2 c4 c5, wasps: c3, stolen: 5}\n"
        "1. jelly e5 ... c3-c5",
        blunder=1,
    ),
}


def each(*quick):
    """Every game, in both browsers, at both sizes and by both hands. Only the `quick` pairs are not slow."""
    import browsers

    def marks(name, way):
        missing = pytest.mark.skipif(not browsers.PROGRAMS[way.browser], reason=f"needs {way.browser}")
        return [missing] + [pytest.mark.slow] * ((name, way) not in quick)

    pairs = [(name, way) for name in CASES for way in (PLAIN, KEYS, FOX, FOX_KEYS)]
    named = [
        pytest.param(CASES[n], way, id=f"{n}-{way.browser}-{way.hand}", marks=marks(n, way))
        for n, way in pairs
    ]
    return pytest.mark.parametrize(("case", "way"), named)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    (folder / "own.yaml").write_text(OWN_SPEC)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder / "own.yaml") as server:
        yield server


@pytest.fixture
def board(visit, server):
    def board(case, way, analysing=False):
        named = urlencode({"game": case.game, "options": json.dumps(case.options)})
        page = visit(way, server.url if case.game == "own.yaml" else f"{server.url}#{named}")
        page.sees("#status", "to move")
        if not analysing:
            page.tick("#analysing")
        return page

    return board


def start_of(case, folder):
    return load_game(folder / case.game if case.game == "own.yaml" else case.game, case.options).start


def moves(page):
    page.wait()
    return page.texts("#moves button")


def place(page, things):
    for thing, sites in things.items():
        page.press(thing)
        for site in sites.split():
            page.touch(site)


def saved_by(page, label, folder):
    """The file that the button offers to the browser."""
    page.run("window.offered = null, window.URL.createObjectURL = (blob) => (window.offered = blob, '#'), 0")
    page.run("HTMLAnchorElement.prototype.click = function () { window.named = this.download; }, null")
    page.press(label)
    text = page.until(lambda: page.run("window.offered?.text()"))
    (path := folder / page.run("window.named")).write_text(text)
    return path


@each(("own", KEYS), ("queen", FOX), ("bees", PLAIN))
def test_playing_with_undo_side_lines_and_a_reload(board, case, way):
    page = board(case, way)
    for move in case.opening:
        page.play(move)
    sites, rule = case.illegal
    for site in sites.split():
        page.touch(site)
    page.sees("#status", rule)
    page.press("To the start")
    page.play(case.other_opening)
    line = [case.opening[0], case.other_opening, *case.opening[1:]]
    assert moves(page) == line and page.texts("#moves .side button") == [case.other_opening]
    page.window.reload()
    page.sees("#status", case.other_opening)
    assert moves(page) == line
    page.tick("#analysing")
    page.press("Make main line")
    assert moves(page) == [case.other_opening, *case.opening]
    page.press("Undo")
    assert moves(page) == case.opening
    assert page.run("document.documentElement.scrollWidth") <= way.size[0]
    assert page.run("document.images.length") == 0


@each(("own", PLAIN), ("queen", KEYS))
def test_setting_up_analysing_and_saving(board, case, way, folder):
    page = board(case, way)
    page.press("Set up")
    page.press("Clear")
    place(page, case.things)
    if case.count:
        page.write(f'[name="{case.count}"]', "-4")
        page.sees("#status", "must be a whole number")
        page.write(f'[name="{case.count}"]', "4")
    things, message = case.invalid
    place(page, things)
    page.sees("#status", message)
    page.window.reload()
    page.sees("#status", message or "Valid")
    place(page, things)
    page.sees("#status", "Valid")
    page.press("Done")
    page.sees("#verdict", "wins in 1 turn.")
    assert page.attribute("#analysis", "class") == "proved" and page.texts(".arrows.proved > *")
    page.press("Save")
    puzzle = load_puzzle(path := saved_by(page, "Position as a puzzle", folder))
    assert puzzle.position.play(*case.win).winner == puzzle.player and run(path).code == 0
    assert not case.count or puzzle.setup.to_dict()[case.count] == 4
    assert check_proof(saved_by(page, "Win as a proof", folder)).valid
    page.use("#best button")
    page.sees("#status", "has won")
    assert load_puzzle(saved_by(page, "Game as a record", folder)).position.winner == puzzle.player


@each(("own", FOX_KEYS))
def test_the_program_plays_either_side(board, case, way, folder):
    page, start = board(case, way), start_of(case, folder)
    first, second = start.game.players

    def reply(player):
        page.until(lambda: moves(page) and f"{player.capitalize()} to move" in page.text("#status"))
        assert start.play(*moves(page)).to_move == player

    page.press("Play against the program")
    page.tick(f'[name="{first}"]')
    reply(second)
    page.tick(f'[name="{first}"]')
    page.choose("#strength", "casual")
    before = moves(page)
    page.tick(f'[name="{second}"]')
    page.until(lambda: len(moves(page)) > len(before))
    reply(first)


@each(("queen", PLAIN))
def test_a_pasted_game_is_reviewed(board, case, way):
    page = board(case, way)
    page.press("Review the game")
    page.choose("#depth", "quick")
    page.press("Open or paste")
    page.write("#pasted", case.record)
    page.press("Open")
    page.sees("#review-progress", "done")
    page.window.reload()
    page.sees("#mistakes .proved", "Blunder (proved): misses a win within 1")
    assert page.texts("#graph circle.proved") and "forced from turn" in page.text("#forced")
    page.use("#mistakes button")
    page.sees("#verdict", "wins in 1 turn")
    assert (
        page.text("#status").startswith(f"{case.blunder}. ") and page.text("#moves .marked").count("??") == 1
    )


@each(("queen", KEYS))
def test_choosing_a_game_and_opening_files(board, case, way, folder):
    page = board(case, way)
    page.press("Game and options")
    page.choose("#games", "connect-four")
    page.sees("h1", "Connect Four")
    page.write("[name=rows]", "2\n")
    page.until(lambda: len(page.texts(".site")) == 14)
    page.press("Open or paste")
    page.window.choose_file("#file", folder / "own.yaml")
    page.sees("h1", f"Three {MARKUP}")
    page.window.choose_file("#file", ROOT / "puzzles" / "queen-bee-graded.jsonl")
    page.sees("h1", "Queen Bee")
    assert page.run("document.getElementById('puzzles').length") > 10
    page.run("history.back()")
    page.sees("h1", "Three")
    page.press("How to play")
    assert f"Join three {MARKUP}" in page.text("#lesson") and page.run("document.images.length") == 0


@needs_chromium
def test_an_estimate_looks_like_one_and_legal_targets_show(board):
    page = board(CASES["queen"], PLAIN, analysing=True)
    page.sees("#chances", "west ~")
    assert "An estimate" in page.text("#verdict") and page.texts(".arrows.estimated > *")
    page.touch("a8")
    assert page.attribute(".site.target", "data-site") == "b9" and len(page.texts(".site.target")) == 1


@needs_chromium
def test_the_address_outlasts_the_server(visit, folder):
    with serving(folder / "own.yaml") as first:
        page = visit(PLAIN, first.url)
        page.write("#typed", "1. b2 a1\n")
        page.sees("#status", "Blue played a1")
    page.play("c3")
    page.sees("#status", "the server does not answer")
    with serving(port=first.port):
        page.window.reload()
        page.sees("#status", "Red played c3")
        assert moves(page) == ["b2", "a1", "c3"]
        page.window.go(f"{first.url}#game=queen-bee&line=[")
        page.sees("#status", "this address is damaged")


@needs_chromium
def test_an_address_of_format_1_opens_and_a_file_is_really_saved(visit, server):
    page = visit(PLAIN, server.url + (ROOT / "tests" / "samples" / "address-1.txt").read_text().strip())
    page.sees("#status", "Northeast played d8-c6")
    assert moves(page) == ["b6-c4", "b7-c7", "d8-c6"]
    page.press("Save")
    with page.window.page.expect_download() as download:
        page.press("Game as a record")
    assert load_puzzle(download.value.path()).moves == ("b6-c4", "d8-c6")
