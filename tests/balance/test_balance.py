from xml.etree import ElementTree

import pytest
from command_line import run
from hypothesis import given
from hypothesis import strategies as st

from hive_model import load_game
from hive_model.files.specs import find_spec
from hive_solver import measure_balance
from hive_solver.balance import measuring
from hive_solver.balance.figures import gain, interval
from hive_solver.balance.variants import variants
from hive_solver.runtime import cache

HEX = ["balance", "hex", "--option", "size=3", "--rounds", 3, "--jobs", 1]


@pytest.fixture
def forget():
    def forget():
        for entry in cache.cache_folder().glob("*.balance"):
            entry.unlink()

    forget()
    return forget


def test_a_small_game_has_its_proved_result_and_figures_that_add_up():
    [found] = run(*HEX, "--games", 30, "--json").records
    assert (found["options"], found["forced"]) == ({"size": 3}, {"winner": "black", "within": 3})
    assert sum(found["wins"].values()) + found["draws"] + found["unfinished"] == found["games"] == 30
    assert found["shares"]["black"]["low"] > 0.5
    assert sum(own["place"] for own in found["moves"].values()) == pytest.approx(found["turns"], abs=0.01)
    assert found["thought"]["white"]["playouts"] == 4 * found["playouts"]
    shown = run(*HEX, "--games", 30).out
    assert "Proved: black wins within 3 turns" in shown and "Estimated from 30 games" in shown


def test_a_race_shows_its_forced_win():
    game = load_game("bees-and-wasps", {"side": 2, "bee_goal": 6, "wasp_goal": 3})
    found = measure_balance(game, games=4, rounds=2, thought=False)
    assert found.forced == {"winner": "bee", "within": 2} and found.moves["bee"]["honey"] > 0


def test_games_that_are_cut_short_are_unfinished_and_no_search_proves_nothing():
    [found] = run(*HEX, "--games", 5, "--most-turns", 2, "--nodes", 0, "--json").records
    assert (found["unfinished"], found["draws"], found["turns"], found["forced"]) == (5, 0, 2, None)


def test_a_seed_gives_the_same_figures_on_any_number_of_cores(forget):
    def figures(seed, jobs):
        forget()
        game = load_game("hex", {"size": 3})
        return measure_balance(game, games=60, seed=seed, playouts=0, rounds=3, thought=False, jobs=jobs)

    alone = figures(1, 1)
    assert alone == figures(1, 2) and alone.distinct > 1


def test_a_run_that_was_ended_goes_on_where_it_stopped(forget, monkeypatch):
    order, play, played = [*HEX, "--games", 75, "--no-thought", "--json"], measuring.play_games, []
    whole = run(*order).records
    forget()

    def ended_once(guide, playouts, seed, numbers, most_turns):
        played.append(numbers.start)
        if played == [0, 25]:
            raise KeyboardInterrupt
        return play(guide, playouts, seed, numbers, most_turns)

    monkeypatch.setattr(measuring, "play_games", ended_once)
    assert run(*order).code == 130
    assert (run(*order).records, played) == (whole, [0, 25, 25, 50])


def test_a_sweep_takes_house_rules_and_draws_a_chart(tmp_path):
    house = tmp_path / "late.yaml"
    rule = "{holds: 'cell != site(\"b2\") or stones[mover]', else: too early}"
    house.write_text(f"extends: hex\nmoves: {{place: {{requires: {{not-the-centre: {rule}}}}}}}")
    ran = run(*HEX, "--vary", house, "--games", 5, "--chart", tmp_path / "chart.svg", "--json")
    assert [record["forced"]["within"] for record in ran.records] == [3, 4]
    chart = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert len(chart.findall("{*}circle")) == 4 and "late, size: 3" in chart.itertext()


def test_a_sweep_has_each_combination_once():
    found = variants([find_spec("queen-bee")], {}, {"players": ["2", "3", "2"], "stuck": ["pass", "out"]})
    assert [tuple(one.options.values()) for one in found] == [(p, s) for p in (2, 3) for s in ("pass", "out")]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--vary", "size=3,4"], "both set and varied"),
        (["--vary", "size"], "has no values"),
        (["--vary", "sise=3,4"], "did you mean 'size'"),
        (["--vary", "size=3,,4"], "empty value"),
        (["--games", 0], "games"),
        (["--chart", "chart.gif"], ".svg or .png"),
    ],
)
def test_bad_input_is_refused_before_any_work(flags, message):
    ran = run(*HEX, *flags)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


@given(st.integers(1, 2000), st.floats(0, 1))
def test_an_interval_holds_its_share_and_mirrors_the_other_side(games, part):
    share, low, high = interval(count := round(part * games), games)
    assert 0 <= low <= share + 1e-9 and share - 1e-9 <= high <= 1
    assert interval(games - count, games)[1] == pytest.approx(1 - high)


def test_more_thought_is_credited_only_with_a_clear_gain():
    assert interval(50, 100)[1:] == pytest.approx((0.4038, 0.5962), abs=1e-4)
    gains = [gain(interval(wins, 100), interval(500, 1000)) for wins in (35, 55, 65)]
    assert gains == ["less", "unclear", "more"]
