"""The kernels' subset of Python, construct by construct against Python itself."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hive_solver.engines.native.assembly import Module
from hive_solver.engines.native.program import Program
from hive_solver.engines.native.translate import translate

BODIES = [
    *(f"return a {op} b" for op in ["+", "-", "*", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="]),
    *(f"return (a & 255) {op} (b & 7) + 1" for op in ["<<", ">>"]),
    *(f"return (a & 255) {op} ((b & 7) + 1)" for op in ["//", "%"]),
    "return -a + ~b + (not a) + True",
    "return a > 0 and b > 0 and a != b",
    "return a > 0 or b > 0 or a == b",
    "return a if b else LIMIT",
    "return min(a, b, 3) * max(a, b)",
    "a += b\na *= 3\na ^= b\nreturn a",
    "if a < b:\n    a = 1\nelif a > b:\n    return 2\nelse:\n    a = 3\nreturn a",
    "while a > b:\n    a -= 7\n    if a & 15 == 1:\n        break\nreturn a",
    "for i in range(a):\n    if i & 1:\n        continue\n    b += i\n    a = 0\nreturn b",
    "for i in range(a, a + 5):\n    for j in range(i & 3):\n        b += j\nreturn b",
    "return _twice(a) + _twice(_twice(b))",
    "at = scratch(2)\nWORD[at, 1] = a\nWORD[at, 1] += b\nreturn WORD[at, 1]",
]
HEAD = "LIMIT = 9\n@inline\ndef _twice(a):\n    'A docstring.'\n    return 2 * a\n"
DIFFERING = {
    "return -1 >> 60": 15,
    "return -7 // 2": -3,
    "return -7 % 2": -1,
    "return 5 or 7": 1,
    "return (1 << 62) * 4": 0,
    "at = scratch(1)\nWORD[at, 0] = -1\nBYTE[at, 0] = 256\nreturn HALF[at, 0]": 0xFFFFFF00,
    "at = scratch(1)\npublish(at, 4)\nprefetch(at)\nreturn exchange(at, 5) * peek(at)": 20,
    "return mix(1 << 62, 12)": 3,
    "return lowest(40) + lowest(0)": 67,
    "return population(-2)": 63,
}


def source(bodies):
    return HEAD + "".join(
        f"def f{i}(a, b):\n{textwrap.indent(body, '    ')}\n" for i, body in enumerate(bodies)
    )


def assembly(text):
    module = Module()
    translate("kernel", module, {}, {}.__getitem__, lambda _: text)
    return str(module)


@pytest.fixture(scope="module")
def program():
    text = source([*BODIES, *DIFFERING])
    return Program(("test", text), lambda: assembly(text))


@given(st.integers(-300, 300), st.integers(-300, 300))
def test_each_construct_gives_what_python_gives(program, a, b):
    python = {"inline": lambda function: function, "scratch": int, "WORD": {}}
    exec(source(BODIES), python)
    for index, body in enumerate(BODIES):
        assert program.function(f"f{index}", 2)(a, b) == python[f"f{index}"](a, b), body


def test_the_stated_differences_from_python(program):
    found = [program.function(f"f{len(BODIES) + index}", 2)(0, 0) for index in range(len(DIFFERING))]
    assert found == list(DIFFERING.values())


@pytest.mark.parametrize(
    "body",
    [
        "return a / b",
        "return a ** b",
        "return a < b < 3",
        "return a is b",
        "return 1.5",
        "return [a]",
        "return missing",
        "return missing(a)",
        "return _twice(a=1)",
        "return _twice(a, b)",
        "return LONG[a, 0]",
        "return scratch(a)",
        "a, b = b, a",
        "for i in range(a, b, 2):\n    a += i",
        "while a:\n    a -= 1\nelse:\n    a = 1",
        "try:\n    a = 1\nfinally:\n    a = 2",
        "assert a",
    ],
)
def test_anything_else_is_refused_with_its_line(body):
    with pytest.raises(SyntaxError, match=r"kernel, line 7: .* is not in the kernel language"):
        assembly(source([body]))


@pytest.mark.parametrize(
    "text", ["class A: pass", "X = 1 + 1", "def f(a=1): return a", "@cache\ndef f(): return 1"]
)
def test_so_is_anything_else_outside_a_function(text):
    with pytest.raises(SyntaxError, match="is not in the kernel language"):
        assembly(text)


def test_asking_for_a_function_that_is_not_exported_is_an_error_and_no_crash(program):
    with pytest.raises(LookupError, match="`_twice` is not exported"):
        program.function("_twice", 1)
