"""Trials of changed weights: one game with a change added to the attacker's, and one with it taken away."""

from hive_solver.engines.guide.kernels.machine import own_things
from hive_solver.engines.guide.kernels.playouts import add_noise, random_below
from hive_solver.engines.guide.kernels.proposals import propose_turns
from hive_solver.engines.guide.kernels.protocol import (
    COUNT,
    HORIZON,
    LEARNING,
    MODE,
    MOVE_COSTS,
    NOISE,
    PLAYED,
    PREFERENCE,
    RANDOM,
    ROW_BYTES,
    TRIAL_WORDS,
    WEIGHTS,
)
from hive_solver.engines.guide.kernels.records import begin_list, copy_state, record_at, state_in
from hive_solver.engines.guide.kernels.scores import margin_after, row_of
from hive_solver.engines.guide.kernels.self_play import LINEAR_NOISE, MOST_TURNS, set_task
from hive_solver.engines.native.kernels.machine import (
    HALF,
    STATE_WORDS,
    WORD,
    are_allies,
    count_moves,
    mover,
    outline,
    peek,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.protocol import ATTACKER, ENDED, STOP

EARLY_THING_COST = 1100
"""For each of the attacker's things on the board before their last turn: fewer lines then transpose."""


def run_trials(
    job: int, starts: int, count: int, changes: int, features: int, results: int, arena: int
) -> None:
    """Each start has its own change: HORIZON rows of so many features. The job's weights are written to."""
    WORD[job, MODE] = LEARNING
    for index in range(count):
        start = starts + 8 * STATE_WORDS * index
        if winner(start) or peek(job + 8 * STOP):
            continue
        turns = set_task(job, start)
        change = changes + 4 * HORIZON * features * index
        seed = random_below(job, 1 << 30)
        _add_change(job, change, features, 1)
        gain = _attempt(job, start, turns, seed, arena)
        _add_change(job, change, features, -2)
        gain -= _attempt(job, start, turns, seed, arena)
        _add_change(job, change, features, 1)
        WORD[results, TRIAL_WORDS * index] = WORD[job, ATTACKER]
        WORD[results, TRIAL_WORDS * index + 1] = turns
        WORD[results, TRIAL_WORDS * index + 2] = gain


@outline
def _add_change(job: int, change: int, features: int, times: int) -> None:
    attacker = WORD[job, ATTACKER]
    for step in range(HORIZON):
        row = WORD[job, WEIGHTS] + ROW_BYTES * row_of(attacker, step + 1, attacker) + PREFERENCE
        for feature in range(features):
            HALF[row, feature] = HALF[row, feature] + times * HALF[change, step * features + feature]


@outline
def _attempt(job: int, start: int, left: int, seed: int, arena: int) -> int:
    """The attacker's margin when their turns are used up, less the cost of a proof."""
    rest = begin_list(arena, 1)
    state = scratch(STATE_WORDS)
    copy_state(start, state)
    WORD[job, RANDOM] = seed
    cost = 0
    for _ in range(MOST_TURNS):
        attacking = are_allies(mover(state), WORD[job, ATTACKER])
        add_noise(job, LINEAR_NOISE << random_below(job, 3))
        if attacking:
            WORD[job, NOISE] = 0
        else:
            cost += WORD[job, MOVE_COSTS + mover(state)] * count_moves(state)
            cost += EARLY_THING_COST * own_things(state, WORD[job, ATTACKER]) if left > 1 else 0
        propose_turns(job, state, 1, left, arena, rest)
        if not WORD[arena, COUNT]:
            break
        copy_state(state_in(record_at(arena, 0)), state)
        left -= attacking and WORD[record_at(arena, 0), PLAYED] & ENDED
        if winner(state) or not left:
            break
    return margin_after(job, state, winner(state) | ENDED, left if winner(state) else 0, 0) - cost
