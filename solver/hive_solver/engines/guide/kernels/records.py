"""Records of turns, and lists that keep the best few of them."""

from hive_solver.engines.guide.kernels.protocol import (
    CHILDREN,
    COUNT,
    LENGTH,
    LIST_WORDS,
    LONGEST_TURN,
    PLAYED,
    RANK,
    ROOM,
    SCORES,
    TOTAL,
    VISITS,
    WORST,
)
from hive_solver.engines.native.kernels.machine import (
    HALF,
    PLAYERS,
    STATE_WORDS,
    WIDE,
    WORD,
    inline,
    outline,
    play,
    scratch,
)


@inline
def record_bytes() -> int:
    return 8 * (SCORES + PLAYERS + STATE_WORDS + (LONGEST_TURN // 2 if WIDE else 1))


@inline
def state_in(record: int) -> int:
    return record + 8 * (SCORES + PLAYERS)


@inline
def moves_in(record: int) -> int:
    return state_in(record) + 8 * STATE_WORDS


@inline
def copy_state(state: int, copy: int) -> None:
    for index in range(STATE_WORDS):
        WORD[copy, index] = WORD[state, index]


@inline
def begin_record(record: int, state: int) -> None:
    copy_state(state, state_in(record))
    WORD[record, LENGTH] = 0
    WORD[record, PLAYED] = 0


@inline
def extend_record(record: int, move: int) -> None:
    after = scratch(STATE_WORDS)
    WORD[record, PLAYED] = play(state_in(record), move, after)
    copy_state(after, state_in(record))
    HALF[moves_in(record), WORD[record, LENGTH]] = move
    WORD[record, LENGTH] += 1


@inline
def begin_list(records: int, room: int) -> int:
    """Returns the address after the list."""
    WORD[records, COUNT] = 0
    WORD[records, ROOM] = room
    return record_at(records, room)


@inline
def record_at(records: int, index: int) -> int:
    return records + 8 * LIST_WORDS + index * record_bytes()


@inline
def is_wanted(records: int, rank: int) -> int:
    return WORD[records, COUNT] < WORD[records, ROOM] or rank > WORD[WORD[records, WORST], RANK]


@outline
def add_record(records: int, before: int, move: int, after: int, played: int, rank: int, scores: int) -> None:
    """Adds the record `before` with one more move, in place of the worst, unless its state is there."""
    for index in range(WORD[records, COUNT] if WIDE else 0):
        if WORD[record_at(records, index), RANK] == rank:
            differs = 0
            for word in range(STATE_WORDS):
                differs |= WORD[state_in(record_at(records, index)), word] ^ WORD[after, word]
            if not differs:
                return
    record = WORD[records, WORST]
    if WORD[records, COUNT] < WORD[records, ROOM]:
        record = record_at(records, WORD[records, COUNT])
        WORD[records, COUNT] += 1
    length = WORD[before, LENGTH]
    WORD[record, RANK] = rank
    WORD[record, LENGTH] = length + 1
    WORD[record, PLAYED] = played
    WORD[record, VISITS] = 0
    WORD[record, TOTAL] = 0
    WORD[record, CHILDREN] = 0
    for player in range(PLAYERS):
        WORD[record, SCORES + player] = WORD[scores, player]
    copy_state(after, state_in(record))
    for index in range(length):
        HALF[moves_in(record), index] = HALF[moves_in(before), index]
    HALF[moves_in(record), length] = move
    if WORD[records, COUNT] == WORD[records, ROOM]:
        for index in range(WORD[records, COUNT]):
            record = (
                record_at(records, index)
                if WORD[record_at(records, index), RANK] < WORD[record, RANK]
                else record
            )
        WORD[records, WORST] = record


@outline
def take_best_record(records: int) -> int:
    """The record of the highest rank that is not yet taken, or 0. VISITS marks it as taken."""
    best = 0
    for index in range(WORD[records, COUNT]):
        record = record_at(records, index)
        if not WORD[record, VISITS] and (not best or WORD[record, RANK] > WORD[best, RANK]):
            best = record
    if best:
        WORD[best, VISITS] = 1
    return best


def list_bytes(room: int) -> int:
    return record_at(0, room)
