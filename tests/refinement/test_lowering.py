import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_games import GAMES, positions

from hive_model.core import build
from hive_model.core.board import Routes
from hive_model.core.ir import Op, Sort, node
from hive_model.files.game import load_game
from hive_solver.runtime.budget import Budget
from hive_solver.sat import numbers, sites
from hive_solver.sat.circuit import Circuit
from hive_solver.sat.lowering import Lowering, SymbolicState, constant
from hive_solver.sat.solver import BACKENDS, Solver

HIVE = load_game("bees-and-wasps", {"side": 3})
BOARD = HIVE.rules.board
VARIABLES = {sort: [v.expr for v in HIVE.rules.variables[2:] if v.sort is sort] for sort in Sort}
BENDS = Routes.of(
    (a, b, c) for a, b in BOARD.neighbours.paths for x, c in BOARD.neighbours.paths if x == b and c > a
)


def expression(rng, sort, depth, bound=()):
    """Built without folding, so that every operator reaches the lowering."""

    def made(op, *sorts, value=None):
        return node(op, sort, tuple(expression(rng, s, depth - 1, bound) for s in sorts), value)

    if depth == 0:
        value = {Sort.BOOL: rng.getrandbits(1), Sort.INT: rng.randint(-3, 9), Sort.SET: rng.getrandbits(19)}
        params = map(build.param, bound if sort is Sort.SET else ())
        return rng.choice([build.const(sort, value[sort]), *rng.sample(VARIABLES[sort], 2), *params])
    b, i, s = Sort
    if sort is s and not bound and rng.random() < 0.15:
        return node(Op.GATHER, s, (expression(rng, s, 0), expression(rng, s, depth - 1, ["x"])), "x")
    op, *sorts, value = rng.choice(
        {
            b: [(Op.NOT, b, None), (Op.AND, b, b, None), (Op.OR, b, b, None),
                (Op.ITE, b, b, b, None), (Op.EQ, i, i, None), (Op.LE, i, i, None), (Op.ANY, s, None),
                *[(Op.GROUP, s, (BOARD.neighbours, rng.randint(2, 12)))] * 3],
            i: [(Op.ADD, i, i, i, None), (Op.SCALE, i, rng.choice([-7, -1, 2, 1000])),
                (Op.ITE, b, i, i, None), (Op.COUNT, s, None)],
            s: [(Op.UNION, s, s, None), (Op.INTER, s, s, None), (Op.DIFF, s, s, None),
                (Op.ITE, b, s, s, None), (Op.REACH, s, s, BENDS), (Op.FLOOD, s, s, BOARD.neighbours)],
        }[sort]
    )  # fmt: skip
    return made(op, *sorts, value=value)


def partly_hidden(rng, lowering):
    """A random state, and a symbolic one that is free in some of its parts."""
    state, values = [], []
    for variable in lowering.rules.variables:
        if variable.sort is Sort.SET:
            value, hidden = rng.getrandbits(19), rng.choice([0, rng.getrandbits(19), BOARD.everywhere])
            values.append(sites.Sites(value & ~hidden, sites.fresh(lowering.circuit, hidden).open.items()))
        elif variable.sort is Sort.INT:
            value, width = rng.randint(0, 1 if variable.type == "player" else 9), rng.choice([0, 10, 10**6])
            values.append(numbers.fresh(lowering.circuit, value - width, value + width))
        else:
            value = rng.getrandbits(1)
            values.append(lowering.circuit.fresh())
        state.append(value)
    return tuple(state), SymbolicState(values)


def pinned(lowering, free, state, backend):
    solver = Solver(lowering.circuit, backend)
    solver.require(lowering.same_state(free, lowering.state(state)))
    return solver


def is_forced(solver, lit):
    return solver.solve(Budget(), lit) and not solver.solve(Budget(), -lit)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("sort", Sort)
def test_an_expression_can_take_the_interpreters_value_and_no_other(backend, sort):
    for seed in range(60):
        rng, lowering = random.Random(f"{backend} {sort} {seed}"), Lowering(HIVE.rules)
        expr = expression(rng, sort, rng.randint(1, 3))
        state, free = partly_hidden(rng, lowering)
        expected = constant(sort, HIVE.interpreter.evaluate(expr, state))
        agrees = lowering.same(lowering.evaluate(expr, free), expected)
        assert is_forced(pinned(lowering, free, state, backend), agrees), (seed, expr)


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=5, derandomize=True, deadline=None)
@given(data=st.data())
def test_a_step_from_an_unknown_state_is_the_interpreters(name, data):
    position = data.draw(positions(name))
    game, lowering = position.game, Lowering(position.game.rules)
    free = lowering.any_state()
    moves, after = lowering.any_step(free)
    solver = pinned(lowering, free, position.state, data.draw(st.sampled_from(BACKENDS)))
    solver.require(*(move.made for move in moves))
    solver.watch([*after.literals(), *(move.made for move in moves)])
    legal = game.interpreter.legal_moves(position.state)
    assert solver.solve(Budget()) == bool(legal)
    if legal:
        [made] = [move.read(solver.holds) for move in moves if solver.holds(move.made)]
        assert made in legal
        assert after.read(solver.holds) == game.interpreter.play(position.state, made)


@pytest.mark.parametrize("name", ["queen-bee", "bees-and-wasps"])
def test_any_position_is_one_that_a_file_can_hold(name):
    game = load_game(name)
    lowering = Lowering(game.rules)
    state, valid = lowering.any_position(largest_count=30)
    solver = Solver(lowering.circuit, "z3")
    solver.watch(state.literals())
    assert solver.solve(Budget(), valid, lowering.winner_is(state, 0))
    found = type(game.start)(game, state.read(solver.holds))
    assert found.winner == game.players[0]
    assert game.position(found.to_dict()) == found
    assert solver.solve(Budget(), valid, lowering.same_state(state, lowering.state(game.start.state)))


@pytest.mark.parametrize("count", [2, 7, 8, 30])
def test_at_most_one_allows_each_alone_and_no_pair(count):
    circuit = Circuit()
    lits, solver = circuit.at_most_one(count), Solver(circuit, "z3")
    for a, b in product(lits, lits):
        assert solver.solve(Budget(), a, b) == (a == b)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_core_leaves_out_what_is_not_to_blame(backend):
    circuit = Circuit()
    a, b, c = (circuit.fresh() for _ in range(3))
    solver = Solver(circuit, backend)
    solver.require(-a, -c)
    assert not solver.solve(Budget(), a, b, c)
    assert solver.core() == [a, c]
