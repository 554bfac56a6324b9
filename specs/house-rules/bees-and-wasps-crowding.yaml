# The hive feeds only so many mouths.
format: 2
extends: bees-and-wasps
title: Bees and Wasps with crowding
remove: [properties.prison]

options:
  colony: {about: the most workers and brood together, min: 3, default: 12}

moves:
  jelly:
    requires:
      room-for-an-egg:
        holds: cell in brood or workers + count(brood) < options.colony
        else: "the colony has its {options.colony} workers and brood"

properties:
  colony-is-capped:
    about: workers and brood together never pass the cap
    from: start
    always: workers + count(brood) <= options.colony

teaching:
  rules:
    crowding: The Bees lay no egg while they have {options.colony} workers and brood together.
