"""Numbers that the table kernels share with Python."""

# What `run_step` returns, other than 0 and the search's PAUSED.
UNCOVERED = 10
"""A move leads to a state that no index covers. It is at STRANGER."""
IRREGULAR = 11
"""The players do not simply alternate, or a counter overflows."""
TOO_LONG = 12
"""A distance does not fit a byte."""

# The words of a job. Word 5 is the search's STOP.
TARGET = 0
"""The index whose values the step changes."""
INDEXES = 1
"""A list ended by 0: the same pieces with the other player to move, then the tables below."""
TARGET_NOTES = 2
OTHER_NOTES = 3
BLOCKS = 4
CLAIMS = 6
"""A word for each block, which the thread that takes it sets."""
DIRTY = 7
"""A bit for each position of a block."""
MOVES = 8
STRANGER = 9
LAST_LEVEL = 10
"""The largest value that this job has written."""
JOB_WORDS = 16

# The steps of a build. From 0 on, a step passes on the values of that number.
MARKING = 256
FIRST_LOOK = 257

# The words of a block's notes.
LEVELS = 0
"""A byte for each value, set if a position was given it."""
SOURCES = 32
"""A bit for each key of the anchors that a move within the table leads to."""
SOURCE_WORDS = 67
PASSES = 99
"""A move leaves every piece where it is."""
SWEEPS = 100
"""A move shifts several pieces, so that all of the block is looked at again each time."""
ORIGINS = 104
"""For each word of a state and each site: the sites from which a piece has been seen to go there."""

# The words of a census: a count for each value, and then a position with each.
EXAMPLES = 256
