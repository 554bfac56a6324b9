"""`--game` and `--option`, in place of a file's own."""

import pytest
from command_line import run, saved

HEX = {"game": "hex", "options": {"size": 4}, "win_in": 3}


@pytest.mark.parametrize(
    ("command", "field", "value"),
    [
        (["solve"], "win_in", 3),
        (["outcome"], "win_in", 3),
        (["analyse"], "within", 3),
        (["moves"], "moves", [f"{column}{row}" for column in "abc" for row in "123"]),
        (["perft", 1], "nodes", 9),
        (["legal", "c3"], "legal", True),
    ],
)
def test_an_option_replaces_the_files(tmp_path, command, field, value):
    ran = run(command[0], saved(tmp_path, HEX), *command[1:], "--option", "size=3", "--json")
    assert (ran.code, ran.records[0][field]) == (0, value)


def test_other_options_stay_and_the_game_may_be_left_out(tmp_path):
    file = saved(tmp_path, {"options": {"columns": 4}})
    [shown] = run("show", file, "--game", "connect-four", "-o", "rows=5", "--json").records
    assert ("d5" in shown["board"], "e1" in shown["board"], "a6" in shown["board"]) == (True, False, False)


@pytest.mark.parametrize(("size", "code"), [(4, 1), (3, 0)])
def test_expect_is_judged_only_under_the_files_own_rules(tmp_path, size, code):
    file = saved(tmp_path, HEX | {"win_in": 1, "expect": {"verdict": "win"}})
    assert run("solve", file, "--option", f"size={size}").code == code


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["-o", "sise=3"], "size"),
        (["-o", "size=x"], "--option"),
        (["--game", "hexx"], "hex"),
        (["-o", "size"], "="),
    ],
)
def test_a_slip_is_named(tmp_path, flags, words):
    ran = run("moves", saved(tmp_path, HEX), *flags)
    assert (ran.code, words in ran.err) == (2, True)
