"""Each player's score in a state, by the network or by the linear model."""

from hive_solver.engines.guide.kernels.machine import evaluate, goal_margin, is_linear, weighted_sum
from hive_solver.engines.guide.kernels.protocol import (
    DECIDED,
    DISCOUNT,
    GOAL_ONLY,
    HORIZON,
    JOB_OUTPUTS,
    LEARNING,
    MEMO_BYTES,
    MEMOS,
    MODE,
    NETWORK_BYTES,
    ONE,
    PREFERENCE,
    ROW_BYTES,
    WEIGHTS,
)
from hive_solver.engines.native.kernels.machine import (
    PLAYERS,
    WORD,
    are_allies,
    can_win,
    has_won,
    hopeless,
    inline,
    mover,
)
from hive_solver.engines.native.kernels.protocol import ATTACKER, DRAWN, WINNER

SPARE_TURN = 0x4000
"""The linear model's reward for each turn to spare, its penalty for a loss, and its greatest margin."""


@inline
def discounted(score: int) -> int:
    return score * DISCOUNT // ONE


@inline
def row_of(attacker: int, turns: int, player: int) -> int:
    return 2 * (attacker * HORIZON + min(turns, HORIZON) - 1) + are_allies(player, attacker)


@inline
def expected_margin(job: int, state: int, attacker: int, turns: int, part: int) -> int:
    """By how much the linear model expects the attacker to pass the goal in so many turns; see PREFERENCE."""
    return (
        weighted_sum(state, WORD[job, WEIGHTS] + ROW_BYTES * row_of(attacker, turns, mover(state)) + part)
        // 16
    )


def expected_turns(job: int, state: int, attacker: int) -> int:
    """The fewest turns in which the linear model expects a win; past HORIZON if it expects none."""
    for turns in range(1, HORIZON + 1):
        if (
            not hopeless(state, attacker, turns)
            and expected_margin(job, state, attacker, turns, 0) > -ONE // 40
        ):
            return turns
    return HORIZON + 1


@inline
def score_state(job: int, state: int, played: int, turns: int) -> int:
    """The address of each player's score. `played` is what `play` returned.

    The linear model scores the job's attacker's margin after `turns`, which everybody else wants low.
    """
    scores = job + 8 * JOB_OUTPUTS
    if is_linear() and (WORD[job, MODE] == LEARNING or not played & WINNER):
        margin = margin_after(job, state, played, turns, PREFERENCE)
        for player in range(PLAYERS):
            WORD[scores, player] = margin if are_allies(player, WORD[job, ATTACKER]) else -margin
    elif played & WINNER:
        for player in range(PLAYERS):
            WORD[scores, player] = (
                DECIDED if has_won(played, player) else -DECIDED * (played & WINNER != DRAWN)
            )
    elif can_win(state):
        for player in range(PLAYERS):
            WORD[scores, player] = DECIDED - 1 if are_allies(player, mover(state)) else 1 - DECIDED
    else:
        run_network(job, state)
        for player in range(PLAYERS):
            WORD[scores, player] = max(-2 * ONE, min(2 * ONE, WORD[scores, player]))
    return scores


@inline
def margin_after(job: int, state: int, played: int, turns: int, part: int) -> int:
    attacker = WORD[job, ATTACKER]
    if WORD[job, GOAL_ONLY]:
        return max(-2 * ONE, min(SPARE_TURN, goal_margin(state, attacker)))
    if not turns or (played and WORD[job, MODE] == LEARNING):
        margin = max(-2 * ONE, goal_margin(state, attacker))
        if margin >= 0:
            return min(margin, SPARE_TURN) + SPARE_TURN * min(turns, 2)
        if not turns or played & WINNER:
            return margin - SPARE_TURN * (played & WINNER != 0)
    return max(-3 * ONE, min(3 * ONE, expected_margin(job, state, attacker, turns, part)))


def run_network(job: int, state: int) -> None:
    network = WORD[job, WEIGHTS] + NETWORK_BYTES * mover(state)
    evaluate(state, network, WORD[job, MEMOS] + MEMO_BYTES * mover(state), job + 8 * JOB_OUTPUTS)
