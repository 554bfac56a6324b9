"""Walking through a block. Along a row only the last group of pieces moves, so little is worked out anew."""

from hive_solver.engines.native.kernels.index_format import GROUP_LIST, GROUPS, ROW_SIZE
from hive_solver.engines.native.kernels.machine import WORD, inline, lowest
from hive_solver.engines.native.kernels.ranking import set_of_rank, write_state

CURSOR_INDEX = 0
CURSOR_BLOCK = 1
ROW_START = 2
ROW_OCCUPIED = 3
CURSOR_WORDS = 4
EACH_BYTE = 0x0101010101010101


@inline
def open_cursor(cursor: int, index: int, block: int) -> None:
    WORD[cursor, CURSOR_INDEX] = index
    WORD[cursor, CURSOR_BLOCK] = block
    WORD[cursor, ROW_START] = -WORD[index, ROW_SIZE]


@inline
def move_to(cursor: int, offset: int, state: int) -> int:
    """Changes the state of the last call into that of a later offset. Returns the sites that are taken."""
    index = WORD[cursor, CURSOR_INDEX]
    if offset - WORD[cursor, ROW_START] >= WORD[index, ROW_SIZE]:
        WORD[cursor, ROW_START] = offset - offset % WORD[index, ROW_SIZE]
        WORD[cursor, ROW_OCCUPIED] = write_state(index, WORD[cursor, CURSOR_BLOCK], offset, state)
    occupied = WORD[cursor, ROW_OCCUPIED]
    if not WORD[index, GROUPS]:
        return occupied
    group = index + 8 * (GROUP_LIST + 3 * (WORD[index, GROUPS] - 1))
    sites = set_of_rank(index, WORD[group, 1], offset - WORD[cursor, ROW_START], occupied)
    WORD[state, WORD[group, 0]] = sites
    return occupied | sites


@inline
def find_value(values: int, offset: int, size: int, value: int) -> int:
    """The first offset from here on with the value, or one past the block. It reads 8 bytes at a time."""
    while offset < size:
        differs = WORD[values + offset, 0] ^ value * EACH_BYTE
        equal = differs - EACH_BYTE & ~differs & EACH_BYTE << 7
        if equal:
            return offset + (lowest(equal) >> 3)
        offset += 8
    return size
