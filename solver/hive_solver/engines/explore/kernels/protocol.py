"""Numbers that the kernels share with Python. This one module is imported too.

A program has one set of names, so these must differ from those of native/kernels/protocol.py.
"""

NO_GOAL = 0xFFFF

# The words of a graph. Each from STATES on is the address of an array.
NODE_COUNT = 0
EDGE_COUNT = 1
QUEUED = 2
MOST_NODES = 3
MOST_EDGES = 4
SLOT_MASK = 5
GUIDED = 6
"""The node nearest to the goal is expanded first, and not the oldest."""
STATES = 7
SLOTS = 8
QUEUE = 9
PARENTS = 10
"""For each node, the node from which it was first reached, and above NODE_BITS the move."""
DEGREES = 11
"""For each node, 1 + the number of its moves; 0 while some are not in the graph."""
LAST_EDGES = 12
"""For each node, the last of the edges that lead to it. They are numbered from 1."""
SOURCES = 13
"""For each edge, the node that it leaves, and above NODE_BITS the previous edge to the same node."""
NEEDS = 14
"""For each node, how many more of its moves must lead to a marked node before it is marked itself."""
HEADER_WORDS = 15

NODE_BITS = 24
NODE = 0xFFFFFF

# What `grow` returns, unless it is the node that meets the goal.
EXHAUSTED = 0x1000000
FULL = 0x1000001
UNFINISHED = 0x1000002

# The words of a playout.
SEED = 0
KINDS = 1
KIND_SHIFT = 2
WEIGHTS = 3
"""The address of a word for each kind of move."""
TRIES = 4
"""Of so many random moves, the one that comes nearest to the goal is played."""
LENGTH = 5
"""The moves that were played."""
PLAYOUT_WORDS = 6
MOST_KINDS = 256
