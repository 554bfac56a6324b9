"""The index of a table, as ranking.py reads it. Python imports this module too.

An index covers one set of pieces with one player to move. Up to two pieces are its anchors: each class of
their placements, under the rules' symmetries, is a block, in which the other pieces are ranked.
"""

# The words of an index.
VALUES = 0
"""A byte for each position."""
BLOCK_SIZE = 1
FIRST_ANCHOR = 2
"""The word of a state that holds it."""
SECOND_ANCHOR = 3
ANCHOR_MASK = 4
"""All ones, or 0 if there are no anchors."""
ANCHOR_CLASSES = 5
"""For each key of the anchors, 32 bits: 256 times the block, plus the symmetry that leads there."""
BLOCK_ANCHORS = 6
"""For each block, two words: the sets of the first and the second anchor."""
MAPPINGS = 7
"""For each symmetry, 64 bytes with the image of each site, and 64 with its inverse."""
BINOMIALS = 8
"""64 words for each number of pieces."""
PIECES = 9
GROUPS = 10
ROW_SIZE = 11
"""The placements of the last group."""
GROUP_LIST = 12
"""For each group of like pieces, three words: its word of a state, its pieces, and its placements."""
MOST_GROUPS = 12
SIGNATURE = 48
"""A state in which each set is replaced by its size."""

KEY_RADIX = 65
"""The anchors' key has a digit for each: its site, or 64 for none."""

# A value is 2n - 2 if the mover wins in n turns, and 2n - 1 if the other player does.
OPEN = 255
"""Nobody is known to win; in a finished table, a draw."""
