"""Composing where a turn has many forms: unique keys, killers, and the guide's games."""

from random import Random

import pytest
from command_line import cases, run

from hive_model import load_game, load_puzzle, load_puzzles
from hive_solver import solve_puzzle
from hive_solver.compose.essentials import unique_keys
from hive_solver.compose.killers import KillerEngine
from hive_solver.compose.played import turn_width
from hive_solver.compose.points import Played, points_within
from hive_solver.compose.recipe import Recipe
from hive_solver.compose.sources import is_guided
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget

GAME = load_game("bees-and-wasps")
RAIDER = GAME.position({"to_move": "wasp", "wasps": "a1 e1", "honey": "a2", "food": 3})


@pytest.mark.parametrize(
    ("keys", "essential"),
    [
        (["a1-a2 end"], True),
        (["a1-a2 recruit end", "a1-a2 end", "e1-e2 a1-a2 end"], True),
        (["a1-a2 recruit end", "e1-e2 a1-a2 end"], False),
        (["a1-a2 end", "e1-e2 end"], False),
        (["end", "recruit end"], False),
        ([], False),
    ],
)
def test_when_a_key_is_unique(keys, essential):
    turns = [tuple(map(RAIDER.parse_move, key.split())) for key in keys]
    assert unique_keys(GAME.rules, turns, 2, "essential")[1] == essential
    assert unique_keys(GAME.rules, turns, 2, "turn")[1] == (len(keys) == 1)


def test_each_point_of_a_turn_leaves_one_move_and_leads_to_the_same_end():
    turn = tuple(map(RAIDER.parse_move, ["a1-a2", "e1-e2", "recruit", "end"]))
    points = list(points_within(GAME.interpreter, Played((), RAIDER.state, turn), 1))
    assert [GAME.rules.written(point.moves) for point in points] == [["a1-a2"], ["e1-e2"]]
    ends = {RAIDER.play(*GAME.rules.written(point.moves + point.rest)) for point in points}
    assert ends == {RAIDER.play(*GAME.rules.written(turn))}


def test_killers_change_no_answer():
    puzzles = [load_puzzle(case) for case in cases("bees-and-wasps-small") if case["options"]["side"] == 2]
    puzzles = [puzzle for puzzle in puzzles if puzzle.game is puzzles[0].game][:15]
    plain, killers, counts = (
        native_engine(puzzles[0].game),
        KillerEngine(native_engine(puzzles[0].game)),
        set(),
    )
    for question in (puzzle.position.ask(puzzle.position.to_move, 2) for puzzle in puzzles):
        ends = [
            {question.after(*t) for t in engine.good_turns(question, Budget())} for engine in (plain, killers)
        ]
        assert ends[0] == ends[1]
        counts.add(bool(ends[0]))
    assert counts == {True, False}


@pytest.mark.slow
def test_a_seed_gives_one_game():
    from hive_solver.compose.guided import guided_game, temperaments

    games = [guided_game(GAME, temperaments(GAME, Random(0)), Random(seed)) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


@pytest.mark.slow
@pytest.mark.parametrize(("player", "unique"), [("bee", "turn"), ("wasp", "essential")])
def test_full_size_puzzles_come_from_games(player, unique, tmp_path):
    flags = ["--game", "bees-and-wasps", "--win-in", 2, "--count", 1, "--source", "played", "--keep-dull"]
    flags += ["--material", "workers=3..", "--player", player, "--unique", unique, "--timeout", 900]
    assert run("generate", *flags, "--out", tmp_path / "set.jsonl").code == 0
    (puzzle,) = load_puzzles(tmp_path / "set.jsonl")
    solution = solve_puzzle(puzzle, engine="search", all_keys=True)
    assert (puzzle.setup, solution.win_in, solution.misses(puzzle)) == (GAME.start, 2, [])
    assert all(set(puzzle.expect["keys"][0]) <= set(key) for key in solution.keys)
    assert len(solution.keys) == 1 or puzzle.meta["key"]["unique"] == unique == "essential"


@pytest.mark.parametrize(
    ("options", "wishes", "guided"),
    [
        ({}, {}, False),
        ({}, {"source": "played"}, True),
        ({}, {"material": ("workers=2..",)}, True),
        ({}, {"material": ("wasps=1",)}, False),
        ({"side": 2, "bee_goal": 4, "wasp_goal": 3}, {"source": "played"}, False),
    ],
)
def test_the_guide_plays_only_where_it_is_needed(options, wishes, guided):
    assert is_guided(Recipe(load_game("bees-and-wasps", options), 2, player="bee", **wishes)) == guided


def test_a_turn_that_can_win_early_is_not_taken_for_a_narrow_one():
    rows = "a2 a3 a4 a5 b1 b2 b3 b4 b5 b6 c1 c2 c3 c4 c5 c6 c7 d1 d2"
    state = GAME.position({"to_move": "bee", "honey": rows, "workers": 6}).state
    assert turn_width(GAME, native_engine(GAME), state) > 1_000_000


def test_a_replay_stops_at_an_illegal_move():
    moves, turn = native_engine(GAME).moves, tuple(map(RAIDER.parse_move, ["a1-a2", "recruit", "end"]))
    assert moves.replayed(RAIDER.state, turn) == RAIDER.play("a1-a2", "recruit", "end").state
    assert moves.replayed(RAIDER.state, (turn[1], turn[0])) is None
