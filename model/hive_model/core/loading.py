"""From what a position file states to the state at the start of that turn."""

from __future__ import annotations

from hive_model.core import limits
from hive_model.core.errors import InputError
from hive_model.core.interpreter import Interpreter
from hive_model.core.rules import State


def settle(interpreter: Interpreter, written: State) -> State:
    """The state at the start of the turn, from the mover and the stored variables."""
    rules = interpreter.rules
    state = interpreter.updated(written, rules.completion)
    for need in rules.position_requirements:
        if not interpreter.evaluate(need.holds, state):
            raise InputError(
                f"the position breaks the rule {need.name}: {interpreter.fill(need.reason, state)}"
            )
    return interpreter.updated(state, rules.arrival)


def is_writable(interpreter: Interpreter, state: State) -> bool:
    """A file that states this position is accepted, and gives this very state."""
    written = interpreter.rules.as_written(state)
    return _loaded(interpreter, written) == state


def unfinished(interpreter: Interpreter, state: State) -> State | None:
    """The state after writing and loading it; None if it is invalid, finished or not writable."""
    rules = interpreter.rules
    written = rules.as_written(state)
    loaded = _loaded(interpreter, written)
    if loaded is None or interpreter.is_finished(loaded):
        return None
    return loaded if rules.as_written(loaded) == written or is_writable(interpreter, loaded) else None


def _loaded(interpreter: Interpreter, written: State) -> State | None:
    pairs = zip(interpreter.rules.variables, written, strict=True)
    if any(variable.type == "count" and not 0 <= value <= limits.WRITTEN_COUNT for variable, value in pairs):
        return None
    try:
        return settle(interpreter, written)
    except InputError:
        return None
