"""The graph of the states that follow from one. A node is a state's number, in the order of discovery."""

from hive_solver.engines.explore.kernels.protocol import (
    DEGREES,
    EDGE_COUNT,
    EXHAUSTED,
    FULL,
    GUIDED,
    LAST_EDGES,
    MOST_EDGES,
    MOST_NODES,
    NEEDS,
    NO_GOAL,
    NODE,
    NODE_BITS,
    NODE_COUNT,
    PARENTS,
    QUEUE,
    QUEUED,
    SLOT_MASK,
    SLOTS,
    SOURCES,
    STATES,
    UNFINISHED,
)
from hive_solver.engines.native.kernels.machine import (
    HALF,
    STATE_WORDS,
    WORD,
    generate,
    inline,
    mix,
    play,
    quantity,
    scratch,
    winner,
)
from hive_solver.engines.native.kernels.protocol import OVERFLOWED


@inline
def _state(graph: int, node: int) -> int:
    return WORD[graph, STATES] + 8 * STATE_WORDS * node


def node_of(graph: int, state: int) -> int:
    """The state's node. A new state gets the next number, and is not counted in NODE_COUNT yet."""
    slot = 0
    for word in range(STATE_WORDS):
        slot = mix(slot ^ WORD[state, word] ^ 0x56E8FEB86659FD93, 0x1E3779B97F4A7C15)
    while HALF[WORD[graph, SLOTS], slot & WORD[graph, SLOT_MASK]]:
        node = HALF[WORD[graph, SLOTS], slot & WORD[graph, SLOT_MASK]] - 1
        differences = 0
        for word in range(STATE_WORDS):
            differences |= WORD[state, word] ^ WORD[_state(graph, node), word]
        if not differences:
            return node
        slot += 1
    node = WORD[graph, NODE_COUNT]
    HALF[WORD[graph, SLOTS], slot & WORD[graph, SLOT_MASK]] = node + 1
    for word in range(STATE_WORDS):
        WORD[_state(graph, node), word] = WORD[state, word]
    return node


def admit(graph: int, goal: int) -> int:
    """Count the new node and queue it. Returns whether it meets the goal."""
    node = WORD[graph, NODE_COUNT]
    WORD[graph, NODE_COUNT] += 1
    distance = 1 if goal == NO_GOAL else quantity(_state(graph, node), goal)
    key = min(distance, 0xFFFFFFFF) * WORD[graph, GUIDED] << NODE_BITS | node
    heap = WORD[graph, QUEUE]
    WORD[graph, QUEUED] += 1
    place = WORD[graph, QUEUED]
    while place > 1 and WORD[heap, place >> 1] > key:
        WORD[heap, place] = WORD[heap, place >> 1]
        place >>= 1
    WORD[heap, place] = key
    return distance == 0


def _drop_first(graph: int) -> None:
    heap = WORD[graph, QUEUE]
    key = WORD[heap, WORD[graph, QUEUED]]
    WORD[graph, QUEUED] -= 1
    child = 2
    while child <= WORD[graph, QUEUED]:
        child += child < WORD[graph, QUEUED] and WORD[heap, child + 1] < WORD[heap, child]
        if key < WORD[heap, child]:
            break
        WORD[heap, child >> 1] = WORD[heap, child]
        child *= 2
    WORD[heap, child >> 1] = key


def grow(graph: int, goal: int, work: int, moves: int) -> int:
    """Expand nodes until one meets the goal, or about `work` moves are made. See protocol.py."""
    after = scratch(STATE_WORDS)
    while WORD[graph, QUEUED]:
        if work <= 0:
            return UNFINISHED
        node = WORD[WORD[graph, QUEUE], 1] & NODE
        count = 0 if winner(_state(graph, node)) else generate(_state(graph, node), moves)
        if WORD[graph, NODE_COUNT] + count > WORD[graph, MOST_NODES]:
            return FULL
        if WORD[graph, EDGE_COUNT] + count > WORD[graph, MOST_EDGES]:
            return FULL
        _drop_first(graph)
        work -= count + 1
        for index in range(count):
            if play(_state(graph, node), WORD[moves, index], after) & OVERFLOWED:
                return FULL
            child = node_of(graph, after)
            WORD[graph, EDGE_COUNT] += 1
            previous = HALF[WORD[graph, LAST_EDGES], child]
            WORD[WORD[graph, SOURCES], WORD[graph, EDGE_COUNT]] = previous << NODE_BITS | node
            HALF[WORD[graph, LAST_EDGES], child] = WORD[graph, EDGE_COUNT]
            if child == WORD[graph, NODE_COUNT]:
                WORD[WORD[graph, PARENTS], child] = WORD[moves, index] << NODE_BITS | node
                if admit(graph, goal):
                    return child
        HALF[WORD[graph, DEGREES], node] = count + 1
    return EXHAUSTED


def mark(graph: int, goal: int) -> None:
    """Mark the nodes from which some line meets the goal; without one, those from which every line ends.

    A node that is not expanded is marked, so whatever stays unmarked is so in the whole game too.
    """
    needs = WORD[graph, NEEDS]
    stack = WORD[graph, QUEUE]
    height = 0
    for node in range(WORD[graph, NODE_COUNT]):
        degree = HALF[WORD[graph, DEGREES], node]
        if goal == NO_GOAL:
            HALF[needs, node] = max(degree - 1, 0)
        else:
            HALF[needs, node] = degree and quantity(_state(graph, node), goal)
        if not HALF[needs, node]:
            WORD[stack, height] = node
            height += 1
    while height:
        height -= 1
        edge = HALF[WORD[graph, LAST_EDGES], WORD[stack, height]]
        while edge:
            source = WORD[WORD[graph, SOURCES], edge] & NODE
            edge = WORD[WORD[graph, SOURCES], edge] >> NODE_BITS
            if HALF[needs, source] == 1:
                WORD[stack, height] = source
                height += 1
            HALF[needs, source] = max(HALF[needs, source] - 1, 0)


def first_unmarked(graph: int, goal: int) -> int:
    """The first such node that meets the goal, if one is given; or -1."""
    for node in range(WORD[graph, NODE_COUNT]):
        if HALF[WORD[graph, NEEDS], node] and (goal == NO_GOAL or not quantity(_state(graph, node), goal)):
            return node
    return -1
