"""How long a game can last, where every move fills a site for good."""

from __future__ import annotations

from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING

from hive_model.core import build
from hive_model.core.ir import Expr, Sort
from hive_model.core.rules import Rules, State
from hive_model.files.game import Game
from hive_solver.lemmas.facts import is_proved
from hive_solver.positions.playouts import playout
from hive_solver.runtime.budget import Budget

if TYPE_CHECKING:
    from hive_solver.sat.circuit import Lit
    from hive_solver.sat.lowering import Lowering

_SAMPLE_MOVES = 8


def moves_left(game: Game, state: State) -> int | None:
    """The free sites, if it is proved that every move from every state takes one."""
    if not _always_fills(game):
        return None
    return (
        len(game.rules.board.names) - int(game.interpreter.evaluate(_filled(game.rules), state)).bit_count()
    )


def _filled(rules: Rules) -> Expr:
    return build.union(*(v.expr for v in rules.variables if v.stored and v.sort is Sort.SET))


@lru_cache(maxsize=32)
def _always_fills(game: Game) -> bool:
    rules, filled, rng = game.rules, _filled(game.rules), Random(0)
    sample = playout(game.interpreter, rules.start, lambda _, moves: rng.choice(moves), _SAMPLE_MOVES)
    sizes = [int(game.interpreter.evaluate(filled, state)).bit_count() for _, state in sample]
    if rules.has_long_turns or sizes != sorted(set(sizes)):  # spares most games the solver
        return False
    return is_proved("every move fills a site", rules, _fills_nothing, Budget())


def _fills_nothing(lowering: Lowering) -> Lit:
    from hive_solver.sat import sites

    circuit, state = lowering.circuit, lowering.any_state()
    moves, after = lowering.any_step(state)
    before, later = (lowering.sites(_filled(lowering.rules), own) for own in (state, after))
    grows = circuit.both(sites.subset(circuit, before, later), -sites.subset(circuit, later, before))
    return circuit.both(circuit.any(move.made for move in moves), -grows)
