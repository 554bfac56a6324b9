# Nine Men's Morris. A mill earns a second move in the same turn: take d2.
format: 2
name: nine-mens-morris
title: Nine Men's Morris

options:
  men: {about: the men that each player places, min: 3, max: 9, default: 9}
  flying: {about: a player who is down to three men moves to any empty point, default: true}

board:
  sites: {
    a7: [1, 7], d7: [4, 7], g7: [7, 7],
    b6: [2, 6], d6: [4, 6], f6: [6, 6],
    c5: [3, 5], d5: [4, 5], e5: [5, 5],
    a4: [1, 4], b4: [2, 4], c4: [3, 4], e4: [5, 4], f4: [6, 4], g4: [7, 4],
    c3: [3, 3], d3: [4, 3], e3: [5, 3],
    b2: [2, 2], d2: [4, 2], f2: [6, 2],
    a1: [1, 1], d1: [4, 1], g1: [7, 1]}
  directions:
    right:
      lines: [a7 d7 g7, b6 d6 f6, c5 d5 e5, a4 b4 c4, e4 f4 g4, c3 d3 e3, b2 d2 f2, a1 d1 g1]
      opposite: left
    up:
      lines: [a1 a4 a7, b2 b4 b6, c3 c4 c5, d1 d2 d3, d5 d6 d7, e3 e4 e5, f2 f4 f6, g1 g4 g7]
      opposite: down

players: [white, black]

state:
  men: {type: sites, per: player, symbol: O}
  in_hand: {type: count, per: player, start: options.men}
  blocked: {type: flag, per: player}    # had no move

definitions:
  rivals: union(men[p] for p in others(mover))
  empty: sites - men[mover] - rivals
  middles(group, d): group & step(group, d) & step(group, opposite(d))
  mills(group): union(middles(group, d) | step(middles(group, d), d) for d in directions)
  flies: options.flying and count(men[mover]) == 3

moves:
  place:
    notation: "{point}"
    requires:
      take-first: &take-first
        holds: not underway
        else: "{mover} has made a mill, and must take a man"
      man-in-hand:
        holds: in_hand[mover] > 0
        else: "{mover} has no man left to place"
      empty-point:
        holds: point in empty
        else: "{point} is not empty"
    effects: |
      men[mover] |= point
      in_hand[mover] -= 1
    ends_turn: point not in after(mills(men[mover])) or not rivals

  move:
    notation: "{start}-{end}"
    requires:
      take-first: *take-first
      all-placed:
        holds: in_hand[mover] == 0
        else: "{mover} still has men to place"
      own-man:
        holds: start in men[mover]
        else: "{start} holds none of {mover}'s men"
      empty-point:
        holds: end in empty
        else: "{end} is not empty"
      along-a-line:
        holds: end in near(start) or flies
        else: "no line joins {start} to {end}"
    effects: men[mover] = men[mover] - start | end
    ends_turn: end not in after(mills(men[mover])) or not rivals

  take:
    notation: take {point}
    requires:
      after-a-mill:
        holds: underway
        else: a man is taken only after making a mill
      rival-man:
        holds: point in rivals
        else: "{point} holds no man of the rival's"
      mills-are-safe:
        holds: point not in mills(rivals) or rivals <= mills(rivals)
        else: "the man on {point} stands in a mill, and others do not"
    effects: |
      for rival in others(mover):
          men[rival] -= point

turns:
  stuck:
    effects: blocked[mover] = True

wins:
  two-men-left:
    holds: all(count(men[p]) + in_hand[p] < 3 for p in others(player))
  no-move-left:
    holds: all(blocked[p] for p in others(player))

draws:
  threefold: {repetitions: 3}

position:
  requires:
    one-man-a-point:
      holds: not overlap(men[p] for p in players)
      else: "two men stand on {overlap(men[p] for p in players)}"
    enough-men:
      per: player
      holds: count(men[player]) + in_hand[player] <= options.men
      else: "{player} has more than {options.men} men"
    one-loser:
      holds: not all(blocked[p] or count(men[p]) + in_hand[p] < 3 for p in players)
      else: both players have lost
