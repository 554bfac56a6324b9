import random

import pytest
from command_line import CASES, run, saved
from hypothesis import given, settings
from small_games import minimax, positions

from hive_model import load_game
from hive_model.core.question import Question
from hive_model.files.game import game_from_text
from hive_solver.analysis.outcome import outcome
from hive_solver.engines.portfolio import native_engine
from hive_solver.engines.tables.material import Material
from hive_solver.engines.tables.result import Result
from hive_solver.engines.tables.tables import Tables
from hive_solver.runtime.budget import Budget


def ending(own, other, **options):
    west, east = (
        {"queen": "a6", **({own: "a4"} if own else {})},
        {"queen": "f6", **({other: "f4"} if other else {})},
    )
    return load_game("queen-bee", options).position({"to_move": "west", "west": west, "east": east})


@pytest.mark.parametrize(
    ("own", "other", "placements", "draws", "longest"),
    [
        (None, None, 2_862, 0, 10),
        ("workers", None, 148_824, 0, 15),
        ("warriors", None, 148_824, 0, 15),
        ("workers", "workers", 7_590_024, 1_582_086, 40),
        ("workers", "warriors", 7_590_024, 736_212, 41),
        ("warriors", "workers", 7_590_024, 564_918, 42),
        ("warriors", "warriors", 7_590_024, 164_184, 40),
    ],
)
def test_the_census_of_endings(own, other, placements, draws, longest):
    position = ending(own, other)
    tables = Tables(position.game)
    tables.ending(position, Budget())
    census = {
        result: count
        for result, (count, _) in tables.endings.file_of(Material.of(position)).census(0).items()
    }
    assert sum(census.values()) == placements
    assert census.get(Result(None, None), 0) == draws
    assert max(2 * result.win_in - (result.winner == 0) for result in census if result.win_in) == longest


def test_every_ending_case():
    ran = run("outcome", CASES / "queen-bee-endings.jsonl", "--json")
    assert (ran.code, len(ran.records)) == (0, 40)


def test_a_missed_outcome_is_a_negative_answer(tmp_path):
    wrong = {
        "game": "hex",
        "options": {"size": 2},
        "expect": {"outcome": {"verdict": "win", "winner": "white"}},
    }
    assert run("outcome", saved(tmp_path, wrong)).code == 1


@pytest.mark.parametrize(
    ("options", "sides"),
    [({"players": 3, "stuck": "out", "hive": "open"}, [[], [], []]), ({}, [["a3", "a4"], []])],
    ids=["three players", "two bees alike"],
)
def test_a_table_agrees_with_the_search(options, sides):
    game, rng = load_game("queen-bee", options), random.Random(3)
    engine = native_engine(game)
    for _ in range(40):
        free = iter(rng.sample(game.rules.board.names[:-1], 6))
        written = {
            p: {"queen": next(free), "workers": [next(free) for _ in bees]}
            for p, bees in zip(game.players, sides, strict=True)
        }
        position = game.position(written | {"to_move": rng.choice(game.players)})
        winner, win_in = Tables(position.game).ending(position, Budget()).probe(position.state)
        for player in range(len(game.players)):
            least = next(
                (
                    n
                    for n in range(15)
                    if engine.wins(Question(game.interpreter, position.state, player, n), Budget())
                ),
                None,
            )
            assert least == (win_in if player == winner else None)


@pytest.mark.parametrize(
    ("name", "examples", "nodes"),
    [("pebbles", 25, 10**6), ("pebbles", 15, 30), ("bees-and-wasps", 4, 50_000)],
)
def test_no_table_whole_or_cut_short_contradicts_minimax(name, examples, nodes):
    answered = []

    @settings(max_examples=examples)
    @given(positions(name))
    def check(position):
        if result := Tables(position.game).onward(position, nodes, Budget()).probe(position.state):
            answered.append(result)
            for player in range(2):
                truth = minimax(position.game, player)
                for turns in range(3):
                    assert truth(position.state, turns) == (
                        result.winner == player and result.win_in <= turns
                    )

    check()
    assert answered


def test_a_graph_is_read_back_and_a_damaged_one_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path))
    sides = {"west": {"queen": "a6"}, "northeast": {"queen": "e10"}, "southeast": {"queen": "e2"}}
    position = load_game("queen-bee", {"players": 3}).position({"to_move": "west", **sides})
    result = Tables(position.game).ending(position, Budget()).probe(position.state)
    assert (
        Tables(position.game).cached_ending(Material.of(position), Budget()).probe(position.state) == result
    )
    (file,) = tmp_path.glob("*.table")
    file.write_bytes(file.read_bytes()[:-100] + bytes(100))
    assert Tables(position.game).cached_ending(Material.of(position), Budget()) is None
    assert Tables(position.game).ending(position, Budget()).probe(position.state) == result


def test_an_open_position_is_never_a_draw(tmp_path):
    ran = run("outcome", saved(tmp_path, {"game": "queen-bee"}), "--timeout", 3, "--json")
    (record,) = ran.records
    assert (ran.code, record["verdict"], record["winner"]) == (3, "unknown", None)
    assert set(record["safe"]) == {"west", "east"}


def test_a_table_that_does_not_fit_proves_no_draw(monkeypatch, tmp_path):
    drawn = {
        "to_move": "east",
        "west": {"queen": "d1", "workers": "c8"},
        "east": {"queen": "e8", "workers": "b4"},
    }
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path))
    monkeypatch.setenv("HIVE_SOLVE_MEMORY", "1")
    assert outcome(load_game("queen-bee").position(drawn), timeout=4).verdict == "unknown"


def test_a_hive_where_nobody_can_make_anything_is_a_draw():
    barren = load_game("bees-and-wasps", {"side": 2, "bee_goal": 4}).position(
        {"to_move": "bee", "workers": 0, "wasps": "a1"}
    )
    assert outcome(barren, timeout=60).verdict == "draw"


COUNTDOWN = """
board: {coordinates: {x: "[1]"}, name: a, draw: {style: squares, x: x, y: 1}}
players: [red, blue]
state: {score: {type: count}}
moves:
  one: {notation: one, requires: {left: {holds: score > -GOAL, else: over}}, effects: score -= 1}
  two: {notation: two, requires: {left: {holds: score > 1 - GOAL, else: over}}, effects: score -= 2}
wins: {down: {by: red, holds: score == -END}}
"""


@pytest.mark.parametrize(("goal", "end", "result"), [(20, 21, Result(None, None)), (20, 20, Result(0, 7))])
def test_a_count_below_zero_fits_a_table(goal, end, result):
    game = game_from_text(COUNTDOWN.replace("GOAL", str(goal)).replace("END", str(end)), "down.yaml")
    assert Tables(game).onward(game.start, 1000, Budget()).probe(game.start.state) == result


def test_a_win_beyond_the_deepest_search_is_not_called_impossible(tmp_path):
    (tmp_path / "down.yaml").write_text(COUNTDOWN.replace("GOAL", "900").replace("END", "900"))
    ran = run("outcome", saved(tmp_path, {"game": "down.yaml"}))
    assert (ran.code, "red cannot win within 200 turns" in ran.out) == (3, True)


@pytest.mark.parametrize(
    ("expect", "code"),
    [
        ({"outcome": {"winner": "west"}}, 0),
        ({"Outcome": {"Winner": "east"}}, 1),
        ({"outcom": {"winner": "east"}}, 2),
        ({"outcome": {"winer": "east"}}, 2),
    ],
)
def test_a_slip_does_not_switch_off_the_expected_outcome(tmp_path, expect, code):
    position = {"to_move": "west", "west": {"queen": "c6"}, "east": {"queen": "f6"}}
    puzzle = {"game": "queen-bee", "position": position, "expect": expect}
    assert run("outcome", saved(tmp_path, puzzle)).code == code


def test_a_draw_is_proved_where_two_pieces_share_a_site():
    marks = "state: {score: {type: count}, ring: {type: sites}, stone: {type: sites}}"
    text = COUNTDOWN.replace("GOAL", "5").replace("END", "6").replace("state: {score: {type: count}}", marks)
    position = game_from_text(text, "down.yaml").position({"to_move": "red", "ring": "a", "stone": "a"})
    assert outcome(position, timeout=60).verdict == "draw"


def test_a_win_as_long_as_a_table_holds_is_found(tmp_path):
    one_at_a_time = COUNTDOWN.replace("score > 1 - GOAL", "score > 0").replace("GOAL", "507")
    (tmp_path / "down.yaml").write_text(one_at_a_time.replace("END", "507"))
    (record,) = run("outcome", saved(tmp_path, {"game": "down.yaml"}), "--json").records
    assert (record["verdict"], record["winner"], record["win_in"]) == ("win", "red", 254)


def test_a_draw_on_a_full_board_needs_no_table(tmp_path):
    moves = "g1 a1 c1 b1 d1 f1 g2 g3 e1 e2 d2 d3 e3 a2 d4 c2 g4 f2 e4 c3"
    (record,) = run("outcome", saved(tmp_path, {"game": "connect-four", "moves": moves}), "--json").records
    assert (record["verdict"], record["method"]) == ("draw", "search")
