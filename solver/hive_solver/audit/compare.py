"""How an engine's answer differs from the spec's, and which rule that concerns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from hive_model.core.errors import InputError, quoted
from hive_model.core.ir import Sort
from hive_model.core.rules import Move
from hive_model.files.game import Position
from hive_model.spec.nodes import match_name
from hive_solver.audit.case import AuditCase, Record, answer_for
from hive_solver.audit.targets import named_wins

ENDS_EARLY = "missing-move", "game-over"
"""The kind and the rule of the finding that an engine thinks that the game is over."""


class Mismatch(NamedTuple):
    kind: str
    rule: str | None
    reason: str


def malformed(got: Any) -> str | None:
    if not isinstance(got, dict):
        return "the answer is not an object"
    if got.get("error") and "moves" not in got:
        return None
    for name, types in {"to_move": str | None, "winner": str | None, "moves": list}.items():
        if name not in got or not isinstance(got[name], types):
            return f"the answer has no proper `{name}`"
    if not all(isinstance(move, str) for move in got["moves"]):
        return "each of `moves` must be a string"
    return None if isinstance(got.get("position"), dict | None) else "`position` must be an object or null"


def agrees(position: Position, got: Record) -> bool:
    """Whether a well-formed answer matches the interpreter's."""
    return (
        "moves" in got
        and got["to_move"] == position.to_move
        and _has_right_winner(position, got)
        and got.get("drawn", position.is_drawn) == position.is_drawn
        and sorted(got["moves"]) == position.legal_moves
        and not any(_wrong_fields(position.to_dict(), got.get("position")))
    )


def _has_right_winner(position: Position, got: Record) -> bool:
    """Of several winners, the engine may name any."""
    return got["winner"] == position.winner or got["winner"] in position.winners


def difference(case: AuditCase, got: Record) -> Mismatch | None:
    if fault := malformed(got):
        return Mismatch("malformed", None, fault)
    position, game = case.position, case.game
    if agrees(position, got):
        return None
    if "moves" not in got:
        last_rule = game.rules.kinds[case.moves[-1].kind].name if case.moves else None
        return Mismatch("refusal", last_rule, f"it refuses a valid request: {quoted(got['error'])}")
    expected = answer_for(position)
    when = f"after {game.rules.notation(case.moves[-1])}" if case.moves else "as the position is read"
    if not _has_right_winner(position, got):
        reason = (
            f"{when}, {position.winner or 'nobody'} has won, but the engine says {got['winner'] or 'nobody'}"
        )
        return Mismatch("winner", _win_concerned(case, got["winner"]), reason)
    if got.get("drawn", position.is_drawn and not got["moves"]) != position.is_drawn:
        reason = "the game is drawn, but the engine goes on" if position.is_drawn else "the game is not drawn"
        return Mismatch("draw", "draws", f"{when}, {reason}")
    if not got["moves"] and len(position.legal_moves) > 1:  # a sole move may simply have been left out
        left = f"{position.to_move} has {len(position.legal_moves)} moves"
        return Mismatch(*ENDS_EARLY, f"{when}, the engine thinks that the game is over, but {left}")
    if got["to_move"] != position.to_move:
        return Mismatch("turn", "turns", f"{when}, {position.to_move} is to move, not {got['to_move']}")
    for path, ours, theirs in _wrong_fields(expected["position"], got.get("position")):
        reason = f"{when}, {'.'.join(path)} is {ours}, not {theirs}"
        return Mismatch("position", _effect_concerned(case, path[-1]), reason)
    for move in sorted(set(got["moves"]) - set(position.legal_moves)):
        return _not_legal(position, move)
    for move in sorted(set(position.legal_moves) - set(got["moves"])):
        return _not_listed(case, position.parse_move(move))
    twice = Counter[str](got["moves"]).most_common(1)[0][0]
    rule = game.rules.kinds[position.parse_move(twice).kind].name
    return Mismatch("repeated-move", rule, f"{twice} is listed twice, but it is one move")


def _wrong_fields(
    ours: Any, theirs: Any, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """Yield the path and both values of each field that differs. Missing fields are ignored."""
    if not path and not (ours and theirs):
        return
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for name in ours:
            if spelt := name if name in theirs else match_name(name, theirs.keys() - ours.keys()):
                yield from _wrong_fields(ours[name], theirs[spelt], (*path, name))
    elif ours != (sorted(theirs, key=str) if isinstance(theirs, list) else theirs):
        yield path, ours, theirs


def _win_concerned(case: AuditCase, claimed: str | None) -> str:
    game, winner = case.game, case.position.winner
    own = {
        name: holds for (name, p), holds in named_wins(game).items() if game.players[p] == (winner or claimed)
    }
    met = [name for name, holds in own.items() if game.interpreter.evaluate(holds, case.state)]
    before = case.states[-2:][0]
    touched = [name for name, holds in own.items() if any(before[v] != case.state[v] for v in holds.vars)]
    return next(iter(met or touched or own), "wins")


def _effect_concerned(case: AuditCase, field: str) -> str:
    """The latest move of the turn whose effects set that field."""
    rules = case.game.rules
    kinds = [rules.kinds[move.kind] for move in reversed(case.rebased().moves)]
    setting = [kind for kind in kinds if any(rules.variables[index].name == field for index in kind.effects)]
    return next((kind.name for kind in setting or kinds), "position")


def _not_legal(position: Position, move: str) -> Mismatch:
    try:
        violation = position.why_illegal(move)
    except InputError as error:
        return Mismatch("notation", None, str(error))
    if violation is None:
        proper = position.game.rules.notation(position.parse_move(move))
        return Mismatch("notation", None, f"{quoted(move)} must be written {proper}")
    return Mismatch("illegal-move", violation.rule, f"it allows {move}, but {violation.reason}")


def _not_listed(case: AuditCase, move: Move) -> Mismatch:
    """Report a missing legal move, and blame the rule that alone forbids most similar moves."""
    game, kind = case.game, case.game.rules.kinds[move.kind]
    sets = [
        value
        for variable, value in zip(game.rules.variables, case.state, strict=True)
        if variable.sort is Sort.SET
    ]
    blame = Counter[str]()
    for site in range(len(game.rules.board.names)) if move.sites else ():
        broken = game.interpreter.broken(case.state, Move(move.kind, (*move.sites[:-1], site)))
        if len(broken) == 1 and broken[0].is_stated:
            alike = all(value >> site & 1 == value >> move.sites[-1] & 1 for value in sets)
            blame[broken[0].name] += 1000 if alike else 1
    for other in _one_change_away(case):
        if len(broken := game.interpreter.broken(other, move)) == 1 and broken[0].is_stated:
            blame[broken[0].name] += 2000
    rule = blame.most_common(1)[0][0] if blame else next((need.name for need in kind.requirements), kind.name)
    return Mismatch(
        "missing-move",
        rule,
        f"it leaves out {game.rules.notation(move)}, which meets {rule} and every other rule",
    )


def _one_change_away(case: AuditCase) -> Iterator[tuple[int, ...]]:
    """Yield the state with one count a step lower or higher, to locate an off-by-one error."""
    for index, variable in enumerate(case.game.rules.variables):
        if variable.type == "count" and variable.stored:
            for value in (case.state[index] - 1, case.state[index] + 1):
                yield (*case.state[:index], value, *case.state[index + 1 :])
