"""The checker's reading of a spec agrees with the interpreter's, in real positions and as circuits."""

import random

import pytest
from hypothesis import given, settings
from proofs import setting_of
from pysat.solvers import Cadical195
from random_rules import RandomGame
from random_variants import random_positions, random_variant
from small_games import positions

from hive_model import load_game
from hive_model.files.game import Position
from hive_model.files.specs import shipped_games
from hive_model.proof.trusted.encoding import Encoding, Place, Sites, at_least
from hive_model.proof.trusted.play import state_of
from hive_model.proof.trusted.terms import frame_of


def compare_playout(position, setting, rng, length):
    play, rules = setting.play, setting.rules
    for _ in range(length):
        frame = frame_of(position.state)
        assert bool(rules.finished.run(frame)) == position.is_finished
        assert [
            p for p, won in zip(rules.players, rules.won, strict=True) if won.run(frame)
        ] == position.winners
        moves = [] if position.is_finished else play.legal_moves(frame)
        assert sorted(map(play.written, moves)) == position.legal_moves
        if not moves:
            return
        move = rng.choice(moves)
        assert play.is_legal(frame, move)
        step = position.game.interpreter.step(position.state, position.parse_move(play.written(move)))
        after, ended = play.step(frame, move)
        assert (state_of(after), ended) == step
        position = Position(position.game, step.state)


@pytest.mark.parametrize("name", shipped_games())
def test_every_shipped_game_plays_alike(name):
    game = load_game(name)
    setting = setting_of(game)
    assert setting.start == game.start.state
    compare_playout(game.start, setting, random.Random(0), 150)


@pytest.mark.parametrize("name", ["queen-bee", "bees-and-wasps", "pebbles"])
def test_every_option_plays_alike(name):
    @settings(max_examples=12)
    @given(positions(name))
    def compare(position):
        compare_playout(position, setting_of(position.game), random.Random(0), 25)

    compare()


@pytest.mark.parametrize("index", range(18))
def test_teams_draws_ties_and_drawn_boards_play_alike(index, tmp_path):
    rng = random.Random(index)
    game = random_variant(rng, tmp_path, index)
    setting = setting_of(game)
    for position in random_positions(rng, game, 6):
        compare_playout(Position(game, position.state), setting, rng, 10)


@pytest.mark.parametrize("seed", range(12))
def test_random_expressions_mean_the_same_to_the_interpreter_and_as_circuits(seed):
    rng = random.Random(seed)
    rules = RandomGame(rng, 3, 3, 4)
    for _ in range(3):
        written = rules.position(rng)
        setting = setting_of(rules.game, written)
        compare_playout(rules.game.position(written), setting, rng, 2)
        terms = [t for kind in setting.rules.kinds for t in (*kind.requirements, *kind.effects.values())]
        compare_circuits(terms, setting.start, rng)


def compare_circuits(terms, state, rng):
    """Every input is unknown to the encoding, and is then pinned to its value."""
    encoding, pins, frame = Encoding(), [], frame_of(state)
    circuit = encoding.circuit

    def unknown(truth):
        pins.append(circuit.fresh() * (1 if truth else -1))
        return abs(pins[-1])

    def sites(value, one=False):
        return Sites({site: unknown(value >> site & 1) for site in range(9)}, one=one)

    frame[-1], frame[-2] = 1 << rng.randrange(9), 1 << rng.randrange(9)
    chosen = {place: sites(frame[place], one=True) for place in (-1, -2)}
    score = encoding.tally([unknown(state[5] > n) for n in range(4)])
    place = Place([{state[0]: 1}, -1, *map(sites, state[2:5]), score, unknown(state[6])])
    expected, make_group = [], encoding._group

    def exact_group(term, sites, at):
        holds = make_group(term, sites, at)
        if abs(holds) != 1 and at.groups[term] not in witnessed:
            witnessed.append(group := at.groups[term])
            encoding.demand_witness(group)
            for seed in range(9):
                encoding.admit_witness(group, seed)
        return holds

    encoding._group, witnessed = exact_group, []
    for term in terms:
        value, real = encoding.value(term, place, chosen), term.run(frame)
        if term.sort == "bool":
            expected.append(value if real else -value)
        else:
            size = encoding.count(value)
            expected += [value.has.get(s, -1) * (1 if real >> s & 1 else -1) for s in range(9)]
            expected += [at_least(size, real.bit_count()), -at_least(size, real.bit_count() + 1)]
    right = circuit.all(expected)
    for goal, possible in ((right, True), (-right, False)):
        with Cadical195(circuit.formula(circuit.all([goal, *pins]))) as solver:
            assert solver.solve() == possible
