"""Loading compiled code. A failure aborts the process, so each case has its own."""

import subprocess
import sys

import pytest

# Linux gives a mapping the highest gap that fits. The code fills this one, and its tables may lie 3 GB away.
FRAGMENTED = """
import mmap
from llvmlite.binding import ExecutionEngine
from hive_model import load_game
from hive_solver.engines.portfolio import make_engine

kept, add = [], ExecutionEngine.add_object_file

def add_beside_a_gap(engine, code):
    kept.extend(mmap.mmap(-1, 4096) for _ in range(20_000))
    with mmap.mmap(-1, 8 * 4096):
        kept.append(mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE, prot=0))
        kept.extend(mmap.mmap(-1, 4096) for _ in range(20_000))
    add(engine, code)

ExecutionEngine.add_object_file = add_beside_a_gap
game = load_game("bees-and-wasps")
moves = make_engine("search", game).legal_moves(game.rules.start)
assert kept and sorted(moves) == sorted(game.interpreter.legal_moves(game.rules.start))
"""
CALLS_THE_C_LIBRARY = """
from hive_solver.engines.native.program import Program

text = "declare i64 @llabs(i64) define i64 @size(i64 %n) {%r = call i64 @llabs(i64 %n) nobuiltin ret i64 %r}"
assert Program((text,), lambda: text).function("size", 1)(-3) == 3
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it depends on how Linux places mappings")
@pytest.mark.parametrize("script", [FRAGMENTED, CALLS_THE_C_LIBRARY], ids=["fragmented", "C library"])
def test_code_loads_and_runs(script):
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
