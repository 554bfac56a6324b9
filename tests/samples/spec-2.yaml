format: 2
name: sample-2
extends: hex
remove: [board, regions, position, wins]
board:
  sites: {a: [0, 0], b: [1, 0], c: [2, 0], d: [1, 1], e: [2, 1]}
  directions: {right: {lines: [a b c, d e]}}
  edges: [b d]
players: [black, white, grey]
teams: {dark: [black, grey]}
moves:
  place: {ends_turn: underway or cell != site("a")}
wins:
  pair: {holds: "has_group(stones[player], 2)"}
draws:
  full: {holds: "union(stones[p] for p in players) == sites"}
  threefold: {repetitions: 3}
ties: shared
