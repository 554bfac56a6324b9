# Bees and Wasps (Nik Newark). The rulebook gives no board; a hexagon of 61 cells is our choice.
format: 2
name: bees-and-wasps
title: Bees and Wasps

options:
  side: {about: cells on each side of the hive, min: 2, max: 9, default: 5}
  bee_goal: {about: connected honey cells that win for the Bees, min: 1, default: 20}
  wasp_goal: {about: stolen honey that wins for the Wasps, min: 1, default: 20}
  opening_actions: {about: actions in the Bees' first turn, min: 1, default: 5}
  entry:
    about: where a wasp from outside may land
    values: [edge, anywhere]
    default: edge
  sip:
    about: a wasp that slides on to honey takes one cell, or the whole row
    values: [one, row]
    default: one
  brood_reach:
    about: a wasp eats only neighbouring brood, or may also slide on to it
    values: [adjacent, slide]
    default: adjacent
  greed:
    about: with `compulsory`, a wasp beside honey must raid
    values: [free, compulsory]
    default: free
  spent_honey:
    about: honey paid for a recruit still counts as stolen, or is lost
    values: [counts, lost]
    default: counts
  brood_counts: {about: eaten brood counts as stolen, default: false}
  feeding:
    about: with `once`, a cell gets at most one jelly a turn
    values: [repeat, once]
    default: repeat
  newborn:
    about: a worker raised by jelly first acts in the next turn, or at once
    values: [next-turn, at-once]
    default: next-turn
  edge_encases: {about: the rim of the hive counts as a wall round a baby, default: true}

board:
  coordinates: {row: "range(1, 2 * options.side)", number: "range(1, 2 * options.side)"}
  where: abs(row - number) < options.side
  name: "{letter(row)}{number}"
  directions:
    east: {step: [0, 1], opposite: west}
    northeast: {step: [1, 1], opposite: southwest}
    northwest: {step: [1, 0], opposite: southeast}
  draw: {style: hexagons, x: 2 * number - row, y: row, stretch: 1.732}

players: [bee, wasp]

state:
  honey: {type: sites, symbol: H, owner: bee}
  propolis: {type: sites, symbol: "#", owner: bee}
  eggs: {type: sites, symbol: "1", owner: bee}
  larvae: {type: sites, symbol: "2", owner: bee}
  babies: {type: sites, symbol: "3", owner: bee}
  wasps: {type: sites, symbol: W, owner: wasp}
  workers: {type: count, start: 2, default: 2}
  propolis_left: {type: count, start: 2}
  wasps_outside: {type: count, start: 1}
  stolen: {type: count}
  food: {type: count}
  opening: {type: flag, start: true}

turn_state:
  actions: {type: count, start: "0 if mover == 'wasp' else options.opening_actions if opening else workers"}
  fed: {type: sites}
  acted: {type: sites}      # where the wasps stand that have had their action
  recruited: {type: flag}

definitions:
  brood: eggs | larvae | babies
  empty: sites - honey - propolis - brood - wasps
  edge: "{cell for cell in sites if count(near(cell)) < 6}"
  encased: sites - near(sites - propolis) - (nowhere if options.edge_encases else edge)
  hatching: babies - encased
  hungry: (wasps - acted) & near(honey) if options.greed == "compulsory" else nowhere
  # The last cell of each unbroken row of honey that begins on one of `firsts` and runs in direction d.
  row_end(firsts, d): (firsts | ray(firsts, d, through=honey)) & honey - step(honey, opposite(d))
  slides(wasp): union(ray(wasp, d, through=empty) for d in directions)
  raids(wasp): union(ray(wasp, d, through=honey) & honey - step(honey, opposite(d)) for d in directions)
  sips(wasp): >
    slides(wasp) - near(wasp) if options.sip == "one"
    else union(row_end(ray(wasp, d, through=empty) & honey, d) for d in directions)
  # For the lemmas: the honey in prospect, given what an action now and a worker from next turn on are worth.
  promised_honey(action, worker): >
    9 * count(honey) + action * (actions if mover == "bee" else workers + count(babies))
    + worker * (workers + count(babies))
    + max(0, worker - action) * count(larvae) + max(0, worker - 2 * action) * count(eggs)

moves:
  honey:
    by: bee
    notation: honey {cell}
    ends_turn: false
    requires:
      action-left: &action-left
        holds: actions > 0
        else: every worker has had its action this turn
      free-cell: &free-cell
        holds: cell in empty
        else: "{cell} is not empty"
    effects: |
      honey |= cell
      actions -= 1

  propolis:
    by: bee
    notation: propolis {cell}
    ends_turn: false
    requires:
      action-left: *action-left
      free-cell: *free-cell
      propolis-in-stock:
        holds: propolis_left > 0
        else: the Bees have run out of propolis
    effects: |
      propolis |= cell
      propolis_left -= 1
      actions -= 1

  jelly:
    by: bee
    notation: jelly {cell}
    ends_turn: false
    requires:
      action-left: *action-left
      free-cell-or-brood:
        holds: cell in empty | brood
        else: "royal jelly goes on an empty cell or on brood, and {cell} is neither"
      not-encased:
        holds: cell not in babies & encased
        else: "the baby on {cell} is encased in propolis"
      fed-once:
        when: options.feeding == "once"
        holds: cell not in fed
        else: "{cell} has had its royal jelly this turn"
    effects: |
      if cell in babies:
          babies -= cell
          workers += 1
          propolis_left += 1
          if options.newborn == "at-once":
              actions += 1
      elif cell in larvae:
          larvae -= cell
          babies |= cell
      elif cell in eggs:
          eggs -= cell
          larvae |= cell
      else:
          eggs |= cell
      if options.feeding == "once":
          fed |= cell
      actions -= 1

  end-bee-turn:
    by: bee
    notation: end
    effects: opening = False

  enter:
    by: wasp
    notation: enter {cell}
    ends_turn: false
    requires:
      before-recruiting: &before-recruiting
        holds: not recruited
        else: no wasp acts after a recruit in the same turn
      wasp-outside:
        holds: wasps_outside > 0
        else: no wasp is waiting outside
      free-cell: *free-cell
      enter-at-edge:
        when: options.entry == "edge"
        holds: cell in edge
        else: "a wasp enters at the edge of the hive, and {cell} is not on it"
    effects: |
      wasps |= cell
      acted |= cell
      wasps_outside -= 1

  wasp-move:
    by: wasp
    notation: "{start}-{end}"
    ends_turn: false
    requires:
      before-recruiting: *before-recruiting
      own-wasp:
        holds: start in wasps
        else: "no wasp stands on {start}"
      acts-once:
        holds: start not in acted
        else: "the wasp on {start} has had its action this turn"
      open-cell:
        holds: end not in propolis | wasps
        else: "{end} is taken by propolis or by a wasp"
      slide-or-fly:
        holds: end not in empty or end in slides(start) or (start in edge and end in edge)
        else: "no straight line of empty cells leads from {start} to {end}, and a flight goes from edge to edge"
      sip-or-raid:
        holds: end not in honey or end in sips(start) | raids(start)
        else: >-
          a wasp on {start} cannot stop on the honey at {end}: it sips after a straight slide,
          or raids a neighbouring row to its very end
      brood-in-reach:
        holds: end not in brood or end in (slides(start) if options.brood_reach == "slide" else near(start))
        else: "the brood on {end} is out of reach of the wasp on {start}"
      greedy-raid:
        holds: start not in hungry or end in raids(start)
        else: "the wasp on {start} stands beside honey, so it must raid"
    effects: |
      taken = (between(start, end) | end) & honey if end in honey else nowhere
      discs = 3 if end in babies else 2 if end in larvae else 1 if end in eggs else 0
      honey -= taken
      eggs -= end
      larvae -= end
      babies -= end
      stolen += count(taken) + (discs if options.brood_counts else 0)
      food += count(taken) + discs
      wasps = wasps - start | end
      acted |= end

  recruit:
    by: wasp
    notation: recruit
    ends_turn: false
    requires:
      three-food:
        holds: food >= 3
        else: "a new wasp costs 3 food, and the Wasps have {food}"
      raid-first: &raid-first
        holds: not hungry
        else: "a wasp beside honey must raid first: {hungry}"
    effects: |
      food -= 3
      wasps_outside += 1
      recruited = True
      if options.spent_honey == "lost":
          stolen = min(stolen, food)

  end-wasp-turn:
    by: wasp
    notation: end
    requires:
      raid-first: *raid-first
    effects: |
      workers += count(hatching)
      propolis_left += count(hatching)
      babies -= hatching

wins:
  honey-group:
    by: bee
    holds: has_group(honey, options.bee_goal)
  honey-stolen:
    by: wasp
    holds: stolen >= options.wasp_goal

position:
  requires:
    one-thing-a-cell:
      holds: not overlap(honey, propolis, eggs, larvae, babies, wasps)
      else: "two things stand on {overlap(honey, propolis, eggs, larvae, babies, wasps)}"
    one-winner:
      holds: not (has_group(honey, options.bee_goal) and stolen >= options.wasp_goal)
      else: both bee and wasp have met their goals, and only one can have won
    bees-open:
      holds: not (opening and mover == "wasp")
      else: opening marks the Bees' first turn, so wasp cannot be to move
    stolen-is-food:
      when: options.spent_honey == "lost"
      holds: stolen <= food
      else: "with `spent_honey: lost`, stolen ({stolen}) cannot be above food ({food})"

# What the rulebook claims, for `verify` to prove. Properties change no rule; see docs/verifying.md.
properties:
  propolis-is-conserved:
    about: each worker makes one piece of propolis in the whole game
    from: start
    always: count(propolis) + propolis_left == workers
  propolis-runs-out:
    about: the Bees can run out of propolis
    from: start
    possible: propolis_left == 0
  no-propolis-over-honey:
    about: propolis is never built over honey, nor over anything else
    move: any
    always: after(propolis) - propolis <= empty
  propolis-stays:
    about: nothing removes propolis
    move: any
    always: propolis <= after(propolis)
  wasps-enter-on-empty-cells:
    about: a wasp enters only on an empty cell
    move: enter
    always: cell in empty and after(wasps) == wasps | cell
  propolis-is-a-wall:
    about: only a flight from edge to edge takes a wasp past propolis
    move: wasp-move
    given: start not in edge or end not in edge & empty
    always: end in union(ray(start, d, through=sites - propolis) for d in directions) - propolis
  honey-goes-to-the-wasps:
    about: each honey that leaves the board is one stolen and one food
    move: wasp-move
    given: end not in brood
    always: after(stolen) - stolen == after(food) - food == count(honey - after(honey))
  raids-go-to-the-end:
    about: a wasp that moves on to neighbouring honey stops there only if the row does
    move: wasp-move
    given: end in near(start) & honey
    always: not any(end in step(start, d) and step(end, d) & honey for d in directions)
  spaced-honey-slows-wasps:
    about: where no two honey cells touch, a wasp takes at most one
    move: wasp-move
    given: not honey & near(honey)
    always: honey - after(honey) <= end
  honey-lures-a-wasp:
    about: honey beside a greedy wasp keeps it from the babies, and can lead it out of their reach
    options: {greed: compulsory}
    move: wasp-move
    possible: start in hungry and near(start) & babies and not near(end) & babies
    via: jelly b2, jelly b2, honey a2, honey a3, honey a4, end, enter a1, end, jelly b2, end, a1-a4
  a-lured-wasp-spares-the-brood:
    about: a greedy wasp beside honey eats no brood
    options: {greed: compulsory}
    move: wasp-move
    given: start in hungry
    always: after(brood) == brood
  prison:
    about: a wasp can be trapped in a propolis prison
    possible: wasps & encased - edge
    via: >
      jelly a1, jelly a1, jelly a1, jelly a1, end, enter a2, end,
      jelly a1, jelly a1, jelly a1, end, a2-b2, end,
      jelly a1, jelly a1, jelly a1, jelly a1, end, end,
      jelly c3, jelly c3, jelly c3, jelly c3, end, end,
      propolis a1, propolis a2, propolis b1, propolis b3, propolis c2, propolis c3
  prison-takes-six:
    about: propolis alone cannot leave a wasp without a move with fewer than six pieces
    given: >
      mover == "wasp" and not underway and not (acted or recruited or honey or brood)
      and count(wasps) == 1 and not can_play("wasp-move")
    always: count(propolis) >= 6
  no-prison-on-the-edge:
    about: a wasp that is walled in on an edge cell still flies out
    move: wasp-move
    possible: near(start) <= propolis
  babies-hatch:
    about: after the Wasps' turn each baby that is not encased is a worker, with its propolis
    move: end-wasp-turn
    always: >
      after(babies) == babies & encased
      and after(workers) - workers == after(propolis_left) - propolis_left == count(babies - encased)
  jelly-frees-a-cell:
    about: jelly on a baby frees its cell, for honey in the same turn
    options: {feeding: repeat}
    move: jelly
    possible: cell in babies and after(cell in empty and actions > 0)
  a-raid-splits-a-group:
    about: a raid can cut a group of honey in two
    move: wasp-move
    possible: >
      end in raids(start) and count(honey) == 3 and end in near(start) and count(near(end) & honey) == 2
      and not after(honey & near(honey)) and count(after(honey)) == 2
  a-wasp-follows-another:
    about: a cell that one wasp has left is empty for the next
    move: wasp-move
    always: after(start in empty)
  open-babies-are-new:
    about: with one jelly a cell a turn, the Bees never find a baby that they could feed
    options: {feeding: once}
    from: start
    given: mover == "bee"
    always: babies <= encased | fed
  no-jelly-on-babies:
    about: with one jelly a cell a turn, no game from the start has jelly on a baby
    options: {feeding: once}
    from: start
    move: jelly
    never: cell in babies

# Bounds that save the engines work. They are proved before use, and can be deleted without harm.
lemmas:
  too-little-honey:
    about: >-
      Honey grows by at most one an action. Everything is priced in ninths of a cell, at what it
      could still bring in if the wasps did nothing.
    by: bee
    turns: 1 2 3 4 5 6
    no_win_if: >
      (turns == 1 and mover == "bee" and actions == 0)
      or (mover == "bee" or not opening)
      and promised_honey([9, 9, 9, 9, 12, 16][turns - 1], [0, 9, 18, 27, 36, 48][turns - 1]) < 9 * options.bee_goal
  too-little-loot:
    about: The Wasps can steal only what is on the board, and each wasp acts once.
    by: wasp
    turns: 1
    no_win_if: >
      (mover == "wasp" and (recruited or wasps <= acted))
      or stolen + count(honey) + (actions if mover == "bee" else 0)
         + (count(eggs) + 2 * count(larvae) + 3 * count(babies) if options.brood_counts else 0)
         < options.wasp_goal

# What `generate` looks for in a solution. Themes change no rule; see docs/composing.md.
themes:
  quiet-key:
    about: the key neither makes honey nor steals any
    in: key
    holds: after(honey) == honey
  wall:
    about: propolis shuts a wasp out
    holds: after(propolis) - propolis
  prison:
    about: a wasp is walled in where it cannot fly out
    holds: after(wasps & encased) - encased - edge
  block:
    about: brood is put in a wasp's way
    holds: after(brood) - brood
  hatching:
    about: a baby becomes a worker in time to help
    in: any
    holds: player == "bee" and replied(workers) > workers
  sacrifice:
    about: fresh honey or brood is left for the wasps to take
    holds: player == "bee" and landings & after(honey | brood) & (replied(wasps) | (after(honey) - replied(honey)))
  decoy:
    about: a wasp is drawn on to a cell that the Bees have just filled
    holds: player == "bee" and landings & replied(wasps)
  bridge:
    about: the last honey joins groups that were apart
    in: finish
    holds: >
      player == "bee" and any(near(landings) & honey - group(cell, honey) for cell in near(landings) & honey)
  ambush:
    about: a wasp takes nothing now, to take more later
    holds: (after(wasps) - wasps) & empty
  haul:
    about: three or more honey are stolen in one turn
    in: any
    holds: after(stolen) >= stolen + 3
  recruit:
    about: a new wasp is paid for
    holds: plays("recruit")
  zugzwang:
    about: nothing is threatened, but every turn of the defender's loses
    holds: threats == 0

# What the booklet and the board tell a new player. It changes no rule; see docs/spec-language.md.
teaching:
  goal: >-
    The Bees win with {options.bee_goal} honey cells in one connected group.
    The Wasps win by stealing {options.wasp_goal} honey.
  things:
    honey: what both sides want
    propolis: a wall that stays for good
    eggs: brood that has had one jelly
    larvae: brood that has had two
    babies: brood that has had three, and will be workers
    wasps: each acts once a turn
  rules:
    bee-turn: >-
      The Bees have one action for each worker ({options.opening_actions} in the first turn): put honey, or propolis
      from their stock, on an empty cell, or put jelly on an empty cell or on brood. Then they play "end".
    hatching: >-
      A baby becomes a worker, and adds one propolis to the stock, when the Wasps' turn ends or when it gets
      jelly, unless it is walled in by propolis.
    rim: {when: not options.edge_encases, text: A baby on the edge of the hive is never walled in.}
    feeding: {when: options.feeding == "once", text: A cell gets at most one jelly a turn.}
    newborn: {when: options.newborn == "at-once", text: A worker raised by jelly adds an action to this turn.}
    wasp-turn: >-
      Each wasp may act once, and then the Wasps play "end". A wasp slides in a straight line over empty
      cells, or flies from the edge to any empty cell on the edge.
    enter-at-edge: {when: options.entry == "edge", text: A wasp from outside enters on an empty cell on the edge.}
    enter-anywhere: {when: options.entry == "anywhere", text: A wasp from outside enters on any empty cell.}
    raid: A wasp beside honey may raid. It takes that whole straight row of honey, and stops on its last cell.
    sip-one: {when: options.sip == "one", text: A wasp that slides on to honey takes that one cell and stops there.}
    sip-row: {when: options.sip == "row", text: "A wasp that slides on to honey takes the whole row, as in a raid."}
    greed: {when: options.greed == "compulsory", text: A wasp beside honey must raid.}
    eat: A wasp may move on to neighbouring brood, and eats it.
    eat-far: {when: options.brood_reach == "slide", text: It may also slide on to brood.}
    recruit: >-
      Each honey is 1 food, and an egg, a larva or a baby is 1, 2 or 3. After their wasps have acted, the Wasps
      may "recruit": 3 food buy a new wasp, which waits outside.
    brood-counts: {when: options.brood_counts, text: Food from brood counts as stolen too.}
    spent: {when: options.spent_honey == "lost", text: Honey that is paid for a recruit no longer counts as stolen.}
  actions_left: actions if mover == "bee" else 0 if recruited else count(wasps - acted) + wasps_outside
  synonyms: {workers: bees}
  practice:
    title: Join the honey
    position:
      to_move: bee
      honey: b2 b3 b4 c2 c3 c4 c5 d3 d4 f6 f7 g5 g6 g7 g8 h6 h7 h8 i8
      wasps: e1
      workers: 2
      propolis_left: 2
    win_in: 1
