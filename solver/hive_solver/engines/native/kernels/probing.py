"""The search's look into tables of endings."""

from hive_solver.engines.native.kernels.index_format import OPEN, VALUES
from hive_solver.engines.native.kernels.machine import BYTE, WORD, mover, outline
from hive_solver.engines.native.kernels.protocol import LOSES, UNDECIDED
from hive_solver.engines.native.kernels.ranking import index_covering, place_of


@outline
def probe(indexes: int, state: int, attacker: int, turns: int) -> int:
    """WINS or LOSES for an unfinished game, or UNDECIDED if no table holds it."""
    index = index_covering(indexes, state)
    if not index:
        return UNDECIDED
    value = BYTE[WORD[index, VALUES], place_of(index, state)]
    return LOSES if value == OPEN or mover(state) ^ value & 1 != attacker else value // 2 < turns
