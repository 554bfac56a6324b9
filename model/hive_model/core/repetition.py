"""Draws by repetition, which depend on a game's history where all else depends on its state.

A fastest forced win never begins two turns in one state. So of the history only those states matter to a
question whose next occurrence draws, and rules that bar them answer it exactly.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from dataclasses import replace

from hive_model.core import build
from hive_model.core.interpreter import Step
from hive_model.core.ir import Expr
from hive_model.core.rewrite import on_board
from hive_model.core.rules import MOVER, Rules, State, Update

History = tuple[State, ...]
"""The states in which the earlier turns began."""


def counted(rules: Rules, history: History, step: Step) -> State:
    """The state after the step, marked as drawn if it begins a turn for the last time allowed."""
    rule, state = rules.repetition, step.state
    if rule is None or not step.ended_turn or history.count(state) + 1 < rule.times:
        return state
    return (*state[: rule.flag], 1, *state[rule.flag + 1 :])


def drawing_states(rules: Rules, history: History, current: State) -> frozenset[State]:
    """The states, other than the current one, whose next occurrence draws."""
    most = rules.repetition.times - 1 if rules.repetition else len(history) + 1
    return frozenset(state for state, times in Counter(history).items() if times >= most and state != current)


def barring(rules: Rules, states: frozenset[State]) -> Rules:
    """The rules under which a turn that would begin in one of these states is a draw."""
    assert rules.repetition
    written = [index for index, variable in enumerate(rules.variables) if variable.stored or index == MOVER]

    def leads_to(update: Update, state: State) -> Expr:
        values = ((update.get(index, rules.variables[index].expr), state[index]) for index in written)
        same = build.and_(*(build.equal(new, build.const(new.sort, value)) for new, value in values))
        return on_board(same, rules.board.everywhere)

    flag = rules.repetition.flag
    handover = tuple(
        {**update, flag: build.or_(*(leads_to(update, state) for state in states))}
        for update in rules.handover
    )
    fingerprint = hashlib.sha256(f"{rules.fingerprint}{sorted(states)}".encode()).hexdigest()
    return replace(rules, handover=handover, fingerprint=fingerprint)
