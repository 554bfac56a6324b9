"""Random positions, specs with awkward turns, and plain minimax: what the engines are held against."""

from functools import cache

from hypothesis import strategies as st

from hive_model.core.errors import InputError
from hive_model.core.rules import MOVER
from hive_model.files.game import Position, game_from_text, load_game

# A gift can hand the rival the game, and either side can get stuck inside a turn.
PEBBLES = """
name: pebbles
board:
  coordinates: {x: "range(1, 4)", y: "range(1, 3)"}
  name: "{letter(x)}{y}"
  directions: {right: {step: [1, 0]}, up: {step: [0, 1]}}
  draw: {style: squares, x: x, y: y}
players: [red, blue]
state:
  stones: {type: sites, per: player, symbol: O}
turn_state:
  steps: {type: count, start: 2}
definitions:
  free: sites - union(stones[p] for p in players)
moves:
  drop:
    notation: drop {cell}
    ends_turn: false
    requires:
      step-left: {holds: steps > 0, else: no step is left}
      free-site: {holds: cell in free, else: taken}
    effects: |
      stones[mover] |= cell
      steps -= 1
  give:
    notation: give {cell}
    ends_turn: false
    requires:
      first-step: {holds: steps > 1, else: too late}
      own-stone: {holds: "cell in stones[mover]", else: not yours}
    effects: |
      stones[mover] -= cell
      for rival in others(mover):
          stones[rival] |= cell
      steps -= 1
  end:
    notation: end
    requires:
      all-steps: {holds: steps == 0, else: a step is left}
wins:
  three-together: {holds: "has_group(stones[player], 3)"}
position:
  requires:
    one-stone-a-site: {holds: "not overlap(stones[p] for p in players)", else: two stones on a site}
"""

ENDLESS = """
name: endless
board:
  coordinates: {x: "range(1, 3)"}
  name: "{letter(x)}"
  directions: {right: {step: [1]}}
  draw: {style: squares, x: x, y: 1}
players: [red, blue]
state:
  lamp: {type: flag}
  score: {type: count}
moves:
  switch: {notation: switch, ends_turn: false, effects: lamp = not lamp}
  end: {notation: end, effects: score += 1}
wins:
  late: {by: red, holds: score >= 3}
"""


def pebbles():
    return game_from_text(PEBBLES, "pebbles.yaml")


@cache
def reverse_hex():
    """Whoever joins their sides loses, so a win always comes on the loser's move."""
    joined = "group(near_side[player], within=stones[player]) & far_side[player]"
    lost = f"any({joined.replace('player', 'rival')} for rival in others(player))"
    return game_from_text(load_game("hex").spec.text.replace(joined, lost), "reverse-hex.yaml", {"size": 3})


def endless():
    return game_from_text(ENDLESS, "endless.yaml")


def minimax(game, attacker):
    """`wins(state, turns)`, move by move on the interpreter."""
    interpreter, side = game.interpreter, game.rules.sides[attacker]

    @cache
    def wins(state, turns):
        winners = interpreter.winners(state)
        if winners is not None or turns == 0 or all(interpreter.is_out(state, member) for member in side):
            return attacker in (winners or ())
        steps = [interpreter.step(state, move) for move in interpreter.legal_moves(state)]
        results = (wins(after, turns - (state[MOVER] in side and ended)) for after, ended in steps)
        return bool(steps) and (any if state[MOVER] in side else all)(results)

    return wins


def _options(draw, name, **fixed):
    declared = load_game(name).spec.options
    choices = {key: [False, True] if isinstance(o.default, bool) else o.values for key, o in declared.items()}
    free = {key: values for key, values in choices.items() if values and key not in ("seats", *fixed)}
    return {key: draw(st.sampled_from(values)) for key, values in free.items()} | fixed


def _queen_bee(draw):
    game = load_game("queen-bee", _options(draw, "queen-bee"))
    centre = [name for name in game.rules.board.names if name[0] in "bcde" and 4 <= int(name[1:]) <= 9]
    sites = iter(draw(st.permutations(centre)))
    written = {"to_move": draw(st.sampled_from(game.players))}
    for player in game.players:
        written[player] = {"queen": next(sites), "moved": draw(st.integers(0, 4)) > 0}
        for bees in ("workers", "warriors"):
            written[player][bees] = [next(sites) for _ in range(draw(st.integers(0, 2)))]
    return game, written


def _bees_and_wasps(draw):
    game = load_game("bees-and-wasps", _options(draw, "bees-and-wasps", side=2, bee_goal=4, wasp_goal=3))
    things = ["honey", "honey", "propolis", "eggs", "larvae", "babies", "wasps", None, None, None]
    written = {"to_move": draw(st.sampled_from(game.players))}
    for site in game.rules.board.names:
        if thing := draw(st.sampled_from(things)):
            written.setdefault(thing, []).append(site)
    most = {"workers": 3, "propolis_left": 1, "wasps_outside": 1, "stolen": 2}
    written |= {name: draw(st.integers(0, high)) for name, high in most.items()}
    return game, written | {"food": written["stolen"] + draw(st.integers(0, 2))}


def _pebbles(draw):
    game = pebbles()
    owners = {site: draw(st.sampled_from([*game.players, None, None])) for site in game.rules.board.names}
    written = {p: {"stones": [site for site in owners if owners[site] == p]} for p in game.players}
    return game, written | {"to_move": draw(st.sampled_from(game.players))}


GAMES = {"queen-bee": _queen_bee, "bees-and-wasps": _bees_and_wasps, "pebbles": _pebbles}


@st.composite
def positions(draw, name):
    """A composed position under random options, and up to two moves on from it."""
    game, written = GAMES[name](draw)
    try:
        position = game.position(written)
    except InputError:
        position = game.start
    for _ in range(draw(st.sampled_from([0, 0, 1, 2]))):
        if moves := game.interpreter.legal_moves(position.state):
            position = Position(game, game.interpreter.play(position.state, draw(st.sampled_from(moves))))
    return position
