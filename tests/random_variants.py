"""Small random games that use every construct of the language, and minimax with the whole history."""

import json
from functools import cache

from hive_model import InputError, load_game

PLAYERS = ["red", "blue", "green", "gold"]
SITES = ["p", "q", "r", "s", "t"]
TEAMS = {
    2: [{}],
    3: [{}, {"pair": ["red", "green"]}, {"pair": ["blue", "green"]}],
    4: [{"one": ["red", "green"], "two": ["blue", "gold"]}, {"one": ["red", "gold"]}],
}
WINS = [
    'site("p") in stones[player]',
    "has_group(stones[player], 2)",
    'near(site("t")) & stones[player] and site("t") not in taken',
    'stones[player] and step(stones[player], "on") & taken and count(taken) < 4',
    "all(not stones[p] for p in opponents(player))",
    'stones[player] and not taken & {site("q"), site("r")}',
]
ENDS_TURN = [
    "true",
    "end not in taken",
    "underway or end not in taken",
    'underway or not after(can_play("slide"))',
    'underway or after(stones[mover]) & {site("q"), site("s")}',
]
DRAWS = ['site("r") in taken and site("s") not in taken', "quiet >= 3", "count(taken) <= 2"]


def random_variant(rng, folder, index):
    """A base spec on a drawn board, and a house rule over it. `index` goes round the rarer constructs."""
    players, order = PLAYERS[: 2 + index % 3], rng.sample(SITES, len(SITES))
    draw = rng.choice(DRAWS)
    base = {
        "board": {
            "sites": {name: [i, i * i % 3] for i, name in enumerate(SITES)} if index % 2 else SITES,
            "directions": {"on": {"lines": [" ".join(order + order[: index % 2])]}},
            "edges": [" ".join(rng.sample(SITES, 3))],
        },
        "players": players,
        "state": {"stones": {"type": "sites", "per": "player", "symbol": "O"}, "quiet": {"type": "count"}},
        "definitions": {"taken": "union(stones[p] for p in players)"},
        "moves": {
            "slide": {
                "notation": "{start}-{end}",
                "requires": {
                    "own": {"holds": "start in stones[mover]", "else": "not yours"},
                    "beside": {"holds": "end in near(start) - stones[mover]", "else": "too far"},
                    "frozen": {"holds": "false", "else": "the house rule removes this"},
                },
                "effects": [
                    "for p in players: stones[p] -= end",
                    "stones[mover] = stones[mover] - start | end",
                ],
            }
        },
        "turns": {"out": "not stones[player]"},
        "wins": {"first": {"holds": "false"}},
    }
    slide = {"ends_turn": rng.choice(ENDS_TURN[1:]) if index % 4 < 2 else "true"}
    house = {
        "extends": "base.json",
        "remove": "moves.slide.requires.frozen",
        "teams": rng.choice(TEAMS[len(players)]),
        "moves": {"slide": slide | ({"more_effects": "quiet += 1"} if "quiet" in draw else {})},
        "wins": {
            name: {"holds": holds}
            for name, holds in zip(["first", "second"], rng.sample(WINS, 2), strict=True)
        },
        "draws": {
            "dead": {"holds": draw, "when": rng.random() < 0.7},
            "again": {"repetitions": 2, "when": index % 5 < 2},
        },
        "ties": ["first", "shared", "draw"][index // 3 % 3],
    }
    for name, spec in (("base", base), ("house", house)):
        (folder / f"{name}.json").write_text(json.dumps(spec, indent=1))
    return load_game(folder / "house.json")


def random_positions(rng, game, count):
    """Mostly unfinished, and up to three moves on from a written position."""
    found = []
    for _ in range(50 * count):
        owners = dict(
            zip(
                rng.sample(SITES, len(SITES)),
                [*game.players, *rng.choices([*game.players, None, None, None], k=3)],
                strict=False,
            )
        )
        written = {p: {"stones": [s for s in owners if owners[s] == p]} for p in game.players}
        try:
            position = game.position(written | {"to_move": rng.choice(game.players)})
        except InputError:
            continue
        for _ in range(rng.randrange(4)):
            position = position.play(rng.choice(position.legal_moves)) if position.legal_moves else position
        if not position.is_finished or rng.random() < 0.02:
            found.append(position)
    return found[:count]


def wins_with_history(position, player, turns, helped=False):
    """Plain minimax through the public `Position`, which counts every repetition."""
    rules = position.game.rules
    side = rules.sides[rules.players.index(player)]

    @cache
    def wins(here, _history, turns):
        if here.is_finished or not turns or all(here.game.interpreter.is_out(here.state, p) for p in side):
            return player in here.winners
        own = rules.players.index(here.to_move) in side
        after = [(here.play(m), rules.kinds[here.parse_move(m).kind].ends_turn) for m in here.legal_moves]
        results = (wins(there, there.history, turns - (own and ended)) for there, ended in after)
        return bool(after) and (any if own or helped else all)(results)

    return wins(position, position.history, turns)
