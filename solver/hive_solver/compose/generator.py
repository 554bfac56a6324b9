"""A stream of puzzles: attempts are made side by side and judged in order, so the jobs change nothing."""

from __future__ import annotations

import itertools
import time
from collections import Counter, abc
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hive_model.core.errors import InputError
from hive_model.files.puzzle import Puzzle
from hive_solver.compose.composer import Task, attempt, prepare
from hive_solver.compose.fingerprints import diagram_fingerprint, idea_fingerprint
from hive_solver.compose.recipe import Recipe
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.runtime.workers import ordered_map

PATIENCE = 90.0
"""Seconds without a new puzzle, after which a request counts as one that cannot be met."""
USUAL_WAITS = 10
"""Unless the user sets the patience, it is also at least this many times the usual wait for a puzzle."""
ATTEMPTS_FOR_A_NEW_SOLUTION = 4
"""For this many attempts after each puzzle, one that repeats an earlier solution is passed over."""


class Generator:
    """Makes the puzzles of one set, and remembers them so as to repeat none."""

    def __init__(
        self,
        recipe: Recipe,
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        patience: float | None = None,
    ) -> None:
        recipe.check()
        self.recipe, self._patience = recipe, patience
        self._jobs, self._scheduler = jobs, scheduler
        self.found = 0
        self.ran_out = 0
        """Attempts dropped for lack of time. With any, another machine may make another set."""
        self._last_attempt = -1
        self._diagrams: set[bytes] = set()
        self._ideas: set[bytes] = set()
        self._rejected: Counter[str] = Counter()

    def exclude(self, puzzle: Puzzle) -> None:
        """Make nothing that mirrors or rotates to this puzzle's position."""
        self._diagrams.add(diagram_fingerprint(puzzle.game.rules, puzzle.position.state))
        if isinstance(puzzle.meta, dict) and isinstance(puzzle.meta.get("line"), list):
            with suppress(InputError):  # somebody else's `meta` may mean something else by a line
                self._ideas.add(_idea(puzzle))

    def resume_after(self, puzzle: Puzzle) -> None:
        """Take in the next puzzle that an earlier run of the same recipe made."""
        made = puzzle.meta.get("generator") if isinstance(puzzle.meta, dict) else None
        if (
            not isinstance(made, dict)
            or made.get("recipe") != self.recipe.digest
            or not isinstance(made.get("attempt"), int)
        ):
            fix = "resume with the same game, seed and flags, or choose another file"
            raise InputError("this puzzle was not made by the same request", puzzle.where, fix)
        self._keep(puzzle, made["attempt"])

    def puzzles(self) -> abc.Generator[Puzzle, None, None]:
        """More and more puzzles, until `LimitError` says why no more can be found."""
        numbers = itertools.count(self._last_attempt + 1)
        patience, earlier = self._patience or PATIENCE, self.found
        tasks = map(partial(Task, self.recipe, seconds=patience / 2), numbers)
        prepare(self.recipe, Budget(self._patience), self._jobs)
        began = last_found = time.monotonic()
        for result in ordered_map(attempt, tasks, jobs=self._jobs, scheduler=self._scheduler):
            if result.impossible:
                raise LimitError(
                    "the constraint solver proved that no unfinished position meets the conditions"
                )
            self.ran_out += result.ran_out
            self._rejected += result.rejected
            barren = result.number - self._last_attempt
            if result.puzzle and self._is_new(result.puzzle, self._wants_new_solution(result.number)):
                self._keep(result.puzzle, result.number)
                recipe = self.recipe
                yield replace(
                    result.puzzle, id=f"{recipe.game.name}-in{recipe.win_in}-s{recipe.seed}-{self.found:03}"
                )
                last_found = time.monotonic()
                usual = (last_found - began) / (self.found - earlier)
                patience = self._patience or max(PATIENCE, USUAL_WAITS * usual)
            elif time.monotonic() - last_found > patience:
                raise LimitError(f"nothing new in {barren} attempts; {self._diagnosis()}")

    def _wants_new_solution(self, number: int) -> bool:
        """Whether to reject a repeated solution: only while that costs at most about twice the work."""
        affordable = self.recipe.win_in > 1 and number < 2 * self.found + 100
        return affordable and number - self._last_attempt <= ATTEMPTS_FOR_A_NEW_SOLUTION

    def _is_new(self, puzzle: Puzzle, new_solution: bool) -> bool:
        if diagram_fingerprint(puzzle.game.rules, puzzle.position.state) in self._diagrams:
            self._rejected["it is already in the set, or excluded"] += 1
            return False
        return not new_solution or _idea(puzzle) not in self._ideas

    def _keep(self, puzzle: Puzzle, number: int) -> None:
        self.exclude(puzzle)
        self._rejected.clear()
        self.found, self._last_attempt = self.found + 1, number

    def _diagnosis(self) -> str:
        if not self._rejected:
            slow = ", and some attempts ran out of time" if self.ran_out else ""
            wanted = "needed saving for" if self.recipe.stipulation == "save" else "was a win in exactly"
            return f"no position {wanted} {self.recipe.win_in}{slow}"
        reasons = (f"{reason} ({count:,})" for reason, count in self._rejected.most_common(5))
        return f"positions were passed over because {', '.join(reasons)}"


def generate(
    recipe: Recipe, count: int, *, exclude: Iterable[Puzzle] = (), jobs: int = 1
) -> Iterator[Puzzle]:
    """`count` puzzles, each as it is found. Raises `LimitError` if the recipe yields no more."""
    generator = Generator(recipe, jobs=jobs)
    for puzzle in exclude:
        generator.exclude(puzzle)
    return itertools.islice(generator.puzzles(), count)


def _idea(puzzle: Puzzle) -> bytes:
    position, own = puzzle.position, []
    for text in map(str, puzzle.meta["line"]):
        if position.to_move == puzzle.player:
            own.append(position.parse_move(text))
        position = position.play(text)
    return idea_fingerprint(puzzle.game.rules, own)
