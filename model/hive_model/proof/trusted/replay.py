"""Following a strategy against every legal move of the other side."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from hive_model.core.errors import quoted
from hive_model.proof.trusted.flaws import LIMITS, FlawError, Meter, field, need
from hive_model.proof.trusted.goal import Goal
from hive_model.proof.trusted.lrat import check_refutation, unpacked
from hive_model.proof.trusted.play import state_of
from hive_model.proof.trusted.terms import Frame, State, frame_of
from hive_model.proof.trusted.wide import REPLIES, formula

ANY_OTHER = "*"

_WAITING = "values waiting to be replayed"

Onward = tuple[Any, Frame, float, Any]
"""A reference to a node, the position there, the attacker's turns left, and the moves that led on."""
Witness = Callable[[list[list[int]], Iterable[bytes]], object]
"""Is shown each formula and the steps of its refutation, once they are checked."""


class Replay:
    """One for each proof, so that all its strategies share the limits."""

    def __init__(self, version: int, witness: Witness | None) -> None:
        self._version, self._witness = version, witness
        self._moves, self._lrat = Meter("moves to replay"), Meter("bytes of LRAT")
        self._building, self._visits = (
            Meter("steps to build formulas"),
            Meter("literals visited in refutations"),
        )

    def follow(self, goal: Goal, start: State, turns: float, nodes: list[Any]) -> None:
        """Play starts at the last node. Only a defence may go round in a circle, since that wins nothing."""
        circles = self._version > 1 and not goal.winning
        size = len(start) + 24
        seen, most = set[tuple[int, float, State]](), LIMITS[_WAITING] // size
        stack: list[Any] = [(len(nodes) - 1, start, turns, None)]
        while stack:
            index, state, turns, line = stack.pop()
            moves: Any = ()
            try:
                if index < 0:
                    self._stop(goal, frame_of(state), turns)
                    continue
                for reference, f, left, moves in self._visit(goal, nodes[index], frame_of(state), turns):
                    if reference is None:
                        self._stop(goal, f, left)
                    elif type(reference) is not int or not 0 <= reference < (
                        len(nodes) if circles else index
                    ):
                        raise FlawError("a node names no earlier node")
                    elif (key := (reference, left, state_of(f))) not in seen:
                        seen.add(key)
                        stack.append((reference, key[2], left, (line, moves)))
            except FlawError as flaw:
                raise FlawError(f"{_after((line, moves))}: {flaw}") from None
            if len(seen) > most:  # forgetting costs time, and caps the memory
                seen.clear()
            if len(stack) > most:
                Meter(_WAITING).spend(len(stack) * size)

    def _stop(self, goal: Goal, f: Frame, turns: float) -> None:
        if not (turns <= 0 or goal.over.run(f) or goal.hopeless(turns).run(f)):
            need(not goal.play.legal_moves(f), "the strategy stops with the question open")
        if goal.won.run(f) != goal.winning:
            name = goal.play.rules.players[goal.attacker]
            raise FlawError(f"{name} has {'not won in time' if goal.winning else 'won'}")

    def _visit(self, goal: Goal, node: Any, f: Frame, turns: float) -> list[Onward]:
        play, over, mover = goal.play, goal.over.run, f[0]
        need(turns > 0 and not over(f), "the strategy goes on after the question is settled")
        if goal.plays(mover):
            need(isinstance(node, list) and len(node) > 1, "the strategy gives no move")
            self._moves.spend(len(node) - 1)
            for text in node[:-1]:
                need(isinstance(text, str), "a move is not text")
                move = play.parsed(mover := f[0], text)
                if turns <= 0 or over(f) or not goal.plays(mover) or not play.is_legal(f, move):
                    raise FlawError(f"{quoted(text)} is not a legal move of the side that the strategy plays")
                f, ended = play.step(f, move)
                turns -= ended and goal.counts(mover)
            return [(node[-1], f, turns, node[:-1])]
        need(isinstance(node, dict), "the strategy chooses a move for the other side")
        if REPLIES in node and self._version > 1 and not goal.helped:
            clauses = formula(goal, state_of(f), turns, node[REPLIES], self._building)
            self._building.spend(len(clauses))
            check_refutation(clauses, unpacked(field(node, "lrat", str), self._lrat), self._visits)
            if self._witness:
                self._witness(clauses, unpacked(node["lrat"], Meter("bytes of LRAT")))
            return []
        # By move and not by text: a spec may write two moves alike, and each needs its answer.
        moves = {move: play.written(move) for move in play.legal_moves(f)}
        need(moves, "the strategy goes on where there is no move")
        self._moves.spend(len(moves))
        for text in sorted(node.keys() - moves.values() - {ANY_OTHER}):
            raise FlawError(f"it answers {quoted(text)}, which is not legal")
        for text in sorted(moves.values() - node.keys()) if ANY_OTHER not in node else ():
            raise FlawError(f"{text} has no answer")
        otherwise, counts, onward = node.get(ANY_OTHER), goal.counts(mover), []
        for move, text in moves.items():
            after, ended = play.step(f, move)
            onward.append((node.get(text, otherwise), after, turns - (ended and counts), (text,)))
        return onward


def _after(line: Any) -> str:
    """A line is the line before it and its own moves."""
    backward: list[str] = []
    while line:
        backward += reversed(line[1])
        line = line[0]
    moves = backward[::-1] if len(backward) < 100 else ["...", *backward[:50][::-1]]
    return f"after {', '.join(moves)}" if moves else "at the start"
