"""Playouts, at random or by the guide."""

from hive_solver.engines.guide.kernels.proposals import choose_aim, propose_turns
from hive_solver.engines.guide.kernels.protocol import (
    COUNT,
    NOISE,
    NOISE_SEED,
    ONE,
    PLAYED,
    PLAYOUT_LENGTH,
    RANDOM,
)
from hive_solver.engines.guide.kernels.records import begin_list, copy_state, record_at, state_in
from hive_solver.engines.native.kernels.machine import (
    STATE_WORDS,
    WORD,
    generate,
    inline,
    mix,
    play,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import OVERFLOWED, WINNER, WORK_LEFT


@inline
def random_word(job: int) -> int:
    WORD[job, RANDOM] += 0x1E3779B97F4A7C15
    return mix(WORD[job, RANDOM], WORD[job, RANDOM] ^ 0x56E8FEB86659FD93)


@inline
def random_below(job: int, bound: int) -> int:
    return (random_word(job) & 0xFFFFFFFF) * bound >> 32


def random_playout(job: int, start: int, most_moves: int, moves: int) -> int:
    """What `play` returned for the last move; without a WINNER, the game stuck or was cut short.

    Each move counts against WORK_LEFT.
    """
    state = scratch(STATE_WORDS)
    after = scratch(STATE_WORDS)
    copy_state(start, state)
    for _ in range(most_moves):
        count = generate(state, moves)
        if not count:
            break
        WORD[job, WORK_LEFT] -= 1
        played = play(state, WORD[moves, random_below(job, count)], after)
        if played & (WINNER | OVERFLOWED):
            return 0 if played & OVERFLOWED else played
        copy_state(after, state)
    return 0


@inline
def add_noise(job: int, most: int) -> None:
    WORD[job, NOISE] = most
    WORD[job, NOISE_SEED] = random_below(job, 1 << 30) * 0x1E3779B97F4A7C15


def guided_playout(job: int, start: int, most_turns: int, arena: int) -> int:
    """As `random_playout`, with the guide's turns under a little noise."""
    rest = begin_list(arena, 1)
    state = scratch(STATE_WORDS)
    copy_state(start, state)
    for turn in range(most_turns):
        WORD[job, PLAYOUT_LENGTH] = turn
        add_noise(job, ONE // 25)
        propose_turns(job, state, 1, choose_aim(job, state), arena, rest)
        if not WORD[arena, COUNT]:
            break
        if WORD[record_at(arena, 0), PLAYED] & WINNER:
            return WORD[record_at(arena, 0), PLAYED]
        copy_state(state_in(record_at(arena, 0)), state)
    return 0
