"""Whole-set reasoning about a move's last site, held against trying each site."""

import random

import pytest
from random_rules import RandomGame

from hive_model import load_game
from hive_model.core import build
from hive_model.core.board import members, set_of
from hive_model.core.ir import Op, walk
from hive_model.core.rewrite import on_board, substitute
from hive_model.core.rules import MOVER
from hive_solver.engines.native.analysis import Analysis
from hive_solver.engines.native.intervals import SiteBounds
from hive_solver.engines.native.quiet_moves import REPLY_SITES, refutations
from hive_solver.positions.playouts import playout


def value(game, expr, state, sites):
    named = {build.param(name): build.sites(1 << site) for name, site in sites.items()}
    return game.interpreter.evaluate(on_board(substitute(expr, named), game.rules.board.everywhere), state)


def random_states(game, rng, games):
    for _ in range(games):
        played = playout(game.interpreter, game.rules.start, lambda _, moves: rng.choice(moves), 60)
        yield from (state for _, state in played if not game.interpreter.is_finished(state))


def winning_moves(game, state):
    interpreter = game.interpreter
    moves = interpreter.legal_moves(state)
    return [move for move in moves if interpreter.winner(interpreter.play(state, move)) == state[MOVER]]


@pytest.mark.parametrize("seed", range(6))
def test_the_bounds_hold_the_truth_between_them(seed):
    rng = random.Random(seed)
    rules = RandomGame(rng, 3, 3, moves=8)
    game, bounds, decided = rules.game, SiteBounds(build.param("end")), 0
    for holds in (need.holds for kind in game.rules.kinds for need in kind.requirements):
        state, first = game.position(rules.position(rng)).state, {"start": rng.randrange(9)}
        truth = set_of(end for end in range(9) if value(game, holds, state, first | {"end": end}))
        least, most = (value(game, bound, state, first) for bound in bounds.of_condition(holds))
        assert not least & ~truth and not truth & ~most
        decided += least == most
    assert decided


@pytest.mark.parametrize("steps", [1, 2, 3])
@pytest.mark.parametrize("options", [{}, {"hive": "open"}])
def test_a_move_that_is_passed_over_has_a_refutation(options, steps):
    game, rng, skipped = load_game("queen-bee", options), random.Random(2), 0
    interpreter, analysis = game.interpreter, Analysis(game.rules)
    found = [list(refutations(analysis, player))[steps - 1] for player in range(2)]
    for state in list(random_states(game, rng, 4))[::5]:
        own = found[state[MOVER]]
        origins = list(members(value(game, own.reply.domains[0], state, {})))
        if not origins or winning_moves(game, state):
            continue
        # Blocked routes too: the attacker's move may open one.
        routes = next(part.value for part in walk(own.reply.domains[1:]) if part.op is Op.REACH)
        origin = rng.choice(origins)
        target = rng.choice(list(members(routes.reach(1 << origin, -1))))
        for move in interpreter.legal_moves(state):
            sites = {"start": move.sites[0], **dict(zip(REPLY_SITES, (origin, target), strict=True))}
            case = next(c for c in own.refuted if value(game, c.domains[0], state, {}) >> move.sites[0] & 1)
            if value(game, own.refuted[case], state, sites) >> move.sites[1] & 1:
                after, skipped = interpreter.play(state, move), skipped + 1
                (reply,) = (m for m in interpreter.legal_moves(after) if m.sites == (origin, target))
                assert not winning_moves(game, interpreter.play(after, reply))
    assert skipped > 100


@pytest.mark.parametrize("options", [{}, {"columns": 4, "rows": 5, "connect": 3}, {"connect": 5}])
def test_a_line_that_can_be_completed_is_seen_without_a_move(options):
    game = load_game("connect-four", options)
    analysis, seen = Analysis(game.rules), set()
    assert analysis.sees_every_quick_win
    for state in random_states(game, random.Random(3), 12):
        wins = bool(game.interpreter.evaluate(analysis.quick_wins[state[MOVER]], state))
        assert wins == bool(winning_moves(game, state))
        seen.add(wins)
    assert seen == {True, False}
