"""Taking moves from a list, the best first. A listed move is its score in the high half, and its code."""

from hive_solver.engines.native.kernels.machine import WORD, inline

CODE = 0xFFFFFFFF


@inline
def take_best(moves: int, index: int, count: int) -> int:
    """Brings the best of the moves from `index` on to that place, and returns its code."""
    best = WORD[moves, index]
    place = index
    for other in range(index + 1, count):
        place = other if WORD[moves, other] > best else place
        best = max(best, WORD[moves, other])
    WORD[moves, place] = WORD[moves, index]
    WORD[moves, index] = best
    return best & CODE
