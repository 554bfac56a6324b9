# English draughts (American checkers). A calibration game: its move counts are published.
# Black starts from the bottom. A multiple capture is one move for each jump: c3-e5, e5-g7.
format: 2
name: english-draughts
title: English draughts

options:
  size: {about: the squares on a side of the board, values: [4, 6, 8], default: 8}
  quiet_moves: {about: "moves without progress that draw, both players' counted; 0 for no limit", default: 80}
  progress:
    about: what restarts that count
    values: [capture-or-man, capture]
    default: capture-or-man

board:
  coordinates: {file: "range(1, options.size + 1)", rank: "range(1, options.size + 1)"}
  where: (file + rank) % 2 == 0
  name: "{letter(file)}{rank}"
  directions:
    northeast: {step: [1, 1], opposite: southwest}
    northwest: {step: [-1, 1], opposite: southeast}
  draw: {style: squares, x: file, y: rank}

players: [black, white]

regions:
  camp: {black: {where: 2 * rank < options.size}, white: {where: 2 * rank > options.size + 2}}
  crownhead: {black: {where: rank == options.size}, white: {where: rank == 1}}

state:
  men: {type: sites, per: player, symbol: M, start: "camp[player]"}
  kings: {type: sites, per: player, symbol: K}
  quiet: {type: count}
  beaten: {type: flag, per: player}     # had no move

turn_state:
  jumper: {type: site}                  # the piece in the middle of a multiple capture

definitions:
  pieces(p): men[p] | kings[p]
  rivals: union(pieces(p) for p in others(mover))
  empty: sites - pieces(mover) - rivals
  is_forward(d): (d in ["northeast", "northwest"]) == (mover == "black")
  able(group, d): group if is_forward(d) else group & kings[mover]
  steps(group): union(step(able(group, d), d) for d in directions) & empty
  jumps(group): union(step(step(able(group, d), d) & rivals, d) for d in directions) & empty
  jumped(start, end): between(start, end) & rivals

moves:
  move:
    notation: "{start}-{end}"
    requires:
      own-piece:
        holds: start in pieces(mover)
        else: "{start} holds none of {mover}'s pieces"
      same-piece:
        holds: not jumper or start in jumper
        else: "the piece on {jumper} must go on capturing"
      step-or-jump:
        holds: end in steps(start) | jumps(start)
        else: "the piece on {start} can neither step nor jump to {end}"
      must-capture:
        holds: end in jumps(start) or not jumps(pieces(mover))
        else: "{mover} can capture, and so must"
    effects: |
      taken = jumped(start, end)
      if options.quiet_moves > 0:
          progress = taken or (options.progress == "capture-or-man" and start in men[mover])
          quiet = 0 if progress else quiet + 1
      for rival in others(mover):
          men[rival] -= taken
          kings[rival] -= taken
      if start in kings[mover] or end in crownhead[mover]:
          kings[mover] = kings[mover] - start | end
      else:
          men[mover] |= end
      men[mover] -= start
      jumper = end
    # A man that is crowned stops there.
    ends_turn: >
      not jumped(start, end) or (start in men[mover] and end in crownhead[mover]) or not after(jumps(end))

turns:
  stuck:
    effects: beaten[mover] = True

wins:
  no-move-left:
    holds: all(beaten[p] for p in others(player))

draws:
  no-progress:
    when: options.quiet_moves > 0
    holds: quiet >= options.quiet_moves

position:
  requires:
    one-piece-a-square:
      holds: not overlap([men[p], kings[p]] for p in players)
      else: "two pieces stand on {overlap([men[p], kings[p]] for p in players)}"
    men-are-crowned:
      per: player
      holds: not men[player] & crownhead[player]
      else: "{player}'s man on {men[player] & crownhead[player]} would be a king"
    one-loser:
      holds: not all(beaten[p] for p in players)
      else: both players are beaten
