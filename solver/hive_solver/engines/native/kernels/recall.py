"""Turns that won the game elsewhere in the tree, replayed before a wide turn is searched.

A remembered turn is its length and then its moves. Replaying skips the moves that are illegal here,
and only a win that comes out of it counts, so a poor memory costs nothing but time.
"""

from hive_solver.engines.native.kernels.machine import (
    STATE_WORDS,
    WORD,
    can_win,
    has_won,
    inline,
    is_legal,
    is_out,
    mover,
    outline,
    play,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import (
    ENDED,
    LONGEST_RECALLED,
    PATH,
    RECALLED,
    RECALLED_TURNS,
    WINNER,
)


@inline
def _recalled(job: int, player: int, index: int) -> int:
    return WORD[job, RECALLED] + 8 * (LONGEST_RECALLED + 1) * (player * RECALLED_TURNS + index)


@inline
def note_move(job: int, ply: int, move: int, played: int) -> None:
    WORD[WORD[job, PATH], ply] = 0 if played & ENDED and not played & WINNER else move + 1


@outline
def remember(job: int, player: int, last_ply: int) -> None:
    """Store the turn that has just won, replacing the least recently used one."""
    first = last_ply
    while first > 0 and WORD[WORD[job, PATH], first - 1]:
        first -= 1
    turn = _recalled(job, player, RECALLED_TURNS - 1)
    WORD[turn, 0] = min(last_ply + 1 - first, LONGEST_RECALLED)
    for index in range(WORD[turn, 0]):
        WORD[turn, index + 1] = WORD[WORD[job, PATH], first + index] - 1
    _bring_forward(job, player, RECALLED_TURNS - 1)


def _bring_forward(job: int, player: int, index: int) -> None:
    for step in range(index):
        one = _recalled(job, player, index - step)
        other = _recalled(job, player, index - step - 1)
        for word in range(max(WORD[one, 0], WORD[other, 0]) + 1):
            kept = WORD[one, word]
            WORD[one, word] = WORD[other, word]
            WORD[other, word] = kept


@outline
def recalls_a_win(job: int, state: int) -> int:
    player = mover(state)
    for index in range(RECALLED_TURNS):
        if _wins(state, _recalled(job, player, index)):
            _bring_forward(job, player, index)
            return True
    return False


@inline
def _wins(state: int, turn: int) -> int:
    player = mover(state)
    room = scratch(STATE_WORDS)
    spare = scratch(STATE_WORDS)
    for index in range(WORD[turn, 0]):
        if is_legal(state, WORD[turn, index + 1]):
            played = play(state, WORD[turn, index + 1], room)
            if played or is_out(room, player):
                return has_won(played, player)
            state = room
            room = spare
            spare = state
    return WORD[turn, 0] and can_win(state)
