"""Draws, teams and moves that earn another, in every command."""

import json

import pytest
from command_line import ROOT, run, saved

from hive_model import load_game, load_puzzle
from hive_solver import perft
from hive_solver.verify.differences import diff_games

HOUSE_RULES = ROOT / "specs" / "house-rules"
SHUFFLE = ["b7-c9", "e6-d4", "c9-b7", "d4-e6"]
LINE = """\
board: {sites: a b c d, directions: {on: {lines: [a b c d]}}}
players: [red, blue, green]
state: {stones: {type: sites, per: player, symbol: O}}
definitions: {taken: "union(stones[p] for p in players)"}
moves:
  drop:
    notation: "{cell}"
    requires: {free: {holds: cell not in taken, else: it is taken}}
    effects: stones[mover] |= cell
draws: {full: {holds: taken == sites}}
"""
PAIR = """wins: {pair: {by: red green, holds: 'has_group(stones["red"] | stones["green"], 2)'}}\n"""


def record(ran):
    assert ran.code in (0, 1), ran.err
    return json.loads(ran.out)


@pytest.fixture
def spec(tmp_path):
    def write(text, name="line.yaml"):
        (tmp_path / name).write_text(LINE + text)
        return str(tmp_path / name)

    return write


def test_a_drawn_game_shows_in_every_output(spec, tmp_path):
    game = spec("wins: {none: {holds: false}}")
    file = saved(tmp_path, {"game": game, "moves": ["a", "b", "c", "d"], "win_in": 1})
    for command in ("moves", "show", "outcome"):
        found = record(run(command, file, "--json"))
        assert (found["drawn"], found["winner"], found["winners"]) == (True, None, [])
    assert record(run(file, "--json"))["verdict"] == "no-win"
    for command in (["solve", file], ["moves", file], ["show", file], ["legal", file, "a"]):
        assert "game is drawn" in run(*command).out


def test_partners_who_are_no_team_get_a_warning(spec, tmp_path):
    ran = run("outcome", saved(tmp_path, {"game": spec(PAIR)}), "--json")
    assert record(ran)["winners"] == ["red"]
    assert "red and green can win at once" in ran.err
    ran = run("outcome", saved(tmp_path, {"game": spec(PAIR + "teams: {us: [red, green]}")}), "--json")
    assert (record(ran)["winners"], record(ran)["win_in"], ran.err) == (["red", "green"], 2, "")


@pytest.mark.parametrize("engine", ["search", "z3"])
def test_a_partner_may_make_the_winning_move(engine, tmp_path):
    queens = {"west": "a3", "northwest": "b10", "east": "d7", "southeast": "f3"}
    position = {"to_move": "west", **{seat: {"queen": site} for seat, site in queens.items()}}
    game = str(HOUSE_RULES / "queen-bee-partnerships.yaml")
    puzzle = {"game": game, "position": position, "player": "sun", "win_in": 3}
    found = record(run(saved(tmp_path, puzzle), "--json", "--engine", engine))
    assert (found["player"], found["win_in"], found["line"][-1]) == ("west", 2, "d7-hive")
    assert load_puzzle(puzzle).position.play(*found["line"]).winners == ["west", "east"]


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ("teams: {us: [red, green]}", "different"),
        ("ties: shared", "different"),
        ("ties: first", "same"),
        ("remove: draws", "different"),
        ("moves: {drop: {ends_turn: 'cell != site(\"d\")'}}", "different"),
        ("moves: {drop: {ends_turn: 'cell not in taken'}}", "same"),
    ],
)
def test_diff_sees_each_construct(spec, tmp_path, more, verdict):
    base = load_game(spec(PAIR))
    (tmp_path / "house.yaml").write_text(f"extends: line.yaml\n{more}")
    house = load_game(tmp_path / "house.yaml")
    assert [diff_games(*pair).verdict for pair in ((base, house), (house, base))] == [verdict] * 2


def test_diff_shows_a_draw_by_repetition():
    house = load_game(HOUSE_RULES / "queen-bee-repetition.yaml")
    found = diff_games(load_game("queen-bee"), house)
    assert house.start.play(*found.witness.moves).is_drawn


def test_perft_counts_repetitions():
    moves = [*SHUFFLE * 2, SHUFFLE[0]]
    plain = load_game("queen-bee").start.play(*moves)
    house = load_game(HOUSE_RULES / "queen-bee-repetition.yaml").start.play(*moves)
    lost = len(plain.play(SHUFFLE[1]).legal_moves)
    assert perft(house, 2) == perft(house, 2, "interpreter") == perft(plain, 2) - lost


def test_perft_divides_whole_turns(tmp_path):
    position = {"to_move": "black", "black": {"men": "c1 h2"}, "white": {"men": "d2 d4 f4 a7"}}
    file = saved(tmp_path, {"game": "english-draughts", "position": position})
    for engine in ("search", "interpreter"):
        found = record(run("perft", file, 1, "--turns", "--divide", "--json", "--engine", engine))
        assert found["divide"] == {"c1-e3": 2}
