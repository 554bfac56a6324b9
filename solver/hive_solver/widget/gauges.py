"""What is written beside a board: the actions left, how near each player is to a goal, and the counts.

Each is an expression, so the server's interpreter and the booklet's give the same figures.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from hive_model.core import build
from hive_model.core.board import Routes
from hive_model.core.ir import Expr, Op, Sort
from hive_model.core.rules import Template
from hive_model.files.game import Game, Position
from hive_model.spec.moves import applies
from hive_solver.positions.nearness import FAR
from hive_solver.render import scene

_ZERO, _ONE = build.number(0), build.number(1)


class Gauge(NamedTuple):
    kind: Literal["turn", "goal", "count"]
    text: Template
    shown: Expr = build.TRUE
    player: int | None = None
    """Whose goal it is."""
    lack: Expr = _ZERO
    """How much is missing from that goal."""


@lru_cache(maxsize=16)
def gauges(game: Game) -> tuple[Gauge, ...]:
    game.language.allow_more_work()
    variables = game.rules.variables
    counts = (
        Gauge("count", (f"{name} ", variables[index].expr))
        for index, name in scene.gauges(game.rules).items()
    )
    return (*_of_turn(game), *_of_goals(game), *counts)


def readings(position: Position) -> list[tuple[str, str]]:
    """The kind and the text of each gauge that is shown."""
    interpreter, state = position.game.interpreter, position.state
    shown = (gauge for gauge in gauges(position.game) if interpreter.evaluate(gauge.shown, state))
    return [(gauge.kind, interpreter.fill(gauge.text, state)) for gauge in shown]


def _of_turn(game: Game) -> Iterator[Gauge]:
    going_on = build.not_(game.rules.finished)
    if stated := game.spec.teaching.get("actions_left"):
        yield Gauge("turn", ("actions left: ", game.language.expression(stated, Sort.INT)), going_on)
        return
    for variable in game.rules.variables:
        if variable.type == "count" and not variable.stored:
            shown = build.and_(going_on, build.not_(build.equal(variable.expr, _ZERO)))
            yield Gauge("turn", (f"{scene.plain_name(variable)}: ", variable.expr), shown)


def _of_goals(game: Game) -> Iterator[Gauge]:
    language = game.language
    for name, node in game.spec.section("wins").entries().items():
        fields = node.fields(["by", "when", "holds"])
        for player in language.chosen_players(fields.get("by")) if applies(fields, language.scope()) else ():
            holds = language.expression(fields["holds"], player=language.player(player))
            if measured := _measure(holds, game.rules.board.neighbours, len(game.rules.board.names)):
                text, lack, shown = measured
                heading = f"{game.players[player]}, {name.replace('-', ' ')}: "
                yield Gauge("goal", (heading, *text), shown, player, lack)


def _measure(win: Expr, edges: Routes, sites: int) -> tuple[Template, Expr, Expr] | None:
    """The text, the lack and when to show it, if the win is a group's size, a number or a place."""
    if win.op is Op.GROUP:
        routes, size = win.value
        sizes = (build.has_group(routes, win.args[0], least) for least in range(1, size + 1))
        largest = build.add(*(build.ite(reached, _ONE, _ZERO) for reached in sizes))
        return (largest, f" of {size}"), build.subtract(build.number(size), largest), build.TRUE
    if win.op is Op.LE:
        low, high = win.args
        lack = build.subtract(low, high)
        return (high, " of ", low) if low.op is Op.CONST else (lack, " to go"), lack, build.TRUE
    if win.op is Op.ANY and win.args[0].op is Op.INTER and len(win.args[0].args) == 2:
        one, other = win.args[0].args
        near, steps = one, []
        for _ in range(min(sites, FAR)):
            steps.append(build.ite(build.any_(build.inter(near, other)), _ZERO, _ONE))
            near = build.union(near, build.reach(edges, near))
        distance = build.add(*steps)
        return ("distance ", distance), distance, build.any_(build.inter(near, other))
    return None
