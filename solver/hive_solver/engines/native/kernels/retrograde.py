"""Retrograde analysis: the graph of all positions that can be reached, then distances back from its wins.

An edge is twice the node that it leads to, plus one if the move ends the turn.
"""

from hive_solver.engines.native.kernels.machine import (
    BYTE,
    HALF,
    KEY_WORDS,
    MOST_MOVES,
    PLAYERS,
    STATE_WORDS,
    WORD,
    are_allies,
    can_win,
    generate,
    has_won,
    inline,
    is_out,
    mix,
    mover,
    pack_key,
    peek,
    play,
    prefetch,
    scratch,
    settle,
    unpack_key,
    winner,
)
from hive_solver.engines.native.kernels.protocol import (
    BEYOND,
    CROWDED,
    EDGES,
    ENDED,
    EXPANDED,
    FIRST_EDGES,
    FIRST_NODE,
    INDEX,
    INDEX_MASK,
    KEYS,
    MISFITS,
    MOVERS,
    NO_WIN,
    NODES,
    OUT_PLAYERS,
    OVERFLOWED,
    OVERFLOWS,
    PAUSED,
    SETTLED_FOR,
    STOP,
    WINNER,
    WINS_AT_ONCE,
    WON_BY,
)


@inline
def _key_of(graph: int, node: int) -> int:
    return WORD[graph, KEYS] + 8 * KEY_WORDS * node


@inline
def _home(graph: int, key: int) -> int:
    hashed = 0
    for index in range(KEY_WORDS):
        hashed = mix(hashed ^ WORD[key, index], 0x1E3779B97F4A7C15)
    return mix(hashed, 0x56E8FEB86659FD93) & WORD[graph, INDEX_MASK]


@inline
def _slot_of(graph: int, key: int) -> int:
    """The slot of the index that holds the key's node, or else the empty one where it belongs."""
    slot = _home(graph, key)
    while HALF[WORD[graph, INDEX], slot]:
        differs = 0
        for index in range(KEY_WORDS):
            differs |= WORD[_key_of(graph, HALF[WORD[graph, INDEX], slot]), index] ^ WORD[key, index]
        if not differs:
            break
        slot = slot + 1 & WORD[graph, INDEX_MASK]
    return slot


def _node_of(graph: int, key: int) -> int:
    slot = _slot_of(graph, key)
    if not HALF[WORD[graph, INDEX], slot]:
        HALF[WORD[graph, INDEX], slot] = WORD[graph, NODES]
        for index in range(KEY_WORDS):
            WORD[_key_of(graph, WORD[graph, NODES]), index] = WORD[key, index]
        WORD[graph, NODES] += 1
    return HALF[WORD[graph, INDEX], slot]


@inline
def _class_of(graph: int, state: int, result: int, key: int) -> int:
    """The node that stands for the state; or FIRST_NODE, with its key written, if it needs its own."""
    if result & OVERFLOWED:
        WORD[graph, OVERFLOWS] = 1
        return BEYOND
    if result & WINNER:
        winners = 0
        for player in range(PLAYERS):
            winners |= has_won(result, player) << player
        return WON_BY + winners
    if can_win(state) and not is_out(state, mover(state)):
        return WINS_AT_ONCE + mover(state)
    misfit = pack_key(state, key)
    if misfit:
        BYTE[WORD[graph, MISFITS], misfit - 1] = 1
        return BEYOND
    return FIRST_NODE


@inline
def _is_crowded(graph: int) -> int:
    return 4 * (WORD[graph, NODES] + MOST_MOVES) > 3 * WORD[graph, INDEX_MASK]


def find(graph: int, state: int, adds: int) -> int:
    key = scratch(KEY_WORDS)
    node = _class_of(graph, state, winner(state), key)
    if node < FIRST_NODE:
        return node
    return _node_of(graph, key) if adds else max(BEYOND, HALF[WORD[graph, INDEX], _slot_of(graph, key)])


def reindex(graph: int, first: int, stop: int) -> None:
    for node in range(first, stop):
        prefetch(WORD[graph, INDEX] + 4 * _home(graph, _key_of(graph, min(node + 16, stop - 1))))
        slot = _home(graph, _key_of(graph, node))
        while HALF[WORD[graph, INDEX], slot]:
            slot = slot + 1 & WORD[graph, INDEX_MASK]
        HALF[WORD[graph, INDEX], slot] = node


def place(graph: int, written: int, pieces: int, taken: int, sites: int, lowest: int) -> int:
    """Adds every way to put the remaining pieces on free sites.

    A piece is two words: its variable's first word in a state (0 ends the list), and whether
    the next piece is of the same variable.
    """
    word = WORD[pieces, 0]
    if not word:
        return _meet(graph, written)
    if peek(graph + 8 * STOP):
        return PAUSED
    for site in range(lowest, sites):
        if not BYTE[taken, site]:
            BYTE[taken, site] = 1
            WORD[written, word + site // 64] ^= 1 << site % 64
            stopped = place(graph, written, pieces + 16, taken, sites, site + 1 if WORD[pieces, 1] else 0)
            WORD[written, word + site // 64] ^= 1 << site % 64
            BYTE[taken, site] = 0
            if stopped:
                return stopped
    return 0


def _meet(graph: int, written: int) -> int:
    state = scratch(STATE_WORDS)
    if _is_crowded(graph):
        return CROWDED
    if settle(written, state):
        find(graph, state, True)
    return 0


def expand(graph: int, most_nodes: int, most_edges: int, moves: int) -> int:
    """Lists the edges of the next nodes, until one of the two counts is reached."""
    state = scratch(STATE_WORDS)
    node = WORD[graph, EXPANDED]
    while node < min(most_nodes, WORD[graph, NODES]) and HALF[WORD[graph, FIRST_EDGES], node] < most_edges:
        if _is_crowded(graph):
            return CROWDED
        unpack_key(_key_of(graph, node), state)
        BYTE[WORD[graph, MOVERS], node] = mover(state)
        for player in range(PLAYERS):
            BYTE[WORD[graph, OUT_PLAYERS], node] |= is_out(state, player) << player
        HALF[WORD[graph, FIRST_EDGES], node + 1] = _list_edges(
            graph, state, HALF[WORD[graph, FIRST_EDGES], node], moves
        )
        node += 1
        WORD[graph, EXPANDED] = node
    return 0


@inline
def _has_edge(graph: int, first: int, stop: int, target: int) -> int:
    found = False
    for edge in range(first, stop):
        found |= HALF[WORD[graph, EDGES], edge] == target
    return found


def _list_edges(graph: int, state: int, edge: int, moves: int) -> int:
    """In three passes, so that the two reads from far memory are each under way for all moves at once."""
    after = scratch(STATE_WORDS)
    count = generate(state, moves)
    keys = moves + 8 * count
    kept = 0
    first = edge
    for index in range(count):
        result = play(state, WORD[moves, index], after)
        key = keys + 8 * KEY_WORDS * kept
        target = 2 * _class_of(graph, after, result, key) + (result & ENDED != 0)
        if target >= 2 * FIRST_NODE:
            prefetch(WORD[graph, INDEX] + 4 * _home(graph, key))
            WORD[moves, kept] = target & 1
            kept += 1
        elif not _has_edge(graph, first, edge, target):
            HALF[WORD[graph, EDGES], edge] = target
            edge += 1
    for index in range(kept):
        prefetch(_key_of(graph, HALF[WORD[graph, INDEX], _home(graph, keys + 8 * KEY_WORDS * index)]))
    for index in range(kept):
        HALF[WORD[graph, EDGES], edge + index] = (
            2 * _node_of(graph, keys + 8 * KEY_WORDS * index) + WORD[moves, index]
        )
    return edge + kept


def sweep(
    graph: int, distances: int, attacker: int, turns: int, attacking: int, first: int, stop: int
) -> int:
    """Marks the nodes of one side that the attacker wins in `turns`, and returns how many."""
    marked = 0
    for step in range(stop - first):
        node = stop - 1 - step  # backward, since moves mostly lead to later nodes
        settled = BYTE[WORD[graph, SETTLED_FOR], node]
        if BYTE[distances, node] != NO_WIN or (settled and not are_allies(settled - 1, attacker)):
            continue
        if (
            are_allies(BYTE[WORD[graph, MOVERS], node], attacker) != attacking
            or BYTE[WORD[graph, OUT_PLAYERS], node] >> attacker & 1
        ):
            continue
        edge = HALF[WORD[graph, FIRST_EDGES], node]
        end = HALF[WORD[graph, FIRST_EDGES], node + 1]
        wins = not attacking and edge < end
        while edge < end and wins != attacking:
            target = HALF[WORD[graph, EDGES], edge]
            wins = BYTE[distances, target >> 1] + (target & attacking) <= turns
            edge += 1
        if wins:
            BYTE[distances, node] = turns
            marked += 1
    return marked


def note_wins(graph: int, distances: int, attacker: int) -> None:
    for node in range(FIRST_NODE, WORD[graph, NODES]):
        settled = WORD[graph, SETTLED_FOR]
        BYTE[settled, node] = BYTE[settled, node] if BYTE[distances, node] == NO_WIN else attacker + 1


def mark_doubts(distances: int, hopes: int, nodes: int) -> None:
    """Overwrite `hopes` with a flag on each node whose distance the unexplored states could change."""
    for node in range(nodes):
        BYTE[hopes, node] = BYTE[hopes, node] != BYTE[distances, node]
