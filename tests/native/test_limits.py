"""Small tables, threads, deadlines and a host without special instructions change no verdict."""

import contextlib

import pytest
from command_line import CASES, cases, saved, spawn
from small_games import ENDLESS

from hive_model import InputError, load_game, load_puzzle
from hive_model.core.question import Question
from hive_model.files.game import game_from_text
from hive_solver import perft, solve_puzzle
from hive_solver.engines.native import searcher, transpositions
from hive_solver.engines.portfolio import native_engine
from hive_solver.runtime.budget import Budget, LimitError

DEEP = [case for case in cases("queen-bee-deep") if case["id"][-3:] in ("004", "014", "016", "021", "026")]


@pytest.mark.parametrize("case", DEEP, ids=lambda case: case["id"])
def test_neither_threads_nor_a_tiny_table_change_the_answer(case, monkeypatch):
    puzzle = load_puzzle(case)
    plain = solve_puzzle(puzzle)
    assert not plain.misses(puzzle)
    monkeypatch.setenv("HIVE_SOLVE_MEMORY", "1")
    for jobs in (1, 3):
        other = solve_puzzle(puzzle, jobs=jobs)
        assert (other.verdict, other.win_in, other.keys, other.line) == (
            plain.verdict,
            plain.win_in,
            plain.keys,
            plain.line,
        )


def test_a_deadline_gives_unknown_with_what_is_settled():
    native_engine(load_game("queen-bee")).prepare()
    solution = solve_puzzle(load_puzzle({"game": "queen-bee", "win_in": 60}), timeout=0.3, jobs=2)
    assert (solution.verdict, solution.win_in, solution.reason) == ("unknown", None, "the time ran out")
    assert solution.searched < 60


def test_a_node_limit_runs_out_alike_in_every_run():
    game, spent = load_game("queen-bee"), []
    for _ in range(2):
        engine = native_engine(game)
        engine.limit_nodes(10_000)
        with pytest.raises(LimitError):
            engine.wins(Question(game.interpreter, game.rules.start, 0, 12), Budget())
        spent.append(engine.nodes_visited)
    assert spent[0] == spent[1] >= 10_000


def test_a_counter_past_its_limit_is_no_verdict():
    text = ENDLESS.replace("score += 1", "score = score * 1000 + 1").replace("score >= 3", "score < 0")
    game = game_from_text(text.replace("ends_turn: false, ", ""), "runaway.yaml")
    with pytest.raises(LimitError, match="counter"):
        native_engine(game).wins(Question(game.interpreter, game.rules.start, 0, 9), Budget())
    with pytest.raises(InputError, match="score grows past"):
        game.start.play(*["end"] * 5)


def test_the_portable_code_counts_and_solves_alike(tmp_path):
    counted = spawn("perft", saved(tmp_path, {"game": "queen-bee"}), 5, "--json", HIVE_SOLVE_PORTABLE="1")
    assert counted.records[0]["nodes"] == 947232
    assert spawn(saved(tmp_path, DEEP[0]), "--json", HIVE_SOLVE_PORTABLE="1").code == 0


def test_a_bad_memory_cap_is_refused():
    ran = spawn(CASES / "queen-bee-deep.jsonl", "--json", "--jobs", 1, HIVE_SOLVE_MEMORY="lots")
    assert ran.code == 2
    assert "HIVE_SOLVE_MEMORY" in ran.err


def test_perft_of_a_finished_game():
    won = load_game("queen-bee").position(
        {"to_move": "west", "west": {"queen": "hive"}, "east": {"queen": "f6"}}
    )
    assert [perft(won, depth) for depth in range(3)] == [1, 0, 0]


def test_a_table_that_is_stopped_while_it_grows_loses_nothing(monkeypatch):
    monkeypatch.setattr(transpositions, "_BUCKETS_A_COPY", 1000)
    monkeypatch.setattr(searcher, "_WORK_BEFORE_MIRRORS", 0)
    copy_some, budgets = transpositions.TranspositionTable._copy_some, []

    def copy_some_and_stop(table, outgrown):
        copy_some(table, outgrown)
        if table._outgrown:  # after the last part, the search would be stopped at a moment that varies
            budgets[-1].cancel()

    def search():
        engine = native_engine(game)
        while True:
            budgets.append(Budget())
            with contextlib.suppress(LimitError):
                return engine.wins(Question(game.interpreter, game.rules.start, 0, 8), budgets[-1]), engine

    game = load_game("queen-bee")
    wins, whole = search()
    monkeypatch.setattr(transpositions.TranspositionTable, "_copy_some", copy_some_and_stop)
    wins_too, stopped = search()
    assert len(budgets) > 8 and wins_too == wins
    assert stopped.nodes_visited == pytest.approx(whole.nodes_visited, rel=0.01)
