# Queen Bee, drawn when a position stands for the third time.
format: 2
extends: queen-bee
title: Queen Bee with a draw by repetition

draws:
  threefold: {repetitions: 3}

teaching:
  rules:
    threefold: The game is drawn when a position stands for the third time.
