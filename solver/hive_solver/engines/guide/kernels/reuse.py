"""Turns that won elsewhere in the proof, to be tried again before the guide is asked.

A turn is stored once in the pool: its length, then its moves. A turn list is its key, then entries that
each hold a turn's place in the pool and the turns within which it won. Threads share the lists without
locks: every move is tested before it is played, so a garbled list costs nothing but time.
"""

from hive_solver.engines.guide.kernels.protocol import (
    LENGTH,
    PLAYED,
    POOL,
    POOL_NEXT,
    TURN_LIST_MASK,
    TURN_LIST_WORDS,
    TURN_LISTS,
)
from hive_solver.engines.guide.kernels.records import copy_state, moves_in, state_in
from hive_solver.engines.native.kernels.machine import (
    HALF,
    STATE_WORDS,
    WORD,
    inline,
    is_legal,
    is_out,
    mix,
    mover,
    outline,
    play,
    publish,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import ENDED, OVERFLOWED, WINNER


@inline
def turn_entry(place: int, needed: int) -> int:
    return place << 8 | needed


@inline
def pooled_turn(job: int, entry: int) -> int:
    return WORD[job, POOL] + 4 * (entry >> 8)


@inline
def turn_list(job: int, key: int) -> int:
    turns = WORD[job, TURN_LISTS] + 8 * TURN_LIST_WORDS * (
        mix(key, 0x56E8FEB86659FD93) & WORD[job, TURN_LIST_MASK]
    )
    if WORD[turns, 0] != key:
        WORD[turns, 0] = key
        for index in range(1, TURN_LIST_WORDS):
            WORD[turns, index] = 0
    return turns


@outline
def pool_turn(job: int, record: int) -> int:
    """Stores the record's moves, and returns their place."""
    place = WORD[job, POOL_NEXT]
    turn = WORD[job, POOL] + 4 * place
    HALF[turn, 0] = WORD[record, LENGTH]
    for index in range(WORD[record, LENGTH]):
        HALF[turn, index + 1] = HALF[moves_in(record), index]
    WORD[job, POOL_NEXT] += WORD[record, LENGTH] + 1
    return place


@outline
def list_first(turns: int, entry: int) -> None:
    """Puts the entry at the front. If it is new, the last one drops out."""
    moved = entry
    for index in range(1, TURN_LIST_WORDS):
        held = WORD[turns, index]
        publish(turns + 8 * index, moved)
        if not held or held >> 8 == entry >> 8:
            return
        moved = held


@outline
def list_last(turns: int, entry: int) -> None:
    """Puts a new entry at the back, so that the first few turns serve as many positions as they can."""
    for index in range(1, TURN_LIST_WORDS):
        if WORD[turns, index] >> 8 == entry >> 8:
            return
        if not WORD[turns, index] or index == TURN_LIST_WORDS - 1:
            publish(turns + 8 * index, entry)
            return


@outline
def replay(state: int, turn: int, record: int, most_skipped: int) -> int:
    """Plays the turn into the record, skipping illegal moves. Returns how many, or more than `most_skipped`.

    After a skipped move the turn is left open, so that the guide can make up for it.
    """
    player = mover(state)
    room = scratch(STATE_WORDS)
    spare = scratch(STATE_WORDS)
    length = 0
    skipped = 0
    played = 0
    for index in range(HALF[turn, 0]):
        move = HALF[turn, index + 1]
        if not is_legal(state, move):
            skipped += 1
            if skipped > most_skipped:
                return skipped
            continue
        result = play(state, move, room)
        if result & OVERFLOWED or (not result & WINNER and is_out(room, player)):
            return most_skipped + 1
        if skipped and result == ENDED:
            break
        HALF[moves_in(record), length] = move
        length += 1
        played = result
        state = room
        room = spare
        spare = state
        if played:
            break
    copy_state(state, state_in(record))
    WORD[record, LENGTH] = length
    WORD[record, PLAYED] = played
    return skipped
