"""Taking a mirror image's verdict from the table changes none."""

from random import Random

import pytest

from hive_model import load_game
from hive_model.core.question import Question
from hive_model.files.game import game_from_text
from hive_solver.engines.native import searcher
from hive_solver.engines.portfolio import native_engine
from hive_solver.positions.symmetry import symmetries, symmetries_of
from hive_solver.runtime.budget import Budget


def mirrored_position(game, random):
    """About the sixth row."""
    queens = random.sample(["a6", "b6", "c6", "d6", "e6", "f6"], 2)
    lower = random.sample([name for name in game.rules.board.names if name[1:] in ("2", "3", "4", "5")], 4)
    pairs = [[name, f"{name[0]}{12 - int(name[1:])}"] for name in lower]
    armies = {
        seat: {"queen": queens[index], "workers": pairs[index], "warriors": pairs[2 + index], "moved": True}
        for index, seat in enumerate(game.players)
    }
    return game.position({"to_move": "west", **armies})


def test_symmetric_positions_keep_their_verdicts(monkeypatch):
    game, random = load_game("queen-bee"), Random(1)
    states = [mirrored_position(game, random).state for _ in range(40)]
    assert all(symmetries_of(game.rules, state) for state in states)
    monkeypatch.setattr(searcher, "QUICK_NODE_LIMIT", 0)
    verdicts, work = [], []
    for threshold in (0, 1 << 60):
        monkeypatch.setattr(searcher, "_WORK_BEFORE_MIRRORS", threshold)
        search = native_engine(game)
        questions = ((state, attacker, turns) for state in states for attacker in (0, 1) for turns in (3, 5))
        verdicts.append(
            [search.wins(Question(game.interpreter, *question), Budget()) for question in questions]
        )
        work.append(search.nodes_visited)
    assert verdicts[0] == verdicts[1]
    assert set(verdicts[0]) == {False, True}
    assert work[0] < work[1]


def test_a_rule_that_favours_one_half_ends_the_symmetry():
    game = load_game("queen-bee")
    text = game.spec.text.replace("\nwins:\n", "\nwins:\n  corner: {holds: \"queen[player] & site('c1')\"}\n")
    lopsided = game_from_text(text, "lopsided.yaml")
    assert len(symmetries_of(game.rules, game.start.state)) == 1
    assert symmetries_of(lopsided.rules, lopsided.start.state) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "count"),
    [
        ("breakthrough", "", "", 2),
        ("hex", "", "", 2),
        ("hex", "& far_side[player]", "& far_side[player] - site('a5')", 1),
        ("hex", "within=stones[player]", "within=stones[player] - site('b2')", 1),
        ("connect-four", "", "", 2),
        ("connect-four", ', "falling"])', "])", 1),
        ("connect-four", "two(own, d): longer(own, own, d)", "two(own, d): longer(filled, own, d)", 1),
    ],
)
def test_a_line_or_a_connection_is_symmetric_only_if_it_reads_the_same_from_both_ends(name, old, new, count):
    text = load_game(name).spec.text
    assert old in text
    assert len(symmetries(game_from_text(text.replace(old, new), "changed.yaml").rules)) == count
