"""The transposition table's short form of a state."""

import random

import pytest

from hive_model import load_game
from hive_model.core import limits
from hive_model.core.ir import Sort
from hive_solver.engines.native.assembly import Module
from hive_solver.engines.native.layout import StateLayout
from hive_solver.engines.native.memory import Block
from hive_solver.engines.native.packing import Packing
from hive_solver.engines.native.program import Program


def packer(rules):
    """A function that gives a state's packed bytes, or None if it does not fit."""
    layout, module = StateLayout(rules), Module()
    packing, f = Packing(rules, layout), module.function("pack", ["i64"] * 2, exported=True)
    f.give(packing.pack(f, layout.load(f, f.args[0]), f.args[1]))
    pack, room = Program((str(module),), module.__str__).function("pack", 2), Block(8 * packing.words)
    return lambda state: None if pack(layout.pack(state), room.address) else bytes(room.bytes)


@pytest.mark.parametrize(
    ("name", "options", "entry_bytes"),
    [("queen-bee", {}, 32), ("queen-bee", {"players": 4}, 64), ("bees-and-wasps", {}, 64)],
)
def test_an_entry_is_half_of_what_the_whole_state_would_need(name, options, entry_bytes):
    rules = load_game(name, options).rules
    assert 8 * Packing(rules, StateLayout(rules)).entry_words == entry_bytes < 8 * StateLayout(rules).words


@pytest.mark.parametrize(("name", "options"), [("queen-bee", {}), ("bees-and-wasps", {"side": 6})])
def test_states_that_differ_are_never_packed_alike(name, options):
    rules, rng = load_game(name, options).rules, random.Random(0)
    pack, owners, misfits = packer(rules), {}, 0
    sites = [0, len(rules.board.names) - 1]
    choices = {
        Sort.BOOL: [0, 1],
        Sort.SET: [0, 0, 0, *(1 << site for site in sites)],
        Sort.INT: [0, 1, -1, limits.WRITTEN_COUNT, limits.COUNTER, -limits.COUNTER],
    }
    for _ in range(20_000):
        state = list(rules.start)
        for index in rng.sample(range(1, len(state)), 3):
            state[index] = rng.choice(choices[rules.variables[index].sort])
        state[0] = rng.randrange(2)
        if packed := pack(tuple(state)):
            assert owners.setdefault(packed, state) == state
        misfits += not packed
    assert misfits and len(owners) > 100


def test_every_count_that_can_be_written_fits():
    game = load_game("bees-and-wasps")
    assert packer(game.rules)(game.position({"food": limits.WRITTEN_COUNT, "to_move": "bee"}).state)
