# Four-handed Queen Bee: partners sit opposite, spare each other's bees, and win together.
format: 2
extends: queen-bee
title: Queen Bee in partnerships
remove: [properties.fallen-bees-are-captured, properties.fallen-bees-block, properties.queen-gets-there]

options:
  players: {values: [4], default: 4}

teams:
  sun: [west, east]
  moon: [northwest, southeast]

moves:
  step:
    requires:
      spare-your-partner:
        holds: all(end not in bees(p) for p in allies(mover) if p != mover)
        else: "{end} holds a bee of {mover}'s partner"

wins:
  last-one-left:
    holds: all(out[p] for p in opponents(player))

teaching:
  rules:
    partners: Partners sit opposite each other, never capture each other's bees, and win together.
