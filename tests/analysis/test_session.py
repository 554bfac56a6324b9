import threading

import pytest
from command_line import ROOT, run

from hive_model import load_game, load_puzzle
from hive_solver.analysis.session import Session
from hive_solver.engines.native.engine import NativeEngine
from hive_solver.runtime.budget import Budget, LimitError


def test_an_answer_is_kept_and_settles_what_follows_from_it():
    puzzle = load_puzzle(ROOT / "puzzles" / "q01.yaml")
    session, question = Session(puzzle.game), puzzle.position.ask(puzzle.player, 5)
    assert list(session.deepen(question, session.budget())) == [(1, False), (2, False), (3, True)]
    assert [session.wins(question.within(turns), Budget(0)) for turns in (1, 4)] == [False, True]
    forgetful = Session(puzzle.game, forgets=True)
    assert forgetful.wins(question, Budget())
    with pytest.raises(LimitError):
        forgetful.wins(question, Budget(0))


def test_another_thread_stops_the_work_and_the_session_goes_on():
    game = load_game("queen-bee")
    session = Session(game, megabytes=8)
    assert not session.wins(game.start.ask("west", 2), session.budget())
    threading.Timer(0.1, session.stop).start()
    with pytest.raises(LimitError):
        session.wins(game.start.ask("west", 40), session.budget())
    assert not session.wins(game.start.ask("west", 4), session.budget())


def test_a_solution_its_report_proof_and_page_share_one_engine(tmp_path, monkeypatch):
    made, real = [], NativeEngine.__init__
    monkeypatch.setattr(NativeEngine, "__init__", lambda *given: made.append(real(*given)))
    flags = ["--report", "--proof", tmp_path / "proof.json", "--html", tmp_path / "page.html"]
    assert (run(ROOT / "puzzles" / "q01.yaml", *flags).code, len(made)) == (0, 1)
