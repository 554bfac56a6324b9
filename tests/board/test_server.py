"""The real server, asked as the page asks it, and as nobody should."""

import base64
import json

import pytest
from command_line import ROOT, run, saved
from serving import OWN_SPEC, answers, serving

from hive_model import InputError, check_proof, load_puzzle
from hive_solver.board.opening import opened_file

QUEEN = {"game": "queen-bee"}
WON = QUEEN | {"position": load_puzzle(ROOT / "puzzles" / "q01.yaml").setup.to_dict()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "private.yaml").write_text(OWN_SPEC)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(cwd=folder) as server:
        yield server


def sent(text, **open_now):
    return QUEEN | open_now | {"name": "sent.txt", "base64": base64.b64encode(text.encode("utf-16")).decode()}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.ask("position", QUEEN, **headers)[0] == 403
    assert server.ask("position", QUEEN, Origin=server.url.rstrip("/"))[0] == 200


def test_it_listens_on_the_loopback_address_alone(server):
    import psutil

    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(one.laddr) for one in sockets if one.status == "LISTEN"] == [("127.0.0.1", server.port)]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("game", {"game": "private.yaml"}),
        ("game", {"game": "x.yaml", "spec": "extends: private.yaml"}),
        ("game", {"game": "x.yaml", "spec": "Extends: ./private.yaml"}),
        ("open", sent("extends: private.yaml")),
        ("open", sent("game: private.yaml")),
        ("open", sent("game: private.yaml\nsize: 2\n1. a1")),
    ],
)
def test_the_page_cannot_name_a_file(server, name, body):
    status, answer = server.ask(name, body)
    assert status == 400 and "shipped game" in answer["error"]


@pytest.mark.parametrize(
    ("name", "body", "status", "words"),
    [
        ("position", b"{", 400, "not JSON"),
        ("position", b"[" * 100_000, 400, "not JSON"),
        ("position", [1], 400, "must be a mapping"),
        ("position", {}, 400, "game must be text"),
        ("position", {"game": "\ud800"}, 400, "not a shipped game"),
        ("position", QUEEN | {"moves": ["a6-a5"]}, 400, "no-own-capture"),
        ("position", QUEEN | {"moves": [["b6-c4"]]}, 400, "must be text"),
        ("position", QUEEN | {"moves": ["pass"] * 5001}, 400, "limit of 5000 moves"),
        ("position", QUEEN | {"meta": "x" * (2 << 20)}, 413, "limit of 2 MB"),
        ("analysis", QUEEN | {"options": {"players": 9}}, 400, "choose from 2, 3, 4"),
        ("why", QUEEN | {"shape": "{}-{}", "sites": [55]}, 400, "from 0 to 54"),
        ("reply", QUEEN | {"strength": "best"}, 400, "casual"),
        ("open", QUEEN | {"name": "x", "base64": "!"}, 400, "Base64"),
        ("open", sent("1. b6-c4 Qe6-d4"), 400, "sent.txt:1:10: turn 2"),
        ("puzzles/q01.yaml", {}, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_clear_error_and_harms_no_other(server, name, body, status, words):
    got, answer = server.ask(name, body)
    assert got == status and words in answer["error"]
    assert server.ask("position", QUEEN)[1]["caption"] == "west to move"


def test_what_is_sent_is_read_under_the_open_rules_unless_it_names_its_own(server):
    def opened(text, **open_now):
        (puzzle,) = server.ask("open", sent(text, **open_now))[1]["puzzles"]
        return puzzle["game"], puzzle["options"], puzzle["moves"]

    assert opened("b6-c4 d8-c6", options={"players": 3}) == ("queen-bee", {"players": 3}, ["b6-c4", "d8-c6"])
    assert opened("Hive: open\n1. b6-c4") == ("queen-bee", {"hive": "open"}, ["b6-c4"])
    assert opened("game: hex", options={"players": 3}) == ("hex", {}, [])
    assert opened("game: ../own.yaml\nmoves: a1", game="own.yaml", spec=OWN_SPEC) == ("own.yaml", {}, ["a1"])


def test_a_new_position_goes_first_and_another_tab_is_served_afterwards(server):
    with server.send("analysis", QUEEN) as endless:
        waiting = answers(endless)
        assert next(waiting)["verdict"] == "open"
        with server.send("analysis", WON) as response:
            last = list(answers(response))[-1]
        assert (last["winner"], last["within"], last["best"][0]["text"]) == ("west", 3, "c6-d6")
        # Every analysis begins with an answer that rules nothing out.
        assert next(found for found in waiting if found["seconds"] < 0.05 and not any(found["safe"].values()))


def test_a_proof_is_the_servers_own_finding(server, tmp_path):
    with server.send("proof", WON | {"within": 9}) as response:
        (proof,) = answers(response)
    (tmp_path / "proof.json").write_text(proof["text"])
    checked = check_proof(tmp_path / "proof.json")
    assert checked.valid and checked.claim == proof["claim"] and "west wins" in checked.claim
    full = {"to_move": "red", "red": {"stones": "a1 b2"}, "blue": {"stones": "a2 b1"}}
    drawn = {"game": "own.yaml", "spec": OWN_SPEC, "options": {"size": 2}, "position": full}
    with server.send("proof", drawn | {"within": 1}) as response:
        assert "no win is proved" in next(answers(response))["error"]


def test_a_port_in_use_is_bad_input(server):
    ran = run("serve", "--port", server.port, "--no-open")
    assert ran.code == 2 and f"port {server.port} cannot be used" in ran.err


def test_the_command_line_names_a_game_a_spec_or_puzzles(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert opened_file("Queen Bee", None)["puzzles"][0]["game"] == "queen-bee"
    assert opened_file("private.yaml", None)["specs"] == {"private.yaml": OWN_SPEC}
    listing = opened_file(
        str(saved(folder, {"game": "private.yaml", "moves": "a1"}, {"game": "hax"}, WON)), None
    )
    assert [puzzle["game"] for puzzle in listing["puzzles"]] == ["private.yaml", "queen-bee"]
    assert "puzzles.jsonl:2" in listing["note"] and json.dumps(listing)
    with pytest.raises(InputError, match="no such file"):
        opened_file("missing.yaml", None)
