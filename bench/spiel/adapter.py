"""OpenSpiel behind the audit protocol. It can only play from the start, so audit it with --reachable-only."""

import json
import sys

import pyspiel

PLAYERS = {
    "hex": ["black", "white"],
    "connect-four": ["red", "yellow"],
    "breakthrough": ["black", "white"],
    "english-draughts": ["black", "white"],
}


def start(game, options):
    size, columns, rows = options.get("size", 5), options.get("columns"), options.get("rows")
    name, parameters = {
        "hex": ("hex", {"num_cols": size, "num_rows": size}),
        "connect-four": (
            "connect_four",
            {"columns": columns or 7, "rows": rows or 6, "x_in_row": options.get("connect", 4)},
        ),
        "breakthrough": ("breakthrough", {"columns": columns or 8, "rows": rows or 8}),
        "english-draughts": ("checkers", {}),
    }[game]
    return pyspiel.load_game(name, parameters).new_initial_state()


def actions(game, state):
    """Its legal actions, by our names for them."""

    def name(action):
        if game == "connect-four":
            return f"{chr(ord('a') + action)}{state.history().count(action) + 1}"
        text = state.action_to_string(action).rstrip("*")
        return f"{text[:2]}-{text[2:]}" if game in ("breakthrough", "english-draughts") else text

    return {name(action): action for action in state.legal_actions()}


def answer(request):
    game = request["game"]
    state = start(game, request.get("options") or {})
    mover = 0
    for move in request.get("moves") or []:
        mover = state.current_player()
        state.apply_action(actions(game, state)[move])
    winner = next(
        (player for player, score in zip(PLAYERS[game], state.returns(), strict=True) if score > 0), None
    )
    if not state.is_terminal():
        mover = state.current_player()
    elif not winner and game != "english-draughts":
        mover = 1 - mover  # those specs state no draw, so the turn passes to a player without a move
    return {
        "to_move": PLAYERS[game][mover],
        "winner": winner,
        "drawn": game == "english-draughts" and state.is_terminal() and not winner,
        "moves": list(actions(game, state)),
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
