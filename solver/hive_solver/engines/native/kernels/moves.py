"""Listing, making and counting moves."""

from hive_solver.engines.native.kernels.machine import (
    MOST_MOVES,
    STATE_WORDS,
    WORD,
    count_moves,
    generate,
    has_won,
    peek,
    play,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.protocol import (
    ARENA_END,
    MOST_PLIES,
    OVERFLOWED,
    PAUSED,
    STOP,
    TOO_DEEP,
    TOO_LARGE,
    WINNER,
)


def list_moves(state: int, moves: int) -> int:
    return 0 if winner(state) else generate(state, moves)


def find_move(state: int, wanted: int, ignored: int, moves: int) -> int:
    """The legal move whose code is `wanted` but for the `ignored` bits; or -1."""
    for index in range(list_moves(state, moves)):
        if WORD[moves, index] & ~ignored == wanted:
            return WORD[moves, index]
    return -1


def make_move(state: int, move: int, after: int) -> int:
    return play(state, move, after)


def winner_of(state: int) -> int:
    return winner(state)


def is_winner(state: int, player: int) -> int:
    return has_won(winner(state), player)


def perft(job: int, state: int, depth: int, moves: int) -> int:
    """The sequences of `depth` moves, two or more, in an unfinished game; or minus the reason to stop."""
    if peek(job + 8 * STOP):
        return -PAUSED
    if moves + 8 * MOST_MOVES > WORD[job, ARENA_END]:
        return -TOO_DEEP
    count = generate(state, moves)
    total = 0
    for index in range(count):
        below = (
            _leaves(state, WORD[moves, index])
            if depth == 2
            else _deeper(job, state, depth, moves, index, count)
        )
        if below < 0:
            return below
        total += below
    return total


def _leaves(state: int, move: int) -> int:
    after = scratch(STATE_WORDS)
    result = play(state, move, after)
    if result & OVERFLOWED:
        return -TOO_LARGE
    return 0 if result & WINNER else count_moves(after)


def _deeper(job: int, state: int, depth: int, moves: int, index: int, count: int) -> int:
    after = scratch(STATE_WORDS)
    result = play(state, WORD[moves, index], after)
    if result & OVERFLOWED:
        return -TOO_LARGE
    return 0 if result & WINNER else perft(job, after, depth - 1, moves + 8 * count)


def perft_turns(job: int, state: int, turns: int, moves: int, ply: int) -> int:
    """The sequences of moves that make up so many whole turns, one or more; otherwise as `perft`."""
    if peek(job + 8 * STOP):
        return -PAUSED
    if moves + 8 * MOST_MOVES > WORD[job, ARENA_END] or ply > MOST_PLIES:
        return -TOO_DEEP
    after = scratch(STATE_WORDS)
    count = generate(state, moves)
    total = 0
    for index in range(count):
        result = play(state, WORD[moves, index], after)
        if result & OVERFLOWED:
            return -TOO_LARGE
        left = turns - (result != 0)
        below = 0 if left else 1
        if left and not result & WINNER:
            below = perft_turns(job, after, left, moves + 8 * count, ply + 1)
        if below < 0:
            return below
        total += below
    return total
