"""Copies of the shipped specs, changed as a designer would change them."""

import random
from functools import cache

from hive_model.core.errors import InputError
from hive_model.files.game import Position, game_from_text
from hive_model.files.specs import find_spec

MOVED = "      moved[mover] = True\n"
STATE = "  out: {type: flag, per: player}\n"
PASS = "  pass:\n"
WINS = "\nwins:\n"

# Each is a game, and the passages of its spec with what replaces them.
HOUSE_RULES = {
    "a new piece": (
        "queen-bee",
        {
            STATE: STATE + "  drones: {type: sites, per: player, symbol: D}\n",
            "bees(p): queen[p] |": "bees(p): drones[p] | queen[p] |",
            "value(bee): 1 if": "value(bee): 4 if bee in drones[mover] else 1 if",
            "          warriors[rival] -= end\n": "          warriors[rival] -= end\n"
            "          drones[rival] -= end\n",
            "      elif start in workers[mover]:\n": "      elif start in drones[mover]:\n"
            "          drones[mover] = drones[mover] - start | end\n      elif start in workers[mover]:\n",
        },
    ),
    "a worker's move earns another": (
        "queen-bee",
        {
            "\ndefinitions:\n": "\nturn_state:\n  spent: {type: sites}\n\ndefinitions:\n",
            PASS: """\
  nudge:
    notation: nudge {start} {end}
    ends_turn: false
    requires:
      once: {holds: not underway, else: only first}
      worker: {holds: "start in workers[mover]", else: not a worker}
      free: {holds: end in near(start) - occupied - hive, else: not free}
    effects: |
      workers[mover] = workers[mover] - start | end
      spent |= end

"""
            + PASS,
            "holds: start in bees(mover)": "holds: start in bees(mover) - spent",
        },
    ),
    "two captures win": (
        "queen-bee",
        {
            STATE: STATE + "  captures: {type: count, per: player}\n",
            "          if end in queen[rival]:\n": "          if end in bees(rival):\n"
            "              captures[mover] += 1\n          if end in queen[rival]:\n",
            WINS: WINS + '  two-captures: {holds: "captures[player] >= 2"}\n',
        },
    ),
    "a hole in the board": (
        "queen-bee",
        {
            "abs(rank - 6) <= 11": "abs(rank - 6) <= 11 and not (file == 3 and rank == 5)",
            "joins: c5 c6 c7 d5 d6 d7": "joins: c6 c7 d5",
        },
    ),
    "a queen who stings dies": (
        "queen-bee",
        {
            "      for rival in others(mover):\n": "      if start in queen[mover] and end in occupied:\n"
            "          out[mover] = True\n      for rival in others(mover):\n"
        },
    ),
    "the last bee out loses": (
        "queen-bee",
        {
            STATE: STATE + "  clock: {type: count, start: 30}\n",
            MOVED: MOVED
            + "      clock -= 1\n      if clock < 0 and not workers[mover]:\n          out[mover] = True\n",
        },
    ),
    "honey may be moved": (
        "bees-and-wasps",
        {
            "  end-bee-turn:\n": """\
  carry:
    by: bee
    notation: carry {start} {end}
    ends_turn: false
    requires:
      action-left: *action-left
      honey: {holds: start in honey, else: no honey}
      free: {holds: end in near(start) & empty, else: not free}
    effects: |
      honey = honey - start | end
      actions -= 1

  end-bee-turn:
"""
        },
    ),
    "four workers win": ("bees-and-wasps", {WINS: WINS + "  swarm: {by: bee, holds: workers >= 4}\n"}),
    "a full hive is the wasps'": (
        "bees-and-wasps",
        {WINS: WINS + "  crowded: {by: wasp, holds: not empty and count(wasps) >= 1}\n"},
    ),
    "jelly costs two, and debts carry": (
        "bees-and-wasps",
        {
            "          fed |= cell\n      actions -= 1\n": "          fed |= cell\n      actions -= 2\n",
            "effects: opening = False": "effects: |\n      opening = False\n      food += min(actions, 1)",
        },
    ),
    "honey crushes wasps": (
        "bees-and-wasps",
        {
            "      honey |= cell\n": "      honey |= cell\n      wasps_outside += count(near(cell) & wasps)\n"
            "      wasps -= near(cell)\n",
        },
    ),
    "a raid ends the turn": (
        "bees-and-wasps",
        {'"{start}-{end}"\n    ends_turn: false\n': '"{start}-{end}"\n'},
    ),
}
SMALL_HIVE = {"side": 2, "bee_goal": 4, "wasp_goal": 3}


def spec_text(name):
    game, edits = HOUSE_RULES[name]
    text = find_spec(game).text
    for old, new in edits.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


@cache
def house_game(name, **options):
    small = SMALL_HIVE if HOUSE_RULES[name][0] == "bees-and-wasps" else {}
    return game_from_text(spec_text(name), "house.yaml", small | options)


def random_positions(game, seed):
    """Thinly filled boards, some of them a move or two on."""
    rng, names = random.Random(seed), game.rules.board.names
    middle = [name for name in names if len(names) < 20 or (name[0] in "bcde" and 4 <= int(name[1:]) <= 8)]
    while True:
        free, written = rng.sample(middle, len(middle)), {"to_move": rng.choice(game.players)}
        for variable in rng.sample(game.rules.variables, len(game.rules.variables)):
            if variable.stored and variable.type != "flag":
                home = (
                    written
                    if variable.player is None
                    else written.setdefault(game.players[variable.player], {})
                )
                size = 1 if variable.type == "site" else rng.choice([0, 0, 1, 1, 2])
                home[variable.name] = rng.randint(0, 3) if variable.type == "count" else free[:size]
                del free[: 0 if variable.type == "count" else size]
        try:
            position = game.position(written)
        except InputError:
            continue
        for _ in range(rng.choice([0, 0, 1, 2])):
            if moves := game.interpreter.legal_moves(position.state):
                position = Position(game, game.interpreter.play(position.state, rng.choice(moves)))
        if not position.winner:
            yield position
