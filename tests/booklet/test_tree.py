"""A page's tree, replayed on the interpreter: every legal move is there, and each label is true."""

import pytest
from command_line import ROOT, cases

from hive_model import load_puzzle
from hive_model.core.question import Question
from hive_solver.analysis.batch import solve
from hive_solver.analysis.session import Session
from hive_solver.booklet import tree
from hive_solver.engines.portfolio import make_engine
from hive_solver.runtime.budget import Budget

WINS = [case for case in cases("queen-bee-wins") if case["expect"].get("win_in") == 2]
PUZZLES = [
    ROOT / "puzzles" / "q01.yaml",
    ROOT / "puzzles" / "b01.yaml",
    next(case for case in WINS if "options" not in case and not case["expect"].get("keys")),
    next(case for case in WINS if case.get("options") == {"players": 3}),
    cases("bees-and-wasps-small")[1],
]


def grown(source, budget=None):
    puzzle = load_puzzle(source)
    engine = make_engine("search", puzzle.game)
    return puzzle, engine, tree.grow(puzzle, solve(puzzle), Session(puzzle.game, engine), budget or Budget())


def replay(position, result, indices):
    for step in (result.steps[index] for index in indices):
        picture = tree.tokens(position) | dict(step.tokens)
        position = position.play(step.notation)
        assert {site: token for site, token in picture.items() if token >= 0} == tree.tokens(position)
    return position


@pytest.mark.parametrize("source", PUZZLES)
def test_every_edge_is_true(source, monkeypatch):
    monkeypatch.setattr(tree, "MOST_EDGES", 500)
    puzzle, engine, result = grown(source)
    attacker = puzzle.game.players.index(puzzle.player)
    assert replay(puzzle.position, result, result.line).winner == puzzle.player
    waiting, seen = [(0, replay(puzzle.position, result, result.opening))], {0}
    for index, position in waiting:
        node = result.nodes[index]
        assert sorted(result.steps[edge[0]].notation for edge in node["edges"]) == position.legal_moves
        assert node["edges"][node["hint"]][1] != tree.FAILS
        for move, target, *reply in node["edges"]:
            left = node["left"] - result.steps[move].closes
            after = replay(position, result, [move])
            end = replay(after, result, reply)
            closed = sum(result.steps[step].player == attacker for step in reply)
            for reached, turns in ((after, left), (end, left - closed)):
                assert engine.wins(
                    Question(puzzle.game.interpreter, reached.state, attacker, turns), Budget()
                ) == (target != tree.FAILS)
            assert (target == tree.WON) == (end.winner == puzzle.player)
            if target >= 0 and target not in seen:
                seen.add(target)
                waiting.append((target, end))
    assert len(seen) == len(result.nodes)


@pytest.mark.parametrize("source", PUZZLES[:2])
def test_hints_lead_to_the_win_however_small_the_page(source, monkeypatch):
    monkeypatch.setattr(tree, "MOST_EDGES", 0)
    _, _, result = grown(source)
    target = 0
    while target >= 0:
        node = result.nodes[target]
        target = node["edges"][node["hint"]][1]
    assert target == tree.WON


def test_without_time_there_is_still_a_solution():
    puzzle, _, result = grown(PUZZLES[0], Budget(0))
    assert (result.cut_short, result.nodes) == (True, [])
    assert replay(puzzle.position, result, result.line).winner == puzzle.player
