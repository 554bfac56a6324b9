import _thread
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import combinations

import pytest
from command_line import cases
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from small_games import GAMES, endless, minimax, positions

from hive_model.core import limits
from hive_model.core.question import Question
from hive_model.core.rules import MOVER, Move
from hive_model.files.game import load_game
from hive_model.files.puzzle import load_puzzle
from hive_solver.analysis.batch import solve
from hive_solver.engines.portfolio import make_engine
from hive_solver.engines.refinement import refinement
from hive_solver.engines.refinement.engine import ConstraintEngine, grammar_of
from hive_solver.engines.refinement.phases import find_phases
from hive_solver.runtime.budget import Budget, LimitError
from hive_solver.sat import cpsat_backend, z3_backend
from hive_solver.sat.backend import SolverFaultError
from hive_solver.sat.circuit import Circuit
from hive_solver.sat.solver import BACKENDS, Solver

slow = pytest.mark.slow


def assert_agrees(engine, position, attacker, turns):
    game, state = position.game, position.state
    wins, attacking = minimax(game, attacker), state[MOVER] == attacker
    assert sorted(engine.legal_moves(state)) == sorted(game.interpreter.legal_moves(state))
    assert engine.wins(Question(game.interpreter, state, attacker, turns), Budget()) == wins(state, turns)
    if not game.interpreter.is_out(state, attacker):
        good = [end for _, end in game.interpreter.turns(state) if wins(end, turns - attacking) == attacking]
        if len(good) <= 25:
            found = engine.good_turns(Question(game.interpreter, state, attacker, turns), Budget())
            assert sorted(reduce(game.interpreter.play, turn, state) for turn in found) == sorted(good)


def compare_on_random_positions(name, make, examples, **more):
    @settings(max_examples=examples, derandomize=True, deadline=None, database=None, **more)
    @given(positions(name), st.integers(0, 3), st.integers(1, 2))
    def compare(position, seat, turns):
        players = len(position.game.players)
        assert_agrees(make(position.game), position, seat % players, 1 if players > 2 else turns)

    compare()


@pytest.mark.parametrize("examples", [4, pytest.param(60, marks=slow)])
@pytest.mark.parametrize("engine", BACKENDS)
@pytest.mark.parametrize("name", GAMES)
def test_moves_verdicts_and_good_turns_are_those_of_minimax(name, engine, examples):
    compare_on_random_positions(name, lambda game: make_engine(engine, game), examples)


@slow
@pytest.mark.parametrize("name", GAMES)
def test_the_search_passes_the_same_comparison(name):
    compare_on_random_positions(name, lambda game: make_engine("search", game), 15)


def test_a_helper_changes_no_answer():
    def helped(game):
        return ConstraintEngine(game, "z3", helper=ConstraintEngine(game, "cpsat"))

    compare_on_random_positions("pebbles", helped, 15)


@pytest.mark.parametrize(
    ("backend", "module", "writer"), [("z3", z3_backend, "smt_lib"), ("cpsat", cpsat_backend, "text_proto")]
)
@pytest.mark.parametrize(
    "fault",
    [
        lambda clause: clause[:-1] if len(clause) > 2 else clause,
        lambda clause: [*clause, 1] if len(clause) > 2 else clause,
    ],
)
def test_the_comparison_catches_a_fault_in_a_back_end(tmp_path, monkeypatch, backend, module, writer, fault):
    sound = getattr(module, writer)
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path))
    monkeypatch.setattr(module, writer, lambda old, new, clauses: sound(old, new, list(map(fault, clauses))))
    with pytest.raises((AssertionError, SolverFaultError)):
        compare_on_random_positions(
            "pebbles",
            lambda game: ConstraintEngine(game, backend),
            30,
            phases=[Phase.generate],
            report_multiple_bugs=False,
        )
    grammar_of.cache_clear()


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(data=st.data())
def test_the_core_names_the_first_broken_rule(name, backend, data):
    position = data.draw(positions(name))
    game, engine = position.game, ConstraintEngine(position.game, backend)
    moves = game.interpreter.legal_moves(position.state)[:1]
    for index, kind in enumerate(game.rules.kinds):
        sites = st.sampled_from(range(len(game.rules.board.names)))
        moves += [Move(index, tuple(data.draw(sites) for _ in kind.params))] * (
            kind.player == position.state[MOVER]
        )
    for move in moves:
        assert engine.broken_rule(position.state, move) is next(
            iter(game.interpreter.broken(position.state, move)), None
        )


@pytest.mark.parametrize("every", [40, pytest.param(1, marks=slow)])
@pytest.mark.parametrize("backend", BACKENDS)
def test_the_moves_cases(backend, every):
    for case in cases("moves")[::every]:
        position = load_puzzle(case).position
        moves = ConstraintEngine(position.game, backend).legal_moves(position.state)
        assert sorted(map(position.game.rules.notation, moves)) == case["expect"]["moves"], case["id"]


@pytest.mark.parametrize(
    ("name", "deepest", "every"),
    [
        ("queen-bee-wins", 2, 8),
        ("queen-bee-wins", 3, 200),
        ("bees-and-wasps-small", 2, 12),
        pytest.param("bees-and-wasps-full", 1, 14, marks=slow),
        pytest.param("queen-bee-wins", 3, 1, marks=slow),
        pytest.param("bees-and-wasps-small", 3, 1, marks=slow),
        pytest.param("bees-and-wasps-full", 3, 1, marks=slow),
    ],
)
@pytest.mark.parametrize("backend", BACKENDS)
def test_the_win_cases(backend, name, deepest, every):
    chosen = [case for case in cases(name) if case["win_in"] <= deepest][::-every]
    assert chosen
    for puzzle in map(load_puzzle, chosen):
        solution = solve(puzzle, engine=backend, all_keys="keys" in puzzle.expect)
        assert (solution.engine, solution.misses(puzzle)) == (backend, []), puzzle.id


def test_the_solver_and_not_the_interpreter_finds_the_moves(monkeypatch):
    case = next(case for case in cases("queen-bee-wins") if case["expect"].get("win_in") == 2)
    puzzle = load_puzzle(case)
    monkeypatch.setattr(type(puzzle.game.interpreter), "legal_moves", None)
    attacker = puzzle.game.players.index(puzzle.player)
    assert ConstraintEngine(puzzle.game, "z3").wins(
        Question(puzzle.game.interpreter, puzzle.position.state, attacker, 2), Budget()
    )


def test_one_refutation_rules_out_a_family_of_turns(monkeypatch):
    game = load_game("bees-and-wasps", {"side": 3, "bee_goal": 7, "wasp_goal": 1})
    position = game.position({"to_move": "bee", "workers": 3, "honey": ["c3"], "wasps": ["c2"]})
    tried, settle = [], refinement.Refinement.settle
    monkeypatch.setattr(refinement.Refinement, "settle", lambda *args: tried.append(args) or settle(*args))
    assert not ConstraintEngine(game, "z3").wins(Question(game.interpreter, position.state, 0, 2), Budget())
    assert len(tried) < 50 < 1000 < len(list(game.interpreter.turns(position.state)))


def test_commuting_moves_are_sorted_into_phases_only_where_they_commute():
    def phases(player, **options):
        rules = load_game("bees-and-wasps", {"side": 2} | options).rules
        found = find_phases(rules, player, "z3", Budget())
        return [(*(rules.kinds[k].name for k in phase.kinds), phase.rising, phase.fused) for phase in found]

    assert phases(0) == [("jelly", True, False), ("honey", False, True), ("propolis", False, True)]
    assert phases(0, newborn="at-once")[0] == ("jelly", False, False)
    assert phases(1) == [("wasp-move", False, False), ("enter", False, True), ("recruit", False, False)]


def test_a_turn_without_end_is_a_limit_and_not_a_verdict(monkeypatch):
    monkeypatch.setattr(limits, "MOVES_IN_A_TURN", 20)
    game = endless()
    with pytest.raises(LimitError, match="20 moves"):
        ConstraintEngine(game, "z3").wins(Question(game.interpreter, game.start.state, 0, 2), Budget())


def pigeonholes(backend):
    circuit = Circuit()
    solver, places = Solver(circuit, backend), [[circuit.fresh() for _ in range(19)] for _ in range(20)]
    for pigeon in places:
        solver.require(*pigeon)
    for one, other in combinations(places, 2):
        for a, b in zip(one, other, strict=True):
            solver.require(-a, -b)
    return solver


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_hopeless_question_ends_on_a_deadline_a_cancel_and_ctrl_c(backend):
    with pytest.raises(LimitError):
        pigeonholes(backend).solve(Budget(0.1))
    budget = Budget()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(lambda: pigeonholes(backend).solve(budget))
        threading.Timer(0.2, budget.cancel).start()
        assert isinstance(running.exception(60), LimitError)
    solver = pigeonholes(backend)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        solver.solve(Budget(60))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_limit_gives_unknown(backend):
    solution = solve(load_puzzle({"game": "queen-bee", "win_in": 9}), engine=backend, timeout=0.2)
    assert (solution.verdict, solution.win_in) == ("unknown", None)


@pytest.mark.parametrize("games", [1, pytest.param(10, marks=slow)])
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", ["breakthrough", "connect-four", "domineering", "hex"])
def test_the_ends_of_other_games(name, backend, games):
    game, rng = load_game(name), random.Random(f"{name} {backend}")
    for _ in range(games):
        played = [game.start]
        while played[-1].legal_moves:
            played.append(played[-1].play(rng.choice(played[-1].legal_moves)))
        for back, turns in ((2, 1), (3, 1), (4, 2)):
            attacker = game.players.index(played[-1].winner or game.players[0])
            assert_agrees(ConstraintEngine(game, backend), played[-back], attacker, turns)
