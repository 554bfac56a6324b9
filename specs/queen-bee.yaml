# Queen Bee (Keith Budden, 1980). The rulebook shows one corner of the board; the rest is
# reconstructed from Kendo (1989), which is the same design.
format: 2
name: queen-bee
title: Queen Bee

options:
  players:
    about: how many play
    values: [2, 3, 4]
    default: 2
  seats:
    about: the seats in use, in place of `players`
    some_of: [west, northwest, northeast, east, southeast, southwest]
    min: 2
    max: 4
  army:
    about: with `kendo`, warriors start on the outer four sites and workers on the inner three
    values: [queen-bee, kendo]
    default: queen-bee
  hive:
    about: other bees keep out of the hive, may cross it (`through`), or may also stop there (`open`)
    values: [queens-only, through, open]
    default: queens-only
  stuck:
    about: a player with no move passes, or is out
    values: [pass, out]
    default: pass

board:
  coordinates: {file: "range(1, 7)", rank: "range(1, 12)"}
  where: abs(2 * file - 7) + 2 * abs(rank - 6) <= 11
  name: "{letter(file)}{rank}"
  directions:
    up: {step: [0, 1]}
    across: {step: [1, 0], where: (file + rank) % 2 == 0}
  draw: {style: points, x: 3 * file - (file + rank) % 2, y: rank, stretch: 1.732}
  extra:
    hive: {joins: c5 c6 c7 d5 d6 d7, x: 10, y: 6}

players: >
  options.seats or {2: ["west", "east"],
                    3: ["west", "northeast", "southeast"],
                    4: ["west", "northwest", "east", "southeast"]}[options.players]

regions:
  hive: hive
  home: {west: a6, northwest: b10, northeast: e10, east: f6, southeast: e2, southwest: b2}
  outer:
    west: a4 a5 a7 a8
    northwest: a9 b9 c10 c11
    northeast: d11 d10 e9 f9
    east: f8 f7 f5 f4
    southeast: f3 e3 d2 d1
    southwest: c1 c2 b3 a3
  inner:
    west: b5 b6 b7
    northwest: b8 c8 c9
    northeast: d9 d8 e8
    east: e7 e6 e5
    southeast: e4 d4 d3
    southwest: c3 c4 b4

state:
  queen: {type: site, per: player, symbol: Q, start: "home[player]"}
  workers: {type: sites, per: player, symbol: W, start: first_workers(player)}
  warriors: {type: sites, per: player, symbol: R, start: first_warriors(player)}
  moved: {type: flag, per: player, start: false, default: true}
  out: {type: flag, per: player}

definitions:
  first_workers(p): inner[p] if options.army == "kendo" else outer[p]
  first_warriors(p): outer[p] if options.army == "kendo" else inner[p]
  bees(p): queen[p] | workers[p] | warriors[p]
  occupied: union(bees(p) for p in players)
  queens: union(queen[p] for p in players)
  crossable: sites - occupied - (hive if options.hive == "queens-only" else nowhere)
  value(bee): 1 if bee in queen[mover] else 2 if bee in workers[mover] else 3

moves:
  step:
    notation: "{start}-{end}"
    requires:
      own-bee:
        holds: start in bees(mover)
        else: "{start} holds none of {mover}'s bees"
      hive-for-queens:
        holds: end not in hive or start in queen[mover] or options.hive == "open"
        else: "only a queen may stop in the hive, and the bee on {start} is not one"
      clear-path:
        holds: end in walk(start, value(start), through=crossable)
        else: "the bee on {start} moves exactly {value(start)}, and no free path of that length leads to {end}"
      no-own-capture:
        holds: end not in bees(mover)
        else: "{end} holds one of {mover}'s own bees, and those are never captured"
      no-early-capture:
        holds: moved[mover] or end not in occupied - bees(mover)
        else: "the bee on {end} is safe for now: nobody captures on their first move"
    effects: |
      for rival in others(mover):
          if end in queen[rival]:
              out[rival] = True
          queen[rival] -= end
          workers[rival] -= end
          warriors[rival] -= end
      if start in queen[mover]:
          queen[mover] = end
      elif start in workers[mover]:
          workers[mover] = workers[mover] - start | end
      else:
          warriors[mover] = warriors[mover] - start | end
      moved[mover] = True

  pass:
    when: options.stuck == "pass"
    notation: pass
    requires:
      stuck:
        holds: not can_play("step")
        else: "{mover} has a move, and so must make one"
    effects: moved[mover] = True

turns:
  out: out[player]
  stuck:
    when: options.stuck == "out"
    effects: out[mover] = True

wins:
  queen-in-hive:
    holds: queen[player] in hive
  last-one-left:
    holds: all(out[p] for p in others(player))

position:
  complete: |
    for p in players:
        if not queen[p]:
            out[p] = True
  requires:
    one-bee-a-site:
      holds: not overlap([queen[p], workers[p], warriors[p]] for p in players)
      else: "two bees stand on {overlap([queen[p], workers[p], warriors[p]] for p in players)}"
    army-of-workers:
      per: player
      holds: count(workers[player]) <= count(first_workers(player))
      else: "{player} has more workers than the {count(first_workers(player))} of a full army"
    army-of-warriors:
      per: player
      holds: count(warriors[player]) <= count(first_warriors(player))
      else: "{player} has more warriors than the {count(first_warriors(player))} of a full army"
    winner-not-out:
      per: player
      holds: not (queen[player] in hive and out[player])
      else: "{player}'s queen is in the hive, so {player} cannot be out"
    somebody-plays:
      holds: not all(out[p] for p in players)
      else: every player is out (a player without a queen is out too)
    hive-for-queens:
      holds: options.hive == "open" or hive not in occupied - queens
      else: "only a queen may stand on hive, unless the option is `hive: open`"

# What the rulebook claims, for `verify` to prove. Properties change no rule; see docs/verifying.md.
properties:
  full-armies:
    about: each player begins with a queen, four bees outside and three inside
    from: start
    per: player
    given: not any(moved[p] for p in players)
    always: queen[player] == home[player] and bees(player) == home[player] | outer[player] | inner[player]
  no-queen-no-play:
    about: a player without a queen is out
    per: player
    always: queen[player] or out[player]
  first-move-is-peaceful:
    about: nobody captures on their first move
    move: any
    given: not moved[mover]
    always: all(after(bees(p)) == bees(p) for p in others(mover))
  every-move-counts:
    about: any move, a pass too, is a player's first
    move: any
    always: after(moved[mover])
  capture:
    about: a bee can be captured
    move: step
    possible: end in occupied
  one-bee-moves:
    about: a move shifts one of the mover's bees, and so never ends where it began
    move: step
    always: start in bees(mover) and end not in bees(mover) and after(bees(mover)) == bees(mover) - start | end
  bees-keep-their-rank:
    about: no bee changes into another kind
    move: step
    always: >
      (start in queen[mover]) == (end in after(queen[mover]))
      and (start in workers[mover]) == (end in after(workers[mover]))
  exact-distance:
    about: a bee goes exactly as far as its value, and through no other bee
    move: step
    always: end in walk(start, value(start), through=sites - occupied)
  only-the-landing-captures:
    about: of the others' bees, just the one landed on leaves the board, and none returns
    move: step
    always: all(after(bees(p)) == bees(p) - end for p in others(mover))
  out-is-for-good:
    about: a player who is out stays out, and their bees never move
    move: any
    always: not out[mover] and all(after(out[p]) and after(bees(p)) <= bees(p) for p in players if out[p])
  fallen-bees-are-captured:
    about: the bees of a player who is out can be captured
    options: &three {players: 3, seats: []}
    move: step
    possible: any(out[p] and end in bees(p) for p in players)
    via: &a-queen-falls >
      b7-b10 e8-e5 d1-c2 b6-d5 d8-c8 f3-f5 a8-b9 d9-c11 d2-c1
      b9-b7 e5-d7 d3-b4 d5-c3 d7-b6 b4-a4 c3-e2 f9-f7 e2-c1
  fallen-bees-block:
    about: the bees of a player who is out can be all that is in the way
    options: *three
    per: player
    possible: >
      out[player] and not any(won(p) for p in players)
      and walk(workers[mover], 2, through=crossable | bees(player))
          - walk(workers[mover], 2, through=crossable) - occupied - hive
    via: *a-queen-falls
  hive-wins:
    about: a queen that reaches the hive wins at once
    move: step
    given: start in queen[mover] and end in hive
    always: after(won(mover))
  queen-gets-there:
    about: a queen can reach the hive with no bee captured
    possible: any(queen[p] in hive for p in players) and count(occupied) == 8 * count(players)
    via: b5-c3 e5-d3 b6-c8 d3-e5 a5-b4 e5-d3 a6-a5 d3-e5 a5-b5 e5-d3 b5-b6 d3-e5 b6-c6 e5-d3 c6-hive
  last-one-wins:
    about: a game can be won by capturing the last rival queen
    move: step
    possible: end in queens and after(won(mover))
  stuck:
    about: a player can be left without a move
    options: {stuck: pass}
    move: pass
    possible: true
  stuck-at-once:
    about: a capture that is not allowed yet is no move, so a player can be stuck on their first turn
    options: {stuck: pass}
    move: pass
    possible: not moved[mover] and near(queen[mover]) & occupied - bees(mover)

# What `generate` looks for in a solution. Themes change no rule; see docs/composing.md.
themes:
  quiet-key:
    about: the key captures nothing, and does not threaten to win next turn
    in: key
    let: &names
      rivals: occupied - bees(player)
      capture: landings & rivals
      guarded: >
        union(walk(queen[p], 1) | walk(workers[p], 2, through=crossable) | walk(warriors[p], 3, through=crossable)
              for p in others(player))
      unguarded: (guarded - after(guarded)) & later(queen[player]) - landings
    holds: not capture and not check
  sacrifice:
    about: a bee is given up for nothing
    let: *names
    holds: not capture and landings & replied(rivals)
  decoy:
    about: a defender is lured off its post, or the rival queen into reach, by a bee that it captures
    let: *names
    holds: landings & replied(rivals) & (later(rivals) | replied(queens))
  block:
    about: a bee steps into a defender's path, and so shelters the queen
    let: *names
    holds: not capture and unguarded
  guard-removed:
    about: the defender that watches the queen's way is captured
    let: *names
    holds: capture and unguarded
  clearance:
    about: a bee makes way for its own queen
    holds: origins & later(queen[player])
  zugzwang:
    about: nothing is threatened, but every move of the defender's loses
    holds: threats == 0
  double-threat:
    about: two ways to win next turn are threatened at once
    holds: check and threats >= 2
  queen-hunt:
    about: the game is won away from the hive
    in: finish
    holds: not after(queen[player]) & hive

# What the booklet and the board tell a new player. It changes no rule; see docs/spec-language.md.
teaching:
  goal: Win by moving your queen to the hive, in the middle, or by capturing the last rival queen.
  things:
    queen: goes exactly 1 step
    workers: each goes exactly 2 steps
    warriors: each goes exactly 3 steps
  rules:
    turn: In your turn, move one of your bees along the lines.
    path: A bee may turn corners, but it never jumps over another bee and never visits a point twice.
    capture: End on a rival's bee to capture it. Nobody captures on their first move of the game.
    hive-closed: {when: options.hive == "queens-only", text: Only a queen may enter or cross the hive.}
    hive-through: {when: options.hive == "through", text: "Any bee may cross the hive, but only a queen may stop there."}
    hive-open: {when: options.hive == "open", text: Any bee may cross the hive or stop there.}
    out:
      when: count(players) > 2
      text: A player whose queen is captured is out. Their bees stay, still block, and can be captured.
    pass: {when: options.stuck == "pass", text: "You must move if you can, and otherwise you pass."}
    stuck: {when: options.stuck == "out", text: A player who cannot move is out.}
  practice:
    title: Capture the queen
    position: {to_move: west, west: {queen: a6, workers: [c9]}, east: {queen: d8, warriors: [f5]}}
    win_in: 1
