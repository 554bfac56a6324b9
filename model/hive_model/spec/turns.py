"""The `turns` section: who moves next, and what a fresh turn begins with."""

from __future__ import annotations

from hive_model.core import build
from hive_model.core.ir import Expr, Sort
from hive_model.core.rewrite import consequences, substituter
from hive_model.core.rules import MOVER, UNDERWAY, Update
from hive_model.spec.language import Language
from hive_model.spec.nodes import Node


class Turns:
    def __init__(self, node: Node, language: Language, finished: Expr) -> None:
        fields = node.fields(["out", "stuck"])
        self._language, self._finished = language, finished
        players = range(len(language.players))
        self.out = tuple(
            language.expression(fields["out"], player=language.player(p)) if "out" in fields else build.FALSE
            for p in players
        )
        self._fresh = [self._fresh_turn(player) for player in players]
        self._stuck: list[Update] = []
        if "stuck" in fields:
            stuck = fields["stuck"].fields(["when", "effects"], ["effects"])
            updates: list[Update] = [language.effects(stuck["effects"], language.scope(p)) for p in players]
            if "when" not in stuck or language.scope().fixed(stuck["when"], Sort.BOOL):
                self._stuck = updates

    def handover(self, player: int) -> Update:
        """The turn passes on from `player`, in an unfinished game."""
        known = substituter(consequences(self._finished, False) | {self._mover: build.number(player)})
        count = len(self._language.players)
        update = self._offer([(player + step) % count for step in range(1, count + 1)])
        return self._changes({index: self._language.finished(known(expr)) for index, expr in update.items()})

    def arrival(self) -> Update:
        """The turn goes to the player named in a position, or on from there."""
        count, language = len(self._language.players), self._language
        cases = [self._offer([(player + step) % count for step in range(count)]) for player in range(count)]
        return self._changes(
            {index: language.by_mover([case[index] for case in cases]) for index in cases[0]}
        )

    @property
    def _mover(self) -> Expr:
        return self._language.variables[MOVER].expr

    def _changes(self, update: Update) -> Update:
        return {
            index: expr for index, expr in update.items() if expr is not self._language.variables[index].expr
        }

    def _fresh_turn(self, mover: int) -> Update:
        language = self._language
        update = {MOVER: build.number(mover), UNDERWAY: build.FALSE}
        for index, variable in enumerate(language.variables):
            if index > UNDERWAY and not variable.stored:
                update[index] = start_value(language, index, mover)
                if any(read != MOVER and not language.variables[read].stored for read in update[index].vars):
                    raise language.starts[index].error("a turn variable cannot start from another")
        return update

    def _offer(self, order: list[int]) -> Update:
        """The first player in `order` who is neither out nor stuck takes the turn.

        Failing that, the first who is only stuck does, so that no turn goes to a player who is out.
        """
        language = self._language
        state = {index: variable.expr for index, variable in enumerate(language.variables)}
        offers: list[tuple[Expr, Update]] = []
        last_resorts: list[tuple[Expr, Update]] = []
        taken = build.FALSE
        for player in order:
            fresh = dict(
                zip(self._fresh[player], language.after(state, [*self._fresh[player].values()]), strict=True)
            )
            takes = build.not_(language.after(state, [self.out[player]])[0])
            if self._stuck:
                can_move = build.or_(
                    self._finished, *(kind.playable for kind in language.kinds if kind.player == player)
                )
                can_move, *values = language.after(state | fresh, [can_move, *self._stuck[player].values()])
                stuck = build.and_(build.not_(taken), takes, build.not_(can_move))
                changes = dict(zip(self._stuck[player], values, strict=True))
                put_out = language.after(state | changes, [self.out[player]])[0]
                last_resorts.append((build.and_(takes, build.not_(put_out)), fresh))
                for index, value in changes.items():
                    state[index] = build.ite(stuck, value, state[index])
                takes = build.and_(takes, can_move)
            offers.append((takes, fresh))
            taken = build.or_(taken, takes)
        turn = dict(offers[-1][1])
        if all(takes is build.FALSE for takes, _ in last_resorts):
            offers.pop()
        for takes, offered in reversed(offers + last_resorts):
            turn = {index: build.ite(takes, offered[index], turn[index]) for index in turn}
        return state | turn


def start_value(language: Language, index: int, mover: int) -> Expr:
    variable = language.variables[index]
    if index not in language.starts:
        return build.const(variable.sort, variable.default)
    names = {} if variable.player is None else {"player": language.player(variable.player)}
    value = language.expression(language.starts[index], variable.sort, mover, **names)
    if variable.type == "site" and not value.single:
        raise language.starts[index].error(f"{variable.name} holds at most one site")
    return value
