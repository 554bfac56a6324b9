"""Answers about a game's rules that took a solver a while, kept from one run to the next."""

from __future__ import annotations

import json
from collections.abc import Callable

from hive_model.core.rules import Rules
from hive_solver.runtime import cache


class Proved:
    def __init__(self, rules: Rules, backend: str) -> None:
        self._name = cache.entry_name("phases", rules.fingerprint, backend)
        self._answers: dict[str, bool] = json.loads(bytes(cache.load(self._name) or b"{}"))
        self._unsaved = False

    def answer(self, question: str, prove: Callable[[], bool]) -> bool:
        if question not in self._answers:
            self._answers[question], self._unsaved = prove(), True
        return self._answers[question]

    def save(self) -> None:
        if self._unsaved:
            cache.store(self._name, json.dumps(self._answers).encode())
