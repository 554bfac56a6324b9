"""One puzzle on every engine, with their answers held against each other and the interpreter."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from hive_model.core.errors import InputError
from hive_model.files.puzzle import Puzzle
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution, after_turn, place_of
from hive_solver.analysis.solving import solve_in
from hive_solver.engines.protocol import Engine

ENGINES = ("search", "z3", "cpsat")


@dataclass(frozen=True)
class CrossCheck:
    solutions: list[Solution]
    disagreements: list[str]


def cross_check(puzzle: Puzzle, *, timeout: float | None = None, all_keys: bool = False) -> CrossCheck:
    """Each engine has `timeout` to itself. One that runs out still answers for the depths it settled."""
    if puzzle.stipulation == "help":
        raise InputError("only the search solves `help`", puzzle.where, "use --proof and `check` instead")
    solutions, disagreements = [], []
    for name in ENGINES:
        session = Session(puzzle.game, name)
        solutions.append(solve_in(session, puzzle, session.budget(timeout), all_keys))
        disagreements += [*_wrong_moves(puzzle, session.engine), *_wrong_line(puzzle, solutions[-1])]
    for a, b in combinations(solutions, 2):
        disagreements += _differences(puzzle, a, b)
    return CrossCheck(solutions, disagreements)


def _wrong_moves(puzzle: Puzzle, engine: Engine) -> Iterator[str]:
    moves = {puzzle.game.rules.notation(move) for move in engine.legal_moves(puzzle.position.state)}
    if disputed := moves ^ set(puzzle.position.legal_moves):
        yield f"{engine.name} and the interpreter differ on the legality of {', '.join(sorted(disputed))}"


def _wrong_line(puzzle: Puzzle, solution: Solution) -> Iterator[str]:
    winner = solution.loses_to["player"] if solution.loses_to else puzzle.player
    try:
        end = puzzle.position.play(*solution.line)
        if solution.line and solution.verdict != "saved" and winner not in end.winners:
            yield f"the line of {solution.engine} does not end in a win for {winner}"
    except InputError as error:
        yield f"in the line of {solution.engine}, {error}"


def _differences(puzzle: Puzzle, a: Solution, b: Solution) -> Iterator[str]:
    if {a.verdict, b.verdict} == {"saved", "lost"}:
        yield f"{a.engine} finds it {a.verdict}, and {b.engine} {b.verdict}"
    for one, other in ((a, b), (b, a)):
        safe = other.searched if other.win_in is None else other.win_in - 1
        if one.win_in is not None and one.win_in <= safe:
            yield f"{one.engine} finds a win in {one.win_in}, and {other.engine} none within {safe}"
        elif one.win_in == other.win_in and other.has_all_keys:
            known = {_place(puzzle, key) for key in other.keys}
            if extra := [" ".join(key) for key in one.keys if _place(puzzle, key) not in known]:
                yield f"{one.engine} finds keys that {other.engine} does not: {', '.join(extra[:10])}"


def _place(puzzle: Puzzle, key: list[str]) -> object:
    after = after_turn(puzzle.position, key)
    return place_of(after) if after else tuple(key)
