"""Machine code and the interpreter agree, move for move and verdict for verdict."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from random_rules import RandomGame
from small_games import minimax, positions

from hive_model import Position, load_game
from hive_model.core.question import Question
from hive_model.core.rules import MOVER
from hive_solver.engines.native.moves import NativeMoves
from hive_solver.engines.portfolio import native_engine
from hive_solver.positions.symmetry import permuted, symmetries
from hive_solver.runtime.budget import Budget

slow = pytest.mark.slow
"""Each example draws its own options, and so costs a compilation."""
SEATS = ["west", "northwest", "northeast", "east", "southeast", "southwest"]


@st.composite
def games(draw):
    name = draw(st.sampled_from(["queen-bee", "bees-and-wasps"]))
    declared = load_game(name).spec.options
    options = {
        key: draw(st.sampled_from(o.values)) for key, o in declared.items() if o.values and key != "seats"
    }
    if name == "bees-and-wasps":
        options |= {
            "side": draw(st.sampled_from([2, 3, 5, 6, 9])),
            "opening_actions": draw(st.integers(1, 6)),
        }
        options |= {"bee_goal": draw(st.integers(3, 12)), "wasp_goal": draw(st.integers(2, 9))}
    elif draw(st.booleans()):
        options["seats"] = sorted(draw(st.sets(st.sampled_from(SEATS), min_size=2, max_size=4)))
    return load_game(name, options)


class RandomPlay(RuleBasedStateMachine):
    @initialize(game=games(), rng=st.randoms(use_true_random=True))
    def begin(self, game, rng):
        self.game, self.native, self.state, self.rng = game, NativeMoves(game.rules), game.rules.start, rng

    @rule(moves=st.integers(1, 12))
    def play(self, moves):
        for _ in range(moves):
            legal = self.game.interpreter.legal_moves(self.state)
            assert self.native.legal_moves(self.state) == sorted(legal)
            if not legal:
                self.state = self.game.rules.start
                continue
            kind = self.rng.choice(legal if self.rng.random() < 0.7 else legal[-1:]).kind
            move = self.rng.choice([move for move in legal if move.kind == kind])
            after = self.game.interpreter.play(self.state, move)
            assert self.native.play(self.state, move) == after
            assert self.native.winner(after) == self.game.interpreter.winner(after)
            self.state = after

    @invariant()
    def the_position_round_trips(self):
        position = Position(self.game, self.state)
        if (written := position.to_dict()) and not position.winner:
            assert self.game.position(written) == position


@pytest.mark.parametrize("examples", [10, pytest.param(50, marks=slow)])
def test_random_play(examples):
    run_state_machine_as_test(RandomPlay, settings=settings(max_examples=examples, stateful_step_count=50))


@pytest.mark.parametrize(("seed", "width", "height"), [(1, 3, 3), (2, 3, 3), (3, 4, 2), (4, 3, 3), (5, 9, 8)])
def test_random_rules(seed, width, height):
    rng = random.Random(seed)
    rules = RandomGame(rng, width, height, moves=3 if width > 4 else 6)
    game, engine = rules.game, native_engine(rules.game)
    for _ in range(2 if width > 4 else 25):
        state = game.position(rules.position(rng)).state
        legal = game.interpreter.legal_moves(state)
        assert engine.legal_moves(state) == sorted(legal)
        for move in rng.sample(legal, min(10, len(legal))):
            assert engine.moves.play(state, move) == game.interpreter.play(state, move)
        if width <= 4:
            assert engine.wins(Question(game.interpreter, state, state[MOVER], 1), Budget()) == minimax(
                game, state[MOVER]
            )(state, 1)


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("queen-bee", 5),
        ("bees-and-wasps", 3),
        ("pebbles", 40),
        pytest.param("queen-bee", 30, marks=slow),
        pytest.param("bees-and-wasps", 20, marks=slow),
    ],
)
def test_the_search_with_its_lemmas_equals_minimax(name, examples):
    @settings(max_examples=examples)
    @given(positions(name))
    def check(position):
        engine = native_engine(position.game)
        for attacker in range(len(position.game.players)):
            truth = minimax(position.game, attacker)
            for turns in range(3 if len(position.game.players) == 2 else 2):
                assert engine.wins(
                    Question(position.game.interpreter, position.state, attacker, turns), Budget()
                ) == truth(position.state, turns)

    check()


@pytest.mark.parametrize("options", [{}, pytest.param({"hive": "open"}, marks=slow)])
def test_the_shortcuts_for_the_last_turns_equal_minimax(options):
    game, rng, verdicts = load_game("queen-bee", options), random.Random(7), set()
    engine, truths = native_engine(game), [minimax(game, 0), minimax(game, 1)]
    for _ in range(25):
        a, b, c, d = rng.sample(game.rules.board.names[:-1], 4)
        written = {
            "west": {"queen": a, "workers": [b], "moved": rng.random() < 0.8},
            "east": {"queen": c, "warriors": [d]},
        }
        state = game.position(written | {"to_move": rng.choice(game.players)}).state
        for attacker, truth in enumerate(truths):
            assert engine.wins(Question(game.interpreter, state, attacker, 3), Budget()) == truth(state, 3)
            verdicts.add(truth(state, 3))
    assert verdicts == {True, False}


@pytest.mark.parametrize("examples", [2, pytest.param(8, marks=slow)])
@pytest.mark.parametrize("name", ["queen-bee", pytest.param("bees-and-wasps", marks=slow)])
def test_symmetries_keep_moves_and_verdicts(name, examples):
    @settings(max_examples=examples)
    @given(positions(name), st.integers(1, 11))
    def check(position, index):
        rules, engine = position.game.rules, native_engine(position.game)
        assert len(symmetries(rules)) == 12
        mapping = symmetries(rules)[index]
        image = permuted(rules, position.state, mapping)
        moved = (
            move._replace(sites=tuple(mapping[s] for s in move.sites))
            for move in engine.legal_moves(position.state)
        )
        assert sorted(moved) == engine.legal_moves(image)
        assert engine.wins(Question(position.game.interpreter, image, 0, 3), Budget()) == engine.wins(
            Question(position.game.interpreter, position.state, 0, 3), Budget()
        )

    check()
