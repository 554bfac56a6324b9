# The Wasps begin with a whole nest.
format: 2
extends: bees-and-wasps
title: Bees and Wasps with a nest

options:
  nest: {about: the wasps that wait outside at the start, min: 1, default: 2}

state:
  wasps_outside: {type: count, start: options.nest}
