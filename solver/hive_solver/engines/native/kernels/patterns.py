"""The table of the placement search. A pattern says that a side wins, though the other is to move, if it
has just these sites and those of a zone are free. All other sites may be the other side's.

A bucket is a lock, a 32-bit label for each slot, and from FIRST_PATTERN on each slot's sites and zone.
A label holds the turns, the side, some bits of the hash, and the logarithm of the work that it saves.
"""

from hive_solver.engines.native.kernels.machine import HALF, WORD, exchange, inline, mix, publish
from hive_solver.engines.native.kernels.protocol import BUCKETS, STORES_LEFT, TABLE

SLOTS = 12
FIRST_PATTERN = 8
TURN_BITS = 255
NAME_BITS = 0x3FFFF00
WORK_SHIFT = 26
CROWDED_SLOT = 4


def bucket_bytes() -> int:
    return 8 * (FIRST_PATTERN + 2 * SLOTS)


@inline
def pattern_hash(side: int, sites: int) -> int:
    return mix(sites + side, 0x1E3779B97F4A7C15 * (2 * side + 1))


@inline
def pattern_bucket(job: int, side: int, sites: int) -> int:
    return WORD[job, TABLE] + (pattern_hash(side, sites) & WORD[job, BUCKETS] - 1) * bucket_bytes()


@inline
def _name(side: int, sites: int) -> int:
    return (pattern_hash(side, sites) >> 48 << 2 | side) << 8


@inline
def find_patterns(job: int, side: int, sites: int, free: int, found: int) -> int:
    """Writes the zone and the turns of each pattern whose zone is free, and returns their number."""
    bucket = pattern_bucket(job, side, sites)
    name = _name(side, sites)
    named = 0
    for slot in range(SLOTS):
        named |= HALF[bucket + 8, slot] & NAME_BITS == name
    if not named or exchange(bucket, 1):
        return 0
    count = 0
    for slot in range(SLOTS):
        label = HALF[bucket + 8, slot]
        pattern = bucket + 8 * (FIRST_PATTERN + 2 * slot)
        if label and label & NAME_BITS == name and WORD[pattern, 0] == sites and not WORD[pattern, 1] & ~free:
            WORD[found, 2 * count] = WORD[pattern, 1]
            WORD[found, 2 * count + 1] = label & TURN_BITS
            count += 1
    publish(bucket, 0)
    return count


def keep_pattern(job: int, side: int, sites: int, zone: int, turns: int, work: int) -> None:
    """In place of the one that saves the least work. `work` is a logarithm, at least 1."""
    bucket = pattern_bucket(job, side, sites)
    if exchange(bucket, 1):
        return
    least = 0
    for slot in range(SLOTS):
        least = slot if HALF[bucket + 8, slot] < HALF[bucket + 8, least] else least
    WORD[job, STORES_LEFT] -= least >= CROWDED_SLOT or HALF[bucket + 8, least] != 0
    HALF[bucket + 8, least] = work << WORK_SHIFT | _name(side, sites) | turns
    WORD[bucket, FIRST_PATTERN + 2 * least] = sites
    WORD[bucket, FIRST_PATTERN + 2 * least + 1] = zone
    publish(bucket, 0)


def carry_over(job: int, old: int, buckets: int) -> None:
    """Copies an outgrown table into the job's."""
    for index in range(buckets):
        bucket = old + index * bucket_bytes()
        for slot in range(SLOTS):
            label = HALF[bucket + 8, slot]
            pattern = bucket + 8 * (FIRST_PATTERN + 2 * slot)
            if label:
                work = label >> WORK_SHIFT
                keep_pattern(job, label >> 8 & 3, WORD[pattern, 0], WORD[pattern, 1], label & TURN_BITS, work)
