"""Warnings about a spec that do not stop the work. They go to the `hive_solver` logger, once each."""

from __future__ import annotations

import logging
from functools import lru_cache

LOGGER = logging.getLogger("hive_solver")


@lru_cache(maxsize=256)
def warn(text: str) -> None:
    LOGGER.warning("%s", text)
