"""Indexed tables, held to the graph of positions and to the search, and their files."""

import random
import shutil
from functools import cache
from pathlib import Path

import pytest
from command_line import run, saved

from hive_model import load_game
from hive_model.core.question import Question
from hive_model.files.game import Position
from hive_solver.analysis.session import Session
from hive_solver.engines.native import engine as native
from hive_solver.engines.portfolio import native_engine
from hive_solver.engines.tables import builder, survey
from hive_solver.engines.tables.armies import material_named
from hive_solver.engines.tables.graph_table import build_graph
from hive_solver.engines.tables.material import NoIndexError
from hive_solver.engines.tables.result import Result
from hive_solver.engines.tables.storage import TableFile, path_of
from hive_solver.engines.tables.tables import Tables
from hive_solver.runtime.budget import Budget, LimitError

SAMPLES = Path(__file__).parent.parent / "samples"
SPEC = SAMPLES / "table-1-spec.yaml"


@cache
def chase(extra="none"):
    return load_game(SPEC, {"extra": extra})


@pytest.fixture(autouse=True)
def own_tables(tmp_path, monkeypatch):
    """An empty folder of tables, beside the shared compiled code."""
    monkeypatch.setattr("hive_solver.engines.tables.material.cache_folder", lambda: tmp_path)


def placed(material, rng):
    state = [rng.randrange(2), *material.bare[1:]]
    for piece, site in zip(material.pieces, rng.sample(range(9), len(material.pieces)), strict=True):
        state[piece] |= 1 << site
    return tuple(state)


def built(game, pieces, threads=1):
    endings, material = Tables(game, threads=threads).endings, material_named(game, pieces)
    endings.build(material, Budget())
    return endings, material


@pytest.mark.parametrize(
    ("extra", "armies"),
    [
        ("none", ["KJ v KP", "PP v JJ", "KPPP v J", "PPP v JJJ", "PPP v J"]),
        ("rest", ["KP v KJ"]),
        ("swap", ["KP v KJ"]),
        ("crown", ["KPP v PP"]),
        ("lopsided", ["KJ v PP"]),
        ("tire", ["KP v KJ"]),
    ],
)
def test_an_indexed_table_agrees_with_the_graph(extra, armies, monkeypatch):
    monkeypatch.setattr(builder, "_POSITIONS_A_THREAD", 100)
    monkeypatch.setattr(survey, "_SAMPLES", 3)  # so that the build has to find tables that the survey missed
    game, rng, results = chase(extra), random.Random(1), set()
    for pieces in armies:
        endings, material = built(game, pieces, threads=3)
        states = [placed(material, rng) for _ in range(400)]
        graph = build_graph_of(game, material, states[0])
        for state in states:
            assert endings.probe(state) == graph.probe(state), state
            results.add(endings.probe(state))
    assert len(results) > 6


def build_graph_of(game, material, state):
    def seed(graph):
        graph.add_placements(material, Budget())

    return build_graph(Position(game, state), seed, 2**30, 1 << 28, Budget())


@pytest.mark.parametrize(("extra", "cause"), [("toggle", "change back"), ("stack", "share a site")])
def test_rules_without_an_index_get_a_graph(extra, cause):
    game = chase(extra)
    with pytest.raises(NoIndexError, match=cause):
        built(game, "KP v K")
    position = game.position({"to_move": "red", "red": {"king": "a1", "pawns": "c1"}, "blue": {"king": "b1"}})
    assert Tables(game).ending(position, Budget()).probe(position.state) == Result(0, 1)


def test_a_build_goes_on_from_its_checkpoint(monkeypatch):
    game = chase()
    material = built(game, "KJ v KP")[1]
    whole = TableFile.of(material).content
    path_of(material).unlink()
    step, steps = builder.Builder._step, []

    def step_until_killed(self, number, mover):
        steps.append(number)
        if steps.count(4) == 2 and mover:
            raise LimitError("killed")
        step(self, number, mover)

    monkeypatch.setattr(builder, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(builder, "_WORK_A_CHECKPOINT", 0)
    monkeypatch.setattr(builder.Builder, "_step", step_until_killed)
    with pytest.raises(LimitError):
        built(game, "KJ v KP")
    assert TableFile.of(material) is None
    killed_at = len(steps)
    built(game, "KJ v KP")
    assert (steps[killed_at], TableFile.of(material).content) == (4, whole)
    assert not path_of(material, "partial").exists()


@pytest.mark.parametrize("at", [30, -20, None], ids=["a page", "the header", "another table's file"])
def test_a_damaged_table_is_never_believed_and_is_built_again(at):
    game = chase()
    endings, material = built(game, "KJ v K")
    state, whole = placed(material, random.Random(2)), TableFile.of(material).content
    result, damaged = (
        endings.probe(state),
        bytearray(whole if at else TableFile.of(material_named(game, "K v K")).content),
    )
    damaged[at or 0] ^= 1
    path_of(material).write_bytes(damaged)
    assert Tables(game).endings.probe(state) is None
    path_of(material).write_bytes(damaged)
    assert built(game, "KJ v KP")[0].probe(state) == result
    assert TableFile.of(material).content == whole


def test_a_table_of_format_1_is_read():
    game = chase()
    material = material_named(game, "KJ v KP")
    path_of(material).parent.mkdir(parents=True)
    shutil.copy(SAMPLES / "table-1.table", path_of(material))
    endings, rng = Tables(game).endings, random.Random(3)
    states = [placed(material, rng) for _ in range(200)]
    graph = build_graph_of(game, material, states[0])
    assert [endings.probe(state) for state in states] == [graph.probe(state) for state in states]


@pytest.mark.parametrize("pieces", ["KJ v KP", "KJ v K"], ids=["at the root", "inside the search"])
def test_tables_save_the_search_work_and_change_no_answer(pieces, monkeypatch):
    monkeypatch.setattr(native, "WORK_BEFORE_TABLES", 0)
    game, rng = chase(), random.Random(4)
    built(game, pieces)
    plain, helped = native_engine(game), Session(game, "search").engine
    for turns in [*range(1, 9)] * 10:
        state = placed(material_named(game, "KJ v KP"), rng)
        for attacker in (0, 1):
            question = Question(game.interpreter, state, attacker, turns)
            assert helped.wins(question, Budget()) == plain.wins(question, Budget())
            assert list(helped.good_turns(question, Budget())) == list(plain.good_turns(question, Budget()))
    assert helped.nodes_visited < plain.nodes_visited


def test_the_command_says_what_it_needs_then_builds_and_lists(tmp_path):
    assert run("tables", "--json").records == []
    (needs,) = run("tables", "--game", SPEC, "--pieces", "kp vs. K", "--dry-run", "--json").records
    assert (needs["pieces"], needs["tables"], run("tables", "--json").records) == ("KP v K", 3, [])
    position = {"to_move": "red", "red": {"king": "a1", "pawns": "c1"}, "blue": {"king": "b3"}}
    ran = run("tables", saved(tmp_path, {"game": str(SPEC), "position": position}), "--json")
    assert "3 tables to build" in ran.err
    assert [(record["pieces"], record["positions"]) for record in ran.records] == [("KP v K", 2 * 9 * 8 * 7)]
    assert {record["pieces"] for record in run("tables", "--json").records} == {"KP v K", "K v K", "P v K"}
    assert "KP v K" in run("tables", "--game", SPEC).out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--pieces", "Q v Q"], "no game is named"),
        (["--game", "queen-bee", "--pieces", "QW"], "west and east"),
        (["--game", "queen-bee", "--pieces", "QX v Q"], "W for workers"),
        (["--game", "queen-bee", "--pieces", "QQ v Q"], "no valid"),
        (["--game", "queen-bee", "--pieces", "QWWR v QWR"], "MB of memory"),
        (["--game", "queen-bee", "--pieces", "QWWWWRRR v QWWWWRRR"], "more positions than the limit"),
        (["--game", "bees-and-wasps", "--pieces", "H v -"], "one move a turn"),
    ],
)
def test_what_cannot_be_built_is_refused(flags, cause):
    ran = run("tables", *flags)
    assert (ran.code, cause in ran.err) == (2, True), ran.err
