"""Proposing whole turns by a beam search over their moves."""

from hive_solver.engines.guide.kernels.machine import around, is_linear, last_site, move_family
from hive_solver.engines.guide.kernels.protocol import (
    COUNT,
    DECIDED,
    EFFORT,
    GAINS,
    GAINS_STAMP,
    HORIZON,
    LEARNING,
    LENGTH,
    LONGEST_TURN,
    MODE,
    NOISE,
    NOISE_SEED,
    ONE,
    PROVING,
    RANK,
)
from hive_solver.engines.guide.kernels.records import (
    add_record,
    begin_list,
    begin_record,
    is_wanted,
    moves_in,
    record_at,
    record_bytes,
    state_in,
)
from hive_solver.engines.guide.kernels.scores import expected_turns, score_state
from hive_solver.engines.native.kernels.machine import (
    HALF,
    PLAYERS,
    STATE_WORDS,
    TAKES,
    WIDE,
    WORD,
    are_allies,
    generate,
    has_won,
    hopeless,
    inline,
    is_out,
    mix,
    mover,
    outline,
    play,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import ATTACKER, ENDED, OVERFLOWED, WINNER, WORK_LEFT
from hive_solver.engines.native.kernels.transpositions import hash_of_words

EFFORT_FOR_EVERY_MOVE = 2


@outline
def propose(job: int, begun: int, width: int, turns: int, finished: int, arena: int) -> None:
    """Adds the best ways to finish the turn in the record `begun` to a list. One that wins ends the search.

    `turns` are those that the job's attacker has left.
    """
    beam = arena
    onward = begin_list(beam, width)
    moves = begin_list(onward, width)
    if WIDE:
        WORD[job, GAINS_STAMP] += 1
        WORD[begun, RANK] = WORD[score_state(job, state_in(begun), 0, turns), mover(state_in(begun))]
    record = begun
    index = 0
    while True:
        count = generate(state_in(record), moves)
        if WIDE and record != begun and WORD[job, EFFORT] < EFFORT_FOR_EVERY_MOVE:
            count = _likely_moves(job, moves, count, HALF[moves_in(record), WORD[record, LENGTH] - 1])
        WORD[job, WORK_LEFT] -= count
        for place in range(count):
            if _weigh(job, record, WORD[moves, place], turns, onward, finished):
                return
        if index == WORD[beam, COUNT]:
            if not WORD[onward, COUNT] or WORD[record, LENGTH] + 1 == LONGEST_TURN:
                return
            spare = beam
            beam = onward
            onward = spare
            WORD[onward, COUNT] = 0
            index = 0
        record = record_at(beam, index)
        index += 1


@inline
def _weigh(job: int, record: int, move: int, turns: int, onward: int, finished: int) -> int:
    """Offers the record with one more move to the list that it belongs in. True if the move wins."""
    player = mover(state_in(record))
    after = scratch(STATE_WORDS)
    played = play(state_in(record), move, after)
    attacking = are_allies(player, WORD[job, ATTACKER])
    left = turns - (attacking and played & ENDED)
    if WIDE:
        _note_gain(job, move, -2 * DECIDED)
    if played & OVERFLOWED:
        return False
    if WORD[job, MODE] == PROVING and attacking and not played & WINNER:
        side = WORD[job, ATTACKER]
        if not left or is_out(after, side) or hopeless(after, side, left):
            return False
    if is_linear() and WORD[job, MODE] == LEARNING and attacking and has_won(played, player):
        played &= ENDED
    scores = score_state(job, after, played, left)
    rank = WORD[scores, player]
    if WORD[job, NOISE] and rank < DECIDED - 1:
        rank += (
            (mix(hash_of_words(after, STATE_WORDS), WORD[job, NOISE_SEED]) & ONE - 1)
            * WORD[job, NOISE]
            // ONE
        )
    if has_won(played, player):
        rank = DECIDED
    if WIDE:
        _note_gain(job, move, rank - WORD[record, RANK])
    if is_wanted(finished if played else onward, rank):
        add_record(finished if played else onward, record, move, after, played, rank, scores)
    return has_won(played, player)


@inline
def _note_gain(job: int, move: int, gain: int) -> None:
    WORD[WORD[job, GAINS], move & (1 << TAKES) - 1] = WORD[job, GAINS_STAMP] << 32 | gain + 0x40000000


@outline
def _likely_moves(job: int, moves: int, count: int, last: int) -> int:
    """Keeps the moves worth scoring again: new ones, those near the last, each family's best three."""
    changed = around(last)
    fresh = WORD[job, GAINS_STAMP] << 32
    kept = 0
    first = 0
    while first < count:
        family = move_family(WORD[moves, first])
        best = 0
        second = 0
        third = 0
        stop = first
        while stop < count and move_family(WORD[moves, stop]) == family:
            gain = WORD[WORD[job, GAINS], WORD[moves, stop] & (1 << TAKES) - 1]
            third = max(third, min(second, gain))
            second = max(second, min(best, gain))
            best = max(best, gain)
            stop += 1
        for index in range(first, stop):
            move = WORD[moves, index]
            gain = WORD[WORD[job, GAINS], move & (1 << TAKES) - 1]
            WORD[moves, kept] = move
            kept += (gain >= third) | (gain < fresh) | (last_site(move) & changed != 0)
        first = stop
    return kept


def propose_turns(job: int, state: int, width: int, turns: int, finished: int, arena: int) -> None:
    """As `propose`, from a state, into a list that is emptied first."""
    begin_record(arena, state)
    WORD[finished, COUNT] = 0
    propose(job, arena, width, turns, finished, arena + record_bytes())


def choose_aim(job: int, state: int) -> int:
    """Makes the job's attacker the player who seems nearest to a win, and returns the turns that it takes."""
    least = HORIZON + 1
    WORD[job, ATTACKER] = mover(state)
    for step in range(PLAYERS if is_linear() else 0):
        turns = expected_turns(job, state, (mover(state) + step) % PLAYERS)
        if turns < least:
            least = turns
            WORD[job, ATTACKER] = (mover(state) + step) % PLAYERS
    return min(least, HORIZON)
