"""What holds for every command: exit codes, pipes, signals, terminals and locales."""

import json
import os
import signal
import subprocess
from contextlib import suppress

import pytest
from command_line import CASES, PROGRAM, run, saved, spawn

WIN = {
    "game": "queen-bee",
    "position": {"to_move": "west", "west": {"queen": "b6"}, "east": {"queen": "f6"}},
    "win_in": 2,
}
MISSED = {**WIN, "expect": {"win_in": 1}}
BAD = {**WIN, "player": "north"}
ENDLESS = {"game": "queen-bee", "win_in": 60}


def on_a_terminal(*arguments, **environment):
    ours, theirs = os.openpty()
    clean = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS")}
    child = subprocess.Popen(
        [*PROGRAM, *map(str, arguments)],
        stdout=theirs,
        stderr=theirs,
        env=clean | {"TERM": "xterm"} | environment,
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert child.wait() == 0
    return shown.decode()


def test_a_file_alone_means_solve(tmp_path):
    file = saved(tmp_path, WIN)
    for arguments in ([file, "--json"], ["--json", file], ["solve", file, "--json"]):
        assert run(*arguments).records[0]["win_in"] == 2


@pytest.mark.parametrize(
    ("puzzles", "code"),
    [
        ([WIN, {**WIN, "win_in": 1}], 0),
        ([ENDLESS, WIN], 3),
        ([ENDLESS, MISSED], 1),
        ([MISSED, BAD, ENDLESS], 2),
    ],
)
def test_bad_input_outranks_a_miss_which_outranks_unknown(tmp_path, puzzles, code):
    run(saved(tmp_path, WIN))
    assert run(saved(tmp_path, *puzzles), "--timeout", 0.3, "--jobs", 1, "--json").code == code


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_puzzle_is_reported_by_line_and_the_rest_are_solved(tmp_path, jobs):
    file = saved(tmp_path, {**WIN, "id": "first"}, BAD, {"game": "queen-bee"}, {**WIN, "id": "last"})
    ran = run(file, tmp_path / "missing.yaml", file, "--jobs", jobs, "--json")
    assert ran.code == 2
    assert [record["id"] for record in ran.records] == ["first", "last"] * 2
    assert all(part in ran.err for part in ("puzzles.jsonl:2", "puzzles.jsonl:3", "missing.yaml"))


def test_a_misspelt_command_gets_the_nearest():
    ran = run("sovle", "x.yaml")
    assert ran.code == 2
    assert "did you mean solve?" in ran.err


@pytest.mark.parametrize(
    "flags", [["--timeout", "0"], ["--timeout", "nan"], ["--jobs", "0"], ["--engine", "x"]]
)
def test_a_bad_flag_is_bad_input(tmp_path, flags):
    ran = run(saved(tmp_path, WIN), *flags)
    assert (ran.code, ran.out) == (2, "")
    assert flags[0] in ran.err


def test_help_and_version():
    assert all(f"  {name} " in run().out for name in ("solve", "moves", "legal", "generate", "book"))
    assert run("--version").out.startswith("hive-solve 0.")


def test_completion():
    ran = spawn(_HIVE_SOLVE_COMPLETE="complete_bash", COMP_WORDS="hive-solve solve --all", COMP_CWORD="2")
    assert ran.out.split() == ["--all-keys"]


def test_standard_input():
    assert spawn("-", "--json", stdin=json.dumps(WIN)).records[0]["keys"] == [["b6-c6"]]


def test_a_closed_pipe_ends_quietly():
    child = subprocess.Popen(
        [*PROGRAM, "show", CASES / "moves.jsonl"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    child.stdout.readline()
    child.stdout.close()
    assert (child.stderr.read(), child.wait()) == (b"", 141)


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.posix
def test_ctrl_c_ends_quietly(tmp_path, jobs):
    child = subprocess.Popen(
        [*PROGRAM, saved(tmp_path, WIN, ENDLESS, ENDLESS), "--json", "--jobs", jobs],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    child.stdout.readline()
    os.killpg(child.pid, signal.SIGINT)
    _, err = child.communicate(timeout=30)
    assert child.returncode == 130
    assert [line for line in err.splitlines() if not line.startswith(b"[")] == []


@pytest.mark.parametrize("command", ["solve", "show", "moves"])
def test_control_characters_never_reach_the_terminal(tmp_path, command):
    nasty = "a\x1b]0;owned\x07\x9b2J\u202e[bold]:bee:\r\nb"
    ran = run(command, saved(tmp_path, {**MISSED, "id": nasty, "title": nasty}, {**WIN, "player": nasty}))
    assert "[bold]:bee:" in ran.out
    assert all(character.isprintable() or character == "\n" for character in ran.out + ran.err)


def test_an_ascii_locale(tmp_path):
    file = saved(tmp_path, {**WIN, "title": "Bienenk\u00f6nigin \U0001f41d"})
    ran = spawn(file, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.isascii()
    assert "Bienenk" in ran.out


@pytest.mark.posix
def test_colour_is_for_terminals_that_want_it(tmp_path):
    file = saved(tmp_path, WIN)
    assert "33m" in on_a_terminal("show", file)
    assert "33m" not in on_a_terminal("show", file, NO_COLOR="1")
    assert "\x1b" not in run("show", file).out


def test_a_narrow_terminal(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert max(map(len, run("show", saved(tmp_path, ENDLESS)).out.splitlines())) <= 40


@pytest.mark.parametrize(
    ("closed", "file", "code"), [(1, "puzzles.jsonl", 0), (2, "missing.yaml", 2), (0, "-", 2)]
)
@pytest.mark.posix
def test_a_stream_that_was_never_open(tmp_path, closed, file, code):
    saved(tmp_path, WIN)
    done = subprocess.run(
        [*PROGRAM, "show", file], cwd=tmp_path, capture_output=True, preexec_fn=lambda: os.close(closed)
    )
    assert done.returncode == code
    assert b"Traceback" not in done.stderr


def test_help_into_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "show", "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_pattern_is_expanded_as_a_shell_would(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b", "a", "[a]"):
        saved(tmp_path, {**WIN, "id": name}, name=f"{name}.yaml")
    assert [record["id"] for record in run("show", "?.yaml", "[a].yaml", "--json").records] == [
        "a",
        "b",
        "[a]",
    ]
    assert "*.json: no such file" in run("show", "*.json").err
