"""Turns the kernels, which are a small subset of Python, into LLVM assembly.

Every value is a signed 64-bit integer that wraps. Unlike in Python, `>>` shifts zeros in, `//` and `%` round
toward zero, and `and` and `or` give 0 or 1. Names come from kernels/machine.pyi. A function without a
leading underscore can be called from Python.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path

from hive_solver.engines.native.assembly import Function, Module

_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "sdiv", ast.Mod: "srem"}
_ARITHMETIC |= {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "lshr"}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}
_MEMORY = {"BYTE": "i8", "HALF": "i32", "WORD": "i64"}
_TRAITS = {"inline": "alwaysinline", "outline": "noinline"}


def _kernel_text(module: str) -> str:
    return Path(__file__).parents[3].joinpath(*module.split(".")).with_suffix(".py").read_text("utf-8")


def _refusal(kernel: str, tree: ast.stmt) -> SyntaxError:
    text = ast.unparse(tree).partition("\n")[0]
    return SyntaxError(f"{kernel}, line {tree.lineno}: `{text}` is not in the kernel language")


def translate(
    kernel: str,
    module: Module,
    constants: Mapping[str, int],
    provide: Callable[[str], None],
    read: Callable[[str], str] = _kernel_text,
) -> None:
    """Add a kernel, by its module's name, and those it imports. `provide` adds a function of the rules."""
    known, kernels, own = dict(constants), [kernel], dict[str, tuple[str, ast.FunctionDef]]()
    for name in kernels:
        for statement in ast.parse(read(name)).body:
            match statement:
                case ast.ImportFrom(str(source)):
                    kernels += [] if source in kernels or source.endswith("machine") else [source]
                case ast.Assign([ast.Name(constant)], ast.Constant(int(value))):
                    known[constant] = value
                case ast.FunctionDef(args=ast.arguments([], _, None, [], [], None, [])) if (
                    all(ast.unparse(decorator) in _TRAITS for decorator in statement.decorator_list)
                    and statement.name not in own
                ):
                    own[statement.name] = name, statement
                case ast.Expr(ast.Constant()) | ast.Assign([ast.Name("__all__")]):
                    pass
                case _:
                    raise _refusal(name, statement)

    def arity(name: str) -> int:
        if name not in own and name not in module:
            provide(name)
        return len(own[name][1].args.args) if name in own else module.arity(name)

    for name, tree in own.values():
        traits = " ".join(_TRAITS[ast.unparse(decorator)] for decorator in tree.decorator_list)
        exported = not tree.name.startswith("_") and not traits
        function = module.function(tree.name, ["i64"] * len(tree.args.args), traits=traits, exported=exported)
        _Body(name, function, known, arity).write(tree)


class _Body:
    def __init__(
        self, kernel: str, function: Function, constants: Mapping[str, int], arity: Callable[[str], int]
    ) -> None:
        self._kernel, self._f, self._constants, self._arity = kernel, function, constants, arity
        self._locals: dict[str, str] = {}
        self._loops: list[tuple[str, str]] = []

    def write(self, tree: ast.FunctionDef) -> None:
        for arg, value in zip(tree.args.args, self._f.args, strict=True):
            self._set(ast.Name(arg.arg), value)
        self._block(tree.body)
        self._f.give(0)

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except KeyError:  # an unknown name, operator or construct
                raise _refusal(self._kernel, statement) from None

    def _statement(self, statement: ast.stmt) -> None:
        f = self._f
        match statement:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign([target], value):
                self._set(target, self._value(value))
            case ast.AugAssign(target, op, value):
                self._set(target, self._value(ast.BinOp(target, op, value)))
            case ast.Return(result):
                f.give(self._value(result) if result else 0)
            case ast.If(test, then, otherwise):
                after = f.label()
                with f.when(self._test(test)):
                    self._block(then)
                    f.leave(f"br label %{after}")
                self._block(otherwise)
                f.enter(after)
            case ast.While(test, body, []):
                self._loop(test, body, [])
            case ast.For(ast.Name() as index, ast.Call(ast.Name("range"), bounds), body, []) if (
                1 <= len(bounds) <= 2
            ):
                stop = ast.Name(f"stop of {statement.lineno}")
                self._set(stop, self._value(bounds[-1]))
                self._set(index, self._value(bounds[0]) if len(bounds) == 2 else "0")
                self._loop(
                    ast.Compare(index, [ast.Lt()], [stop]),
                    body,
                    [ast.AugAssign(index, ast.Add(), ast.Constant(1))],
                )
            case ast.Continue() | ast.Break():
                f.leave(f"br label %{self._loops[-1][isinstance(statement, ast.Break)]}")
            case _:
                raise KeyError(statement)

    def _loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        onward, after = self._f.label(), self._f.label()
        self._loops.append((onward, after))
        with self._f.repeat(lambda: self._test(test)):
            self._block(body)
            self._f.enter(onward)
            self._block(step)
        self._f.enter(after)
        self._loops.pop()

    def _set(self, target: ast.expr, value: str) -> None:
        f = self._f
        match target:
            case ast.Name(name):
                if name not in self._locals:
                    self._locals[name] = f.slot("i64")
                f.store("i64", value, self._locals[name])
            case ast.Subscript(ast.Name(memory), ast.Tuple([base, index])):
                kind = _MEMORY[memory]
                f.store(kind, f.resize(value, "i64", kind), f.pointer(self._value(base)), self._value(index))
            case _:
                raise KeyError(target)

    def _test(self, tree: ast.expr) -> str:
        f = self._f
        match tree:
            case ast.Compare(left, [op], [right]):
                return f.op(f"icmp {_COMPARISONS[type(op)]}", "i64", self._value(left), self._value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return f.op("xor", "i1", self._test(operand), "true")
            case ast.BoolOp(op, [first, *others]):
                rest = ast.BoolOp(op, others) if len(others) > 1 else others[0]
                if isinstance(op, ast.And):
                    return f.either(self._test(first), "i1", lambda: self._test(rest), lambda: "false")
                return f.either(self._test(first), "i1", lambda: "true", lambda: self._test(rest))
        return f.op("icmp ne", "i64", self._value(tree), 0)

    def _value(self, tree: ast.expr) -> str:
        f = self._f
        match tree:
            case ast.Constant(int(value)):
                return str(int(value))
            case ast.Name(name):
                return (
                    f.load("i64", self._locals[name])
                    if name in self._locals
                    else str(int(self._constants[name]))
                )
            case ast.UnaryOp(ast.USub(), operand):
                return f.op("sub", "i64", 0, self._value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return f.op("xor", "i64", -1, self._value(operand))
            case ast.BinOp(left, op, right):
                return f.op(_ARITHMETIC[type(op)], "i64", self._value(left), self._value(right))
            case ast.Compare(_, [_], _) | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f.resize(self._test(tree), "i1", "i64")
            case ast.IfExp(test, then, otherwise):
                return f.either(
                    self._test(test), "i64", lambda: self._value(then), lambda: self._value(otherwise)
                )
            case ast.Subscript(ast.Name(memory), ast.Tuple([base, index])):
                kind = _MEMORY[memory]
                return f.resize(f.load(kind, f.pointer(self._value(base)), self._value(index)), kind, "i64")
            case ast.Call(ast.Name(name), args, []):
                return self._call(name, [self._value(arg) for arg in args])
        raise KeyError(tree)

    def _call(self, name: str, args: list[str]) -> str:
        f = self._f
        match name, args:
            case "min" | "max", _:
                return reduce(lambda a, b: f.call(f"llvm.s{name}.i64", "i64", f"i64 {a}", f"i64 {b}"), args)
            case "scratch", [words] if words.isdecimal():
                return f.scratch(int(words))
            case "mix", [a, b]:
                product = f.op("mul", "i128", f.resize(a, "i64", "i128"), f.resize(b, "i64", "i128"))
                return f.resize(
                    f.op("xor", "i128", product, f.op("lshr", "i128", product, 64)), "i128", "i64"
                )
            case "lowest", [bits]:
                return f.lowest("i64", bits)
            case "population", [bits]:
                return f.population("i64", bits)
            case "prefetch", [address]:
                return f.call(
                    "llvm.prefetch.p0", "void", f"ptr {f.pointer(address)}", "i32 0", "i32 3", "i32 1"
                )
            case "peek", [address]:
                return f.let(f"load atomic i64, ptr {f.pointer(address)} monotonic, align 8")
            case "publish", [address, value]:
                f.do(f"store atomic i64 {value}, ptr {f.pointer(address)} release, align 8")
                return value
            case "exchange", [address, value]:
                return f.let(f"atomicrmw xchg ptr {f.pointer(address)}, i64 {value} acquire")
        if self._arity(name) != len(args):
            raise KeyError(name)
        return f.call(name, "i64", *(f"i64 {arg}" for arg in args))
