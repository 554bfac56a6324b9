"""A strategy of all the others that never lets one player win. It may go round in circles."""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.core.question import Question
from hive_model.core.rules import Move, State
from hive_model.files.game import Position
from hive_model.proof.trusted.replay import ANY_OTHER
from hive_solver.analysis.proof.job import ContradictionError
from hive_solver.analysis.session import Session
from hive_solver.engines.tables.material import ending_of
from hive_solver.runtime.budget import Budget, LimitError

_DRAWN = 1_000
"""More than the turns of any win in a table."""
_FIRST_NODES, _MOST_NODES = 100_000, 6_400_000


def holding_strategy(
    position: Position, player: str, session: Session, most: int, budget: Budget
) -> list[Any]:
    """One node for each position that the player can bring about.

    The others keep those few: they go back to a known position, or else win as fast as they can, or else
    take up the formation of their own pieces that they have used most.
    """
    root, written = position.ask(player, limits.TURNS), cache(position.game.rules.notation)
    interpreter, danger = root.interpreter, _judge(position, session, budget)
    numbers: dict[State, int] = {}
    waiting: list[Question] = []
    rules, used = interpreter.rules, Counter[State]()
    theirs = [index for index, v in enumerate(rules.variables) if v.owner not in rules.sides[root.attacker]]

    def onward(question: Question) -> dict[Move, Question]:
        moves = interpreter.legal_moves(question.state)
        return {move: question.after(move).within(limits.TURNS) for move in moves}

    def number(question: Question) -> int | None:
        if question.is_won:
            raise ContradictionError(f"a line that should hold the draw lets {player} win")
        if question.state not in numbers:
            if question.is_over or not interpreter.legal_moves(question.state):
                return None
            numbers[question.state] = len(numbers)
            waiting.append(question)
        return numbers[question.state]

    def formation(question: Question) -> State:
        return tuple(question.state[index] for index in theirs)

    number(root)
    nodes: list[Any] = []
    moves = 0
    while waiting:
        budget.check()
        question = waiting.pop()
        options = onward(question)
        if question.attacking:
            node: Any = {}
            for move, after in options.items():
                if node.setdefault(written(move), number(after)) != number(after):
                    cause = f"two moves are written {written(move)}, and a proof cannot tell them apart"
                    raise InputError(cause, None, "give one of them another notation")
        else:
            known = [m for m, q in options.items() if (q.state in numbers or q.is_over) and not q.is_won]
            if known:
                move = known[0]
            else:
                move = min(
                    options,
                    key=lambda m: (danger(options[m]), -used[formation(options[m])], options[m].state),
                )
                if danger(options[move]) == math.inf:
                    raise ContradictionError(f"no move holds the draw against {player}")
                used[formation(options[move])] += 1
            node = [written(move), number(options[move])]
        nodes.append((numbers[question.state], node))
        moves += len(options) if question.attacking else 1
        if moves > most:
            raise LimitError(f"the proof would hold more than the limit of {most:,} moves for one player")
    return [_renumbered(node, len(nodes) - 1) for _, node in sorted(nodes, key=lambda pair: -pair[0])]


def _renumbered(node: Any, last: int) -> Any:
    """Counted from the end, since play starts at the last node."""
    if isinstance(node, list):
        return [node[0], None if node[1] is None else last - node[1]]
    answers = {text: None if number is None else last - number for text, number in node.items()}
    [(usual, _)] = Counter(answers.values()).most_common(1)
    return {text: answer for text, answer in answers.items() if answer != usual} | {ANY_OTHER: usual}


def _judge(position: Position, session: Session, budget: Budget) -> Callable[[Question], float]:
    """Rates a position by table or by search: infinite if the attacker wins, least if soonest beaten."""
    table, nodes = None, _FIRST_NODES
    with contextlib.suppress(LimitError):
        if ending_of(position):
            table = session.tables.ending(position, budget)
        while not (table and table.probe(position.state)) and nodes <= _MOST_NODES:
            table, nodes = session.tables.onward(position, nodes, budget), 4 * nodes

    def danger(question: Question) -> float:
        if question.is_over:
            return math.inf if question.is_won else 0
        result, rules = table and table.probe(question.state), question.interpreter.rules
        if result and (result.winner is None or not rules.shares_wins):
            return math.inf if result.winner in rules.sides[question.attacker] else result.win_in or _DRAWN
        return math.inf if session.wins(question, budget) else _DRAWN

    return danger
