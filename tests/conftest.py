import gc
import os
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Compiled code is shared between tests and runs, but never with the user's own cache.
os.environ["HIVE_SOLVE_CACHE"] = str(Path(__file__).parent.parent / ".pytest_cache" / "hive-solve")

# A worker holds many games, and at the default threshold spends a tenth of its time looking for garbage.
gc.set_threshold(50_000)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("not on Windows")


@pytest.fixture(scope="module")
def windows():
    """Opens a window in a browser, which is started when it is first needed."""
    import browsers

    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(getattr(browsers, name)()))


@pytest.fixture
def visit(windows):
    """Opens an address. Afterwards, checks that the page raised no error and asked nobody else."""
    from visitor import Visitor

    opened = []

    def visit(way, address, animated=False, **settings):
        opened.append((window := windows(way.browser)(way.size, animated, **settings), address.split("#")[0]))
        window.go(address)
        return Visitor(window, way.hand)

    yield visit
    for window, home in opened:
        trouble = window.errors + [url for url in window.requests if not url.startswith((home, "blob:"))]
        window.close()
        assert trouble == []
