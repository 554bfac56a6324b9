"""Virtual connections (Anshelevich's H-search), for games of crossing (see lemmas/crossing.py).

The nodes are the free sites, a player's groups (each named by its lowest site), and the player's two sides.
A connection is given by its carrier: the free sites that it needs. A full one joins two nodes though the
other player moves first, and a semi one if its owner does. Lists are short, so some are missed.

The room holds for each node the set of those that it has full connections to, then a record for each
pair of nodes, then a queue of the full connections that are still to be combined with others.
"""

from hive_solver.engines.native.kernels.machine import (
    WORD,
    beside,
    inline,
    lowest,
    outline,
    population,
    scratch,
    side_sites,
)

NEAR = 62
FAR = 63
# A record has two lists, each its length and then its carriers.
MOST_FULL = 5
SEMIS = 48
MOST_SEMI = 9
RECORD_BYTES = 128
QUEUED = 64
FIRST_RECORD = 1024
FIRST_QUEUED = 525312
MOST_QUEUED = 8192


def room_bytes() -> int:
    return FIRST_QUEUED + 16 * MOST_QUEUED


@outline
def connect_sides(room: int, player: int, own: int, free: int) -> int:
    """The record of the player's two sides."""
    _begin(room, player, own, free)
    sides = _record(room, NEAR, FAR)
    index = 0
    while index < WORD[room, QUEUED] and not WORD[sides, 0]:
        one = WORD[room + FIRST_QUEUED, 2 * index] >> 6
        other = WORD[room + FIRST_QUEUED, 2 * index] & 63
        carrier = WORD[room + FIRST_QUEUED, 2 * index + 1]
        index += 1
        if _is_listed(_record(room, one, other), carrier):
            _extend(room, free, one, other, carrier)
            _extend(room, free, other, one, carrier)
    return sides


@inline
def _record(room: int, one: int, other: int) -> int:
    return room + FIRST_RECORD + RECORD_BYTES * (64 * min(one, other) + max(one, other))


@inline
def _group(player: int, seeds: int, own: int) -> int:
    group = 0
    fringe = seeds & own
    while fringe:
        group |= fringe
        fringe = beside(player, fringe) & own & ~group
    return group


@inline
def _begin(room: int, player: int, own: int, free: int) -> None:
    """Neighbours are connected, and need no carrier."""
    neighbours = scratch(64)
    nodes = free | 3 << NEAR
    for end in range(2):
        group = _group(player, side_sites(player, end), own)
        WORD[neighbours, NEAR + end] = side_sites(player, end) | beside(player, group)
        own &= ~group
    rest = own | free
    while rest:
        group = rest & -rest if rest & -rest & free else _group(player, rest & -rest, own)
        WORD[neighbours, lowest(rest)] = beside(player, group)
        nodes |= rest & -rest
        rest &= ~group
    WORD[room, QUEUED] = 0
    rest = nodes
    while rest:
        node = lowest(rest)
        WORD[room, node] = 0
        rest &= rest - 1
        others = rest
        while others:
            WORD[_record(room, node, lowest(others)), 0] = 0
            WORD[_record(room, node, lowest(others)) + SEMIS, 0] = 0
            others &= others - 1
    while nodes:
        others = WORD[neighbours, lowest(nodes)] & free & ~(nodes & -nodes)
        while others:
            _add_full(room, lowest(nodes), lowest(others), 0)
            others &= others - 1
        nodes &= nodes - 1


@outline
def _extend(room: int, free: int, start: int, middle: int, carrier: int) -> None:
    """The AND rule: two full connections that share a node and no site. A free middle must be taken first."""
    key = 1 << middle & free
    ends = WORD[room, middle] & ~(carrier | 1 << start) if middle < NEAR else 0
    while ends:
        onward = _record(room, middle, lowest(ends))
        for index in range(1, WORD[onward, 0] + 1):
            if WORD[onward, index] & (carrier | 1 << start):
                continue
            if key:
                _add_semi(room, start, lowest(ends), carrier | key | WORD[onward, index])
            else:
                _add_full(room, start, lowest(ends), carrier | WORD[onward, index])
        ends &= ends - 1


@inline
def _add_semi(room: int, one: int, other: int, carrier: int) -> None:
    """The OR rule: semi connections that no one move can stop all together make a full one."""
    fulls = _record(room, one, other)
    semis = fulls + SEMIS
    if _has_subset(fulls, carrier) or _has_subset(semis, carrier):
        return
    common = carrier
    joined = carrier
    for index in range(1, WORD[semis, 0] + 1):
        if common & ~WORD[semis, index]:
            common &= WORD[semis, index]
            joined |= WORD[semis, index]
    _insert(semis, MOST_SEMI, carrier)
    if not common:
        _add_full(room, one, other, joined)


@outline
def _add_full(room: int, one: int, other: int, carrier: int) -> None:
    fulls = _record(room, one, other)
    if _has_subset(fulls, carrier) or WORD[room, QUEUED] == MOST_QUEUED:
        return
    _insert(fulls, MOST_FULL, carrier)
    WORD[room, one] |= 1 << other
    WORD[room, other] |= 1 << one
    WORD[room + FIRST_QUEUED, 2 * WORD[room, QUEUED]] = one << 6 | other
    WORD[room + FIRST_QUEUED, 2 * WORD[room, QUEUED] + 1] = carrier
    WORD[room, QUEUED] += 1


@inline
def _is_listed(carriers: int, carrier: int) -> int:
    found = False
    for index in range(1, WORD[carriers, 0] + 1):
        found |= WORD[carriers, index] == carrier
    return found


@inline
def _has_subset(carriers: int, carrier: int) -> int:
    index = WORD[carriers, 0]
    while index and WORD[carriers, index] & ~carrier:
        index -= 1
    return index


@outline
def _insert(carriers: int, most: int, carrier: int) -> None:
    """The list is kept in order of size. It loses the new carrier's supersets, and then its largest."""
    kept = 0
    for index in range(1, WORD[carriers, 0] + 1):
        WORD[carriers, kept + 1] = WORD[carriers, index]
        kept += carrier & ~WORD[carriers, index] != 0
    WORD[carriers, 0] = min(kept + 1, most)
    while kept and population(WORD[carriers, kept]) > population(carrier):
        if kept < most:
            WORD[carriers, kept + 1] = WORD[carriers, kept]
        kept -= 1
    if kept < most:
        WORD[carriers, kept + 1] = carrier
