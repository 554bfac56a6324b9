"""A state in few bits, as the transposition table keeps it. No two states that fit are packed alike."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache, reduce

from hive_model.core import limits
from hive_model.core.interpreter import Interpreter
from hive_model.core.ir import Sort
from hive_model.core.rules import MOVER, Rules
from hive_solver.engines.native.assembly import Function
from hive_solver.engines.native.layout import StateLayout

_LEAST_COUNT_BITS = limits.WRITTEN_COUNT.bit_length() + 1
_MOST_COUNT_BITS = limits.COUNTER.bit_length() + 1


class Packing:
    """Sets that exclude each other share bit planes, which spell out the number of the set on each site.

    A count gets the bits that are left over. A state does not fit if such sets overlap or a count is larger.
    """

    def __init__(self, rules: Rules, layout: StateLayout) -> None:
        self._layout, self._sites = layout, len(rules.board.names)
        self._groups = _exclusive_sets(rules)
        self._counts = [index for index, variable in enumerate(rules.variables) if variable.type == "count"]
        self._small = {index: 1 for index, variable in enumerate(rules.variables) if variable.type == "flag"}
        self._small[MOVER] = max(1, (len(rules.players) - 1).bit_length())
        used = sum(self._small.values()) + self._sites * sum(
            len(group).bit_length() for group in self._groups
        )
        needed = 1 + -(-(used + _LEAST_COUNT_BITS * len(self._counts)) // 64)
        self.entry_words = 4 if needed <= 4 else -(-needed // 8) * 8
        """With a word of findings: half a cache line, or whole ones."""
        spare = 64 * (self.entry_words - 1) - used
        self._count_bits = min(_MOST_COUNT_BITS, spare // max(1, len(self._counts)))
        self.words = -(-(used + self._count_bits * len(self._counts)) // 64)

    def pack(self, f: Function, values: Mapping[int, str], address: str) -> str:
        """Writes the packed state, and gives a word that is 0 if the state fits."""
        sets, kind = self._layout.kind(Sort.SET), f"i{64 * self.words}"
        fields, overlap, excess = list[tuple[str, str, int]](), "0", "0"
        for group in self._groups:
            taken = "0"
            for index in group:
                overlap = f.op("or", sets, overlap, f.op("and", sets, taken, values[index]))
                taken = f.op("or", sets, taken, values[index])
            for plane in range(len(group).bit_length()):
                members = (values[index] for number, index in enumerate(group, 1) if number >> plane & 1)
                fields.append((reduce(lambda a, b: f.op("or", sets, a, b), members), sets, self._sites))
        for index in self._counts:
            raised = f.op("add", "i64", values[index], 1 << self._count_bits - 1)
            excess = f.op("or", "i64", excess, f.op("lshr", "i64", raised, self._count_bits))
            fields.append((raised, "i64", self._count_bits))
        fields += [(values[i], "i64" if i == MOVER else "i1", bits) for i, bits in self._small.items()]
        packed, at = "0", 0
        for value, own, bits in fields:
            packed, at = (
                f.op("or", kind, packed, f.op("shl", kind, f.resize(value, own, kind), at)),
                at + bits,
            )
        f.store(kind, packed, f.pointer(address))
        return f.op("or", "i64", excess, f.resize(f.op("icmp ne", sets, overlap, 0), "i1", "i64"))


@lru_cache(maxsize=32)
def _exclusive_sets(rules: Rules) -> list[list[int]]:
    """All the sets, in groups of which no position may have two on one site, as far as one site shows."""
    interpreter, groups = Interpreter(rules), list[list[int]]()
    sets = [index for index, variable in enumerate(rules.variables) if variable.sort is Sort.SET]

    def broken(*filled: int) -> set[int]:
        state = tuple(int(i in filled) if i in sets else value for i, value in enumerate(rules.start))
        needs = enumerate(rules.position_requirements)
        return {number for number, need in needs if not interpreter.evaluate(need.holds, state)}

    alone = {index: broken(index) for index in sets}
    for index in sets:
        for group in groups:
            if all(broken(index, other) - alone[index] - alone[other] for other in group):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups
