"""Random games of a few dozen states: turns that loop or get stuck, players who go out, moves spelt alike."""

import json

from hypothesis import strategies as st

from hive_model.files.game import game_from_text

PLAYERS = ["red", "blue"]
CONDITIONS = [
    "true",
    "true",
    "lamp",
    "not lamp",
    "underway",
    "not underway",
    "not stones",
    "score[mover] == 0",
]
EFFECTS = [
    "pass",
    "lamp = not lamp",
    "score[mover] = min(2, score[mover] + 1)",
    "score[mover] = 2",
    'score["red"] = 0',
    'out["red"] = not out["red"]',
    'out["blue"] = lamp',
    "stones = nowhere",
]
NOTATIONS = ["drop {cell}", "drop a1", "go", "wait", "jump"]


@st.composite
def tiny_games(draw):
    moves = {}
    for player in PLAYERS:
        for notation in draw(st.lists(st.sampled_from(NOTATIONS), min_size=1, max_size=4, unique=True)):
            effects = [draw(st.sampled_from(EFFECTS)), "stones |= cell" if "{" in notation else "pass"]
            moves[f"move{len(moves)}"] = {
                "by": player,
                "notation": notation,
                "ends_turn": draw(st.integers(0, 2)) > 0,
                "requires": {"drawn": {"holds": draw(st.sampled_from(CONDITIONS)), "else": "no"}},
                "effects": effects,
            }
    spec = {
        "name": "tiny",
        "board": {
            "coordinates": {"x": "range(1, 3)"},
            "name": "a{x}",
            "draw": {"style": "squares", "x": "x", "y": "0"},
        },
        "players": PLAYERS,
        "state": {
            "stones": {"type": "sites", "symbol": "O"},
            "lamp": {"type": "flag"},
            "score": {"type": "count", "per": "player"},
            "out": {"type": "flag", "per": "player"},
        },
        "moves": moves,
        "turns": {"out": "out[player]"},
        "wins": {"rich": {"holds": "score[player] >= 2"}},
    }
    return game_from_text(json.dumps(spec, indent=1), "tiny.json")


def least_fixed_point(root):
    """Plain minimax that copes with cycles: the questions that are won, found backward from the wins."""
    graph, waiting = {}, [root]
    for question in waiting:
        if question not in graph:
            moves = [] if question.is_settled else question.interpreter.legal_moves(question.state)
            graph[question] = [question.after(move) for move in moves]
            waiting += graph[question]
    won, before = {question for question in graph if question.is_won}, None
    while before != len(won):
        before = len(won)
        won |= {
            q for q, on in graph.items() if on and (any if q.attacking else all)(map(won.__contains__, on))
        }
    return won
