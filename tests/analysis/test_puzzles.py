import pytest
from command_line import CASES, ROOT, cases, run, saved

from hive_model import InputError, load_puzzle
from hive_solver import solve_puzzle

PLAN = ROOT / "puzzles" / "opening" / "breed-then-lay.plan.yaml"
WINS = cases("queen-bee-wins")
TWO_KEYS = next(case for case in WINS if "options" not in case and len(case["expect"].get("keys", ())) == 2)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("queen-bee-wins", ["--all-keys"]),
        ("queen-bee-deep", []),
        ("bees-and-wasps-small", ["--engine", "search"]),
        ("bees-and-wasps-full", []),
    ],
)
def test_every_case_agrees_and_every_line_wins_in_time(name, flags):
    ran = run(CASES / f"{name}.jsonl", "--json", "--jobs", 1, *flags)
    assert ran.code == 0, ran.err
    for case, record in zip(cases(name), ran.records, strict=True):
        assert (record["verdict"], record["win_in"]) == (
            case["expect"]["verdict"],
            case["expect"].get("win_in"),
        )
        if record["verdict"] == "win":
            position, turns, last = load_puzzle(case).position, 0, None
            for move in record["line"]:
                turns += position.to_move == record["player"] != last
                last, position = position.to_move, position.play(move)
            assert position.winner == record["player"]
            assert turns + (last not in (None, record["player"])) == record["win_in"]


@pytest.mark.parametrize(
    ("change", "all_keys", "missed"),
    [
        (lambda keys: keys, False, False),
        (lambda keys: keys[::-1], True, False),
        (lambda keys: keys[:1], True, True),
        (lambda keys: [*keys, ["pass"]], False, True),
        (lambda keys: [], False, True),
    ],
)
def test_expected_keys_are_judged(change, all_keys, missed):
    puzzle = load_puzzle(TWO_KEYS | {"expect": {"keys": change(TWO_KEYS["expect"]["keys"])}})
    assert bool(solve_puzzle(puzzle, all_keys=all_keys).misses(puzzle)) == missed


def test_turns_that_reach_one_position_are_one_key():
    position = {"to_move": "bee", "honey": "a1", "propolis": "b3 c2 c3 b2", "workers": 2}
    written = {
        "game": "bees-and-wasps",
        "options": {"side": 2, "bee_goal": 3},
        "position": position,
        "win_in": 1,
    }
    for order in (["honey a2", "honey b1"], ["honey b1", "honey a2"]):
        puzzle = load_puzzle(written | {"expect": {"keys": [order]}})
        solution = solve_puzzle(puzzle, all_keys=True)
        assert len(solution.keys) == 1
        assert not solution.misses(puzzle)


@pytest.mark.parametrize(("player", "verdict", "win_in"), [("west", "win", 0), ("east", "no-win", None)])
def test_a_finished_game(player, verdict, win_in):
    position = {"to_move": "west", "west": {"queen": "hive"}, "east": {"queen": "f6"}}
    solution = solve_puzzle(
        load_puzzle({"game": "queen-bee", "position": position, "player": player, "win_in": 2})
    )
    assert (solution.verdict, solution.win_in, solution.keys, solution.line) == (verdict, win_in, [], [])


def test_a_batch_on_processes_keeps_its_order_and_its_bad_lines(tmp_path):
    good = cases("queen-bee-deep")[:8]
    ran = run(
        saved(tmp_path, *good[:5], {"game": "queen-bee"}, {"game": "chess"}, *good[5:]), "--json", "--jobs", 2
    )
    assert [record["id"] for record in ran.records] == [case["id"] for case in good]
    assert ran.code == 2
    assert "puzzles.jsonl:6" in ran.err
    assert "puzzles.jsonl:7" in ran.err


def test_the_bees_win_from_the_start_in_exactly_seven():
    solution = solve_puzzle(load_puzzle(PLAN.with_name("bees.yaml")), plan=PLAN)
    assert (solution.verdict, solution.win_in, solution.least) == ("win", 7, True)


@pytest.mark.slow
def test_the_opening_has_a_proof(tmp_path):
    assert run(PLAN.with_name("bees.yaml"), "--plan", PLAN, "--proof", tmp_path / "proof.json").code == 0
    assert run("check", tmp_path / "proof.json").code == 0


def test_a_plan_that_fails_gives_unknown_even_where_there_is_no_win():
    plan = ROOT / "tests" / "samples" / "plan-1.yaml"
    hopeless = load_puzzle({"game": "hex", "options": {"size": 3}, "win_in": 2})
    failed = solve_puzzle(hopeless, plan=plan)
    assert (failed.verdict, failed.defence["ending"]) == ("unknown", "the turns have run out")
    assert len(failed.defence["line"]) == 3 and not hopeless.position.play(*failed.defence["line"]).winner
    won = solve_puzzle(load_puzzle({"game": "hex", "options": {"size": 3}, "win_in": 3}), plan=plan)
    assert (won.verdict, won.win_in, won.keys) == ("win", 3, [["b2"]]) and "defence" not in won.to_dict()


def test_a_plan_that_fails_shows_the_defence_that_beats_it(tmp_path):
    (tmp_path / "plan.yaml").write_text(
        """player: black\nmoves: {place: {only: 'cell in site("b1") | site("b2") | site("b3")'}}"""
    )
    (tmp_path / "hex.yaml").write_text("{game: hex, options: {size: 3}, win_in: 3}")
    ran = run(tmp_path / "hex.yaml", "--plan", tmp_path / "plan.yaml")
    assert ran.code == 3 and "Beaten by 1. b" in ran.out and "(the plan allows no move)" in ran.out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("player: wasp\nmoves: {enter: {}}", "this plan is for wasp"),
        ("player: bee\nmoves: {hony: {}}", "did you mean 'honey'"),
        ("player: bee\nmoves:\n  honey: {only: cel in edge}", r"plan.yaml:3:17: 'cel' has no meaning"),
        ("format: 2\nplayer: bee\nmoves: {honey: {}}", "upgrade"),
    ],
)
def test_a_bad_plan_is_refused(text, message, tmp_path):
    (tmp_path / "plan.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        solve_puzzle(load_puzzle(PLAN.with_name("bees.yaml")), plan=tmp_path / "plan.yaml")
