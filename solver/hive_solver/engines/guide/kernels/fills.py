"""Advice for games that any full board decides: random fills, and rapid action value estimation (RAVE).

The order of the moves does not matter there, so one fill says something of every free site. A node's RANK
holds that tally: in its low half the fills in which its mover got its site, in its high half those won.
"""

from hive_solver.engines.guide.kernels.playouts import random_word
from hive_solver.engines.guide.kernels.protocol import (
    CHANCE_SUMS,
    COUNT,
    LAST_FILL,
    ONE,
    RANK,
    SCORES,
    TOTAL,
    VISITS,
)
from hive_solver.engines.guide.kernels.records import record_at, state_in
from hive_solver.engines.native.kernels.machine import (
    WORD,
    all_sites,
    inline,
    mover,
    outline,
    population,
    sites_of,
    wins_with,
)

VISITS_TO_EXPAND = 16
FIRST_TALLY = 8
"""The fills that the network's score counts as."""
FULL_TALLY = 0x40000000
EVEN_TRUST = 500
"""After about so many visits a turn's own results weigh as much as its tally."""


@outline
def fill(job: int, state: int) -> None:
    """Sets LAST_FILL, as if the players took all the free sites in turn, at random."""
    free = all_sites() & ~(sites_of(state, 0) | sites_of(state, 1))
    share = random_word(job) & free
    while population(share) != (population(free) + 1 - mover(state)) // 2:
        share = random_word(job) & free
    WORD[job, LAST_FILL] = sites_of(state, 0) | share


@inline
def score_by_fill(job: int, state: int, values: int) -> None:
    fill(job, state)
    winner = 1 - wins_with(0, WORD[job, LAST_FILL])
    WORD[values, winner] = ONE
    WORD[values, 1 - winner] = -ONE
    WORD[job, CHANCE_SUMS + winner] += ONE


@inline
def begin_tallies(children: int, player: int) -> None:
    for index in range(WORD[children, COUNT]):
        child = record_at(children, index)
        chance = max(0, min(2 * ONE, ONE + WORD[child, SCORES + player]))
        WORD[child, RANK] = FIRST_TALLY * chance // (2 * ONE) << 32 | FIRST_TALLY


@inline
def add_to_tallies(job: int, children: int, player: int, won: int) -> None:
    others = WORD[job, LAST_FILL] if player else ~WORD[job, LAST_FILL]
    for index in range(WORD[children, COUNT]):
        child = record_at(children, index)
        is_left_out = sites_of(state_in(child), player) & others | WORD[child, RANK] & FULL_TALLY
        WORD[child, RANK] += 0 if is_left_out else won << 32 | 1


@inline
def blended_worth(child: int) -> int:
    """The mean of the turn's own results and of its tally, on the scale of a score."""
    fills = WORD[child, RANK] & 0xFFFFFFFF
    tallied = 2 * ONE * (WORD[child, RANK] >> 32) // fills - ONE
    weight = fills * EVEN_TRUST // (fills + EVEN_TRUST)
    return (WORD[child, TOTAL] + weight * tallied) // (WORD[child, VISITS] + weight)
