"""`auto` where turns are long."""

import threading

from hive_model import load_game
from hive_solver.engines import race
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget


def test_the_search_does_not_wait_for_the_solver_to_load(monkeypatch):
    monkeypatch.setattr(race, "HEAD_START_SECONDS", 0)
    game = load_game("bees-and-wasps", {"side": 2, "bee_goal": 4, "wasp_goal": 3})
    answered, loaded = threading.Event(), threading.Event()

    def load_solver():
        answered.wait(30)
        loaded.set()
        return native_engine(game)

    assert race.Race(native_engine(game), load_solver, None).wins(game.start.ask("bee", 1), Budget())
    assert not loaded.is_set()
    answered.set()
