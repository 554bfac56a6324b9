"""A complete search in the guide's order, for games in which each turn is one move.

No move is left out, so here FAILS proves that there is no win in time. Other results are as in `prove`.
"""

from hive_solver.engines.guide.kernels.protocol import JOB_OUTPUTS, ONE
from hive_solver.engines.guide.kernels.scores import run_network
from hive_solver.engines.native.kernels.machine import (
    MOST_MOVES,
    SEES_LAST_TURN,
    STATE_WORDS,
    WORD,
    are_allies,
    can_win,
    generate,
    has_won,
    hopeless,
    inline,
    is_out,
    mover,
    outline,
    peek,
    play,
    publish,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.picking import CODE, take_best
from hive_solver.engines.native.kernels.protocol import (
    ARENA_END,
    ATTACKER,
    BUSY,
    BUSY_SLOTS,
    CROWDED,
    FAILS,
    MIRRORS,
    OVERFLOWED,
    PAUSED,
    STOP,
    STORES_LEFT,
    TOO_DEEP,
    TOO_LARGE,
    WINNER,
    WORK_LEFT,
)
from hive_solver.engines.native.kernels.transpositions import (
    bucket_of,
    findings,
    hash_of,
    look_up,
    look_up_mirrors,
    record,
    safe_for_of,
    warm,
    wins_in_of,
)

OPEN = 256
SHARED_PLIES = 14
"""Deeper than this, subtrees are too small for threads to share out."""
MIRRORED_PLIES = 16


def decide(job: int, state: int, turns: int, moves: int) -> int:
    result = _at_once(job, state, winner(state), turns)
    return _decide(job, state, turns, moves, 0) if result == OPEN else result


@inline
def _at_once(job: int, state: int, played: int, turns: int) -> int:
    attacker = WORD[job, ATTACKER]
    if played & OVERFLOWED:
        return -TOO_LARGE
    if played & WINNER:
        return 0 if has_won(played, attacker) else FAILS
    if turns == 0 or is_out(state, attacker):
        return FAILS
    if can_win(state):
        return 1 if are_allies(mover(state), attacker) else FAILS
    is_last = SEES_LAST_TURN and turns == 1 and are_allies(mover(state), attacker)
    return FAILS if is_last or hopeless(state, attacker, turns) else OPEN


@inline
def _from_findings(found: int, turns: int) -> int:
    if found and wins_in_of(found) <= turns:
        return wins_in_of(found)
    return FAILS if safe_for_of(found) >= turns else OPEN


@outline
def _decide(job: int, state: int, turns: int, moves: int, ply: int) -> int:
    WORD[job, WORK_LEFT] -= 1
    if WORD[job, WORK_LEFT] < 0 or peek(job + 8 * STOP):
        return -PAUSED
    if WORD[job, STORES_LEFT] < 0:
        return -CROWDED
    if moves + 16 * MOST_MOVES > WORD[job, ARENA_END]:
        return -TOO_DEEP
    attacking = are_allies(mover(state), WORD[job, ATTACKER])
    after = scratch(STATE_WORDS)
    count = generate(state, moves)
    # Moves that lose at once are dropped here, which often leaves a forced reply.
    kept = 0
    needed = FAILS if attacking or not count else 1  # with no turn left, the defender would not move
    for index in range(count):
        result = _at_once(job, after, play(state, WORD[moves, index], after), turns - attacking)
        if result == OPEN:
            warm(bucket_of(job, hash_of(after)))
            WORD[moves, kept] = WORD[moves, index]
            kept += 1
        elif result < 0 or (result == FAILS) != attacking:
            return result + (attacking and result >= 0)
        else:
            needed = max(needed, result)
    if kept == 1:
        play(state, WORD[moves, 0], after)
        result = _decide(job, after, turns - attacking, moves, ply + 1)
        return result if result < 0 or result == FAILS else result + 1 if attacking else max(needed, result)
    return _choose_among(job, state, turns, moves, kept, needed, ply) if kept else needed


@inline
def _choose_among(job: int, state: int, turns: int, moves: int, count: int, needed: int, ply: int) -> int:
    bucket = bucket_of(job, hash_of(state))
    found = look_up(job, bucket, state)
    result = _from_findings(found, turns)
    if result == OPEN and WORD[job, MIRRORS] and ply < MIRRORED_PLIES:
        result = _from_findings(look_up_mirrors(job, state, turns), turns)
    if result != OPEN:
        return result
    result = _try_in_order(job, state, turns, moves, count, needed, ply)
    if result > 0:
        wins_in = result if result != FAILS or not found else wins_in_of(found)
        safe_for = turns if result == FAILS else safe_for_of(found)
        record(job, bucket, state, findings(WORD[job, ATTACKER], wins_in, safe_for, 0))
    return result


@inline
def _try_in_order(job: int, state: int, turns: int, moves: int, count: int, needed: int, ply: int) -> int:
    """Threads defer moves that another thread is searching (ABDADA)."""
    attacking = are_allies(mover(state), WORD[job, ATTACKER])
    after = scratch(STATE_WORDS)
    for index in range(count):
        play(state, WORD[moves, index], after)
        result = _from_findings(look_up(job, bucket_of(job, hash_of(after)), after), turns - attacking)
        if result != OPEN and (result == FAILS) != attacking:
            return result + attacking
    for index in range(count):
        play(state, WORD[moves, index], after)
        run_network(job, after)
        score = max(-4 * ONE, min(4 * ONE, WORD[job, JOB_OUTPUTS + mover(state)]))
        WORD[moves, index] |= score + 4 * ONE << 32
    shares = WORD[job, BUSY] and ply < SHARED_PLIES
    end = count
    index = 0
    while index < end:
        move = take_best(moves, index, count) if index < count else WORD[moves, index] & CODE
        play(state, move, after)
        index += 1
        note = WORD[job, BUSY] + 8 * (hash_of(after) >> 40 & BUSY_SLOTS - 1)
        if shares and index > 1 and index <= count and peek(note) == hash_of(after):
            WORD[moves, end] = move
            end += 1
            continue
        if shares:
            publish(note, hash_of(after))
        result = _decide(job, after, turns - attacking, moves + 16 * count, ply + 1)
        if shares:
            publish(note, 0)
        if result < 0 or (result == FAILS) != attacking:
            return result + (attacking and result >= 0)
        needed = max(needed, result)
    return needed
