"""What an audit aims at: each requirement, effect and way to win or go out, as a condition on a move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from hive_model.core import build
from hive_model.core.build import and_, not_, or_
from hive_model.core.ir import Expr, Op, walk
from hive_model.core.rewrite import consequences, substituter
from hive_model.core.rules import MOVER, UNDERWAY, MoveKind
from hive_model.files.game import Game
from hive_model.spec.moves import applies, solve_for_sites
from hive_solver.audit.case import AuditCase

ENOUGH = 10
"""Coverage stops counting here."""


@dataclass(frozen=True)
class Target:
    label: str
    """Its row in the coverage. Several targets may share one."""
    kind: int
    condition: Expr
    is_played: bool = True
    """False where the move is one that must not be listed."""


@lru_cache(maxsize=16)
def named_wins(game: Game) -> dict[tuple[str, int], Expr]:
    language, found = game.language, {}
    language.allow_more_work()
    for name, node in game.spec.section("wins").entries().items():
        fields = node.fields(["by", "when", "holds"])
        for player in language.chosen_players(fields.get("by")) if applies(fields, language.scope()) else ():
            found[name, player] = language.expression(fields["holds"], player=language.player(player))
    return found


@lru_cache(maxsize=16)
def targets_of(game: Game) -> list[Target]:
    every = (target for index, kind in enumerate(game.rules.kinds) for target in _targets(game, index, kind))
    unfinished = substituter(consequences(game.rules.finished, False))
    return [target for target in dict.fromkeys(every) if unfinished(target.condition) is not build.FALSE]


def _targets(game: Game, index: int, kind: MoveKind) -> Iterator[Target]:
    rules, after = game.rules, game.language.after
    legal = and_(*(need.holds for need in kind.requirements))
    for need in kind.requirements:
        if not need.is_stated:
            yield Target(f"{kind.name}: the turn {'ends' if kind.ends_turn else 'goes on'}", index, legal)
            continue
        others = and_(*(other.holds for other in kind.requirements if other is not need))
        yield Target(f"{kind.name}: only {need.name} is broken", index, and_(others, not_(need.holds)), False)
        ways = build.parts(need.holds, Op.OR)
        for way in ways:
            alone = and_(way, *(not_(other) for other in ways if other is not way))
            yield Target(f"{kind.name}: {need.name} is just met", index, and_(others, alone))
    for variable, value in kind.effects.items():
        if variable != UNDERWAY:
            changes = not_(build.equal(value, rules.variables[variable].expr))
            yield Target(
                f"{kind.name}: changes {rules.variables[variable].name}", index, and_(legal, changes)
            )
    for test in dict.fromkeys(expr.args[0] for expr in walk(kind.effects.values()) if expr.op is Op.ITE):
        if test.params <= set(kind.params):
            for outcome in (test, not_(test)):
                yield Target(f"{kind.name}: branches of its effects", index, and_(legal, outcome))
    for part in walk(kind.effects.values()):  # an effect on some of a variable's sites must spare the others
        whole = next((arg for arg in part.args if arg.op is Op.VAR), None)
        if part.op is Op.INTER and whole and not part.params:
            yield Target(
                f"{kind.name}: branches of its effects",
                index,
                and_(legal, build.any_(build.diff(whole, part))),
            )
    over = after(kind.effects, [rules.finished])[0]

    def finally_(expr: Expr) -> Expr:
        handed = after(rules.handover[kind.player], [expr])[0] if kind.ends_turn else expr
        return build.ite(over, *after(kind.effects, [expr, handed]))

    for (name, player), holds in named_wins(game).items():
        if player == kind.player and not holds.vars.isdisjoint({*kind.effects, *rules.handover[player]}):
            yield Target(f"wins by {name}", index, and_(legal, finally_(holds)))
            for group in (expr for expr in walk([holds]) if expr.op is Op.GROUP):
                just_enough = build.equal(build.number(group.value[1]), build.count(group.args[0]))
                for label, shape in (("only just", group), ("not quite", not_(group))):
                    yield Target(
                        f"{label} wins by {name}", index, and_(legal, finally_(and_(just_enough, shape)))
                    )
    # A repetition is a matter of history, which no one move can be aimed at.
    draws = (
        way for way in build.parts(rules.draw, Op.OR) if all(rules.variables[v].stored for v in way.vars)
    )
    if (draw := or_(*draws)).vars & {*kind.effects, *rules.handover[kind.player]}:
        yield Target("a move draws", index, and_(legal, finally_(and_(draw, not_(or_(*rules.wins))))))
    for player, out in enumerate(rules.out):
        if out is not build.FALSE and player == (kind.player + 1) % len(rules.players):
            at_once = after(kind.effects, [out])[0]
            yield Target("a move puts a player out", index, and_(legal, not_(out), at_once))
            yield Target("a stuck player goes out", index, and_(legal, not_(at_once), finally_(out)))
            if (following := (player + 1) % len(rules.players)) != kind.player:
                both = [
                    and_(not_(after(kind.effects, [gone])[0]), finally_(gone))
                    for gone in (out, rules.out[following])
                ]
                yield Target("two stuck players go out", index, and_(legal, *both))
            yield Target("a player who is out is skipped", index, and_(legal, out, not_(over)))


class Coverage:
    """How many of the cases met each target."""

    def __init__(self, game: Game) -> None:
        self._game, everywhere = game, game.rules.board.everywhere
        self.counts = Counter(dict.fromkeys((target.label for target in targets_of(game)), 0))
        self._played = [target for target in targets_of(game) if target.is_played]
        self._unlisted = [
            (target, solve_for_sites(game.rules.kinds[target.kind].params, target.condition, everywhere)[1])
            for target in targets_of(game)
            if not target.is_played
        ]

    def note(self, case: AuditCase) -> None:
        interpreter, kinds, met = self._game.interpreter, self._game.rules.kinds, set()
        if not interpreter.is_finished(case.state):
            for target, somewhere in self._unlisted:
                is_open = (
                    self.counts[target.label] < ENOUGH and kinds[target.kind].player == case.state[MOVER]
                )
                if is_open and interpreter.evaluate(somewhere, case.state):
                    met.add(target.label)
        for move in case.moves[-1:]:
            sites = dict(zip(kinds[move.kind].params, move.sites, strict=True))
            for target in self._played:
                is_open = target.kind == move.kind and self.counts[target.label] < ENOUGH
                if is_open and interpreter.evaluate(target.condition, case.states[-2], sites):
                    met.add(target.label)
        self.counts.update(met)
