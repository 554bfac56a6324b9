"""A slip in a spec is refused with its line and column, and no spec can run code or run away."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_games import PEBBLES, positions

from hive_model import InputError, load_game
from hive_model.core.ir import Sort
from hive_model.core.rules import MOVER, Move
from hive_model.files.game import game_from_text
from hive_model.spec.nodes import Node

QUEEN_BEE = load_game("queen-bee").spec.text


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("start in bees(mover)", "start in beez(mover)", "beez", "did you mean 'bees'"),
        (
            "start in bees(mover)",
            "start in moved[mover]",
            "start in",
            "expected a set of sites, found a condition",
        ),
        ("start in bees(mover)", "occupied in bees(mover)", "occupied in", "needs one site"),
        ("start in bees(mover)", "start in bees(mover, end)", "bees(", r"write bees\(p\)"),
        ("start in bees(mover)", "start in workers", "start in", "pick one entry"),
        ("start in bees(mover)", "start in in sites", "in sites", "does not parse"),
        ("start in bees(mover)", "__import__('os')", "__import__", "no meaning"),
        ("start in bees(mover)", "start.__class__", "start.", "expected a table"),
        ("start in bees(mover)", "count(occupied) * count(queens) > 1", "count(occ", "must be fixed"),
        ('or options.hive == "open"\n', 'or options.hive == "opne"\n', "options.hive", "did you mean 'open'"),
        (
            'inner[p] if options.army == "kendo"',
            'iner[p] if options.army == "kendo"',
            "iner",
            "did you mean 'inner'",
        ),
        (
            "          queen[mover] = end",
            "          queen[mover] = near(end)",
            "queen[mover]",
            "at most one site",
        ),
        ("      moved[mover] = True\n", "      movd = True\n", "movd", "set and never used"),
        ("      moved[mover] = True\n", "      import os\n", "import", "not an effect"),
        ("{mover}'s bees", "{muver}'s bees", "muver", "did you mean 'mover'"),
        ("notation: pass", 'notation: "{a}-{b}"', '"{a}', "written alike"),
        ("players: >", "player_list: >", "player_list", "did you mean 'players'"),
        ("format: 2", "format: 3", "3", "upgrade"),
    ],
)
def test_a_slip_is_placed(old, new, at, message):
    text = QUEEN_BEE.replace(old, new, 1)
    before = text[: QUEEN_BEE.index(old) + new.index(at)].split("\n")
    with pytest.raises(InputError, match=message) as refusal:
        game_from_text(text, "mine.yaml")
    assert tuple(refusal.value.where) == ("mine.yaml", len(before), len(before[-1]) + 1)


def test_a_slip_in_a_definition_that_nothing_uses_is_refused():
    with pytest.raises(InputError, match="did you mean 'free'"):
        game_from_text(PEBBLES.replace("definitions:", "definitions:\n  idle: fre"), "mine.yaml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("free: sites", "free: free | sites", "refer to itself"),
        ("steps > 0", "(" * 300 + "steps" + ")" * 300 + " > 0", "does not parse"),
        ("steps > 0", "steps" + " + 1" * 1500 + " > 0", "nested"),
        (
            "steps > 0",
            "all(steps > a + b + c for a in range(999) for b in range(999) for c in range(999))",
            "steps",
        ),
        ("steps > 0", "count(range(1000000)) > 0", "steps"),
        ("steps > 0", "steps * 1000000 * 1000000 > 0", "limit"),
        ("steps > 0", "steps > 1 // 0", "zero"),
        ("range(1, 4)", "range(1, 9999)", "limit of 512 sites"),
        ("steps -= 1", "for i in range(900):\n          stones[mover] = near(stones[mover]) - cell", "depth"),
    ],
    ids=range(9),
)
def test_a_spec_past_a_limit_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        game_from_text(PEBBLES.replace(old, new, 1), "mine.yaml")


def test_too_many_paths_are_refused():
    with pytest.raises(InputError, match="more paths"):
        game_from_text(QUEEN_BEE.replace("else 3", "else 30"), "mine.yaml")


WORDS = re.findall(r"\w+|[^\w\s]", PEBBLES)
SCRAPS = [
    *sorted(set(WORDS)),
    "",
    "walk",
    "range(0)",
    "min()",
    "[]",
    "{}",
    "-1",
    "None",
    "1.5",
    "lambda",
    "*",
    "''",
]


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, len(WORDS) - 1), st.sampled_from(SCRAPS)), min_size=1, max_size=2))
def test_any_text_is_a_spec_or_bad_input(changes):
    text = PEBBLES
    for index, scrap in changes:
        spans = [found.span() for found in re.finditer(r"\w+|[^\w\s]", text)]
        start, stop = spans[index % len(spans)]
        text = text[:start] + scrap + text[stop:]
    with suppress(InputError):
        start = game_from_text(text, "fuzz.yaml").start
        assert all(start.why_illegal(move) is None for move in start.legal_moves)


@pytest.mark.parametrize("name", ["queen-bee", "bees-and-wasps"])
def test_the_listed_moves_are_those_that_break_no_requirement(name):
    @settings(max_examples=25)
    @given(positions(name))
    def check(position):
        rules, interpreter = position.game.rules, position.game.interpreter
        sites = range(len(rules.board.names))
        choices = [[()], [(a,) for a in sites], [(a, b) for a in sites for b in sites]]
        tried = (
            Move(index, choice)
            for index, kind in enumerate(rules.kinds)
            if kind.player == position.state[MOVER] and not position.winner
            for choice in choices[len(kind.params)]
        )
        assert [m for m in tried if not interpreter.broken(position.state, m)] == interpreter.legal_moves(
            position.state
        )

    check()


@pytest.mark.parametrize(
    ("written", "fix"),
    [
        ("len(queens) > 1", "write count"),
        ("queen[player] == c6", r'site\("c6"\)'),
        ("queen[player] == 'c6'", r'site\("c6"\)'),
        ("count(p for p in players if out[p]) > 1", r"sum\(1 for"),
        ("count(queens) % 2 == 0", "wrap round"),
        ("count(queens)", "compare it"),
        ("out[player] + 1 > 1", "1 if ... else 0"),
        ("walk(hive, count(queens))", "a choice such as"),
        ("sum(count(near(s)) for s in queens) > 1", "fixed number for each"),
    ],
)
def test_a_habit_from_python_gets_the_way_to_say_it(written, fix):
    with pytest.raises(InputError, match=fix):
        game_from_text(QUEEN_BEE.replace("holds: queen[player] in hive", f"holds: {written}"), "mine.yaml")


def test_sums_over_players_and_over_sites():
    game = load_game("queen-bee", {"players": 4})
    state = game.position({"to_move": "west", "west": {"queen": "c6"}, "east": {"queen": "f6"}}).state
    for text, value in [
        ("sum(1 for p in players if out[p])", 2),
        ("sum(count(near(queen[p])) for p in players if not out[p])", 6),
        ("sum(3 for s in queens if s in near(hive))", 3),
    ]:
        assert game.interpreter.evaluate(game.language.expression(Node(text), Sort.INT), state) == value


def test_the_length_of_a_walk_may_be_a_sum_of_choices():
    def moves(length, moved):
        game = game_from_text(QUEEN_BEE.replace("value(start), through", f"{length}, through"), "mine.yaml")
        west = {"queen": "b6", "workers": "c3", "moved": moved}
        return game.position({"to_move": "west", "west": west, "east": {"queen": "f6"}}).legal_moves

    charged = "value(start) + 2 * (0 if moved[mover] else 1)"
    assert moves(charged, True) == moves("value(start)", True)
    assert moves(charged, False) == moves("3 if start in queens else 4", False) != moves(charged, True)


def test_a_needless_cut_to_the_board_inside_a_loop():
    lone = "all(sites <= overlap(s, sites) for s in stones[player])"
    game = game_from_text(PEBBLES.replace("\nwins:\n", f'\nwins:\n  bare: {{holds: "{lone}"}}\n'), "p.yaml")
    assert game.position({"to_move": "red", "red": {"stones": "a1"}}).winner == "blue"


def test_what_is_meant_for_people_may_be_left_blank():
    text = PEBBLES.replace("name: pebbles", "name:\ntitle:\noptions: {fast: {about: , default: true}}")
    spec = game_from_text(text, "mine.yaml").spec
    assert (spec.name, spec.title, spec.options["fast"].about) == ("mine", "mine", "")


def test_positions_are_equal_under_equal_rules():
    game = load_game("hex")
    again, changed = (game_from_text(game.spec.text + end, "copy.yaml") for end in ("", "\n# changed"))
    assert len({game.start, again.start}) == 1 and again is not game
    assert game.start not in (changed.start, game.start.play("a1"), load_game("hex", {"size": 4}).start)
