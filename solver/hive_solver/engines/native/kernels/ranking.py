"""From a state to its place in a table, and back. index_format.py describes the index."""

from hive_solver.engines.native.kernels.index_format import (
    ANCHOR_CLASSES,
    ANCHOR_MASK,
    BINOMIALS,
    BLOCK_ANCHORS,
    BLOCK_SIZE,
    FIRST_ANCHOR,
    GROUP_LIST,
    GROUPS,
    KEY_RADIX,
    MAPPINGS,
    PIECES,
    SECOND_ANCHOR,
    SIGNATURE,
)
from hive_solver.engines.native.kernels.machine import (
    BYTE,
    HALF,
    SET_WORDS,
    STATE_WORDS,
    WORD,
    inline,
    lowest,
    outline,
    population,
)


@inline
def covers(index: int, state: int) -> int:
    differs = 0
    occupied = 0
    for word in range(STATE_WORDS):
        value = WORD[state, word]
        if SET_WORDS >> word & 1:
            occupied |= value
            value = population(value)
        differs |= value ^ WORD[index, SIGNATURE + word]
    return differs | population(occupied) ^ WORD[index, PIECES] == 0


@inline
def index_covering(indexes: int, state: int) -> int:
    """The first in a list that 0 ends, or 0."""
    while WORD[indexes, 0] and not covers(WORD[indexes, 0], state):
        indexes += 8
    return WORD[indexes, 0]


@inline
def anchor_key(index: int, state: int) -> int:
    first = WORD[state, WORD[index, FIRST_ANCHOR]] & WORD[index, ANCHOR_MASK]
    second = WORD[state, WORD[index, SECOND_ANCHOR]] & WORD[index, ANCHOR_MASK]
    return lowest(first) * KEY_RADIX + lowest(second & ~(first & -first))


@inline
def anchor_sites(index: int, block: int) -> int:
    return WORD[WORD[index, BLOCK_ANCHORS], 2 * block] | WORD[WORD[index, BLOCK_ANCHORS], 2 * block + 1]


@inline
def offset_in_block(index: int, state: int, mapping: int, occupied: int) -> int:
    """The rank of the image of all pieces but the anchors, which stand on `occupied`."""
    offset = 0
    for number in range(WORD[index, GROUPS]):
        group = index + 8 * (GROUP_LIST + 3 * number)
        sites = WORD[state, WORD[group, 0]]
        site = BYTE[mapping, lowest(sites)]
        image = 1 << site
        rank = site - population(occupied & image - 1)
        if sites & sites - 1:
            while sites:
                image |= 1 << BYTE[mapping, lowest(sites)]
                sites &= sites - 1
            rank = _rank_of_set(WORD[index, BINOMIALS], image, occupied)
        occupied |= image
        offset = offset * WORD[group, 2] + rank
    return offset


@inline
def _rank_of_set(binomials: int, sites: int, occupied: int) -> int:
    rank = 0
    while sites:
        binomials += 8 * 64
        rank += WORD[binomials, lowest(sites) - population(occupied & (sites & -sites) - 1)]
        sites &= sites - 1
    return rank


@inline
def place_of(index: int, state: int) -> int:
    """For a state that the index covers."""
    found = HALF[WORD[index, ANCHOR_CLASSES], anchor_key(index, state)]
    mapping = WORD[index, MAPPINGS] + 128 * (found & 255)
    offset = offset_in_block(index, state, mapping, anchor_sites(index, found >> 8))
    return (found >> 8) * WORD[index, BLOCK_SIZE] + offset


@inline
def set_of_rank(index: int, pieces: int, rank: int, occupied: int) -> int:
    """The inverse of `_rank_of_set`."""
    sites = 0
    while pieces > 1:
        binomials = WORD[index, BINOMIALS] + 8 * 64 * pieces
        top = pieces - 1
        while top < 63 and WORD[binomials, top + 1] <= rank:
            top += 1
        rank -= WORD[binomials, top]
        sites |= 1 << top
        pieces -= 1
    sites |= 1 << rank
    while occupied:  # open a gap at each site that is taken
        sites += sites & -(occupied & -occupied)
        occupied &= occupied - 1
    return sites


@outline
def write_state(index: int, block: int, offset: int, state: int) -> int:
    """Returns the sites that are taken by all but the last group."""
    for word in range(STATE_WORDS):
        WORD[state, word] = 0 if SET_WORDS >> word & 1 else WORD[index, SIGNATURE + word]
    WORD[state, WORD[index, FIRST_ANCHOR]] |= WORD[WORD[index, BLOCK_ANCHORS], 2 * block]
    WORD[state, WORD[index, SECOND_ANCHOR]] |= WORD[WORD[index, BLOCK_ANCHORS], 2 * block + 1]
    occupied = anchor_sites(index, block)
    sites = 0
    stride = WORD[index, BLOCK_SIZE]
    for number in range(WORD[index, GROUPS]):
        group = index + 8 * (GROUP_LIST + 3 * number)
        occupied |= sites
        stride //= WORD[group, 2]
        sites = set_of_rank(index, WORD[group, 1], offset // stride, occupied)
        WORD[state, WORD[group, 0]] = sites
        offset %= stride
    return occupied
