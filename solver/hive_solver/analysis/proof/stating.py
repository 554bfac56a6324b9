"""The lemmas that the engines use, stated in the spec language for a proof to carry."""

from __future__ import annotations

from typing import Any

from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rules import MOVER, Rules
from hive_model.files.game import Game
from hive_solver.lemmas.proved import proved_lemmas

_INFIX = {Op.AND: "and", Op.OR: "or", Op.EQ: "==", Op.LE: "<=", Op.ADD: "+"}
_INFIX |= {Op.UNION: "|", Op.INTER: "&", Op.DIFF: "-"}
_AROUND = {
    Op.NOT: "(not {})",
    Op.ANY: "(count({}) > 0)",
    Op.COUNT: "count({})",
    Op.ITE: "({1} if {0} else {2})",
}


class _UnspeakableError(Exception):
    pass


def candidates(game: Game, player: str, turns: int) -> list[dict[str, Any]]:
    """The lemmas about the player's side, up to the first that covers so many turns."""
    side = game.rules.sides[game.players.index(player)]
    own = [lemma for lemma in proved_lemmas(game) if lemma.player in side]
    most = min((lemma.turns for lemma in own if lemma.turns >= turns), default=turns)
    stated, found = game.spec.section("lemmas").entries(), []
    for lemma in (lemma for lemma in own if lemma.turns <= most):
        if lemma.where and lemma.name in stated:
            holds = (
                stated[lemma.name].fields(["about", "by", "when", "turns", "no_win_if"])["no_win_if"].text()
            )
        else:
            try:
                holds = _text(lemma.holds, game.rules)
            except _UnspeakableError:
                continue
        found.append({"player": game.players[lemma.player], "turns": lemma.turns, "holds": holds})
    return found


def _text(expr: Expr, rules: Rules) -> str:
    if expr.op is Op.VAR and expr.value == MOVER:
        return f"{ {player: index for index, player in enumerate(rules.players)} }[mover]"
    if expr.op is Op.VAR and (variable := rules.variables[expr.value]).name.isidentifier():
        return (
            variable.name
            if variable.player is None
            else f"{variable.name}[{rules.players[variable.player]!r}]"
        )
    if expr.op is Op.CONST and expr.sort is Sort.SET:
        sites = rules.board.named(expr.value & rules.board.everywhere)
        return f"union({', '.join(f'site({name!r})' for name in sites)})"
    if expr.op is Op.CONST:
        return f"({expr.value})" if expr.sort is Sort.INT else str(bool(expr.value))
    parts = [_text(arg, rules) for arg in expr.args]
    if expr.op is Op.SCALE:
        return f"({expr.value} * {parts[0]})"
    if expr.op in _INFIX:
        return f"({f' {_INFIX[expr.op]} '.join(parts)})"
    if expr.op in _AROUND:
        return _AROUND[expr.op].format(*parts)
    raise _UnspeakableError
