format: 2
id: hold
author: hive-solve
source: the test cases
date: 2026-12-26
comment: Only one step holds.
game: queen-bee
position:
  to_move: east
  west: {queen: c1, workers: [a5, b5]}
  east: {queen: a3, workers: [f9], warriors: [b9]}
stipulation: save
win_in: 3
expect: {verdict: saved, keys: [[a3-a4]]}
