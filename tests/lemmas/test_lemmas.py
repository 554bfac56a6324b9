import random
import re

import pytest
from command_line import run, saved
from random_rules import RandomGame

from hive_model import load_game
from hive_model.core import build
from hive_model.files.game import game_from_text
from hive_solver.lemmas.counting import is_impossible
from hive_solver.lemmas.induction import judge_lemmas

SPEC = load_game("bees-and-wasps").spec.text
SMALL = {"side": 2, "bee_goal": 4, "wasp_goal": 3}
OTHER_READINGS = {
    "brood_counts": True,
    "newborn": "at-once",
    "spent_honey": "lost",
    "sip": "row",
    "feeding": "once",
}


@pytest.mark.parametrize("options", [{}, OTHER_READINGS])
def test_the_shipped_lemmas_are_proved(options):
    assert [judgement.status for judgement in judge_lemmas(load_game("bees-and-wasps", options))] == [
        "proved"
    ] * 7


@pytest.mark.parametrize(
    ("old", "new", "false"),
    [
        ("9 * count(honey) + action", "8 * count(honey) + action", ["honey"]),
        ("      honey |= cell\n", "      honey |= cell | near(cell) & empty\n", ["honey", "loot"]),
        ("(recruited or wasps <= acted)", "(recruited or acted)", ["loot"]),
    ],
)
def test_a_false_lemma_is_set_aside_with_one_line(old, new, false, tmp_path):
    assert SPEC.count(old) == 1
    (tmp_path / "house.yaml").write_text(SPEC.replace(old, new))
    ran = run(saved(tmp_path, {"game": "house.yaml", "options": SMALL, "win_in": 1}), "--json")
    assert ran.code in (0, 1)
    assert '"verdict"' in ran.out
    pattern = r"warning: .*house.yaml:\d+.* the lemma too-little-(\w+) is set aside .* the move "
    assert [re.search(pattern, line)[1] for line in ran.err.splitlines()] == false


def test_a_lemma_that_needs_the_board_itself_is_proved():
    text = load_game("hex").spec.text + "lemmas:\n  few: {turns: 1, no_win_if: 'count(stones[player]) < 2'}\n"
    assert {j.status for j in judge_lemmas(game_from_text(text, "hex.yaml", {"size": 3}))} == {"proved"}
    assert "refuted" in {j.status for j in judge_lemmas(game_from_text(text, "hex.yaml", {"size": 2}))}


@pytest.mark.parametrize("seed", range(6))
def test_counting_never_calls_impossible_what_happens(seed):
    rng = random.Random(seed)
    rules = RandomGame(rng, 3, 2, moves=4)
    game = rules.game
    for _ in range(4):
        state, sites = (
            game.position(rules.position(rng)).state,
            {"start": rng.randrange(6), "end": rng.randrange(6)},
        )
        facts = [need.holds for kind in game.rules.kinds[::2] for need in kind.requirements]
        true = [fact if game.interpreter.evaluate(fact, state, sites) else build.not_(fact) for fact in facts]
        for kind in game.rules.kinds[::2]:
            for size in map(build.count, kind.effects.values()):
                true.append(build.equal(size, build.number(game.interpreter.evaluate(size, state, sites))))
        assert not is_impossible(build.and_(*true), game.rules.board.everywhere)


ADDING = """
board:
  coordinates: {x: "range(3)"}
  name: "a{x}"
  directions: {right: {step: [1]}}
  draw: {style: squares, x: x, y: 0}
players: [red, blue]
state: {score: {type: count}}
wins: {rich: {by: red, holds: score == 3}}
"""


def test_a_move_that_only_the_board_clears_does_not_excuse_the_next():
    rules = """
moves:
  stay: {by: red, notation: "{cell}", effects: "score = 3 if cell in near(cell) else score"}
  add: {by: red, notation: add, effects: score += 1}
lemmas: {never: {by: red, turns: 1, no_win_if: true}}
"""
    (judgement,) = judge_lemmas(game_from_text(ADDING + rules, "adding.yaml"))
    assert (judgement.status, judgement.counterexample[1].kind) == ("refuted", 1)


def test_an_unused_lemma_names_the_count_that_sinks():
    rules = """
moves:
  pay: {by: red, notation: pay, effects: score -= 2}
  turn: {by: red, notation: turn, effects: score = -score}
lemmas: {never: {by: red, turns: 1, no_win_if: score < 3}}
"""
    (judgement,) = judge_lemmas(game_from_text(ADDING + rules, "adding.yaml"))
    assert judgement.status == "unknown"
    assert "turn" in judgement.doubt
    assert "score may fall below 0" in judgement.doubt
