from dataclasses import replace

import pytest
from command_line import cases, run, saved

from hive_model import InputError, load_puzzle
from hive_solver import review_game, solve_puzzle
from hive_solver.analysis import review
from hive_solver.analysis.analyse import Analysis
from hive_solver.analysis.session import Session
from hive_solver.runtime.budget import Budget

RACE = {
    "id": "race",
    "game": "queen-bee",
    "position": {"to_move": "west", "west": {"queen": "b6"}, "east": {"queen": "e6"}},
}
FIELDS = {
    "id",
    "turn",
    "player",
    "played",
    "best",
    "verdict",
    "winner",
    "within",
    "estimate",
    "mark",
    "proved",
}


def test_a_win_that_is_thrown_away_and_given_back(tmp_path):
    game = saved(tmp_path, RACE | {"moves": "1. b6-b5 e6-e5 2. b5-b6 e5-e6 3. b6-c6 e6-d6 4. c6-hive"})
    ran = run("review", game, "--json", "--timeout", 0.5, "--jobs", 1)
    assert ran.code == 0 and all(set(turn) >= FIELDS for turn in ran.records)
    assert [(t["turn"], t["winner"], t["within"], t["mark"], t["proved"]) for t in ran.records] == [
        (1, "west", 2, "blunder", True),
        (2, "east", 2, "blunder", True),
        (3, "west", 3, None, False),
        (4, "west", 2, None, False),
        (5, "west", 2, None, False),
        (6, "west", 1, None, False),
        (7, "west", 1, None, False),
    ]
    text = run("review", game, "--timeout", 0.5, "--jobs", 1).out
    assert "b6-b5??" in text and "Better: b6-c6" in text and "forced from turn 3: west wins within 3" in text


def test_the_best_turn_is_whole_where_the_record_stops_inside_one():
    position = {"to_move": "bee", "honey": "a1 a2", "wasps": "c3"}
    game = {
        "game": "bees-and-wasps",
        "options": {"side": 2, "bee_goal": 4, "wasp_goal": 3},
        "position": position,
    }
    puzzle = load_puzzle(game | {"moves": "honey b1"})
    session = Session(puzzle.game, "search")
    reviewer = review._Reviewer(lambda _: session, 0, Budget())
    after = replace(found(), verdict="win", winner="bee", within=1, best=["honey b2"])
    before = reviewer.before(puzzle.setup, ["honey b1"], puzzle.position, after)
    assert before.within == 1 and puzzle.setup.play(*before.best).winner == "bee"


def test_a_game_without_moves_is_refused():
    with pytest.raises(InputError, match="no moves to review"):
        review_game(load_puzzle(RACE))


def found(chance=0.5, winner=None, within=None, safe=0, verdict=None):
    chance = chance if winner is None else float(winner == "west")
    verdict, estimate = verdict or ("win" if winner else "open"), {"west": chance, "east": 1 - chance}
    return Analysis(
        "", verdict, winner, within, False, {"west": safe, "east": safe}, ["b6-c6"], [], estimate, 0
    )


@pytest.mark.parametrize(
    ("before", "after", "judged"),
    [
        (found(0.6), found(0.55), (None, False)),
        (found(0.6), found(0.4), ("mistake", False)),
        (found(0.6), found(0.2), ("blunder", False)),
        (found(0.9), found(0.5), (None, False)),  # the guide had no time for the second
        (found(0.6, safe=4), found(winner="east", within=4), ("blunder", True)),
        (
            found(0.6, safe=3),
            found(winner="east", within=4),
            ("blunder", False),
        ),  # it may have been lost already
        (found(0.05, safe=4), found(winner="east", within=4), ("mistake", True)),
        (found(winner="east", within=9), found(winner="east", within=1), (None, False)),
        (found(winner="west", within=2), found(winner="west", within=7), (None, False)),
        (found(winner="west", within=5), found(0.95, safe=4), (None, False)),  # it may only win later
        (found(winner="west", within=2), found(0.95, safe=4), ("mistake", True)),
        (found(winner="west", within=2), found(verdict="draw"), ("blunder", True)),
    ],
)
def test_a_mark_is_proved_only_where_a_proved_win_changes_hands(before, after, judged):
    start = load_puzzle(RACE).position
    assert review._judge(start, ["b6-b5"], start.play("b6-b5"), before, after)[:2] == judged


@pytest.mark.slow
@pytest.mark.parametrize("game", cases("queen-bee-games"), ids=lambda game: game["id"])
def test_the_losing_turn_of_a_played_game(game):
    number, winner = game["meta"]["blunder"], game["meta"]["winner"]
    turn = review_game(load_puzzle(game | _from(game, number)), timeout=5)[-1]
    assert (turn.mark, turn.proved) == ("blunder", True)
    better = game | {"moves": game["moves"][: number - 1] + turn.best, "player": winner, "win_in": 5}
    assert solve_puzzle(load_puzzle(better)).verdict == "no-win"


def _from(game, number):
    """Only that turn, since the others take time and are not judged."""
    before = load_puzzle(game).setup.play(*game["moves"][: number - 1])
    return {"position": before.to_dict(), "moves": game["moves"][number - 1]}
