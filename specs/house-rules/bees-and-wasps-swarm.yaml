# The Bees also win by swarming: by raising enough workers.
format: 2
extends: bees-and-wasps
title: Bees and Wasps with swarming

options:
  swarm: {about: the workers with which the Bees win, min: 3, default: 8}

wins:
  swarm: {by: bee, holds: workers >= options.swarm}

teaching:
  rules:
    swarm: The Bees also win as soon as they have {options.swarm} workers.
