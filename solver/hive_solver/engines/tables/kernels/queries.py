"""What Python asks of an index. With the build that it imports, this is the program of the tables."""

from hive_solver.engines.native.kernels.index_format import BLOCK_SIZE, VALUES
from hive_solver.engines.native.kernels.machine import (
    BYTE,
    STATE_WORDS,
    WORD,
    can_win,
    generate,
    play,
    scratch,
    settle,
    winner,
)
from hive_solver.engines.native.kernels.protocol import OVERFLOWED, WINNER
from hive_solver.engines.native.kernels.ranking import covers, index_covering, place_of, write_state
from hive_solver.engines.tables.kernels.build import note_bytes, run_step
from hive_solver.engines.tables.kernels.cursor import CURSOR_WORDS, move_to, open_cursor
from hive_solver.engines.tables.kernels.protocol import EXAMPLES

__all__ = ["run_step"]


def bytes_of_notes() -> int:
    return note_bytes()


def state_at(index: int, place: int, state: int) -> None:
    write_state(index, place // WORD[index, BLOCK_SIZE], place % WORD[index, BLOCK_SIZE], state)


def locate(index: int, state: int) -> int:
    """-1 if the index does not cover the state."""
    return place_of(index, state) if covers(index, state) else -1


def find_stranger(
    index: int, indexes: int, place: int, stop: int, stride: int, moves: int, after: int
) -> int:
    """The next of these places with a move to a state, left at `after`, that no index covers; or `stop`."""
    state = scratch(STATE_WORDS)
    while place < stop:
        state_at(index, place, state)
        for number in range(0 if winner(state) or can_win(state) else generate(state, moves)):
            result = play(state, WORD[moves, number], after)
            if not result & (WINNER | OVERFLOWED) and not index_covering(indexes, after):
                return place
        place += stride
    return stop


def count_values(index: int, block: int, weight: int, census: int) -> None:
    """Adds the block's unfinished positions, of those that the rules accept, to a census."""
    state = scratch(STATE_WORDS)
    settled = scratch(STATE_WORDS)
    cursor = scratch(CURSOR_WORDS)
    open_cursor(cursor, index, block)
    first = block * WORD[index, BLOCK_SIZE]
    for offset in range(WORD[index, BLOCK_SIZE]):
        move_to(cursor, offset, state)
        if not winner(state) and settle(state, settled):
            value = BYTE[WORD[index, VALUES], first + offset]
            WORD[census, value] += weight
            WORD[census, EXAMPLES + value] = first + offset
