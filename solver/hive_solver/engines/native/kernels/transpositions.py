"""The transposition table. An entry holds its whole state, so a collision can only cost time.

An entry is one word of findings and then the packed state; a state that does not fit is not kept. A bucket
has two: the deeper one met, and the latest. Threads lock a bucket by its first word, and one that finds it
locked goes without.
"""

from hive_solver.engines.native.kernels.machine import (
    ENTRY_WORDS,
    PACKED_WORDS,
    STATE_WORDS,
    WORD,
    exchange,
    inline,
    lowest,
    mix,
    outline,
    pack,
    peek,
    prefetch,
    publish,
    scratch,
)
from hive_solver.engines.native.kernels.protocol import ATTACKER, BUCKETS, BUSY, MIRRORS, STORES_LEFT, TABLE

LOCKED = 0x7FFFFFFFFFFFFFFF
NEVER = 255
PROBES = 4


@inline
def entry_bytes() -> int:
    return 8 * ENTRY_WORDS


def bucket_bytes() -> int:
    return 2 * entry_bytes()


@inline
def findings(attacker: int, wins_in: int, safe_for: int, move: int) -> int:
    return move << 24 | (attacker + 1) << 16 | safe_for << 8 | wins_in


@inline
def wins_in_of(found: int) -> int:
    return found & 255


@inline
def safe_for_of(found: int) -> int:
    return found >> 8 & 255


@inline
def move_of(found: int) -> int:
    return found >> 24


@inline
def depth_of(found: int) -> int:
    return max(safe_for_of(found), 0 if wins_in_of(found) == NEVER else wins_in_of(found))


@inline
def hash_of_words(words: int, count: int) -> int:
    total = 0
    for index in range(count):
        total += mix(WORD[words, index], 0x1E3779B97F4A7C15 * (2 * index + 1))
    return mix(total, 0x56E8FEB86659FD93)


@inline
def hash_of(state: int) -> int:
    packed = scratch(PACKED_WORDS)
    pack(state, packed)
    return hash_of_words(packed, PACKED_WORDS)


@inline
def bucket_of(job: int, hashed: int) -> int:
    return WORD[job, TABLE] + (hashed & WORD[job, BUCKETS] - 1) * 2 * entry_bytes()


@inline
def warm(bucket: int) -> None:
    for line in range(2 * entry_bytes() // 64):
        prefetch(bucket + 64 * line)


@inline
def _differs(entry: int, packed: int) -> int:
    """0 if the entry holds this state."""
    differs = 0
    for index in range(PACKED_WORDS):
        differs |= WORD[entry, index + 1] ^ WORD[packed, index]
    return differs


@inline
def _holds(entry: int, found: int, packed: int, attacker: int) -> int:
    return (found >> 16 & 255 ^ attacker + 1) | _differs(entry, packed) == 0


@inline
def roomy_bucket(job: int, state: int) -> int:
    """The first of a few buckets that holds the state or has room; else its own.

    For a search in which a lost entry is dear. It reads without the lock, since any bucket is a safe answer.
    """
    packed = scratch(PACKED_WORDS)
    pack(state, packed)
    hashed = hash_of_words(packed, PACKED_WORDS)
    for step in range(PROBES):
        bucket = bucket_of(job, hashed + step)
        second = bucket + entry_bytes()
        if not _differs(bucket, packed) or not peek(second) or not _differs(second, packed):
            return bucket
    return bucket_of(job, hashed)


@inline
def look_up(job: int, bucket: int, state: int) -> int:
    """What is known of the state, or 0."""
    packed = scratch(PACKED_WORDS)
    if pack(state, packed):
        return 0
    first = exchange(bucket, LOCKED) if WORD[job, BUSY] else WORD[bucket, 0]
    if first == LOCKED:
        return 0
    second = bucket + entry_bytes()
    found = 0
    if _holds(bucket, first, packed, WORD[job, ATTACKER]):
        found = first
    elif _holds(second, WORD[second, 0], packed, WORD[job, ATTACKER]):
        found = WORD[second, 0]
    if WORD[job, BUSY]:
        publish(bucket, first)
    return found


@outline
def look_up_mirrors(job: int, state: int, turns: int) -> int:
    """What is known of a mirror image of the state, if that settles the question; or 0."""
    image = scratch(STATE_WORDS)
    for mirror in range(WORD[WORD[job, MIRRORS], 0]):
        places = WORD[job, MIRRORS] + 8 * (1 + 64 * STATE_WORDS * mirror)
        for index in range(STATE_WORDS):
            WORD[image, index] = 0
        for index in range(STATE_WORDS):
            rest = WORD[state, index]
            while rest:
                place = WORD[places, 64 * index + lowest(rest)]
                WORD[image, place >> 6] |= 1 << (place & 63)
                rest &= rest - 1
        found = look_up(job, bucket_of(job, hash_of(image)), image)
        if found and (wins_in_of(found) <= turns or safe_for_of(found) >= turns):
            return found
    return 0


@inline
def record(job: int, bucket: int, state: int, found: int) -> None:
    packed = scratch(PACKED_WORDS)
    if not pack(state, packed):
        _store(job, bucket, packed, found)


@inline
def _store(job: int, bucket: int, packed: int, found: int) -> None:
    first = exchange(bucket, LOCKED) if WORD[job, BUSY] else WORD[bucket, 0]
    if first == LOCKED:
        return
    WORD[job, STORES_LEFT] -= 1
    entry = bucket
    if depth_of(found) >= depth_of(first) or _holds(bucket, first, packed, (found >> 16 & 255) - 1):
        first = found
    else:
        entry = bucket + entry_bytes()
        WORD[entry, 0] = found
    for index in range(PACKED_WORDS):
        WORD[entry, index + 1] = WORD[packed, index]
    publish(bucket, first)


def carry_over(job: int, old: int, buckets: int) -> None:
    """Copies an outgrown table into the job's."""
    for index in range(2 * buckets):
        entry = old + index * entry_bytes()
        if WORD[entry, 0]:
            _store(job, bucket_of(job, hash_of_words(entry + 8, PACKED_WORDS)), entry + 8, WORD[entry, 0])
