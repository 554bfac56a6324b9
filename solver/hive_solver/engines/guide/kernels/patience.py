"""Patient turns: they make for a small proof, and not for a fast win.

The size of a proof grows with what the attacker leaves on the board, since fewer lines transpose, and most
of all with what can be taken. So a patient turn improves the position and leaves as little as it can.
"""

from hive_solver.engines.guide.kernels.machine import exposed_sites, last_site, own_things
from hive_solver.engines.guide.kernels.protocol import CLOSERS, LENGTH, LONGEST_TURN, PLAYED
from hive_solver.engines.guide.kernels.records import (
    begin_record,
    copy_state,
    extend_record,
    moves_in,
    state_in,
)
from hive_solver.engines.guide.kernels.scores import expected_margin
from hive_solver.engines.native.kernels.machine import (
    HALF,
    STATE_WORDS,
    WORD,
    generate,
    inline,
    is_legal,
    mover,
    outline,
    play,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import ATTACKER, ENDED, WORK_LEFT

TURNS_AHEAD = 5
"""The row of the margin that values a position. Later rows take longer to learn."""
THING_COST = 30000
EXPOSURE_COST = 10000
LEAST_GAIN = 300
MOST_REPEATS = 6


@outline
def patient_turn(job: int, state: int, turn: int, arena: int) -> int:
    """Writes the turn as a record. False if it found none that gains anything.

    Only if that fails does it leave things that go away in the defender's turn.
    """
    return _build(job, state, turn, THING_COST, arena) or _build(job, state, turn, 0, arena)


@outline
def _build(job: int, state: int, turn: int, passing_cost: int, arena: int) -> int:
    begin_record(turn, state)
    while not WORD[turn, PLAYED] and WORD[turn, LENGTH] + MOST_REPEATS < LONGEST_TURN:
        step = _best_step(job, state_in(turn), passing_cost, arena)
        if not step:
            break
        for _ in range(step & 15):
            extend_record(turn, step >> 4)
    closer = _closer(job, state_in(turn), arena)
    if WORD[turn, LENGTH] and not WORD[turn, PLAYED] and closer >= 0:
        extend_record(turn, closer)
    return WORD[turn, PLAYED] == ENDED


@outline
def exposes(job: int, turn: int) -> int:
    """Whether the turn leaves something to take on a site of one of its moves."""
    exposed = exposed_sites(state_in(turn), WORD[job, ATTACKER])
    for index in range(WORD[turn, LENGTH] if exposed else 0):
        if _is_exposed(exposed, HALF[moves_in(turn), index]):
            return True
    return False


@inline
def _is_exposed(exposed: int, move: int) -> int:
    return last_site(move) != -1 and last_site(move) & exposed


@outline
def _score(job: int, state: int, passing_cost: int, arena: int) -> int:
    """For the state after the attacker's turn: the margin if the defender passes, less the costs."""
    attacker = WORD[job, ATTACKER]
    passed = _closed(job, state, scratch(STATE_WORDS), arena)
    costs = THING_COST * own_things(passed, attacker) + passing_cost * own_things(state, attacker)
    exposed = exposed_sites(state, attacker)
    while exposed:
        exposed &= exposed - 1
        costs += EXPOSURE_COST
    return expected_margin(job, passed, attacker, TURNS_AHEAD, 0) - costs


@outline
def _best_step(job: int, state: int, passing_cost: int, moves: int) -> int:
    """The move, and in the low four bits how often to make it, that gains most a move and exposes nothing."""
    count = generate(state, moves)
    rest = moves + 8 * count
    inside = scratch(STATE_WORDS)
    after = scratch(STATE_WORDS)
    room = scratch(STATE_WORDS)
    closed = _closed(job, state, room, rest)
    score = _score(job, closed, passing_cost, rest)
    best = 0
    most = LEAST_GAIN
    for index in range(count):
        move = WORD[moves, index]
        copy_state(state, inside)
        for times in range(1, MOST_REPEATS + 1):
            WORD[job, WORK_LEFT] -= 3
            played = play(inside, move, after)
            if played & ~ENDED:
                break
            closed = after if played else _closed(job, after, room, rest)
            gain = (_score(job, closed, passing_cost, rest) - score) // times
            if gain > most and not _is_exposed(exposed_sites(closed, WORD[job, ATTACKER]), move):
                best = move << 4 | times
                most = gain
            if played or not is_legal(after, move):
                break
            copy_state(after, inside)
    return best


@inline
def _closed(job: int, state: int, room: int, arena: int) -> int:
    """The state after one move that ends the turn, written to `room`; or the state itself."""
    closer = _closer(job, state, arena)
    return room if closer >= 0 and play(state, closer, room) == ENDED else state


@outline
def _closer(job: int, state: int, moves: int) -> int:
    """A move that ends the turn, or -1. The last one found is tried first."""
    known = WORD[job, CLOSERS + mover(state)] - 1
    if known >= 0 and is_legal(state, known):
        return known
    count = generate(state, moves)
    after = scratch(STATE_WORDS)
    for index in range(count):
        move = WORD[moves, count - 1 - index]
        if play(state, move, after) == ENDED:
            WORD[job, CLOSERS + mover(state)] = move + 1
            return move
    return -1
