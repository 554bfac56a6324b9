"""What other platforms do differently, as far as it can be run on this one."""

import platform

from hive_model import load_game
from hive_solver import find_outcome, perft


def test_the_code_model_of_windows_and_arm_counts_and_solves_alike(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path))
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    start = load_game("domineering", {"rows": 2, "columns": 7}).start  # which no other test compiles
    assert perft(start, 3) == perft(start, 3, "interpreter")
    assert find_outcome(start, timeout=60).verdict == "win"
    assert list(tmp_path.glob("*.code"))
