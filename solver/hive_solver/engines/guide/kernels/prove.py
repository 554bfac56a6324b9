"""The proof search: the attacker plays the guide's turns, and every defence is examined.

Each function returns the turns within which the attacker is proved to win; or FAILS, which proves
nothing; or minus the reason to stop. The guide only chooses the attacker's turns and orders the defences.
"""

from hive_solver.engines.guide.kernels.machine import is_linear, own_hash
from hive_solver.engines.guide.kernels.patience import exposes, patient_turn
from hive_solver.engines.guide.kernels.proposals import propose, propose_turns
from hive_solver.engines.guide.kernels.protocol import (
    COUNT,
    DECIDED,
    EFFORT,
    EPOCH,
    FOUND_TURN,
    GOAL_ONLY,
    HORIZON,
    LENGTH,
    LONGEST_TURN,
    MODE,
    NOISE,
    NOISE_SEED,
    ONE,
    PLAYED,
    POOL_END,
    POOL_NEXT,
    PROVING,
    THREAD,
    TURN_LIST_WORDS,
)
from hive_solver.engines.guide.kernels.records import (
    begin_list,
    record_bytes,
    state_in,
    take_best_record,
)
from hive_solver.engines.guide.kernels.reuse import (
    list_first,
    list_last,
    pool_turn,
    pooled_turn,
    replay,
    turn_entry,
    turn_list,
)
from hive_solver.engines.guide.kernels.scores import discounted, margin_after, score_state
from hive_solver.engines.native.kernels.machine import (
    PLAYERS,
    STATE_WORDS,
    WIDE,
    WORD,
    are_allies,
    can_win,
    generate,
    has_won,
    hopeless,
    inline,
    is_legal,
    is_out,
    mover,
    outline,
    peek,
    play,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.protocol import (
    ARENA_END,
    ATTACKER,
    CROWDED,
    FAILS,
    OVERFLOWED,
    PAUSED,
    STOP,
    STORES_LEFT,
    TOO_DEEP,
    WINNER,
    WORK_LEFT,
)
from hive_solver.engines.native.kernels.transpositions import (
    bucket_of,
    findings,
    hash_of,
    look_up,
    move_of,
    record,
    roomy_bucket,
    safe_for_of,
    warm,
    wins_in_of,
)

LONGEST_LINE = 1500
FEW_MOVES = 2
"""For a defender with no more, the table costs more than it saves."""
SHORTFALL = 6000
"""At the least effort, the attacker gives up where the guide expects to miss the win by more."""
HURRY_MARGIN = 2000
AMPLE_MARGIN = 8000
REUSE_TOLERANCE = 3000
"""How much worse than the expected margin, or an ample one, a reused turn may look."""
MOST_REUSED = 2
NOISE_STEP = 3000
BEAM_WIDTH = 3
FINISHERS = 0x7F000001
"""The key of the list of turns that lately won on the spot; the keys after it go by the turns left."""


def prove(job: int, state: int, turns: int, arena: int) -> int:
    """If the attacker is to move and wins, FOUND_TURN holds the turn."""
    WORD[job, MODE] = PROVING
    return _visit(job, state, winner(state), turns, arena, 0)


def found_turn(job: int, state: int, turn: int) -> None:
    """After `prove`, writes the winning turn as a record."""
    replay(state, pooled_turn(job, WORD[job, FOUND_TURN]), turn, 1)


@inline
def _visit(job: int, state: int, played: int, turns: int, arena: int, ply: int) -> int:
    attacker = WORD[job, ATTACKER]
    if played & (WINNER | OVERFLOWED):
        return 0 if has_won(played, attacker) and not played & OVERFLOWED else FAILS
    if turns == 0 or is_out(state, attacker) or ply > LONGEST_LINE or hopeless(state, attacker, turns):
        return FAILS
    if are_allies(mover(state), attacker):
        return _attack(job, state, turns, arena, ply)
    return _defend(job, state, turns, arena, ply, played or not ply)


@inline
def _reason_to_stop(job: int, arena: int) -> int:
    WORD[job, WORK_LEFT] -= 1
    if WORD[job, WORK_LEFT] < 0 or peek(job + 8 * STOP):
        return -PAUSED
    if WORD[job, STORES_LEFT] < 0:
        return -CROWDED
    return -TOO_DEEP if arena > WORD[job, ARENA_END] or WORD[job, POOL_NEXT] > WORD[job, POOL_END] else 0


@inline
def _findings_of(job: int, state: int) -> int:
    return look_up(job, roomy_bucket(job, state), state)


@inline
def _known(job: int, found: int, turns: int) -> int:
    """What the table's findings say, or 0."""
    if found and wins_in_of(found) <= turns:
        return wins_in_of(found)
    if wins_in_of(found) == FAILS and move_of(found) != WORD[job, EPOCH]:
        return 0
    return FAILS if safe_for_of(found) >= turns else 0


@inline
def _note(job: int, state: int, found: int, turns: int, needed: int, place: int) -> int:
    """A win is stored with its turn's place in the pool, and a failure with its epoch."""
    bucket = roomy_bucket(job, state)
    if needed != FAILS:
        record(job, bucket, state, findings(WORD[job, ATTACKER], needed, 0, place))
    elif not found or wins_in_of(found) == FAILS:
        record(job, bucket, state, findings(WORD[job, ATTACKER], FAILS, turns, WORD[job, EPOCH]))
    return needed


@outline
def _defend(job: int, state: int, turns: int, arena: int, ply: int, begins: int) -> int:
    stop = _reason_to_stop(job, arena)
    if stop:
        return stop
    count = generate(state, arena)
    if count == 0:
        return FAILS
    rest = arena + 8 * count
    found = _findings_of(job, state) if count > FEW_MOVES else 0
    if _known(job, found, turns):
        return _known(job, found, turns)
    may_fail = begins and (turns > 1 or count > 48) and not (ply > 1 and _is_patient(turns))
    needed = _likely_defences(job, state, turns, rest, ply) if may_fail else 0
    are_tabled = WIDE and count > FEW_MOVES and not needed and _warm_children(job, state, arena, count)
    after = scratch(STATE_WORDS)
    # Threads go through the moves in opposite directions, and meet in the table.
    offset = WORD[job, THREAD] // 2 * 7919
    for step in range(count):
        if needed < 0 or needed == FAILS:
            break
        index = count - 1 - step if WORD[job, THREAD] & 1 else step
        played = play(state, WORD[arena, (index + offset) % count if offset else index], after)
        result = 0
        if are_tabled and not played:  # a look into the table costs less than listing the moves
            result = _known(job, _findings_of(job, after), turns)
        if not result:
            result = _visit(job, after, played, turns, rest, ply + 1)
        needed = result if result < 0 else max(needed, result, 1)  # with no turn left, nobody would move
    return _note(job, state, found, turns, needed, 0) if count > FEW_MOVES and needed > 0 else needed


@outline
def _warm_children(job: int, state: int, moves: int, count: int) -> int:
    """Prefetches the buckets that the moves lead to. False if the first has just one move to follow it."""
    after = scratch(STATE_WORDS)
    later = scratch(STATE_WORDS)
    rest = moves + 8 * count
    is_forced = not play(state, WORD[moves, 0], after) and generate(after, rest) == 1
    for index in range(count):
        goes_on = not play(state, WORD[moves, index], after) and is_forced and is_legal(after, WORD[rest, 0])
        if goes_on:
            play(after, WORD[rest, 0], later)
        warm(bucket_of(job, hash_of(later if goes_on else after)))
    return not is_forced


@outline
def _likely_defences(job: int, state: int, turns: int, arena: int, ply: int) -> int:
    """Tries the guide's choices for the defender first: a refutation is mostly among them."""
    rest = begin_list(arena, 4)
    propose_turns(job, state, 1 + (turns > 2), turns, arena, rest)
    for _ in range(WORD[arena, COUNT]):
        turn = take_best_record(arena)
        result = _visit(job, state_in(turn), WORD[turn, PLAYED], turns, rest, ply + 1)
        if result < 0 or result == FAILS:
            return result
    return 0


@outline
def _attack(job: int, state: int, turns: int, arena: int, ply: int) -> int:
    stop = _reason_to_stop(job, arena)
    if stop:
        return stop
    attacker = WORD[job, ATTACKER]
    if not WIDE and ply and can_win(state):
        return 1
    found = _findings_of(job, state)
    if _known(job, found, turns):
        WORD[job, FOUND_TURN] = turn_entry(move_of(found), 0)
        return _known(job, found, turns)
    # Patient turns have lists of their own: a hasty turn among them would make the proof far larger.
    own = own_hash(state, attacker) + _is_patient(turns)
    if WIDE and not hopeless(state, attacker, 1):
        entry = _finish(job, state, turn_list(job, ~own), arena)
        if not entry:
            entry = _finish(job, state, turn_list(job, FINISHERS), arena)
            if entry:
                list_first(turn_list(job, ~own), entry)
        if entry:
            WORD[job, FOUND_TURN] = entry
            return _note(job, state, found, turns, 1, entry >> 8)
    entry = _choose(job, state, turns, own, arena, ply)
    if entry < 0:
        return entry
    needed = entry & 255
    if needed == 1:
        list_first(turn_list(job, ~own), entry)
        list_first(turn_list(job, FINISHERS), entry)
    elif needed != FAILS:
        list_last(turn_list(job, own), entry)
        list_first(turn_list(job, FINISHERS + turns), entry)
    WORD[job, FOUND_TURN] = entry
    return _note(job, state, found, turns, needed, entry >> 8)


@outline
def _finish(job: int, state: int, turns: int, room: int) -> int:
    """The entry of a listed turn that wins on the spot, or 0."""
    for index in range(1, TURN_LIST_WORDS):
        entry = peek(turns + 8 * index)
        if not entry:
            break
        skipped = replay(state, pooled_turn(job, entry), room, 1)
        if skipped <= 1 and has_won(WORD[room, PLAYED], WORD[job, ATTACKER]):
            if index > 1:
                list_first(turns, entry)
            return entry
    return 0


@inline
def _surplus(job: int, state: int, played: int, turns: int) -> int:
    """About 0 where the guide expects the attacker just to win in so many turns; more if there is room."""
    if is_linear():
        return DECIDED if played & WINNER else margin_after(job, state, played, turns, 0)
    score = WORD[score_state(job, state, played, turns), WORD[job, ATTACKER]]
    needed = ONE
    for _ in range(1 + PLAYERS * turns - are_allies(mover(state), WORD[job, ATTACKER])):
        needed = discounted(needed)
    return score - needed


@outline
def _choose(job: int, state: int, most: int, own: int, arena: int, ply: int) -> int:
    """The entry of a turn that wins in time; or FAILS; or minus the reason to stop.

    Wins that the guide expects to be faster are tried first, since their proofs are far smaller.
    """
    effort = WORD[job, EFFORT]
    if _is_patient(most):
        return _choose_patiently(job, state, most, own, arena, ply)
    floor = -SHORTFALL * (1 + effort * effort) if effort < 5 and ply else -2 * DECIDED
    for turns in range(1 if is_linear() else most, most + 1):
        if turns < most and hopeless(state, WORD[job, ATTACKER], turns):
            continue
        surplus = _surplus(job, state, 0, turns)
        if (turns == most and surplus >= floor) or (turns < most and ply and surplus >= HURRY_MARGIN):
            wanted = min(surplus, AMPLE_MARGIN) - REUSE_TOLERANCE
            entry = _reuse(job, state, turns, own, wanted, arena, ply) if WIDE else FAILS
            if entry == FAILS:
                entry = _ask_guide(job, state, turns, effort if turns == most else -1, floor, arena, ply)
            if entry != FAILS:
                return entry
    return FAILS


@outline
def _choose_patiently(job: int, state: int, turns: int, own: int, arena: int, ply: int) -> int:
    """As `_choose`. It wins on the spot if it can, and else tries just one new turn."""
    entry = FAILS
    if not hopeless(state, WORD[job, ATTACKER], 1):
        entry = _choose(job, state, 1, own, arena, 0)
        WORD[job, GOAL_ONLY] = True
        entry = _ask_guide(job, state, 1, -1, -2 * DECIDED, arena, ply) if entry == FAILS else entry
        WORD[job, GOAL_ONLY] = False
    entry = _reuse(job, state, turns, own, 0, arena, ply) if entry == FAILS else entry
    if entry != FAILS:
        return entry
    if not patient_turn(job, state, arena, arena + record_bytes()):
        return _ask_guide(job, state, turns, -1, -2 * DECIDED, arena, ply)
    tried = scratch(32)
    WORD[tried, 0] = 0
    return _try_new(job, arena, turns, tried, arena + record_bytes(), ply)


@outline
def _reuse(job: int, state: int, turns: int, own: int, wanted: int, arena: int, ply: int) -> int:
    """Tries turns that won where the attacker had the same things, and then those that won last."""
    tried = scratch(32)
    WORD[tried, 0] = 0
    if turns == 1:
        entry = _repair(job, state, 1, peek(turn_list(job, ~own) + 8), wanted, tried, arena, ply)
        if entry != FAILS:
            return entry
        return _repair(job, state, 1, peek(turn_list(job, FINISHERS) + 8), wanted, tried, arena, ply)
    patient = _is_patient(turns)
    for source in range(2 - patient):
        for index in range(1, TURN_LIST_WORDS):
            entry = peek(turn_list(job, FINISHERS + turns if source else own) + 8 * index)
            if not entry or WORD[tried, 0] > MOST_REUSED:
                break
            WORD[job, WORK_LEFT] -= 2
            if entry & 255 > turns or replay(state, pooled_turn(job, entry), arena, 0):
                continue
            played = WORD[arena, PLAYED]
            if played and (
                not exposes(job, arena)
                if patient
                else _surplus(job, state_in(arena), played, turns - 1) >= wanted
            ):
                needed = _try_turn(job, arena, turns, tried, arena + record_bytes(), ply)
                if needed != FAILS:
                    return needed if needed < 0 else turn_entry(entry >> 8, needed)
    return FAILS


@inline
def _is_patient(turns: int) -> int:
    return is_linear() and turns > HORIZON


@outline
def _ask_guide(job: int, state: int, turns: int, effort: int, floor: int, arena: int, ply: int) -> int:
    """Tries the guide's best turn, then a wider beam's, then those that noise brings to the front."""
    tried = scratch(32)
    WORD[tried, 0] = 0
    room = 2 + effort if WIDE else 2 + 2 * effort * effort
    rest = begin_list(arena, room)
    for attempt in range(2 + 2 * effort if WIDE and effort >= 0 else 1):
        WORD[job, NOISE] = NOISE_STEP * (attempt - 1) if attempt > 1 else 0
        WORD[job, NOISE_SEED] = attempt * 0x1E3779B97F4A7C15
        propose_turns(job, state, BEAM_WIDTH + 2 * effort if attempt == 1 else 1, turns, arena, rest)
        WORD[job, NOISE] = 0
        for _ in range(1 if WIDE and attempt != 1 else room):
            entry = _try_best(job, arena, turns, floor, tried, rest, ply)
            if entry != FAILS:
                return entry
    return FAILS


@outline
def _repair(
    job: int, state: int, turns: int, entry: int, floor: int, tried: int, arena: int, ply: int
) -> int:
    """Replays a pooled turn, and lets the guide finish it."""
    begun = begin_list(arena, 1)
    if not entry or replay(state, pooled_turn(job, entry), begun, 2) > 2 or WORD[begun, PLAYED]:
        return FAILS
    if WORD[begun, LENGTH] >= LONGEST_TURN:
        return FAILS
    propose(job, begun, 1, turns, arena, begun + record_bytes())
    return _try_best(job, arena, turns, floor, tried, begun, ply)


@inline
def _try_best(job: int, proposed: int, turns: int, floor: int, tried: int, arena: int, ply: int) -> int:
    turn = take_best_record(proposed)
    if not turn or _surplus(job, state_in(turn), WORD[turn, PLAYED], turns - 1) < floor:
        return FAILS
    return _try_new(job, turn, turns, tried, arena, ply)


@inline
def _try_new(job: int, turn: int, turns: int, tried: int, arena: int, ply: int) -> int:
    """As `_try_turn`, but a turn that wins is pooled, and its entry returned."""
    needed = _try_turn(job, turn, turns, tried, arena, ply)
    return needed if needed < 0 or needed == FAILS else turn_entry(pool_turn(job, turn), needed)


@outline
def _try_turn(job: int, turn: int, turns: int, tried: int, arena: int, ply: int) -> int:
    """`tried` is a count, then the hashes of the states that have failed."""
    hashed = hash_of(state_in(turn))
    for index in range(WORD[tried, 0]):
        if WORD[tried, index + 1] == hashed:
            return FAILS
    if WORD[tried, 0] < 31:
        WORD[tried, 0] += 1
        WORD[tried, WORD[tried, 0]] = hashed
    needed = _visit(job, state_in(turn), WORD[turn, PLAYED], turns - 1, arena, ply + 1)
    return needed if needed < 0 or needed == FAILS else needed + 1
