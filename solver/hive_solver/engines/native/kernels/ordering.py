"""The order in which moves are tried."""

from hive_solver.engines.native.kernels.machine import (
    HALF,
    PLAN_WIDTH,
    PLANNED,
    PLAYERS,
    STATE_WORDS,
    TAKES,
    WIDE,
    WORD,
    are_allies,
    can_win,
    count_moves,
    generate,
    has_won,
    hopeless,
    inline,
    mover,
    outline,
    plan_rank,
    play,
    progress,
    scratch,
    threatens,
    touches_goal,
)
from hive_solver.engines.native.kernels.picking import CODE, take_best
from hive_solver.engines.native.kernels.protocol import ATTACKER, ATTACKS, ENDED, HISTORY, OVERFLOWED, WINNER

FIRST = 0x7FFFFFFF
MOST_HISTORY = 0xFFFFFF
# With fewer turns left than these, looking at each move costs more than it saves.
TURNS_TO_SHARPEN_DEFENCES = 3
TURNS_TO_COUNT_PARRIES = 4
TURNS_TO_SHARPEN_ATTACKS = 4
TURNS_TO_WEIGH_ATTACKS = 5


@inline
def history_slot(move: int) -> int:
    return move & (1 << TAKES) - 1


@inline
def _last_attack(job: int, turns: int) -> int:
    """Its address."""
    return job + 8 * (ATTACKS + min(turns, 15))


@inline
def reward(job: int, move: int, turns: int, moves: int, attacking: int) -> None:
    """Learn that this one of the listed moves succeeded. Defences listed before it lose what it gains."""
    history = WORD[job, HISTORY]
    gain = turns * turns if WIDE else 1 << 3 * max(0, min(turns - 2, 3))
    HALF[history, history_slot(move)] = min(MOST_HISTORY, HALF[history, history_slot(move)] + gain)
    if attacking:
        WORD[_last_attack(job, turns), 0] = move + 1
    while not WIDE and not attacking and WORD[moves, 0] & CODE != move:
        slot = history_slot(WORD[moves, 0])
        HALF[history, slot] = max(0, HALF[history, slot] - gain)
        moves += 8


@outline
def promise(state: int, move: int, attacker: int, standings: int) -> int:
    """An ordering score from 0 to 1023: the progress that the move makes toward the win conditions."""
    after = scratch(STATE_WORDS)
    result = play(state, move, after)
    if result & (WINNER | OVERFLOWED):
        return 1023 if has_won(result, mover(state)) else 0
    lead = 0
    for player in range(PLAYERS):
        gain = progress(after, player) - WORD[standings, player] if touches_goal(state, after, player) else 0
        lead += gain if are_allies(player, attacker) == are_allies(mover(state), attacker) else -gain
    # Other things being equal a defender stops, which is the reply that is cheapest to examine.
    return max(1, min(1022, 512 + 2 * lead + (result == ENDED and not are_allies(mover(state), attacker))))


@outline
def _is_safe(state: int, move: int, after: int) -> int:
    """The game goes on, and the next player cannot win at once. A call, to shorten the compilation."""
    return not play(state, move, after) & (WINNER | OVERFLOWED) and not can_win(after)


@outline
def _parries(state: int, room: int) -> int:
    """How many moves leave the next player no win at once."""
    after = scratch(STATE_WORDS)
    parries = 0
    for index in range(generate(state, room)):
        parries += _is_safe(state, WORD[room, index], after)
    return parries


@outline
def sharpness(state: int, move: int, counts_parries: int, room: int) -> int:
    """An ordering score from 0 to 63. Threats with few parries come first: their trees are small."""
    after = scratch(STATE_WORDS)
    if not _is_safe(state, move, after):
        return 0
    if not threatens(after, mover(state)):
        return 1 + (move >> TAKES)
    return max(3, 40 - (_parries(after, room) if counts_parries else 0)) + (move >> TAKES)


@outline
def _attack_weight(state: int, move: int, history: int, is_last_attack: int, room: int) -> int:
    """An ordering score from 0 to 1023. A long win often starts quietly, so no one trait goes first."""
    after = scratch(STATE_WORDS)
    if not _is_safe(state, move, after):
        return 0
    weight = 500 + 50 * is_last_attack + 30 * (move >> TAKES) - count_moves(after)
    if threatens(after, mover(state)):
        weight += 30 - 5 * _parries(after, room)
    while history:
        weight += 5
        history = history >> 1
    return max(1, weight)


@outline
def _hopeful_moves(state: int, moves: int, count: int, attacker: int) -> int:
    """In the attacker's last turn most moves plainly lose, and dropping them costs less than scoring them."""
    after = scratch(STATE_WORDS)
    kept = 0
    for index in range(count):
        result = play(state, WORD[moves, index], after)
        WORD[moves, kept] = WORD[moves, index]
        kept += result != ENDED if result else not hopeless(after, attacker, 1)
    return kept


@inline
def scored_moves(job: int, state: int, turns: int, moves: int, hint: int, learns: int) -> int:
    """Lists the moves to try. Without `learns`, their order depends on the state alone."""
    count = generate(state, moves)
    attacking = are_allies(mover(state), WORD[job, ATTACKER])
    if WIDE and not PLANNED and learns and turns == 1 and attacking:
        count = _hopeful_moves(state, moves, count, WORD[job, ATTACKER])
    standings = scratch(PLAYERS)
    for player in range(PLAYERS if WIDE or PLANNED else 0):
        WORD[standings, player] = progress(state, player)
    if PLANNED and attacking:
        return planned_moves(state, turns, moves, count, standings)
    last_attack = WORD[_last_attack(job, turns), 0] - 1 if learns else -1
    room = moves + 8 * count
    for index in range(count):
        move = WORD[moves, index]
        score = HALF[WORD[job, HISTORY], history_slot(move)] if learns else 0
        if WIDE:
            score = promise(state, move, WORD[job, ATTACKER], standings) << 20 | min(score, 0xFFFFF)
            score = FIRST if learns and move + 1 == hint else score
        elif turns < (TURNS_TO_SHARPEN_ATTACKS if attacking else TURNS_TO_SHARPEN_DEFENCES):
            score |= (move >> TAKES) << 24
        elif not attacking:
            score |= sharpness(state, move, turns >= TURNS_TO_COUNT_PARRIES, room) << 24
        elif turns < TURNS_TO_WEIGH_ATTACKS:
            score = FIRST if move == last_attack else score | sharpness(state, move, False, room) << 24
        else:
            score = _attack_weight(state, move, score, move == last_attack, room) << 20 | min(score, 0xFFFFF)
        WORD[moves, index] = score << 32 | move
    return count


@outline
def planned_moves(state: int, turns: int, moves: int, count: int, standings: int) -> int:
    after = scratch(STATE_WORDS)
    kept = 0
    for index in range(count):
        move = WORD[moves, index]
        rank = min(plan_rank(state, move, turns), 0xFFFFF)
        if has_won(play(state, move, after), mover(state)):
            rank = 0x100000
        if rank >= 0:
            WORD[moves, kept] = (rank << 10 | promise(state, move, mover(state), standings)) << 32 | move
            kept += 1
    width = min(kept, PLAN_WIDTH) if PLAN_WIDTH else kept
    for index in range(width):
        take_best(moves, index, kept)
    return width
