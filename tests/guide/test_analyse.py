"""`analyse`, the fields that it gave `outcome`, and long wins on the full board."""

import pytest
from command_line import ROOT, cases, run, saved

from hive_model import load_game, load_puzzle
from hive_model.proof.checker import check
from hive_solver import analyse, find_outcome
from hive_solver.analysis.lines import guided_turns
from hive_solver.analysis.proof.job import ContradictionError
from hive_solver.analysis.proof.writing import write_proof
from hive_solver.analysis.session import Session
from hive_solver.analysis.solution import Solution, after_turn
from hive_solver.runtime.budget import Budget

Q01 = ROOT / "puzzles" / "q01.yaml"
LEARNING_ROUNDS = 10
FIELDS = {"id", "verdict", "winner", "within", "least", "safe", "best", "line", "estimate", "seconds"}


@pytest.mark.parametrize("command", ["analyse", "analyze"])
def test_a_short_win_is_proved_the_least(command):
    ran = run(command, Q01, "--json", "--timeout", 60)
    [found] = ran.records
    assert (ran.code, set(found)) == (0, FIELDS)
    assert (found["verdict"], found["winner"], found["within"], found["least"]) == ("win", "west", 3, True)
    assert (found["best"], found["estimate"]) == (["c6-d6"], {"west": 1, "east": 0})
    assert load_puzzle(Q01).position.play(*found["line"]).winner == "west"


@pytest.mark.parametrize("game", ["hex", "bees-and-wasps"])
def test_there_is_a_whole_turn_however_short_the_time(game):
    start, seen = load_game(game).start, []
    found = analyse(start, timeout=1e-6, progress=seen.append)
    assert (found.verdict, found.winner, seen[-1]) == ("open", None, found)
    assert all(after_turn(start, answer.best) for answer in seen)
    assert sum(found.estimate.values()) == pytest.approx(1) and max(found.estimate.values()) < 1


def test_an_open_position_exits_with_0_and_is_called_an_estimate(tmp_path):
    ran = run("analyse", saved(tmp_path, {"game": "hex"}), "--timeout", 1e-6)
    assert (ran.code, "estimates" in ran.out, "Proved:" in ran.out) == (0, True, False)


def test_only_a_finished_game_has_no_best_turn():
    found = analyse(load_game("hex", {"size": 3}).start.play("a1", "b1", "a2", "b2", "a3"))
    assert (found.verdict, found.winner, found.within, found.best) == ("win", "black", 0, None)


def test_playing_best_keeps_the_win_to_the_end():
    position, left = load_game("hex", {"size": 3}).start, 5
    while not position.is_finished:
        found = analyse(position, timeout=60)
        assert found.winner == "black" and found.within <= left
        position, left = position.play(*found.best), found.within - (position.to_move == "black")
    assert position.winner == "black"


def test_an_outcome_from_a_table_has_a_line_of_its_length():
    endings = [case for case in cases("queen-bee-endings") if case["expect"]["outcome"].get("win_in")]
    puzzle = load_puzzle(max(endings, key=lambda case: case["expect"]["outcome"]["win_in"]))
    found = find_outcome(puzzle.position, timeout=120)
    assert (found.line[:1], found.winner_within) == (found.best, None)
    assert puzzle.position.play(*found.line).winner == found.winner
    assert len(found.line) == 2 * found.win_in - (puzzle.position.to_move == found.winner)


@pytest.mark.parametrize("workers", [14, pytest.param(2, marks=pytest.mark.slow)])
def test_the_bees_win_by_breeding_with_no_plan(tmp_path, workers):
    position = {"to_move": "bee", "workers": workers, "wasps_outside": 1, "opening": workers == 2}
    puzzle = load_puzzle({"game": "bees-and-wasps", "position": position})
    session = Session(puzzle.game, jobs=2)
    session.guide.learn(Budget(), until=LEARNING_ROUNDS)
    question = session.guide.patient_form(puzzle.position.ask("bee", 1))
    won = question.within(session.guide.needs(question, 0, Budget(20)))
    line = list(guided_turns(session.guide, won, Budget()))
    assert won.after(*sum(line, ())).is_won
    assert all(len(turn) > 1 for turn in line[1::2]), "the Wasps pass"
    solution = Solution(puzzle.id, "win", "bee", won.turns, least=False)
    write_proof(puzzle, solution, tmp_path / "start.json", session=session, budget=Budget())
    verdict = check(tmp_path / "start.json")
    assert verdict.valid and f"bee wins within {won.turns} turns" in verdict.claim


def test_a_win_is_certified_where_the_guide_does_not_find_its_turns_again(tmp_path, monkeypatch):
    puzzle = load_puzzle({"game": "hex", "options": {"size": 3}})
    session = Session(puzzle.game, "search")
    monkeypatch.setattr(session.guide, "has_proved", lambda question: True)
    monkeypatch.setattr(session.guide, "good_turns", lambda question, budget: iter(()))

    def write(turns):
        solution = Solution(puzzle.id, "win", "black", turns, least=False)
        write_proof(puzzle, solution, tmp_path / "hex.json", session=session, budget=Budget())

    with pytest.raises(ContradictionError):
        write(2)
    write(4)
    verdict = check(tmp_path / "hex.json")
    assert verdict.valid and "black wins within 4 turns" in verdict.claim


def test_a_main_line_does_not_pass_where_a_move_holds_out_as_long(tmp_path):
    position = {"to_move": "wasp", "honey": "a1", "wasps": "c3", "workers": 4}
    puzzle = {"game": "bees-and-wasps", "position": position, "player": "bee", "win_in": 1}
    options = ["-o", "side=2", "-o", "bee_goal=4", "-o", "wasp_goal=3"]
    [found] = run("solve", saved(tmp_path, puzzle), *options, "--engine", "search", "--json").records
    assert (found["verdict"], found["line"][0].startswith("c3-")) == ("win", True)
