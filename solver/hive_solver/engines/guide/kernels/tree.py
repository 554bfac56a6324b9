"""Monte Carlo tree search over the guide's turns, for advice. Nothing that it finds is a proof.

A node is a record. TOTAL sums the scores of the player who made its turn, and CHILDREN is a list.
"""

from hive_solver.engines.guide.kernels.fills import (
    VISITS_TO_EXPAND,
    add_to_tallies,
    begin_tallies,
    blended_worth,
    fill,
    score_by_fill,
)
from hive_solver.engines.guide.kernels.machine import is_linear, uses_fills
from hive_solver.engines.guide.kernels.playouts import guided_playout, random_playout
from hive_solver.engines.guide.kernels.proposals import choose_aim, propose_turns
from hive_solver.engines.guide.kernels.protocol import (
    CHANCE_SUMS,
    CHANCES,
    CHILDREN,
    COUNT,
    JOB_OUTPUTS,
    MODE,
    NOISE,
    ONE,
    PLAYED,
    PLAYOUT_LENGTH,
    SCORES,
    SETTLED,
    TOTAL,
    TREE_END,
    TREE_NEXT,
    VISITS,
)
from hive_solver.engines.guide.kernels.records import (
    begin_list,
    record_at,
    state_in,
)
from hive_solver.engines.guide.kernels.scores import discounted, run_network
from hive_solver.engines.native.kernels.machine import (
    PLAYERS,
    WIDE,
    WORD,
    count_moves,
    has_won,
    inline,
    mover,
    outline,
    peek,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import STOP, WINNER

EXPLORATION = 20000
MOST_CHILDREN = 16
MOST_AT_THE_ROOT = 256
DEEPEST = 200
PLAYOUT_TURNS = 40
PLAYOUT_MOVES = 400


def grow_tree(job: int, root: int, simulations: int, arena: int) -> None:
    """Stops early when told to, or when the root looks settled."""
    WORD[job, MODE] = 0
    values = scratch(PLAYERS)
    for _ in range(simulations):
        _simulate(job, root, values, arena, 0)
        WORD[root, VISITS] += 1
        if peek(job + 8 * STOP) or (WORD[root, VISITS] > 100 and _is_settled(root)):
            break


@inline
def _is_settled(node: int) -> int:
    return WORD[node, PLAYED] & WINNER or WORD[node, SCORES] > SETTLED or WORD[node, SCORES] < -SETTLED


@outline
def _simulate(job: int, node: int, values: int, arena: int, depth: int) -> None:
    """Writes each player's score, for one more line from the node."""
    player = mover(state_in(node))
    if depth and _is_settled(node):
        _score_ending(job, node, values)
        return
    is_new = not WORD[node, CHILDREN]
    is_ripe = not depth or WORD[node, VISITS] >= (VISITS_TO_EXPAND if uses_fills() else is_linear())
    if is_new and is_ripe and WORD[job, TREE_NEXT] < WORD[job, TREE_END]:
        _expand(job, node, depth, arena)
    children = WORD[node, CHILDREN]
    if not children or not WORD[children, COUNT] or depth == DEEPEST:
        _score_leaf(job, node, values, arena)
        return
    child = _select(children, player, WORD[node, VISITS])
    if is_new and not _is_settled(child):
        _score_leaf(job, child, values, arena)
    else:
        _simulate(job, child, values, arena, depth + 1)
    WORD[child, VISITS] += 1
    WORD[child, TOTAL] += WORD[values, player]
    if uses_fills():
        add_to_tallies(job, children, player, WORD[values, player] > 0)
    if _is_settled(child) and not is_linear():
        _pass_up(node, children, player)
    for index in range(PLAYERS if is_linear() else 0):
        WORD[values, index] = discounted(WORD[values, index])


@outline
def _expand(job: int, node: int, depth: int, arena: int) -> None:
    children = WORD[job, TREE_NEXT]
    most = MOST_CHILDREN if depth and not uses_fills() else MOST_AT_THE_ROOT
    room = 4 if WIDE else min(count_moves(state_in(node)), most)
    WORD[job, TREE_NEXT] = begin_list(children, max(room, 1) + 2 * (WIDE and not depth))
    WORD[job, NOISE] = 0
    turns = choose_aim(job, state_in(node))
    propose_turns(job, state_in(node), 2 if depth else 6, turns, children, arena)
    if uses_fills():
        begin_tallies(children, mover(state_in(node)))
    WORD[node, CHILDREN] = children


@inline
def _select(children: int, player: int, visits: int) -> int:
    """As PUCT with equal priors. A turn's own score counts as one visit."""
    root = 1
    while root * root <= visits:
        root += 1 + root // 16
    best = 0
    highest = 0
    for index in range(WORD[children, COUNT]):
        child = record_at(children, index)
        prior = WORD[child, SCORES + player] + ONE * is_linear()
        worth = (WORD[child, TOTAL] + prior + EXPLORATION * root // 4) // (WORD[child, VISITS] + 1)
        if uses_fills():
            worth = blended_worth(child)
        if _is_settled(child):
            worth = WORD[child, SCORES + player]
        if not best or worth > highest:
            best = child
            highest = worth
    return best


@inline
def _pass_up(node: int, children: int, player: int) -> None:
    """A node is settled by a turn that wins, or once every turn loses. Longer wins score less."""
    best = record_at(children, 0)
    for index in range(WORD[children, COUNT]):
        child = record_at(children, index)
        best = child if WORD[child, SCORES + player] > WORD[best, SCORES + player] else best
    if WORD[best, SCORES + player] > SETTLED or WORD[best, SCORES + player] < -SETTLED:
        for index in range(PLAYERS):
            score = WORD[best, SCORES + index]
            WORD[node, SCORES + index] = score - 2 if score > 0 else score + 2


@inline
def _score_ending(job: int, node: int, values: int) -> None:
    WORD[job, CHANCE_SUMS + PLAYERS] += 1
    for player in range(PLAYERS):
        WORD[values, player] = max(-ONE, min(ONE, WORD[node, SCORES + player]))
        WORD[job, CHANCE_SUMS + player] += ONE * (WORD[values, player] > 0)
    if uses_fills():
        fill(job, state_in(node))


@outline
def _score_leaf(job: int, node: int, values: int, arena: int) -> None:
    """By a fill; by a guided playout under the linear model; or by the network and a random playout."""
    WORD[job, CHANCE_SUMS + PLAYERS] += 1
    if uses_fills():
        score_by_fill(job, state_in(node), values)
        return
    if is_linear():
        played = guided_playout(job, state_in(node), PLAYOUT_TURNS, arena)
    else:
        played = random_playout(job, state_in(node), PLAYOUT_MOVES, arena)
        run_network(job, state_in(node))
    anybody = 0
    for player in range(PLAYERS):
        anybody |= has_won(played, player)
    for player in range(PLAYERS):
        result = ONE if has_won(played, player) else -ONE * anybody
        if is_linear():
            WORD[values, player] = (
                result * (2 * PLAYOUT_TURNS - WORD[job, PLAYOUT_LENGTH]) // (2 * PLAYOUT_TURNS)
            )
            WORD[job, CHANCE_SUMS + player] += ONE * has_won(played, player)
        else:
            WORD[values, player] = (3 * WORD[job, JOB_OUTPUTS + player] + result // 2) // 4
            WORD[job, CHANCE_SUMS + player] += _logistic(WORD[job, JOB_OUTPUTS + CHANCES + player])


@inline
def _logistic(odds: int) -> int:
    """By the Pade approximation of tanh."""
    half = max(-3 * ONE, min(3 * ONE, odds // 2))
    square = half * half // ONE
    return (ONE + half * (27 * ONE + square) // (27 * ONE + 9 * square)) // 2
