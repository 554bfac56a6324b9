import pytest

from hive_model import load_game
from hive_solver.analysis.session import Session
from hive_solver.engines.guide.store import weights_entry
from hive_solver.runtime import cache
from hive_solver.runtime.budget import Budget

GAMES = [("hex", {"size": 3}), ("bees-and-wasps", {"side": 2, "bee_goal": 4, "wasp_goal": 3})]


def forget(game):
    (cache.cache_folder() / weights_entry(game)).unlink(missing_ok=True)


def learned(game, rounds, jobs):
    guide = Session(game, jobs=jobs).guide
    guide.learn(Budget(), until=rounds)
    return guide


@pytest.fixture
def own_weights(monkeypatch, request):
    """Weights that no other test sees, beside the shared machine code."""
    name = cache.entry_name
    monkeypatch.setattr(
        cache,
        "entry_name",
        lambda kind, *about: name(kind, *about, *[request.node.name] * (kind == "weights")),
    )


@pytest.mark.usefixtures("own_weights")
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_learning_is_the_same_on_any_number_of_cores_and_is_kept(name, options):
    game, results = load_game(name, options), []
    for jobs in (1, 2):
        forget(game)
        assert not Session(game).guide.has_learned
        results.append(learned(game, 3, jobs).prepare(Budget()).dump())
    assert results[0] == results[1]
    assert Session(game).guide.prepare(Budget()).dump() == results[0]
    assert learned(game, 4, 1).rounds == 4


@pytest.mark.usefixtures("own_weights")
def test_self_play_finds_the_centre_of_a_small_hex_board():
    game = load_game("hex", {"size": 3})
    forget(game)
    [first] = learned(game, 25, 1).likely_turns(game.start.ask("black", 5), 1)
    assert Session(game).wins(game.start.ask("black", 5).after(*first), Budget())
