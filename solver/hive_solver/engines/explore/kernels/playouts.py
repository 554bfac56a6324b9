"""Random games that lean toward a goal, and the replay with which they are shrunk."""

from hive_solver.engines.explore.kernels.protocol import (
    KIND_SHIFT,
    KINDS,
    LENGTH,
    MOST_KINDS,
    NO_GOAL,
    SEED,
    TRIES,
    WEIGHTS,
)
from hive_solver.engines.native.kernels.machine import (
    STATE_WORDS,
    TAKES,
    WORD,
    generate,
    inline,
    is_legal,
    mix,
    play,
    quantity,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.protocol import OVERFLOWED


@inline
def _below(job: int, bound: int) -> int:
    WORD[job, SEED] += 0x1E3779B97F4A7C15
    return (mix(WORD[job, SEED], WORD[job, SEED] ^ 0x56E8FEB86659FD93) & 0xFFFFFFFF) * bound >> 32


@inline
def _kind(job: int, move: int) -> int:
    return (move & (1 << TAKES) - 1) >> WORD[job, KIND_SHIFT]


@inline
def _copy(source: int, target: int) -> None:
    for word in range(STATE_WORDS):
        WORD[target, word] = WORD[source, word]


def _pick(job: int, moves: int, counts: int) -> int:
    """A kind by its weight, and then any of its moves. `counts` holds the moves of each kind."""
    total = 0
    chosen = 0
    for kind in range(WORD[job, KINDS]):
        if WORD[counts, kind]:
            total += WORD[WORD[job, WEIGHTS], kind]
            if _below(job, total) < WORD[WORD[job, WEIGHTS], kind]:
                chosen = kind
    left = _below(job, WORD[counts, chosen]) + 1
    index = -1
    while left:
        index += 1
        left -= _kind(job, WORD[moves, index]) == chosen
    return WORD[moves, index]


def play_out(job: int, state: int, goal: int, line: int, most: int, moves: int) -> int:
    """Play on in `state`, writing at most so many moves to `line`. Returns whether the goal is met."""
    counts = scratch(MOST_KINDS)
    after = scratch(STATE_WORDS)
    best = scratch(STATE_WORDS)
    WORD[job, LENGTH] = 0
    while WORD[job, LENGTH] < most and not winner(state):
        count = generate(state, moves)
        for kind in range(WORD[job, KINDS]):
            WORD[counts, kind] = 0
        for index in range(count):
            WORD[counts, _kind(job, WORD[moves, index])] += 1
        least = -1
        for _ in range(WORD[job, TRIES] if count else 0):
            move = _pick(job, moves, counts)
            if play(state, move, after) & OVERFLOWED:
                continue
            distance = 1 if goal == NO_GOAL else quantity(after, goal)
            if least < 0 or distance < least:
                least = distance
                WORD[line, WORD[job, LENGTH]] = move
                _copy(after, best)
        if least < 0:
            break
        _copy(best, state)
        WORD[job, LENGTH] += 1
        if not least:
            return 1
    return 0


def replay(start: int, goal: int, line: int, length: int) -> int:
    """Play the line, closing it up over any move that is illegal. Returns its length at the goal, or -1."""
    state = scratch(STATE_WORDS)
    after = scratch(STATE_WORDS)
    _copy(start, state)
    kept = 0
    for index in range(length):
        move = WORD[line, index]
        if winner(state):
            break
        if is_legal(state, move) and not play(state, move, after) & OVERFLOWED:
            _copy(after, state)
            WORD[line, kept] = move
            kept += 1
            if not quantity(state, goal):
                return kept
    return -1
