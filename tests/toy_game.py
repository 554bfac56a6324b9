"""A game small enough to list every state of, with edits that break it in known ways."""

from hive_model.files.game import game_from_text

SPEC = """
format: 1
name: toy
options:
  pair: {default: false}
board:
  coordinates: {x: "range(1, 4)", y: "range(1, 3)"}
  name: "{letter(x)}{y}"
  directions: {right: {step: [1, 0], opposite: left}, up: {step: [0, 1], opposite: down}}
  draw: {style: squares, x: x, y: y}
players: [red, blue]
state:
  stones: {type: sites, per: player, symbol: O}
  laid: {type: count}
turn_state:
  left: {type: count, start: 2 if options.pair else 1}
definitions:
  taken: union(stones[p] for p in players)
moves:
  place:
    notation: "{cell}"
    ends_turn: false
    requires:
      free-cell: {holds: cell not in taken, else: it is taken}
      stone-left: {holds: left > 0, else: the stone is laid}
    effects: |
      stones[mover] |= cell
      laid += 1
      left -= 1
  end:
    notation: end
wins:
  three: {holds: "has_group(stones[player], 3)"}
position:
  requires:
    apart: {holds: "not overlap(stones[p] for p in players)", else: two stones share a cell}
    one-winner: {holds: "not all(has_group(stones[p], 3) for p in players)", else: both have won}
"""


def text(properties="", *edits):
    spec = SPEC
    for old, new in edits:
        assert old in spec
        spec = spec.replace(old, new)
    return spec + "properties:\n" + "".join(f"  {line}\n" for line in properties.splitlines())


def toy(properties="", *edits, **options):
    return game_from_text(text(properties, *edits), "toy.yaml", options)
