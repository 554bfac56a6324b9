"""LLVM assembly as text, with structured control flow. Locals live in slots, which LLVM promotes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from hive_model.core import limits
from hive_model.core.errors import InputError


def too_many_instructions() -> InputError:
    cause = f"the rules compile to more instructions than the limit of {limits.INSTRUCTIONS}"
    return InputError(cause, None, "shorten the spec's lists, or use the engine z3")


class Module:
    def __init__(self) -> None:
        self._declarations: dict[str, None] = {}
        self._tables: dict[bytes, str] = {}
        self._functions: dict[str, Function] = {}
        self._instructions = 0

    def count_instruction(self) -> None:
        self._instructions += 1
        if self._instructions > limits.INSTRUCTIONS:
            raise too_many_instructions()

    def function(
        self, name: str, params: Sequence[str], result: str = "i64", traits: str = "", exported: bool = False
    ) -> Function:
        self._functions[name] = Function(self, name, params, result, traits, exported)
        return self._functions[name]

    def __contains__(self, name: str) -> bool:
        return name in self._functions

    def arity(self, name: str) -> int:
        return len(self._functions[name].args)

    def declare(self, line: str) -> None:
        self._declarations[line] = None

    def table(self, values: Iterable[int], bits: int) -> str:
        data = b"".join(value.to_bytes(bits // 8, "little") for value in values)
        return self._tables.setdefault(data, f"@table{len(self._tables)}")

    def __str__(self) -> str:
        tables = [
            f'{name} = internal constant [{len(data)} x i8] c"{_escaped(data)}", align 64'
            for data, name in self._tables.items()
        ]
        return "\n".join([*self._declarations, *tables, *map(str, self._functions.values())])


class Function:
    def __init__(
        self, module: Module, name: str, params: Sequence[str], result: str, traits: str, exported: bool
    ):
        self.module, self.name, self._result = module, name, result
        self.args = [f"%arg{index}" for index in range(len(params))]
        signature = ", ".join(f"{kind} {arg}" for kind, arg in zip(params, self.args, strict=True))
        self._head = [
            f"define {'' if exported else 'internal '}{result} @{name}({signature}) nounwind {traits} {{"
        ]
        self._lines: list[str] = []
        self._serial = count()

    def __str__(self) -> str:
        return "\n".join([*self._head, *self._lines, "unreachable", "}"])

    def do(self, instruction: str) -> None:
        self.module.count_instruction()
        self._lines.append(instruction)

    def let(self, instruction: str) -> str:
        name = f"%v{next(self._serial)}"
        self.do(f"{name} = {instruction}")
        return name

    def op(self, name: str, kind: str, left: object, right: object) -> str:
        return self.let(f"{name} {kind} {left}, {right}")

    def select(self, condition: str, kind: str, then: object, otherwise: object) -> str:
        return self.let(f"select i1 {condition}, {kind} {then}, {kind} {otherwise}")

    def resize(self, value: str, kind: str, wanted: str) -> str:
        if kind == wanted:
            return value
        return self.let(
            f"{'zext' if int(kind[1:]) < int(wanted[1:]) else 'trunc'} {kind} {value} to {wanted}"
        )

    def call(self, name: str, result: str, *args: str) -> str:
        """Each argument comes with its type, as in "i64 %v1"."""
        if name.startswith("llvm."):
            self.module.declare(f"declare {result} @{name}({', '.join(arg.split()[0] for arg in args)})")
        instruction = f"call {result} @{name}({', '.join(args)})"
        if result != "void":
            return self.let(instruction)
        self.do(instruction)
        return "0"

    def lowest(self, kind: str, bits: str) -> str:
        """The index of the lowest bit; the type's width if there is none."""
        return self.resize(self.call(f"llvm.cttz.{kind}", kind, f"{kind} {bits}", "i1 false"), kind, "i64")

    def population(self, kind: str, bits: str) -> str:
        return self.resize(self.call(f"llvm.ctpop.{kind}", kind, f"{kind} {bits}"), kind, "i64")

    def pointer(self, address: str) -> str:
        return self.let(f"inttoptr i64 {address} to ptr")

    def element(self, kind: str, pointer: str, index: object) -> str:
        # A wide integer's own stride may be padded, so it is stepped over as words.
        stride = f"[{int(kind[1:]) // 64} x i64]" if int(kind[1:]) > 64 else kind
        return self.let(f"getelementptr inbounds {stride}, ptr {pointer}, i64 {index}")

    def load(self, kind: str, pointer: str, index: object = None) -> str:
        place = pointer if index is None else self.element(kind, pointer, index)
        return self.let(f"load {kind}, ptr {place}, align {_alignment(kind)}")

    def store(self, kind: str, value: object, pointer: str, index: object = None) -> None:
        place = pointer if index is None else self.element(kind, pointer, index)
        self.do(f"store {kind} {value}, ptr {place}, align {_alignment(kind)}")

    def slot(self, kind: str, initial: object = None) -> str:
        name = f"%slot{next(self._serial)}"
        self._head.append(f"{name} = alloca {kind}, align 8")
        if initial is not None:
            self.store(kind, initial, name)
        return name

    def scratch(self, words: int) -> str:
        """The address of so many words on the stack."""
        return self.let(f"ptrtoint ptr {self.slot(f'[{words} x i64]')} to i64")

    def update(self, slot: str, name: str, kind: str, operand: object) -> None:
        self.store(kind, self.op(name, kind, self.load(kind, slot), operand), slot)

    def label(self) -> str:
        return f"block{next(self._serial)}"

    def enter(self, label: str) -> None:
        """Falls through into a new block."""
        self.do(f"br label %{label}\n{label}:")

    def leave(self, terminator: str, then: str | None = None) -> None:
        self.do(f"{terminator}\n{then or self.label()}:")

    def give(self, value: object) -> None:
        self.leave(f"ret {self._result} {value}")

    @contextmanager
    def when(self, condition: str) -> Iterator[None]:
        then, after = self.label(), self.label()
        self.leave(f"br i1 {condition}, label %{then}, label %{after}", then)
        yield
        self.enter(after)

    def either(self, condition: str, kind: str, then: Callable[[], str], otherwise: Callable[[], str]) -> str:
        """A conditional value, of which only the chosen side is computed."""
        result, after = self.slot(kind), self.label()
        with self.when(condition):
            self.store(kind, then(), result)
            self.leave(f"br label %{after}")
        self.store(kind, otherwise(), result)
        self.enter(after)
        return self.load(kind, result)

    @contextmanager
    def repeat(self, condition: Callable[[], str]) -> Iterator[None]:
        top = self.label()
        self.enter(top)
        with self.when(condition()):
            yield
            self.leave(f"br label %{top}")

    @contextmanager
    def each_bit(self, kind: str, bits: str, single: bool = False) -> Iterator[str]:
        """Runs the body on each one-bit part of `bits`."""
        if single:
            with self.when(self.op("icmp ne", kind, bits, 0)):
                yield bits
            return
        rest = self.slot(kind, bits)
        with self.repeat(lambda: self.op("icmp ne", kind, self.load(kind, rest), 0)):
            before = self.load(kind, rest)
            self.store(kind, self.op("and", kind, before, self.op("sub", kind, before, 1)), rest)
            yield self.op("and", kind, before, self.op("sub", kind, 0, before))

    def switch(self, value: str, cases: int) -> Iterator[int]:
        """Opens a block for each value below `cases`. Each must return."""
        labels = [self.label() for _ in range(cases)]
        targets = " ".join(f"i64 {index}, label %{label}" for index, label in enumerate(labels))
        never = self.label()
        self.leave(f"switch i64 {value}, label %{never} [{targets}]", never)
        for index, label in enumerate(labels):
            self.leave("unreachable", label)
            yield index


def _escaped(data: bytes) -> str:
    return "\\" + data.hex("\\") if data else ""


def _alignment(kind: str) -> int:
    return max(1, min(8, int(kind[1:]) // 8))
