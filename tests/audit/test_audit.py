import contextlib
import json
import shlex
import shutil
import sys
import time
from xml.etree import ElementTree

import pytest
from command_line import PROGRAM, ROOT, run, spawn
from slips import SLIPS, slipped

from hive_model import load_game, load_puzzle
from hive_solver import assert_plays, audit_engine, draw_text
from hive_solver.audit.aimed import aimed_cases
from hive_solver.audit.auditor import Auditor
from hive_solver.audit.case import answer_for
from hive_solver.audit.compare import agrees
from hive_solver.audit.server import answer
from hive_solver.runtime.budget import Budget

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
EXAMPLE = ["node", str(ROOT / "examples" / "engine.js")]
SMALL = {"side": 3, "bee_goal": 7, "wasp_goal": 5}
OTHER_READINGS = {"entry": "anywhere", "sip": "row", "brood_reach": "slide", "greed": "compulsory"}
OTHER_READINGS |= {"spent_honey": "lost", "brood_counts": True, "feeding": "once", "newborn": "at-once"}
slow = pytest.mark.slow


@needs_node
@pytest.mark.parametrize(
    ("game", "options", "cases"),
    [
        ("queen-bee", {}, 1500),
        ("bees-and-wasps", SMALL, 1500),
        pytest.param(
            "queen-bee", {"players": 4, "stuck": "out", "hive": "open", "army": "kendo"}, 6000, marks=slow
        ),
        pytest.param("queen-bee", {"players": 3, "hive": "through"}, 6000, marks=slow),
        pytest.param("queen-bee", {"seats": ["west", "northwest"], "stuck": "out"}, 6000, marks=slow),
        pytest.param("bees-and-wasps", {}, 6000, marks=slow),
        pytest.param("bees-and-wasps", SMALL | OTHER_READINGS | {"edge_encases": False}, 6000, marks=slow),
        pytest.param("bees-and-wasps", {"side": 2, "opening_actions": 1, "wasp_goal": 1}, 6000, marks=slow),
    ],
)
def test_a_correct_engine_has_no_finding_and_the_rules_are_covered(game, options, cases):
    audit = audit_engine(load_game(game, options), EXAMPLE, cases=cases)
    assert (audit.findings, audit.cases, audit.reason) == ([], cases, None)
    assert all(count for rule, count in audit.coverage.items() if "is broken" in rule) or cases == 6000


@needs_node
@pytest.mark.parametrize(
    ("game", "options", "name", "kind", "rule"),
    [
        ("queen-bee", {}, "capturing on a first move", "illegal-move", "no-early-capture"),
        ("queen-bee", {}, "a stuck player has no pass", "missing-move", "stuck"),
        ("queen-bee", {}, "a winning move passes the turn", "turn", "turns"),
        ("bees-and-wasps", SMALL, "an encased baby hatches", "position", "end-wasp-turn"),
        pytest.param(
            "bees-and-wasps", SMALL, "a wasp acts after entering", "illegal-move", "acts-once", marks=slow
        ),
        pytest.param("bees-and-wasps", SMALL, "food counts as stolen", "winner", "honey-stolen", marks=slow),
    ],
)
def test_a_slip_is_shrunk_named_saved_and_replayed(game, options, name, kind, rule, tmp_path):
    engine = slipped(game, next(slip for slip in SLIPS[game] if slip["slip"] == name), tmp_path)
    flags = [f"--option={key}={value}" for key, value in options.items()]
    ran = run("audit", "--game", game, *flags, "--cases", 1000, "--out", tmp_path, "--json", "--", *engine)
    *findings, summary = ran.records
    assert (ran.code, summary["findings"]) == (1, len(findings))
    (finding,) = [found for found in findings if (found["kind"], found["rule"]) == (kind, rule)]
    puzzle = load_puzzle(finding["file"])
    assert answer_for(puzzle.position) == finding["expected"] != finding["got"]
    assert (
        sum(
            value.bit_count()
            for v, value in zip(puzzle.game.rules.variables, puzzle.setup.state, strict=True)
            if v.symbol
        )
        <= 6
    )
    assert run(*shlex.split(finding["replay"])[1:]).code == 1
    assert run("audit", "--replay", finding["file"], "--", *EXAMPLE).code == 0


def playing(**options):
    return lambda request: answer(json.dumps(request | {"options": request["options"] | options}))


def test_another_reading_is_recognised():
    audit = audit_engine(load_game("queen-bee"), playing(hive="through", army="queen-bee"), cases=600)
    assert audit.reading == {"hive": "through"}
    with pytest.raises(AssertionError, match="clear-path"):
        assert_plays(load_game("queen-bee"), playing(hive="through"), cases=200)


def test_reachable_only_asks_only_from_the_start():
    def engine(request):
        assert request["position"] == "start"
        return playing(hive="through")(request)

    (finding,) = audit_engine(load_game("queen-bee"), engine, reachable_only=True, cases=300).findings
    assert (finding.kind, finding.rule) == ("illegal-move", "clear-path")
    assert len(finding.request["moves"]) <= 4


def test_an_engine_that_ends_the_game_early_gets_one_finding():
    def engine(request):
        said = playing()(request)
        return said | {"moves": []} if len(request["moves"]) > 1 else said

    (finding,) = audit_engine(load_game("hex", {"size": 2}), engine, reachable_only=True, cases=30).findings
    assert (finding.kind, finding.rule, len(finding.request["moves"])) == ("missing-move", "game-over", 2)
    assert "thinks that the game is over" in finding.reason


def test_the_position_where_the_engine_differs_is_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr("hive_solver.cli.commands.audit.Auditor", lambda g, _, *rest: Auditor(g, lax, *rest))

    def lax(request):
        return playing()(request) | ({"winner": "black"} if len(request["moves"]) > 1 else {})

    ran = run("audit", "--game", "hex", "--reachable-only", "--cases", 10, "--out", tmp_path, "--", "x")
    puzzle = load_puzzle(next(tmp_path.iterdir()))
    assert draw_text(puzzle.position) in ran.out and draw_text(puzzle.setup) not in ran.out


def test_claims_of_a_win_are_checked():
    def boastful(request):
        said = playing()(request)
        return said | {"verdict": "win", "win_in": 2} if said.get("verdict") == "no-win" else said

    game = load_game("queen-bee")
    honest = audit_engine(game, playing(), cases=300)
    assert (honest.findings, honest.claims > 20) == ([], True)
    assert [finding.kind for finding in audit_engine(game, boastful, cases=300).findings] == ["claim"]


SERVE = "import json, sys\nfrom hive_solver.audit.server import answer\nfor line in sys.stdin:\n    "


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("raise SystemExit('out of cheese')", "crash"),
        ("import os; input(); os.abort()", "crash"),
        ("import time; time.sleep(600)", "hang"),
        ("while True: print('y' * 1000)", "flood"),
        ("while True: print('y' * 1000, end='')", "flood"),
        ("import sys\nwhile True: print('y' * 1000, file=sys.stderr)", "hang"),
        ("import time; print('{\"to_move\"', end='', flush=True); time.sleep(600)", "half-line"),
        ("input(); print('{\"moves\": 3}')", "malformed"),
        ("print('Welcome!')\n" + SERVE + "print(json.dumps(answer(line)), flush=True)", "chatter"),
        (SERVE + "print(json.dumps({'error': 'no'}), flush=True)", "refusal"),
    ],
    ids=range(10),
)
def test_a_misbehaving_engine_gives_one_clear_finding(script, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "hive_solver.audit.process.SECONDS_TO_START", 0 if kind in ("hang", "half-line") else 30
    )
    flags = [
        "--reachable-only",
        "--cases",
        5,
        "--patience",
        1,
        "--out",
        tmp_path,
        "--junit",
        tmp_path / "junit.xml",
    ]
    ran = run("audit", "--game", "hex", *flags, "--json", "--", sys.executable, "-c", script)
    assert (ran.code, [record.get("kind") for record in ran.records]) == (1, [kind, None])
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("failures") == "1"


def test_an_engine_that_eats_memory_is_stopped(monkeypatch):
    monkeypatch.setattr("hive_solver.audit.process.MOST_MEGABYTES", 50)
    hog = [sys.executable, "-c", "import time; kept = b'x' * (100 << 20); time.sleep(600)"]
    assert [found.kind for found in audit_engine(load_game("hex"), hog, reachable_only=True).findings] == [
        "memory"
    ]


def test_no_child_of_the_engine_is_left_behind(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    lock = tmp_path / "lock"
    holder = f"import fcntl, time; f = open({str(lock)!r}, 'w'); fcntl.flock(f, fcntl.LOCK_EX)"
    holder += "; print('{\"moves\": 3}', flush=True)"
    parent = (
        f"import subprocess, sys; subprocess.run([sys.executable, '-c', {holder + '; time.sleep(30)'!r}])"
    )
    assert audit_engine(load_game("hex"), [sys.executable, "-c", parent], reachable_only=True).findings
    for _ in range(100):
        with lock.open() as file, contextlib.suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(0.05)
    pytest.fail("the grandchild still holds its lock")


def test_a_missing_program_is_bad_input_and_no_shell_is_used(tmp_path):
    ran = run("audit", "--game", "hex", "--reachable-only", "--", f"touch {tmp_path / 'made'}")
    assert (ran.code, list(tmp_path.iterdir())) == (2, [])
    assert "cannot be started" in ran.err


def test_the_engine_command_serves_a_changed_spec_and_survives_a_bad_line(tmp_path):
    (tmp_path / "lax.yaml").write_text(
        load_game("hex").spec.text.replace("union(stones[p] for p in players)", "stones[mover]")
    )
    engine = [*PROGRAM, "engine", "--spec", str(tmp_path / "lax.yaml")]
    findings = audit_engine(load_game("hex"), engine, reachable_only=True, cases=20).findings
    assert [(found.kind, found.rule) for found in findings] == [("illegal-move", "free-cell")]
    ran = spawn("engine", stdin='{"game": "chess"}\n\n{"game": "hex", "options": {"size": 2}, "win_in": 2}\n')
    assert (ran.code, "<stdin>:1" in ran.records[0]["error"], ran.records[1]["verdict"]) == (2, True, "win")


def test_vectors_are_the_same_for_one_seed_and_are_puzzles_with_their_answers(tmp_path):
    order = ["vectors", "--game", "queen-bee", "--cases", 300]
    assert run(*order, "--out", tmp_path / "v.jsonl").code == 0
    written = [json.loads(line) for line in (tmp_path / "v.jsonl").read_text().splitlines()]
    assert run(*order).records == written != run(*order, "--seed", 1).records
    answers = run("moves", tmp_path / "v.jsonl", "--json").records
    assert [{"id": vector["id"], **vector["expect"]} for vector in written] == answers


def test_the_aimed_cases_do_not_depend_on_what_z3_did_before(tmp_path, monkeypatch):
    found = []
    for folder in ("first", "second"):
        monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path / folder))
        aims = aimed_cases(load_game("breakthrough"), Budget())
        found.append([(aim.case.states[0], aim.move) for aim in aims])
        assert run("moves", ROOT / "puzzles" / "q01.yaml", "--engine", "z3").code == 0
    assert found[0] == found[1] != []


def test_a_field_of_a_position_is_compared_however_it_is_spelt():
    start = load_game("queen-bee").start
    answers = [{"West": {"Queen": site}, "hash": 1} for site in ("a6", "b6")]
    assert [agrees(start, answer_for(start) | {"position": one}) for one in answers] == [True, False]
