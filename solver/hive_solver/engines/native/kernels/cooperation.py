"""Help play: can the attacker win in N if every player chooses their moves to that end?

It has the entry points of search.py, so that the same `Searcher` runs it.
"""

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
    progress,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.picking import take_best
from hive_solver.engines.native.kernels.protocol import (
    ARENA_END,
    ATTACKER,
    CROWDED,
    ENDED,
    LOSES,
    MOST_PLIES,
    OVERFLOWED,
    PAUSED,
    STOP,
    STORES_LEFT,
    TOO_DEEP,
    TOO_LARGE,
    UNDECIDED,
    WINNER,
    WINS,
    WORK_LEFT,
)
from hive_solver.engines.native.kernels.transpositions import (
    NEVER,
    bucket_of,
    findings,
    hash_of,
    look_up,
    record,
    safe_for_of,
    wins_in_of,
)

MIDDLE_SCORE = 0x10000


def search(job: int, state: int, turns: int, moves: int) -> int:
    result = _without_search(job, state, turns, winner(state))
    return _search(job, state, turns, moves, 0) if result == UNDECIDED else result


def ordered_moves(job: int, state: int, turns: int, moves: int) -> int:
    """Those that bring the attacker nearest to the goal come first, whoever makes them."""
    count = 0 if winner(state) else generate(state, moves)
    after = scratch(STATE_WORDS)
    for index in range(count):
        ended = play(state, WORD[moves, index], after) & ENDED
        score = 2 * progress(after, WORD[job, ATTACKER]) + ended
        WORD[moves, index] |= max(0, min(2 * MIDDLE_SCORE, MIDDLE_SCORE + score)) << 32
    for index in range(count):
        WORD[moves, index] = take_best(moves, index, count)
    return count


def make_move(state: int, move: int, after: int) -> int:
    return play(state, move, after)


@inline
def _without_search(job: int, state: int, turns: int, result: int) -> int:
    """Lemmas hold in help play too, since their induction covers every move of every player."""
    attacker = WORD[job, ATTACKER]
    if result & OVERFLOWED:
        return TOO_LARGE
    if result & WINNER:
        return has_won(result, attacker)
    if turns == 0 or is_out(state, attacker):
        return LOSES
    if are_allies(mover(state), attacker):
        if can_win(state):
            return WINS
        if SEES_LAST_TURN and turns == 1:
            return LOSES
    return LOSES if hopeless(state, attacker, turns) else UNDECIDED


@outline
def _search(job: int, state: int, turns: int, moves: int, ply: int) -> int:
    attacker = WORD[job, ATTACKER]
    WORD[job, WORK_LEFT] -= 1
    if WORD[job, WORK_LEFT] < 0 or peek(job + 8 * STOP):
        return PAUSED
    if WORD[job, STORES_LEFT] < 0:
        return CROWDED
    if ply > MOST_PLIES or moves + 16 * MOST_MOVES > WORD[job, ARENA_END]:
        return TOO_DEEP
    bucket = bucket_of(job, hash_of(state))
    found = look_up(job, bucket, state)
    wins_in = wins_in_of(found) if found else NEVER
    safe_for = safe_for_of(found)
    if wins_in <= turns:
        return WINS
    if safe_for >= turns:
        return LOSES

    attacking = are_allies(mover(state), attacker)
    after = scratch(STATE_WORDS)
    count = generate(state, moves) if SEES_LAST_TURN else ordered_moves(job, state, turns, moves)
    for index in range(count):
        played = play(state, WORD[moves, index], after)
        left = turns - (attacking and played & ENDED)
        result = _without_search(job, after, left, played)
        if result == UNDECIDED:
            result = _search(job, after, left, moves + 8 * count, ply + 1)
        if result == WINS:
            record(job, bucket, state, findings(attacker, turns, safe_for, 0))
        if result != LOSES:
            return result
    record(job, bucket, state, findings(attacker, wins_in, turns, 0))
    return LOSES
