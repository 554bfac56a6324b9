"""Self-play: games between two copies of the guide, written out as training samples for TD(lambda)."""

from hive_solver.engines.guide.kernels.machine import is_linear, write_features
from hive_solver.engines.guide.kernels.playouts import add_noise, random_below
from hive_solver.engines.guide.kernels.proposals import choose_aim, propose, propose_turns
from hive_solver.engines.guide.kernels.protocol import (
    COUNT,
    HORIZON,
    LEARNING,
    LENGTH,
    LONGEST_TURN,
    MODE,
    MOVE_COSTS,
    ONE,
    PLAYED,
    PREFERENCE,
    SAMPLE_GROUP,
    SAMPLE_ROW,
    SAMPLE_WINNERS,
    SAMPLE_WORDS,
    SCORES,
    TARGETS,
)
from hive_solver.engines.guide.kernels.records import (
    begin_list,
    begin_record,
    copy_state,
    extend_record,
    moves_in,
    record_at,
    record_bytes,
    state_in,
)
from hive_solver.engines.guide.kernels.scores import (
    discounted,
    expected_turns,
    margin_after,
    row_of,
    score_state,
)
from hive_solver.engines.native.kernels.machine import (
    HALF,
    PLAYERS,
    STATE_WORDS,
    WORD,
    are_allies,
    count_moves,
    generate,
    has_won,
    mix,
    mover,
    peek,
    play,
    scratch,
    settle,
    winner,
)
from hive_solver.engines.native.kernels.protocol import ATTACKER, ENDED, OVERFLOWED, STOP, WINNER
from hive_solver.engines.native.kernels.transpositions import hash_of_words

MOST_TURNS = 120
LAMBDA = 52429
"""0.8: the share of a target that comes from the rest of the game, and not from the next turn's score."""
TURNS_FOR_A_RANDOM_MOVE = 3
GAMES_A_START = 6
LINEAR_NOISE = 2000
NETWORK_NOISE = 2000

# The words kept for each turn of a game; then each player's score after it, or the linear model's two.
FIRST_SAMPLE = 0
IS_GREEDY = 1
COST = 2
TURN_SCORES = 3


def self_play(job: int, starts: int, count: int, samples: int, most: int, arena: int) -> int:
    """Plays from each start in turn until there are about `most` samples, and returns their number.

    Each start is replaced by a position of its game, for a later round to go on from.
    """
    made = 0
    state = scratch(STATE_WORDS)
    for index in range(count):
        if made + LONGEST_TURN >= most or peek(job + 8 * STOP):
            break
        start = starts + 8 * STATE_WORDS * index
        if winner(start):
            continue
        if not random_below(job, 3):
            _wander(job, start, arena)
        copy_state(start, state)
        turns = set_task(job, state) if is_linear() else MOST_TURNS
        for _ in range(GAMES_A_START if is_linear() else 1):
            made += _play_game(
                job, state, turns, start, samples + 8 * SAMPLE_WORDS * made, most - made, arena
            )
    return made


def _wander(job: int, state: int, arena: int) -> None:
    """Plays a few turns with much noise, to positions that good play would never meet."""
    rest = begin_list(arena, 1)
    noises = scratch(PLAYERS)
    for player in range(PLAYERS):
        WORD[noises, player] = ONE >> random_below(job, 7)
    WORD[job, MODE] = 0
    turns = 1 + random_below(job, HORIZON)
    for _ in range(1 + random_below(job, 12)):
        add_noise(job, WORD[noises, mover(state)])
        WORD[job, ATTACKER] = mover(state)
        propose_turns(job, state, 1, turns, arena, rest)
        if not WORD[arena, COUNT] or WORD[record_at(arena, 0), PLAYED] & WINNER:
            break
        copy_state(state_in(record_at(arena, 0)), state)


def settle_start(written: int, state: int) -> None:
    """Loads an edited position into `state`, unless the rules refuse it."""
    settle(written, state)


def _play_game(job: int, start: int, left: int, later: int, samples: int, most: int, arena: int) -> int:
    """Under the linear model a game is one attacker's try to win in so many turns, and ends with those."""
    log = arena
    finished = log + 8 * (TURN_SCORES + PLAYERS) * (MOST_TURNS + 1)
    begun = begin_list(finished, 1)
    state = scratch(STATE_WORDS)
    copy_state(start, state)
    WORD[job, MODE] = LEARNING
    noise = (LINEAR_NOISE if is_linear() else NETWORK_NOISE) << random_below(job, 3)
    made = 0
    turns = 0
    winners = -1
    while left and turns < MOST_TURNS and made + LONGEST_TURN < most and winners < 0:
        entry = log + 8 * (TURN_SCORES + PLAYERS) * turns
        add_noise(job, noise)
        defending = is_linear() and not are_allies(mover(state), WORD[job, ATTACKER])
        WORD[entry, COST] = WORD[job, MOVE_COSTS + mover(state)] * count_moves(state) if defending else 0
        begin_record(begun, state)
        turn = _best_turn(job, begun, left, finished)
        if turn and not random_below(job, TURNS_FOR_A_RANDOM_MOVE * (2 - is_linear())):
            turn = _deviate(job, begun, turn, left, finished)
        WORD[entry, FIRST_SAMPLE] = made
        WORD[entry, IS_GREEDY] = WORD[begun, LENGTH] == 0
        turns += 1
        row = row_of(WORD[job, ATTACKER], left, mover(state)) if is_linear() else mover(state)
        length = WORD[turn, LENGTH] if turn else WORD[begun, LENGTH] + 1
        made += _write_samples(
            begun,
            length,
            turn,
            row,
            mix(hash_of_words(start, STATE_WORDS), turns + 1),
            samples + 8 * SAMPLE_WORDS * made,
        )
        for player in range(PLAYERS):
            stuck = -ONE if is_linear() else 0
            WORD[entry, TURN_SCORES + player] = (
                max(-ONE, min(ONE, WORD[turn, SCORES + player])) if turn else stuck
            )
        if not turn:  # a mover who is stuck ends the game as a win for nobody
            winners = 0
            break
        left -= is_linear() and are_allies(mover(state), WORD[job, ATTACKER])
        copy_state(state_in(turn), state)
        for part in range(2 if is_linear() else 0):
            WORD[entry, TURN_SCORES + part] = margin_after(
                job, state, winner(state) | ENDED, left, part * PREFERENCE
            )
        if winner(state):
            winners = 0
            for player in range(PLAYERS):
                winners |= has_won(winner(state), player) << player
        elif not random_below(job, turns):
            copy_state(state, later)
    _write_targets(job, log, turns, samples, made, winners)
    return made


def set_task(job: int, state: int) -> int:
    """Picks an attacker, mostly the likelier winner, and about as many turns as the win seems to take."""
    choose_aim(job, state)
    if not random_below(job, 4):
        WORD[job, ATTACKER] = random_below(job, PLAYERS)
    turns = expected_turns(job, state, WORD[job, ATTACKER])
    if turns > HORIZON:
        return 1 + random_below(job, HORIZON)
    return max(1, min(HORIZON, turns + (random_below(job, 4) + 1) // 2 - 1))


def _best_turn(job: int, begun: int, left: int, finished: int) -> int:
    WORD[finished, COUNT] = 0
    propose(job, begun, 1, left, finished, begun + record_bytes())
    return record_at(finished, 0) if WORD[finished, COUNT] else 0


def _deviate(job: int, begun: int, turn: int, left: int, finished: int) -> int:
    """The turn with a random move at some point, and the best moves after that."""
    player = mover(state_in(begun))
    for index in range(random_below(job, WORD[turn, LENGTH])):
        extend_record(begun, HALF[moves_in(turn), index])
    moves = begun + record_bytes()
    extend_record(begun, WORD[moves, random_below(job, generate(state_in(begun), moves))])
    if WORD[begun, PLAYED] & OVERFLOWED or WORD[begun, LENGTH] == LONGEST_TURN:
        WORD[begun, LENGTH] = LONGEST_TURN
        return turn
    if is_linear() and are_allies(player, WORD[job, ATTACKER]) and has_won(WORD[begun, PLAYED], player):
        WORD[begun, PLAYED] &= ENDED
    if not WORD[begun, PLAYED]:
        return _best_turn(job, begun, left, finished)
    left -= are_allies(player, WORD[job, ATTACKER]) and WORD[begun, PLAYED] & ENDED
    scores = score_state(job, state_in(begun), WORD[begun, PLAYED], left)
    for index in range(PLAYERS):
        WORD[begun, SCORES + index] = WORD[scores, index]
    return begun


def _write_samples(begun: int, length: int, turn: int, row: int, group: int, samples: int) -> int:
    """One for the state in `begun`, and one for each later state of the turn before move `length`."""
    state = scratch(STATE_WORDS)
    after = scratch(STATE_WORDS)
    copy_state(state_in(begun), state)
    for index in range(WORD[begun, LENGTH], length):
        if index > WORD[begun, LENGTH]:
            play(state, HALF[moves_in(turn), index - 1], after)
            copy_state(after, state)
        sample = samples + 8 * SAMPLE_WORDS * (index - WORD[begun, LENGTH])
        write_features(state, sample)
        WORD[sample, SAMPLE_ROW] = row
        WORD[sample, SAMPLE_GROUP] = group + index
    return max(0, length - WORD[begun, LENGTH])


def _write_targets(job: int, log: int, turns: int, samples: int, made: int, winners: int) -> None:
    """Works back from the end. What follows a random move says nothing of the turns before it."""
    targets = scratch(PLAYERS)
    follows = 0
    for step in range(turns):
        entry = log + 8 * (TURN_SCORES + PLAYERS) * (turns - 1 - step)
        for player in range(PLAYERS):
            score = WORD[entry, TURN_SCORES + player]
            score += (WORD[targets, player] - score) * LAMBDA // ONE if follows else 0
            WORD[targets, player] = score - player * WORD[entry, COST] if is_linear() else discounted(score)
        for index in range(WORD[entry, FIRST_SAMPLE], made):
            sample = samples + 8 * SAMPLE_WORDS * index
            WORD[sample, SAMPLE_WINNERS] = winners
            for player in range(PLAYERS):
                WORD[sample, TARGETS + player] = WORD[targets, player]
        made = WORD[entry, FIRST_SAMPLE]
        follows = WORD[entry, IS_GREEDY]
        winners = winners if follows else -1
