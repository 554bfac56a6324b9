"""How a state lies in machine words, and how a move is numbered."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from hive_model.core.ir import Sort
from hive_model.core.rules import MOVER, Move, Rules, State
from hive_solver.engines.native.assembly import Function

_MOVER_BITS = 3
TAKES = 26
"""The bit of a move's code that marks it as taking something from another player."""
CASE_BITS = 2
"""A kind of move is compiled as up to four cases."""


class StateLayout:
    """The mover and the flags share the first words; a set takes whole words, a count one."""

    def __init__(self, rules: Rules) -> None:
        self._variables = rules.variables
        self.set_bits = -(-len(rules.board.names) // 64) * 64
        self.site_bits = max(1, (len(rules.board.names) - 1).bit_length())
        self._params = [len(kind.params) for kind in rules.kinds]
        self._fields = {MOVER: (0, _MOVER_BITS)}
        end = _MOVER_BITS
        for index, variable in enumerate(rules.variables):
            if variable.type == "flag":
                self._fields[index], end = (end, 1), end + 1
        self._flag_words = -(-end // 64)
        end = 64 * self._flag_words
        for index, variable in enumerate(rules.variables):
            if index not in self._fields:
                width = self.set_bits if variable.sort is Sort.SET else 64
                self._fields[index], end = (end, width), end + width
        self.words = end // 64
        self._spans = [(start, (1 << width) - 1) for _, (start, width) in sorted(self._fields.items())]
        self._counts = [index for index, variable in enumerate(rules.variables) if variable.type == "count"]
        sets = [index for index, variable in enumerate(rules.variables) if variable.sort is Sort.SET]
        is_duel = len(rules.leaders) == len(rules.players) == 2 and not rules.shares_wins
        has_index = is_duel and not rules.has_long_turns and self.set_bits == 64 and self.words < 64
        self.set_words = sum(1 << self.first_word(index) for index in sets) if has_index else 0
        """A bit for each word that holds a set; 0 for a game that has no indexed tables."""
        self.move = cache(self._move)
        self.case_mask = 1 << TAKES | (1 << CASE_BITS) - 1 << 2 * self.site_bits
        """The bits of a move's code that depend on the state."""

    def kind(self, sort: Sort) -> str:
        return {Sort.BOOL: "i1", Sort.INT: "i64", Sort.SET: f"i{self.set_bits}"}[sort]

    def pack(self, state: State) -> bytes:
        number = 0
        for value, (start, mask) in zip(state, self._spans, strict=True):
            number |= (value & mask) << start
        return number.to_bytes(8 * self.words, "little")

    def unpack(self, data: bytes) -> State:
        number = int.from_bytes(data, "little")
        values = [number >> start & mask for start, mask in self._spans]
        for index in self._counts:
            values[index] -= values[index] >> 63 << 64
        return tuple(values)

    def _move(self, code: int) -> Move:
        bits, mask = self.site_bits, (1 << self.site_bits) - 1
        kind = (code & (1 << TAKES) - 1) >> 2 * bits + CASE_BITS
        return Move(kind, (code >> bits & mask, code & mask)[: self._params[kind]])

    def code_without_case(self, move: Move) -> int:
        first, second, *_ = *move.sites, 0, 0
        return (move.kind << CASE_BITS + self.site_bits | first) << self.site_bits | second

    def load(self, f: Function, address: str) -> dict[int, str]:
        pointer, values = f.pointer(address), {}
        for index, (start, width) in self._fields.items():
            kind = self.kind(self._variables[index].sort)
            if width >= 64:
                values[index] = f.load(kind, f.element("i64", pointer, start // 64))
            else:
                word = f.op("lshr", "i64", f.load("i64", pointer, start // 64), start % 64)
                values[index] = f.resize(f.op("and", "i64", word, (1 << width) - 1), "i64", kind)
        return values

    def store(
        self,
        f: Function,
        values: Mapping[int, str],
        address: str,
        source: tuple[str, Mapping[int, str]] | None = None,
    ) -> None:
        """`source` is the address and the values of a state whose unchanged flags need no repacking."""
        pointer = f.pointer(address)
        words = [
            f.load("i64", f.pointer(source[0]), word) if source else "0" for word in range(self._flag_words)
        ]
        for index, (start, width) in self._fields.items():
            kind, word = self.kind(self._variables[index].sort), start // 64
            if width >= 64:
                f.store(kind, values[index], f.element("i64", pointer, word))
            elif not source or values[index] != source[1][index]:
                cleared = f.op("and", "i64", words[word], ~((1 << width) - 1 << start % 64) % 2**64)
                words[word] = f.op(
                    "or", "i64", cleared, f.op("shl", "i64", f.resize(values[index], kind, "i64"), start % 64)
                )
        for word, value in enumerate(words):
            f.store("i64", value, pointer, word)

    def first_word(self, variable: int) -> int:
        return self._fields[variable][0] // 64
