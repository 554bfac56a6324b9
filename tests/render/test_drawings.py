import re
from xml.etree import ElementTree

import pytest
from command_line import cases

from hive_model import load_game, load_puzzle
from hive_model.files.game import game_from_text
from hive_solver.render import lines, svg, text

SQUARES = """
board:
  coordinates: {x: "range(1, 4)", y: "range(1, 3)"}
  name: "{letter(x)}{y}"
  directions: {right: {step: [1, 0]}, up: {step: [0, 1]}}
  draw: {style: squares, x: x, y: y}
players: [one, two]
state:
  marks: {type: sites, per: player, symbol: "<"}
  rocks: {type: sites, symbol: "&"}
moves:
  put: {notation: "{cell}", effects: "marks[mover] |= cell"}
wins:
  full: {holds: "count(marks[player]) >= 3"}
"""
POSITIONS = [load_puzzle(case).position for case in cases("moves")[::45]]


def squares():
    written = {"to_move": "one", "one": {"marks": "a1"}, "two": {"marks": "c2"}, "rocks": "b1"}
    return game_from_text(SQUARES, "squares.yaml").position(written)


def occupied(position):
    rules = position.game.rules
    pairs = zip(rules.variables, position.state, strict=True)
    return {site for variable, value in pairs if variable.symbol for site in rules.board.named(value)}


def test_any_spec_is_drawn_from_its_coordinates():
    assert text.draw(squares()).splitlines() == [
        "a2   b2   [<]",
        "(<)   &   c1",
        "",
        "one: (<) marks a1",
        "two: [<] marks c2",
        "neutral: & rocks b1",
    ]


@pytest.mark.parametrize("position", POSITIONS)
def test_every_site_is_drawn_once_as_its_name_or_its_thing(position):
    board = text.draw(position, 200).split("\n\n")[0]
    names = re.findall(r"[a-z]+\d*", board)
    assert sorted(names) == sorted(set(position.game.rules.board.names) - occupied(position))
    assert len(re.findall(r"[(\[{<].[)\]}>]", board)) == len(occupied(position))


@pytest.mark.parametrize("width", [20, 40, 60, 80])
def test_drawings_are_ascii_fit_and_always_list_the_things(width):
    for position in [*POSITIONS, load_game("bees-and-wasps", {"side": 9}).start]:
        drawn = text.draw(position, width)
        assert drawn.isascii()
        assert max(map(len, drawn.splitlines())) <= width
        assert occupied(position) <= set(re.findall(r"\w+", drawn))


@pytest.mark.parametrize("position", [squares(), *POSITIONS[::4]])
def test_a_picture_is_well_formed_and_its_title_stays_text(position):
    root = ElementTree.fromstring(svg.draw(position, "</title><script>&\x00\ud800"))
    assert not [element for element in root.iter() if element.tag.endswith("script")]
    assert root[0].text.startswith("</title><script>&")
    assert occupied(position) <= set(re.findall(r"\w+", root[1].text))


def test_players_differ_in_shape_and_letters_stand_out_in_grey():
    def brightness(colour):
        red, green, blue = (((int(colour[at : at + 2], 16) / 255 + 0.055) / 1.055) ** 2.4 for at in (1, 3, 5))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    shapes = set()
    for owner in range(6):
        for shade in range(3):
            token = svg.token(svg.scene.Thing(0, "thing", "T", owner, False, shade))
            shapes.add(token.split(" fill")[0])
            dark, light = sorted(map(brightness, re.findall(r'fill="(#\w+)"', token)))
            assert light / dark >= 4.5
    assert len(shapes) == 6


def test_a_line_numbers_the_players_turns():
    moves = ["honey a1", "end", "enter e1", "end", "honey a2"]
    words = lines.numbered(load_game("bees-and-wasps").start, moves, "bee")
    assert " ".join(words) == "1. honey a1, end ... enter e1, end 2. honey a2,"
