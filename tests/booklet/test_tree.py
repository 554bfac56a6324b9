"""A page's tree, replayed on the interpreter: each verdict is true."""

import pytest
from command_line import ROOT, cases

from hive_model import load_puzzle
from hive_solver.analysis.batch import solve
from hive_solver.analysis.session import Session
from hive_solver.booklet import tree
from hive_solver.engines.portfolio import make_engine
from hive_solver.runtime.budget import Budget

WINS = [case for case in cases("queen-bee-wins") if case["expect"].get("win_in") == 2]
PUZZLES = [
    ROOT / "puzzles" / "q01.yaml",
    cases("bees-and-wasps-small")[1],
    next(case for case in WINS if "options" not in case and not case["expect"].get("keys")),
    next(case for case in WINS if case.get("options") == {"players": 3}),
    ROOT / "puzzles" / "b01.yaml",
]


def grown(source, budget=None):
    puzzle = load_puzzle(source)
    engine, solution = make_engine("search", puzzle.game), solve(puzzle)
    result = tree.grow(puzzle, solution, Session(puzzle.game, engine), budget or Budget())
    return puzzle.position.ask(puzzle.player, solution.win_in), engine, result


def replay(question, moves):
    for move in moves:
        assert question.interpreter.is_legal(question.state, move)
        question = question.after(move)
    return question


def questions(start, result):
    """The question at each node."""
    found = [replay(start, result.opening)]
    for parent, number in (node.via for node in result.nodes[1:]):
        move, wins, reply = result.nodes[parent].edges[number]
        assert wins
        found.append(replay(found[parent], (move, *reply)))
    return found


@pytest.mark.parametrize("source", PUZZLES)
def test_every_edge_is_true(source, monkeypatch):
    monkeypatch.setattr(tree, "MOST_EDGES", 300)
    start, engine, result = grown(source)
    assert replay(start, result.line).is_won
    for question, node in zip(questions(start, result), result.nodes, strict=True):
        legal = sorted(question.interpreter.legal_moves(question.state))
        judged = sorted(edge.move for edge in node.edges)
        assert judged == legal if node.via is None else set(judged) <= set(legal)
        assert engine.wins(replay(question, node.hint), Budget())
        for move, wins, reply in node.edges:
            end = replay(question, (move, *reply))
            assert engine.wins(question.after(move), Budget()) == engine.wins(end, Budget()) == wins
            assert end.is_over or (end.attacking and (wins or end.turns == 1))


@pytest.mark.parametrize("source", PUZZLES[:2])
def test_hints_lead_from_every_node_to_the_win(source, monkeypatch):
    monkeypatch.setattr(tree, "MOST_EDGES", 60)
    start, _, result = grown(source)
    nodes = dict(zip(questions(start, result), result.nodes, strict=True))
    for question in nodes:
        while not question.is_won:
            _, hint, edges = nodes[question]
            onward = ((move, *reply) for move, _, reply in edges if move == hint[0])
            question = replay(question, next(onward, hint))


def test_without_time_there_is_still_the_main_line_to_play():
    start, _, result = grown(PUZZLES[0], Budget(0))
    assert result.cut_short
    assert replay(start, result.line).is_won
    assert [node.hint for node in result.nodes] == [(move,) for move in result.line[::2]]
