"""Win in N in a Maker-Breaker game (see lemmas/placement.py), by a search with must-play zones.

Each result comes with a zone: the free sites that it depends on. A move outside the zone of one of the
other side's threats loses to that same threat, and so needs no search.

A side is twice the attacker, plus 1 for the Breaker. The turns of a result are the Maker's: those that
the Maker needs, or those for which the Breaker holds out, which is NEVER if that is for good.
"""

from hive_solver.engines.native.kernels.connections import SEMIS, connect_sides
from hive_solver.engines.native.kernels.machine import (
    WORD,
    all_sites,
    has_crossings,
    has_won,
    inline,
    lowest,
    mix,
    mover,
    outline,
    peek,
    population,
    prefetch,
    publish,
    scratch,
    sites_of,
    winner,
    wins_with,
)
from hive_solver.engines.native.kernels.patterns import find_patterns, keep_pattern, pattern_bucket
from hive_solver.engines.native.kernels.protocol import (
    ATTACKER,
    BOTH_CAN_WIN,
    BUSY,
    BUSY_SLOTS,
    CONNECTIONS,
    CROWDED,
    FAILS,
    PAUSED,
    STOP,
    STORES_LEFT,
    TOO_DEEP,
    WORK_LEFT,
)

NEVER = 255
MOVER_WINS = 256
"""Added to the turns of a result."""
MOST_FILLS = 4096
FILLS = 64


def place(job: int, state: int, turns: int, room: int) -> int:
    """The turns within which the attacker wins, or FAILS."""
    attacker = WORD[job, ATTACKER]
    if winner(state):
        return 0 if has_won(winner(state), attacker) else FAILS
    if not turns or _has_reached(2 * attacker + 1, sites_of(state, 1 - attacker)):
        return FAILS
    WORD[job, CONNECTIONS] = room
    side = 2 * attacker + (mover(state) != attacker)
    own = sites_of(state, mover(state))
    result = _place(job, side, own, sites_of(state, 1 - mover(state)), turns, scratch(1), 0)
    if result < 0:
        return result
    return result % MOVER_WINS if (result >= MOVER_WINS) != side & 1 else FAILS


@inline
def _has_reached(side: int, sites: int) -> int:
    """The Breaker has once the Maker could not win with all the other sites."""
    return wins_with(side >> 1, all_sites() & ~sites if side & 1 else sites) ^ side & 1


@inline
def _known_wins(job: int, side: int, sites: int, free: int, site: int, turns: int, found: int) -> int:
    """Writes the zone and the turns of each known way to win by taking the site; returns their number."""
    is_maker = not side & 1
    count = 1
    if _has_reached(side, sites | site):
        WORD[found, 0] = 0
        WORD[found, 1] = 0 if is_maker else NEVER
        if is_maker and wins_with(1 - (side >> 1), all_sites() & ~(sites | site)):
            WORD[job, BOTH_CAN_WIN] = 1
    else:
        count = find_patterns(job, side, sites | site, free & ~site, found)
    kept = 0
    for index in range(count):
        lasts = WORD[found, 2 * index + 1] + is_maker
        WORD[found, 2 * kept] = WORD[found, 2 * index] | site
        WORD[found, 2 * kept + 1] = lasts
        kept += lasts <= turns if is_maker else lasts >= turns
    return kept


@inline
def _smallest_known_win(job: int, side: int, own: int, free: int, turns: int, zone: int) -> int:
    """Its result, or 0."""
    found = scratch(24)
    result = 0
    rest = free
    while rest:
        for index in range(_known_wins(job, side, own, free, rest & -rest, turns, found)):
            if not result or population(WORD[found, 2 * index]) < population(WORD[zone, 0]):
                WORD[zone, 0] = WORD[found, 2 * index]
                result = MOVER_WINS + WORD[found, 2 * index + 1]
        rest &= rest - 1
    return result


@outline
def _place(job: int, side: int, own: int, other: int, turns: int, zone: int, ply: int) -> int:
    """The result for the side to move, or minus the reason to stop. Writes the result's zone."""
    WORD[job, WORK_LEFT] -= 1
    work_before = WORD[job, WORK_LEFT]
    if work_before < 0 or peek(job + 8 * STOP):
        return -PAUSED
    if WORD[job, BOTH_CAN_WIN]:
        return -TOO_DEEP
    if WORD[job, STORES_LEFT] < 0:
        return -CROWDED
    free = all_sites() & ~(own | other)
    rest = free
    while rest:
        prefetch(pattern_bucket(job, side, own | rest & -rest))
        prefetch(pattern_bucket(job, side ^ 1, other | rest & -rest))
        rest &= rest - 1
    result = _smallest_known_win(job, side, own, free, turns, zone)
    left = turns - (not side & 1)
    if result or not left:
        WORD[zone, 0] = WORD[zone, 0] if result else free
        return result if result else 1

    # Each threat that is listed takes at least one site out of `must_play`.
    threats = scratch(130)
    found = scratch(24)
    count = 0
    must_play = free
    rest = free
    while rest and must_play:
        for index in range(_known_wins(job, side ^ 1, other, free, rest & -rest, left, found)):
            WORD[threats, 2 * count] = WORD[found, 2 * index]
            WORD[threats, 2 * count + 1] = WORD[found, 2 * index + 1]
            count += must_play & ~WORD[found, 2 * index] != 0
            must_play &= WORD[found, 2 * index]
        rest &= rest - 1
    # A connection's turns are only roughly known, so they seldom help where the turns are short.
    if has_crossings() and must_play and 2 * turns + 1 >= population(free):
        sides = connect_sides(WORD[job, CONNECTIONS], side >> 1 ^ ~side & 1, other, free)
        if WORD[sides, 0]:
            WORD[zone, 0] = WORD[sides, 1]
            result = population(WORD[sides, 1]) // 2 if side & 1 else NEVER
            keep_pattern(job, side ^ 1, other, WORD[zone, 0], result, 1)
            return result
        for index in range(1, WORD[sides + SEMIS, 0] + 1):
            carrier = WORD[sides + SEMIS, index]
            WORD[threats, 2 * count] = carrier
            WORD[threats, 2 * count + 1] = (population(carrier) + 1) // 2 if side & 1 else NEVER
            if must_play & ~carrier and (not side & 1 or WORD[threats, 2 * count + 1] <= left):
                count += 1
                must_play &= carrier
    scores = scratch(64)
    if must_play & must_play - 1:
        _score_sites(side, own, free, must_play, scores, ply)
    is_eldest = True
    while must_play:
        site = _best_site(job, own, other, must_play, scores, is_eldest)
        is_eldest = False
        note = _busy_note(job, own | site, other)
        if WORD[job, BUSY]:
            publish(note, own | site)
        result = _place(job, side ^ 1, other, own | site, left, zone, ply + 1)
        if WORD[job, BUSY]:
            publish(note, 0)
        if result < 0:
            return result
        if result < MOVER_WINS:
            WORD[zone, 0] |= site
            return MOVER_WINS + result + (not side & 1)
        WORD[threats, 2 * count] = WORD[zone, 0]
        WORD[threats, 2 * count + 1] = result - MOVER_WINS
        count += 1
        must_play &= WORD[zone, 0]
    result = _join_threats(side, threats, count, zone)
    work = 1
    while work_before - WORD[job, WORK_LEFT] >> work - 1:
        work += 1
    keep_pattern(job, side ^ 1, other, WORD[zone, 0], result, work)
    return result


@inline
def _join_threats(side: int, threats: int, count: int, zone: int) -> int:
    """No site is in all their zones. Joins those that this needs, and returns the turns of the loss."""
    WORD[zone, 0] = 0
    turns = 0 if side & 1 else NEVER
    common = -1
    for index in range(count):
        without = common
        for later in range(index + 1, count):
            without &= WORD[threats, 2 * later]
        if without:
            common &= WORD[threats, 2 * index]
            WORD[zone, 0] |= WORD[threats, 2 * index]
            lasts = WORD[threats, 2 * index + 1]
            turns = max(turns, lasts) if side & 1 else min(turns, lasts + 1)
    return turns


@outline
def _score_sites(side: int, own: int, free: int, wanted: int, scores: int, ply: int) -> None:
    """Share the free sites out at random, each way round: a site scores where its owner wins both times."""
    deciders = scratch(MOST_FILLS)
    count = 0
    seed = mix(own + 1, 0x56E8FEB86659FD93) ^ free
    for _ in range(max(FILLS, MOST_FILLS >> ply // 2)):
        seed += 0x1E3779B97F4A7C15
        half = mix(seed, seed ^ 0x67037ED1A0B428DB) & free
        wins = _has_reached(side, own | half)
        WORD[deciders, count] = half if wins else ~half
        count += wins != _has_reached(side, own | free & ~half)
    while wanted:
        total = 0
        for index in range(count):
            total += WORD[deciders, index] >> lowest(wanted) & 1
        WORD[scores, lowest(wanted)] = total
        wanted &= wanted - 1


@inline
def _busy_note(job: int, own: int, other: int) -> int:
    return WORD[job, BUSY] + 8 * (mix(own + 3 * other, 0x56E8FEB86659FD93) >> 40 & BUSY_SLOTS - 1)


@inline
def _best_site(job: int, own: int, other: int, sites: int, scores: int, is_eldest: int) -> int:
    """After the first, threads defer sites that another thread is searching (ABDADA)."""
    if not sites & sites - 1:
        return sites
    best = 0
    most = -1
    while sites:
        site = sites & -sites
        is_taken = (
            not is_eldest and WORD[job, BUSY] and peek(_busy_note(job, own | site, other)) == own | site
        )
        score = WORD[scores, lowest(site)] + MOST_FILLS * (not is_taken)
        best = site if score > most else best
        most = max(most, score)
        sites ^= site
    return best
