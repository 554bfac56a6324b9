"""Short texts that ask for very much work are refused, and not worked on."""

import pytest

from hive_model import InputError
from hive_model.core import limits
from hive_model.files.game import game_from_text
from hive_model.files.puzzle import read_puzzles

SPEC = """
board:
  coordinates: {x: "range(1, 21)", y: "range(1, 21)"}
  name: "{letter(x)}{y}"
  directions: {right: {step: [1, 0]}, up: {step: [0, 1]}}
  draw: {style: squares, x: x, y: y}
players: [red, blue]
state: {stones: {type: sites}, score: {type: count}}
moves: {go: {notation: go, effects: "EFFECTS"}}
wins: {won: {holds: "WIN"}}
definitions:
"""
TWINS = (
    r"a = [1]\nb = [1]\nfor i in range(50):\n  a = [a, a]\n  b = [b, b]\nscore = count(a if score > 1 else b)"
)


def game(effects="pass", win="score > 9", definitions=""):
    return game_from_text(SPEC.replace("EFFECTS", effects).replace("WIN", win) + definitions, "mine.yaml")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"effects": r"for i in range(3000):\n  score += 1 if count(stones) > i else 0"}, "400000 terms"),
        ({"effects": TWINS}, "400000 terms"),
        ({"win": "any(group(site('a1'), sites) & stones for i in range(2000))"}, "400000 terms"),
        ({"win": "any(count(group(a, stones - b)) == 9 for a in sites for b in sites)"}, "loops over sites"),
        ({"definitions": "".join(f"  d{index}: score\n" for index in range(1000))}, "more names"),
    ],
    ids=range(5),
)
def test_a_spec_that_asks_for_too_much_is_refused_with_its_line(parts, message):
    with pytest.raises(InputError, match=message) as refusal:
        game(**parts)
    assert refusal.value.where.line


def test_two_plain_loops_are_within_the_limit():
    pairs = game(win="any(count(near(a) & near(b) & stones) == 2 and a != b for a in stones for b in stones)")
    assert pairs.position({"to_move": "red", "stones": "a1 a2 b1"}).winner is None
    assert pairs.position({"to_move": "red", "stones": "a1 a2 b1 b2"}).winner == "red"


def test_too_many_lines_are_one_error(tmp_path):
    (tmp_path / "long.yaml").write_text("\n" * (limits.FILE_LINES + 1))
    (error,) = read_puzzles(tmp_path / "long.yaml")
    assert "limit of 1000000 lines" in str(error)


def test_a_file_of_another_kind_is_given_up(tmp_path):
    good = '{"game": "hex"}\n'
    (tmp_path / "other.txt").write_text("{\n" * 99 + good + "{\n" * 5000 + good)
    found = list(read_puzzles(tmp_path / "other.txt"))
    assert [index for index, item in enumerate(found) if not isinstance(item, InputError)] == [99]
    assert (len(found), found[-1].where.line) == (201, 201)
