"""Win in N: a depth-first search over single moves."""

from hive_solver.engines.native.kernels.machine import (
    MOST_MOVES,
    PLANNED,
    PLAYERS,
    SEES_LAST_TURN,
    SET_WORDS,
    SHARES_WINS,
    STATE_WORDS,
    WIDE,
    WORD,
    are_allies,
    can_win,
    has_won,
    hopeless,
    inline,
    is_legal,
    is_out,
    mover,
    outline,
    peek,
    play,
    publish,
    replies_lose,
    scratch,
    winner,
    wins_in_two,
)
from hive_solver.engines.native.kernels.ordering import reward, scored_moves
from hive_solver.engines.native.kernels.picking import CODE, take_best
from hive_solver.engines.native.kernels.probing import probe
from hive_solver.engines.native.kernels.protocol import (
    ARENA_END,
    ATTACKER,
    BUSY,
    BUSY_SLOTS,
    CROWDED,
    ENDED,
    ENDINGS,
    KILLER,
    LANDMARK,
    LANDMARK_PLY,
    LOSES,
    MIRRORS,
    MOST_PLIES,
    OVERFLOWED,
    PATH,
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
from hive_solver.engines.native.kernels.recall import note_move, recalls_a_win, remember
from hive_solver.engines.native.kernels.transpositions import (
    NEVER,
    bucket_of,
    findings,
    hash_of,
    look_up,
    look_up_mirrors,
    move_of,
    record,
    safe_for_of,
    warm,
    wins_in_of,
)

MOST_ORDERED = 24
MOST_ORDERED_IN_A_SHORT_ATTACK = 3
TURNS_TO_RECALL_DEFENCES = 4
FIRST_TURN = 0x10000
"""Added to the ply during the root's turn, whose moves go in a fixed order so that the key never varies."""


def search(job: int, state: int, turns: int, moves: int) -> int:
    result = _without_search(job, state, turns, winner(state))
    return _search(job, state, turns, moves, FIRST_TURN) if result == UNDECIDED else result


def ordered_moves(job: int, state: int, turns: int, moves: int) -> int:
    """The moves in the order of the root's turn."""
    count = 0 if winner(state) else scored_moves(job, state, turns, moves, 0, 0)
    for index in range(count):
        WORD[moves, index] = take_best(moves, index, count)
    return count


def make_move(state: int, move: int, after: int) -> int:
    return _play(state, move, after)


@outline
def _play(state: int, move: int, after: int) -> int:
    """A call, to shorten the compilation."""
    return play(state, move, after)


@inline
def _without_search(job: int, state: int, turns: int, result: int) -> int:
    """The answer if it needs no search, else UNDECIDED. `result` is what `play` returned."""
    attacker = WORD[job, ATTACKER]
    if result & OVERFLOWED:
        return TOO_LARGE
    if result & WINNER:
        return has_won(result, attacker)
    if turns == 0 or is_out(state, attacker):
        return LOSES
    if can_win(state):
        return are_allies(mover(state), attacker)
    if SEES_LAST_TURN and turns == 1:
        return LOSES if are_allies(mover(state), attacker) else replies_lose(state, attacker)
    return LOSES if hopeless(state, attacker, turns) else UNDECIDED


@inline
def _killer_holds(job: int, state: int) -> int:
    """Try the killer move: the defence that last held with two turns left."""
    move = WORD[job, KILLER] - 1
    after = scratch(STATE_WORDS)
    if move < 0 or not is_legal(state, move) or play(state, move, after) & WINNER:
        return False
    return mover(after) == WORD[job, ATTACKER] and not can_win(after) and wins_in_two(after) == LOSES


@outline
def _is_back(job: int, state: int, turns: int, ply: int) -> int:
    """Detect a cycle: the state at LANDMARK_PLY has recurred, with the same turns left."""
    if ply == LANDMARK_PLY:
        WORD[job, LANDMARK] = state
        WORD[job, LANDMARK + 1] = turns
        return False
    differs = WORD[job, LANDMARK + 1] ^ turns
    for index in range(STATE_WORDS):
        differs |= WORD[WORD[job, LANDMARK], index] ^ WORD[state, index]
    return differs == 0


@outline
def _search(job: int, state: int, turns: int, moves: int, ply: int) -> int:
    attacker = WORD[job, ATTACKER]
    attacking = are_allies(mover(state), attacker)
    WORD[job, WORK_LEFT] -= 1
    if WORD[job, WORK_LEFT] < 0 or peek(job + 8 * STOP):
        return PAUSED
    if WORD[job, STORES_LEFT] < 0:
        return CROWDED
    if ply % FIRST_TURN >= LANDMARK_PLY:
        if _is_back(job, state, turns, ply % FIRST_TURN) and not attacking:
            return LOSES  # the defenders can go round for ever
        if ply % FIRST_TURN > MOST_PLIES:
            return TOO_DEEP
    if moves + 16 * MOST_MOVES > WORD[job, ARENA_END]:
        return TOO_DEEP
    if SET_WORDS and turns > 2 and WORD[job, ENDINGS]:
        result = probe(WORD[job, ENDINGS], state, attacker, turns)
        if result != UNDECIDED:
            return result
    # The last two turns are most of the tree, and cheaper to try than to order or to look up.
    shortcut = SEES_LAST_TURN and not PLANNED and turns == 2
    if shortcut and attacking:
        result = wins_in_two(state)
        if result != UNDECIDED:
            return result
    elif shortcut and PLAYERS == 2 and _killer_holds(job, state):
        return LOSES

    # Under a plan the attacker's turn must be found again for the proof, so it is not recalled.
    fresh = WIDE and ply < FIRST_TURN and not WORD[WORD[job, PATH], ply - 1]
    # Where wins are shared, a defender's does not rule out the attacker's.
    if fresh and not (PLANNED if attacking else SHARES_WINS) and recalls_a_win(job, state):
        return attacking

    bucket = bucket_of(job, hash_of(state))
    keeps = not (shortcut and PLAYERS == 2)
    found = look_up(job, bucket, state) if keeps else 0
    wins_in = wins_in_of(found) if found else NEVER
    safe_for = safe_for_of(found)
    # A plan may depend on the turns left, so what it found holds for that number alone.
    if wins_in == turns or (wins_in < turns and not PLANNED):
        return WINS
    if safe_for == turns or (safe_for > turns and not PLANNED):
        return LOSES
    if WORD[job, MIRRORS] and (WIDE or turns > 3):
        mirrored = look_up_mirrors(job, state, turns)
        if mirrored:
            return wins_in_of(mirrored) <= turns

    count = scored_moves(job, state, turns, moves, move_of(found), ply < FIRST_TURN)
    if count == 0 and not attacking:
        return LOSES
    recalls = not (WIDE or PLANNED or attacking) and turns >= TURNS_TO_RECALL_DEFENCES
    best = _known_defence(job, state, turns, moves, count) if recalls else 0
    if not best:
        best = _try_moves(job, state, turns, moves, count, ply)
        if best > 0:
            reward(job, best - 1, turns, moves, attacking)
    if best < 0:
        return -best
    wins = attacking == (best != 0)
    if best and shortcut and not attacking:
        WORD[job, KILLER] = best
    if keeps:
        record(
            job,
            bucket,
            state,
            findings(attacker, turns if wins else wins_in, safe_for if wins else turns, best),
        )
    return wins


@outline
def _known_defence(job: int, state: int, turns: int, moves: int, count: int) -> int:
    """1 + a listed move that the table already shows to hold (an enhanced transposition cutoff); or 0."""
    after = scratch(STATE_WORDS)
    buckets = moves + 8 * count
    for index in range(count):
        _play(state, WORD[moves, index] & CODE, after)
        WORD[buckets, index] = bucket_of(job, hash_of(after))
        warm(WORD[buckets, index])
    for index in range(count):
        move = WORD[moves, index] & CODE
        goes_on = _play(state, move, after) == ENDED
        if goes_on and safe_for_of(look_up(job, WORD[buckets, index], after)) >= turns:
            return move + 1
    return 0


@inline
def _try_moves(job: int, state: int, turns: int, moves: int, count: int, ply: int) -> int:
    """1 + a winning move, or a defender's refutation; 0 for none; or minus the reason to stop.

    Threads defer moves that another thread is searching (ABDADA).
    """
    attacking = are_allies(mover(state), WORD[job, ATTACKER])
    after = scratch(STATE_WORDS)
    shares = WORD[job, BUSY] and (WIDE or turns > 3)
    # Picking is quadratic, and when the first few fail the rest mostly all do.
    most_ordered = MOST_ORDERED_IN_A_SHORT_ATTACK if attacking and not WIDE and turns <= 4 else MOST_ORDERED
    ordered = count if ply >= FIRST_TURN or PLANNED else min(count, most_ordered)
    end = count
    index = 0
    while index < end:
        move = take_best(moves, index, count) if index < ordered else WORD[moves, index] & CODE
        played = play(state, move, after)
        left = turns - (attacking and played & ENDED)
        result = _without_search(job, after, left, played)
        if WIDE:
            note_move(job, ply % FIRST_TURN, move, played)
            if has_won(played, mover(state)) or (not played and can_win(after)):
                remember(job, mover(state), ply % FIRST_TURN)
        if result == UNDECIDED:
            hashed = hash_of(after)
            if left > 2 or not SEES_LAST_TURN:
                warm(bucket_of(job, hashed))
            note = WORD[job, BUSY] + 8 * (hashed >> 40 & BUSY_SLOTS - 1)
            if shares and peek(note) == hashed and index < count and (attacking or index > 0):
                WORD[moves, end] = move
                end += 1
                index += 1
                continue
            if shares:
                publish(note, hashed)
            result = _search(
                job, after, left, moves + 16 * count, (ply % FIRST_TURN if played & ENDED else ply) + 1
            )
            if shares:
                publish(note, 0)
        if result > WINS:
            return -result
        if result == attacking:
            return move + 1
        index += 1
    return 0
