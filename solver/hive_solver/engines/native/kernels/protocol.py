"""Numbers that the kernels share with Python. This one module is imported too."""

# What `play` returns: in WINNER the first winner's index plus one, DRAWN, or 0 if the game goes on; two
# marks; and only where sides can share a win, a bit for each winner from bit SHARERS on.
WINNER = 15
DRAWN = 9
SHARERS = 8
ENDED = 16
OVERFLOWED = 32

# What a search returns.
LOSES = 0
WINS = 1
UNDECIDED = 2
"""Only from the shortcuts for the last turns."""
PAUSED = 3
"""Told to stop, or its node limit is reached."""
CROWDED = 4
"""The table should grow."""
TOO_DEEP = 5
TOO_LARGE = 6
"""A counter passed its limit."""
FAILS = 255
"""From a search that returns the turns that a win needs, and minus any of the reasons above."""

# The words of a job: what one thread needs for one search.
ATTACKER = 0
TABLE = 1
BUCKETS = 2
STORES_LEFT = 3
WORK_LEFT = 4
STOP = 5
HISTORY = 6
ARENA_END = 7
BUSY = 8
"""A table of the states that threads are searching; 0 for a single thread."""
KILLER = 9
"""1 + the defence that last held with two turns left."""
PATH = 10
"""For each ply of the line at hand, 1 + its move; 0 if that ended a turn."""
RECALLED = 11
MIRRORS = 12
"""The address of a `mirror_list`, or 0."""
LANDMARK = 13
"""The state at LANDMARK_PLY of the line at hand; the next word holds the turns left there."""
ENDINGS = 15
"""A list of the indexes of the tables that the search may probe, ended by 0; or 0."""
ATTACKS = 16
"""For each number of turns left, up to 15, 1 + the attacker's move that last won."""
JOB_WORDS = 32
BOTH_CAN_WIN = 9
"""The placement search has no killer. It sets this word if a win leaves the defender enough to win too."""
CONNECTIONS = 10
"""Nor has it a path. This is its room for virtual connections."""

BUSY_SLOTS = 4096
MOST_PLIES = 2000
LANDMARK_PLY = 500
RECALLED_TURNS = 12
LONGEST_RECALLED = 31

# The words of a graph of positions, which is also a job.
KEYS = 10
INDEX = 11
INDEX_MASK = 12
NODES = 13
EXPANDED = 14
FIRST_EDGES = 15
EDGES = 16
MOVERS = 17
OUT_PLAYERS = 18
SETTLED_FOR = 19
"""For each node, 1 + a player who is known to force a win there."""
MISFITS = 20
"""A byte for each variable, set once it has not fitted its field."""
OVERFLOWS = 21
GRAPH_WORDS = 32

# Nodes below FIRST_NODE stand for whole classes of states.
WON_BY = 0
"""Plus a bit for each winner, so this very node is a draw."""
WINS_AT_ONCE = 256
BEYOND = 264
"""A state that has no key, and so was not explored."""
FIRST_NODE = 265
NO_WIN = 255
