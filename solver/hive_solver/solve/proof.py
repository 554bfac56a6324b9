"""Writing a proof: an engine's answers, laid out as a strategy that `hive_model.certificate` replays."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Generator
from functools import cache
from typing import Any

from hive_model import certificate, limits
from hive_model.errors import InputError
from hive_model.files import write_whole
from hive_model.positions import is_writable
from hive_model.puzzle import Puzzle
from hive_model.rules import MOVER, Move, State, Turn
from hive_solver.budget import Budget, LimitError
from hive_solver.solve.engine import Engine
from hive_solver.solve.solution import Solution

MOST_MOVES = 5_000_000
"""For the checker to replay in the proof of a win."""
MOST_MOVES_OF_NO_WIN = 1_000_000
MOST_MOVES_OF_NO_SOONER = 250_000

Reference = int | None
Visit = Generator[tuple[State, int], Reference, Reference]


class ContradictionError(RuntimeError):
    """The engine's answers do not add up to the strategy that it promised."""


def write_proof(
    puzzle: Puzzle, solution: Solution, path: str | os.PathLike[str], *, engine: Engine, budget: Budget
) -> str:
    """Prove as much of the solution as the size allows, and return the claim, which says how much.

    Raises `LimitError`, and writes nothing, if a win cannot be laid out within the limits.
    """
    if solution.verdict == "unknown":
        raise LimitError("the puzzle is not settled, so there is nothing to prove")
    setup = puzzle.setup
    if setup != puzzle.game.start and not is_writable(puzzle.game.interpreter, setup.state):
        cause = "this position changes each time it is read, so a proof cannot state it"
        raise InputError(cause, puzzle.where, "see the spec's `position.complete` and `turns.stuck`")
    parts: dict[str, dict[str, Any]] = {}
    if solution.win_in is not None:
        strategy = _Strategy(puzzle, engine, budget, MOST_MOVES, winning=True, hurry=solution.least)
        parts["win"] = strategy.within(solution.win_in)
    if solution.win_in != 0:
        parts["no_win"] = _no_win(puzzle, solution, engine, budget)
    spec = puzzle.game.spec
    written = {name: value for name, value in puzzle.to_dict().items() if name not in ("expect", "meta")}
    proof = {
        "format": certificate.FORMAT,
        "puzzle": written | {"game": spec.name},
        "spec": {"sha256": spec.hash, "text": spec.text},
        **parts,
    }
    text = json.dumps(proof | {"seal": certificate.seal(proof)}, separators=(",", ":")) + "\n"
    if len(text) > limits.FILE_BYTES:
        raise LimitError(f"the proof would be larger than the limit of {limits.FILE_BYTES >> 20} MB")
    write_whole(path, text)
    return certificate.describe(puzzle, *(parts.get(name, {}).get("turns") for name in ("win", "no_win")))


def _no_win(puzzle: Puzzle, solution: Solution, engine: Engine, budget: Budget) -> dict[str, Any]:
    """The defence against as many of the turns that are known not to win as the size allows."""
    if solution.win_in is None:
        safe, most = solution.searched, MOST_MOVES_OF_NO_WIN
    else:
        safe, most = min(solution.searched, solution.win_in - 1), MOST_MOVES_OF_NO_SOONER
    part: dict[str, Any] = {"turns": 0, "nodes": []}
    moves = 1
    for turns in range(1, safe + 1):
        strategy = _Strategy(puzzle, engine, budget, most, winning=False)
        try:
            part = strategy.within(turns)
        except LimitError:
            break
        except ContradictionError:
            # An engine under a plan may offer a defence that holds only against the plan.
            if solution.win_in is None:
                raise
            break
        growth, moves = strategy.moves / moves, max(strategy.moves, 1)
        if turns > 1 and moves * growth > 2 * most:
            break
    return part


class _Strategy:
    """One side's turn in each position that the other can bring about. Equal nodes are stored once.

    With `hurry` the attacker takes the fastest win everywhere, which keeps the graph small.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        engine: Engine,
        budget: Budget,
        most_moves: int,
        winning: bool,
        hurry: bool = False,
    ) -> None:
        self._puzzle, self._engine, self._budget = puzzle, engine, budget
        self._most_moves, self._winning, self._hurry = most_moves, winning, hurry
        self._interpreter, self._written = puzzle.game.interpreter, cache(puzzle.game.rules.notation)
        self._attacker = puzzle.game.players.index(puzzle.player)
        self.moves = 0
        self._indices: dict[str, int] = {}
        self._nodes: list[Any] = []

    def within(self, turns: int) -> dict[str, Any]:
        # Lines of play are longer than Python's stack is deep, so each visit is a generator.
        root = (self._puzzle.position.state, turns)
        stack, done, pending = [(root, self._visit(*root))], dict[tuple[State, int], Reference](), {root}
        reference: Reference = None
        while stack:
            spot, visit = stack[-1]
            try:
                asked = visit.send(reference)
            except StopIteration as result:
                reference = done[spot] = result.value
                pending.remove(stack.pop()[0])
                continue
            if asked in pending:
                raise LimitError("a turn can go round in a circle, which a proof cannot hold")
            reference = done.get(asked)
            if asked not in done:
                pending.add(asked)
                stack.append((asked, self._visit(*asked)))
        return {"turns": turns, "nodes": self._nodes}

    def _visit(self, state: State, turns: int) -> Visit:
        interpreter = self._interpreter
        if not turns or interpreter.winner(state) is not None or interpreter.is_out(state, self._attacker):
            if (interpreter.winner(state) == self._attacker) != self._winning:
                raise ContradictionError(f"a line that the {self._engine.name} engine chose fails")
            return None
        self._budget.check()
        if (state[MOVER] == self._attacker) == self._winning:
            turn, turns = self._choose(state, turns)
            for made, move in enumerate(turn, 1):
                state, turns = self._play(state, turns, move)
                if interpreter.is_out(state, self._attacker):  # settled, though the turn goes on
                    turn = turn[:made]
                    break
            return self._store([*map(self._written, turn), (yield state, turns)]) if turn else None
        answers = {}
        for move in interpreter.legal_moves(state):
            answers[self._written(move)] = yield self._play(state, turns, move)
        if not answers:
            if self._winning:
                raise ContradictionError(f"the {self._engine.name} engine counts a stuck game as won")
            return None
        [(usual, _)] = Counter(answers.values()).most_common(1)
        others = {text: answer for text, answer in answers.items() if answer != usual}
        return self._store(others | {certificate.ANY_OTHER: usual})

    def _choose(self, state: State, turns: int) -> tuple[Turn, int]:
        """The side's moves here, and how many turns the attacker is then held to."""
        engine, attacker, budget = self._engine, self._attacker, self._budget
        if self._hurry:
            turns = next((n for n in range(1, turns) if engine.wins(state, attacker, n, budget)), turns)
        for turn in engine.good_turns(state, attacker, turns, budget):
            return turn, turns
        if self._winning:
            raise ContradictionError(f"the {engine.name} engine finds no way to go on with the win")
        # The defence is to get stuck, which finishes no turn.
        moves = self._interpreter.legal_moves(state)
        safe = (
            m for m in moves if not engine.wins(self._interpreter.play(state, m), attacker, turns, budget)
        )
        move = next(safe, None)
        if moves and move is None:
            raise ContradictionError(f"the {engine.name} engine finds no way to go on with the defence")
        return (move,) if move else (), turns

    def _play(self, state: State, turns: int, move: Move) -> tuple[State, int]:
        self.moves += 1
        if self.moves > self._most_moves:
            raise LimitError(f"the proof would hold more than the limit of {self._most_moves:,} moves")
        kind = self._interpreter.rules.kinds[move.kind]
        return self._interpreter.play(state, move), turns - (kind.ends_turn and kind.player == self._attacker)

    def _store(self, node: Any) -> int:
        index = self._indices.setdefault(repr(node), len(self._nodes))
        if index == len(self._nodes):
            self._nodes.append(node)
        return index
