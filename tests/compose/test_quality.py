"""Themes, difficulty and dullness, on positions small enough to see through."""

import pytest
from command_line import ROOT

from hive_model import InputError, load_game, load_puzzle
from hive_model.files.game import game_from_text
from hive_solver.analysis.session import Session
from hive_solver.analysis.study import Study
from hive_solver.compose.quality import Appraisal
from hive_solver.compose.themes import AttackStep, declared_themes, themes_of


def appraised(source):
    puzzle = load_puzzle(source if isinstance(source, dict) else ROOT / "puzzles" / f"{source}.yaml")
    study = Study(Session(puzzle.game, "search"))
    return Appraisal(study, puzzle.position.ask(puzzle.player, puzzle.win_in))


def queen_bee(win_in, west, east):
    return {
        "game": "queen-bee",
        "win_in": win_in,
        "position": {"to_move": "west", "west": west, "east": east},
    }


@pytest.mark.parametrize(
    ("puzzle", "themes"),
    [
        ("q01", "quiet-key sacrifice decoy clearance"),
        ("q02", "quiet-key zugzwang queen-hunt"),
        ("q05", "quiet-key block"),
        ("q07", "quiet-key sacrifice guard-removed"),
        ("b01", "bridge"),
        ("b03", "ambush"),
        ("b04", "block bridge"),
        ("b06", "quiet-key hatching sacrifice decoy bridge"),
    ],
)
def test_themes_of_the_shipped_puzzles(puzzle, themes):
    assert appraised(puzzle).themes == themes.split()


@pytest.mark.parametrize(
    ("position", "moves", "themes"),
    [
        ({"propolis": "d4 d5 e4 e6 f5", "wasps": "e5"}, ["propolis f6"], "quiet-key wall prison"),
        ({"propolis": "a2 b1", "wasps": "a1"}, ["propolis b2"], "quiet-key wall"),
        ({"to_move": "wasp", "wasps": "e1", "honey": "e2 e3 e4"}, ["e1-e4", "recruit"], "haul recruit"),
    ],
)
def test_themes_of_one_turn(position, moves, themes):
    game = load_game("bees-and-wasps")
    before = game.position({"to_move": "bee", "propolis_left": 1, **position})
    after = before.play(*moves, "end").state
    turn = AttackStep(tuple(map(before.parse_move, moves)), (before.state, after, after, after), 1, True)
    finish = AttackStep((), (after,) * 4, 0, False)
    assert themes_of(game, game.players.index(before.to_move), [turn, finish]) == themes.split()


def test_a_slip_in_a_theme_is_refused_with_its_line():
    text = load_game("queen-bee").spec.text.replace("holds: threats == 0", "holds: threets == 0")
    line = text[: text.index("threets")].count("\n") + 1
    with pytest.raises(InputError, match=rf"mine.yaml:{line}:.*did you mean 'threats'"):
        declared_themes(game_from_text(text, "mine.yaml"), 0)


def test_a_walk_to_the_hive_is_plain_and_a_sacrifice_is_not():
    assert appraised(queen_bee(3, {"queen": "b5"}, {"queen": "f6"})).is_plain()
    assert not appraised("q01").is_plain()


def test_the_one_way_to_save_the_queen_is_forced():
    assert appraised(queen_bee(2, {"queen": "b6"}, {"queen": "f6", "workers": "a4 a8"})).is_forced()
    assert not appraised("q01").is_forced()


def test_the_estimate_rises_with_the_shipped_puzzles():
    grades = [appraised(name).difficulty.grade for name in ("q02", "q05", "q08", "q10")]
    assert grades == ["easy", "medium", "hard", "fiendish"]


def test_every_engine_gives_the_same_line():
    own = appraised("q03")
    study = Study(Session(own.study.game, "z3"))
    assert Appraisal(study, own.start).line == own.line
