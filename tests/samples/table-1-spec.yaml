# A small chase, with each kind of move that an indexed table treats in its own way.
format: 2
name: chase
options:
  extra: {about: one more rule, values: [none, rest, swap, crown, lopsided, tire, toggle, stack], default: none}
board:
  coordinates: {x: "range(1, 4)", y: "range(1, 4)"}
  name: "{letter(x)}{y}"
  directions: {right: {step: [1, 0]}, up: {step: [0, 1]}}
  draw: {style: squares, x: x, y: y}
players: [red, blue]
regions: {middle: b2, corner: a1 b1}
state:
  king: {type: site, per: player, symbol: K}
  pawns: {type: sites, per: player, symbol: P}
  jumpers: {type: sites, per: player, symbol: J}
  rests: {type: count}
  lamp: {type: flag}
definitions:
  own(p): king[p] | pawns[p] | jumpers[p]
  theirs: union(own(p) for p in others(mover))
moves:
  step:
    notation: "{start}-{end}"
    requires:
      own: {holds: start in own(mover), else: not yours}
      reach: {holds: "end in walk(start, 2 if start in jumpers[mover] else 1, through=sites - theirs)", else: too far}
      free: {holds: options.extra == "stack" or end not in own(mover), else: taken}
      wall: {holds: options.extra != "lopsided" or end not in corner or start in corner, else: walled off}
    effects: |
      for rival in others(mover):
          king[rival] -= end
          pawns[rival] -= end
          jumpers[rival] -= end
      if start in king[mover]:
          king[mover] = end
      elif start in jumpers[mover]:
          jumpers[mover] = jumpers[mover] - start | end
      elif options.extra == "crown" and end in middle:
          pawns[mover] -= start
          jumpers[mover] |= end
      else:
          pawns[mover] = pawns[mover] - start | end
  swap:
    when: options.extra == "swap"
    notation: "swap {pawn}"
    requires:
      own: {holds: "pawn in pawns[mover] and king[mover]", else: not yours}
    effects: |
      pawns[mover] = pawns[mover] - pawn | king[mover]
      king[mover] = pawn
  rest:
    when: options.extra in ["rest", "tire", "toggle"]
    notation: rest
    requires:
      middle: {holds: own(mover) & middle and rests < 2, else: only in the middle}
    effects: |
      if options.extra == "tire":
          rests += 1
      if options.extra == "toggle":
          lamp = not lamp
draws:
  tired: {holds: rests == 2}
wins:
  swept: {holds: "own(player) and all(not own(p) for p in others(player))"}
