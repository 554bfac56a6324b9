"""Retrograde analysis of an indexed table, a block at a time.

The first look at each position plays all its moves, and notes which way pieces go. After that, the positions
that were given a value are moved backward along those ways, and what that reaches is looked at again.
So a value always comes from forward moves, and a backward move that is not legal only costs time.
"""

from hive_solver.engines.native.kernels.index_format import (
    ANCHOR_CLASSES,
    BLOCK_SIZE,
    GROUP_LIST,
    GROUPS,
    KEY_RADIX,
    MAPPINGS,
    OPEN,
    VALUES,
)
from hive_solver.engines.native.kernels.machine import (
    BYTE,
    HALF,
    SET_WORDS,
    STATE_WORDS,
    WORD,
    can_win,
    exchange,
    generate,
    has_won,
    inline,
    is_out,
    lowest,
    mover,
    outline,
    peek,
    play,
    population,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.protocol import DRAWN, OVERFLOWED, PAUSED, STOP, WINNER
from hive_solver.engines.native.kernels.ranking import (
    anchor_key,
    anchor_sites,
    covers,
    index_covering,
    offset_in_block,
    place_of,
    write_state,
)
from hive_solver.engines.tables.kernels.cursor import CURSOR_WORDS, find_value, move_to, open_cursor
from hive_solver.engines.tables.kernels.protocol import (
    BLOCKS,
    CLAIMS,
    DIRTY,
    FIRST_LOOK,
    INDEXES,
    IRREGULAR,
    LAST_LEVEL,
    LEVELS,
    MARKING,
    MOVES,
    ORIGINS,
    OTHER_NOTES,
    PASSES,
    SOURCE_WORDS,
    SOURCES,
    STRANGER,
    SWEEPS,
    TARGET,
    TARGET_NOTES,
    TOO_LONG,
    UNCOVERED,
)

WINS_AT_ONCE = 0
WAY_OUT = 256
"""For a move that is not known to lose, or to win."""


def run_step(job: int, step: int) -> int:
    """Takes blocks of the target until none is left. The other player's values are only read."""
    for block in range(WORD[job, BLOCKS]):
        if exchange(WORD[job, CLAIMS] + 8 * block, 1):
            continue
        if step == MARKING:
            trouble = _mark(WORD[job, TARGET], block)
        elif step == FIRST_LOOK:
            trouble = _first_look(job, block)
        else:
            trouble = _look_again(job, block, step) if _mark_dirty(job, block, step) else 0
        if trouble or peek(job + 8 * STOP):
            return trouble if trouble else PAUSED
    return 0


@inline
def note_bytes() -> int:
    return 8 * (ORIGINS + 64 * STATE_WORDS)


@inline
def _values(index: int, block: int) -> int:
    return WORD[index, VALUES] + block * WORD[index, BLOCK_SIZE]


@outline
def _mark(index: int, block: int) -> int:
    """Finished games and wins at once keep the value 0, so a block of nothing else takes no memory."""
    state = scratch(STATE_WORDS)
    cursor = scratch(CURSOR_WORDS)
    open_cursor(cursor, index, block)
    values = _values(index, block)
    for offset in range(WORD[index, BLOCK_SIZE]):
        move_to(cursor, offset, state)
        if not winner(state):
            if is_out(state, 0) or is_out(state, 1):
                return IRREGULAR
            if not can_win(state):
                BYTE[values, offset] = OPEN
    return 0


@inline
def _value_of_end(result: int, player: int) -> int:
    """The value that the player gets from a move that ends the game."""
    if result & WINNER == DRAWN:
        return WAY_OUT
    return WINS_AT_ONCE if has_won(result, player) else 1


@inline
def _value_before(index: int, state: int, level: int) -> int:
    """The value that a player gets from a move to the state, if values up to `level` are final."""
    value = BYTE[WORD[index, VALUES], place_of(index, state)]
    return value + 1 if value <= level else WAY_OUT


@inline
def _give(job: int, block: int, offset: int, value: int) -> int:
    BYTE[_values(WORD[job, TARGET], block), offset] = value
    BYTE[WORD[job, TARGET_NOTES] + block * note_bytes(), LEVELS + (value & 255)] = 1
    WORD[job, LAST_LEVEL] = max(WORD[job, LAST_LEVEL], value)
    return TOO_LONG if value >= OPEN else 0


@outline
def _first_look(job: int, block: int) -> int:
    """A win that is found here may be bettered later. A loss is exact."""
    state = scratch(STATE_WORDS)
    after = scratch(STATE_WORDS)
    cursor = scratch(CURSOR_WORDS)
    target = WORD[job, TARGET]
    other = WORD[WORD[job, INDEXES], 0]
    notes = WORD[job, TARGET_NOTES] + block * note_bytes()
    moves = WORD[job, MOVES]
    open_cursor(cursor, target, block)
    for offset in range(WORD[target, BLOCK_SIZE]):
        if BYTE[_values(target, block), offset] == WINS_AT_ONCE:
            continue
        if peek(job + 8 * STOP):
            return PAUSED
        move_to(cursor, offset, state)
        count = generate(state, moves)
        win = WAY_OUT
        loss = 0 if count else WAY_OUT
        for number in range(count):
            result = play(state, WORD[moves, number], after)
            if result & OVERFLOWED or (not result & WINNER and mover(after) == mover(state)):
                return IRREGULAR
            if result & WINNER:
                value = _value_of_end(result, mover(state))
            elif covers(other, after):
                _note_move(notes, state, after, anchor_key(other, after))
                if loss == WAY_OUT:
                    continue
                value = _value_before(other, after, WINS_AT_ONCE)
            else:
                below = index_covering(WORD[job, INDEXES], after)
                if not below:
                    for word in range(STATE_WORDS):
                        WORD[WORD[job, STRANGER], word] = WORD[after, word]
                    return UNCOVERED
                value = _value_before(below, after, OPEN - 1)
            win = win if value & 1 else min(win, value)
            loss = max(loss, value) if value & 1 else WAY_OUT
        if min(win, loss) != WAY_OUT and _give(job, block, offset, min(win, loss)):
            return TOO_LONG
    return 0


@inline
def _note_move(notes: int, state: int, after: int, key: int) -> None:
    moved = 0
    origin = 0
    changed = 0
    for word in range(STATE_WORDS):
        if SET_WORDS >> word & 1:
            left = WORD[state, word] & ~WORD[after, word]
            moved += population(left)
            origin |= left
            changed += word * (left != 0)
    WORD[notes, SOURCES + (key >> 6)] |= 1 << (key & 63)
    if moved == 1:
        WORD[notes, ORIGINS + 64 * changed + lowest(WORD[after, changed] & ~WORD[state, changed])] |= origin
    else:
        WORD[notes, SWEEPS if moved else PASSES] = 1


@outline
def _mark_dirty(job: int, block: int, level: int) -> int:
    """Marks the block's positions that may have a move to one with that value. False if none has."""
    state = scratch(STATE_WORDS)
    target = WORD[job, TARGET]
    notes = WORD[job, TARGET_NOTES] + block * note_bytes()
    write_state(target, block, 0, state)
    own_key = anchor_key(target, state)
    has_source = False
    for word in range(SOURCE_WORDS):
        keys = WORD[notes, SOURCES + word]
        while keys:
            key = 64 * word + lowest(keys)
            keys &= keys - 1
            source = HALF[WORD[target, ANCHOR_CLASSES], key] >> 8
            if not BYTE[WORD[job, OTHER_NOTES] + source * note_bytes(), LEVELS + level]:
                continue
            has_source = True
            if WORD[notes, SWEEPS]:
                for offset in range(WORD[target, BLOCK_SIZE]):
                    _soil(WORD[job, DIRTY], offset)
                return True
            if key == own_key:
                _take_back_pieces(job, block, level)
            else:
                _take_back_anchor(job, block, key, level)
    return has_source


@inline
def _soil(dirty: int, offset: int) -> None:
    WORD[dirty, offset >> 6] |= 1 << (offset & 63)


@outline
def _take_back_pieces(job: int, block: int, level: int) -> None:
    state = scratch(STATE_WORDS)
    cursor = scratch(CURSOR_WORDS)
    other = WORD[WORD[job, INDEXES], 0]
    notes = WORD[job, TARGET_NOTES] + block * note_bytes()
    anchors = anchor_sites(other, block)
    dirty = WORD[job, DIRTY]
    size = WORD[other, BLOCK_SIZE]
    open_cursor(cursor, other, block)
    offset = find_value(_values(other, block), 0, size, level)
    while offset < size:
        occupied = move_to(cursor, offset, state)
        if WORD[notes, PASSES]:
            _soil(dirty, offset)
        for number in range(WORD[other, GROUPS]):
            word = WORD[other, GROUP_LIST + 3 * number]
            sites = WORD[state, word]
            rest = sites
            while rest:
                origins = WORD[notes, ORIGINS + 64 * word + lowest(rest)] & ~occupied
                while origins:
                    WORD[state, word] = sites ^ rest & -rest ^ origins & -origins
                    _soil(dirty, offset_in_block(other, state, WORD[other, MAPPINGS], anchors))
                    origins &= origins - 1
                rest &= rest - 1
            WORD[state, word] = sites
        offset = find_value(_values(other, block), offset + 1, size, level)


@outline
def _take_back_anchor(job: int, block: int, key: int, level: int) -> None:
    """The move that gave the anchors this key is taken back, and so is the symmetry that followed it."""
    state = scratch(STATE_WORDS)
    cursor = scratch(CURSOR_WORDS)
    other = WORD[WORD[job, INDEXES], 0]
    found = HALF[WORD[other, ANCHOR_CLASSES], key]
    mapping = WORD[other, MAPPINGS] + 128 * (found & 255)
    anchors = anchor_sites(other, block)
    origin = anchors & ~(1 << key // KEY_RADIX) & ~((key % KEY_RADIX < 64) << key % KEY_RADIX % 64)
    must_be_free = 1 << BYTE[mapping, lowest(origin)]
    values = _values(other, found >> 8)
    size = WORD[other, BLOCK_SIZE]
    open_cursor(cursor, other, found >> 8)
    offset = find_value(values, 0, size, level)
    while offset < size:
        if not move_to(cursor, offset, state) & must_be_free:
            _soil(WORD[job, DIRTY], offset_in_block(other, state, mapping + 64, anchors))
        offset = find_value(values, offset + 1, size, level)


@outline
def _look_again(job: int, block: int, level: int) -> int:
    """After losses (an odd level), look for wins; after wins, for positions where every move loses."""
    state = scratch(STATE_WORDS)
    cursor = scratch(CURSOR_WORDS)
    target = WORD[job, TARGET]
    values = _values(target, block)
    open_cursor(cursor, target, block)
    for word in range((WORD[target, BLOCK_SIZE] + 63) // 64):
        dirty = WORD[WORD[job, DIRTY], word]
        WORD[WORD[job, DIRTY], word] = 0
        while dirty:
            offset = 64 * word + lowest(dirty)
            dirty &= dirty - 1
            old = BYTE[values, offset]
            if old != OPEN and (old & 1 or not level & 1 or old <= level + 1):
                continue
            move_to(cursor, offset, state)
            value = _value_at(job, state, level)
            if value != WAY_OUT and _give(job, block, offset, value):
                return TOO_LONG
    return 0


@inline
def _value_at(job: int, state: int, level: int) -> int:
    after = scratch(STATE_WORDS)
    other = WORD[WORD[job, INDEXES], 0]
    moves = WORD[job, MOVES]
    loss = 0
    for number in range(generate(state, moves)):
        result = play(state, WORD[moves, number], after)
        if result & WINNER:
            value = _value_of_end(result, mover(state))
        elif covers(other, after):
            value = _value_before(other, after, level)
        elif level & 1:
            continue
        else:
            value = _value_before(index_covering(WORD[job, INDEXES], after), after, OPEN - 1)
        if level & 1:
            if value == level + 1:
                return value
        elif value & 1:
            loss = max(loss, value)
        else:
            return WAY_OUT
    return loss if loss else WAY_OUT
