"""Files as people save and type them give the clean file's puzzle, or one message with the cause."""

import json
import pickle
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hive_model import InputError, load_game, load_puzzle, load_puzzles
from hive_model.core import limits
from hive_model.files.documents import parse_documents
from hive_model.files.puzzle import parse_puzzle, read_puzzles
from hive_solver import solve_puzzle

CLEAN = """\
title: Café
game: queen-bee
options:
  hive: queens-only
position:
  to_move: west
  west:
    queen: b6
    workers: [a4, a5]
    warriors: [c8]
  east:
    queen: f6
    workers: []
    moved: false
moves: [b6-c6, f6-f5]
win_in: 3
"""
WEST = "\n    queen: b6\n    workers: [a4, a5]\n    warriors: [c8]"


def loaded(folder, content):
    path = folder / "p.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_puzzle(path)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace(": ", ":\t"),
        lambda text: text.replace("  ", "\u00a0\u00a0"),
        lambda text: text.replace("\n", "  # why\n\n"),
        lambda text: f"# mine\n\n---\n{text}...\n---\n",
        lambda text: f"```yaml\n{text}```\n",
        lambda text: "".join(f"    {line}\n" for line in text.splitlines()),
    ],
)
def test_however_it_is_saved(save, tmp_path):
    assert loaded(tmp_path, save(CLEAN)) == loaded(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("queen-bee", "Queen Bee"),
        ("queen: b6", "Queen: B6"),
        ("queen: b6", "queen: [b6]"),
        ("win_in: 3", "win-in: 3"),
        ("win_in: 3", 'Win In: "3"'),
        ("win_in: 3", "win_in: 3.0"),
        ("win_in: 3", "win_in: 03"),
        ("queens-only", "Queens only"),
        ("[a4, a5]", "a4 a5"),
        ("[a4, a5]", "A4, a5,"),
        ("[a4, a5]", "[a5 a4]"),
        ("warriors: [c8]", "warrior: c8"),
        ("workers: []", "workers:"),
        ("workers: []", "workers: none"),
        ("moved: false", "moved: No"),
        ("b6-c6", "B6xC6"),
        ("b6-c6", "b6 \u2013 c6"),
        ("[b6-c6, f6-f5]", "b6-c6! f6 - f5"),
        ("[b6-c6, f6-f5]", "1. b6-c6 ... f6-f5"),
        ("[b6-c6, f6-f5]", "[\u201cb6-c6\u201d, \u2018f6-f5\u2019]"),
        ("[a4, a5]", "[\u201ca4\u201d, \u201ca5\u201d]"),
        (WEST, " {queen: b6, workers: a4, a5, warriors: c8, out: }"),
    ],
)
def test_however_it_is_typed(clean, typed, tmp_path):
    assert loaded(tmp_path, CLEAN.replace(clean, typed)) == loaded(tmp_path, CLEAN)


def test_a_list_may_run_over_lines_that_begin_with_a_brace(tmp_path):
    text = "game: hex\nmeta: {notes: [\n{seen: 1},\n{seen: 2}]}\n"
    assert loaded(tmp_path, text).meta == {"notes": [{"seen": 1}, {"seen": 2}]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Club night\n\nid: a\ngame: hex\n", "p.yaml:1: 'Club night' is not of the form"),
        *(
            (f"id{gap}game{gap}win_in\np1{gap}hex{gap}2\n", "p.yaml:1: this is a table.*JSON Lines")
            for gap in ",;\t"
        ),
        (
            "game: bees-and-wasps\nposition:\n  to_move: bee\n  Bees: 5\n",
            "p.yaml:4:3: .*did you mean 'workers'",
        ),
    ],
)
def test_a_file_of_another_shape_is_told_what_is_wrong(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, text)


def test_half_of_a_surrogate_pair_becomes_the_replacement_character(tmp_path):
    text = json.dumps({"game": "hex", "title": "\U0001f41d and \ud83d", "meta": {"\udc00": 1}})
    puzzle = loaded(tmp_path, text)
    assert (puzzle.title, puzzle.meta) == ("\U0001f41d and \ufffd", {"\ufffd": 1})


def test_a_blank_flag_is_its_default_after_any_characters(tmp_path):
    text = CLEAN.replace("Café", "\U0001f41d\u4e2d" * 40).replace(WEST, " {queen: b6, out: , moved: }")
    assert loaded(tmp_path, text).setup.to_dict()["west"]["moved"] is True


def test_plurals_and_moves_of_several_words(tmp_path):
    typed = "game: Bees & Wasps\nposition: {to move: Bees, baby: C3, larva: d4}\n"
    typed += "moves: Honey A1 jelly c3, END\nplayer: wasps"
    puzzle = loaded(tmp_path, typed)
    assert (puzzle.moves, puzzle.player) == (("honey a1", "jelly c3", "end"), "wasp")
    assert (puzzle.setup.to_dict()["babies"], puzzle.setup.to_dict()["larvae"]) == (["c3"], ["d4"])


@pytest.mark.parametrize("title", ["no", "on", "010", "1e3", "2001-02-03", "1:30"])
def test_yaml_never_changes_a_text(title, tmp_path):
    assert loaded(tmp_path, CLEAN.replace("Café", title)).title == title


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("win_in: 3", "win_in: 3\nwin_in: 4", r"p.yaml:17:1: 'win_in' is given twice"),
        ("win_in: 3", "win_in: 3\nWin In: 4", r"p.yaml:17:1: win_in is given twice"),
        ("win_in: 3", "win_in: 010", "p.yaml:16:9: .* octal or decimal"),
        ("win_in: 3", "win_in: 1e3", "whole number"),
        ("win_in: 3", "win_in: on", "whole number"),
        ("win_in: 3", "win_in: 201", "from 0 to 200"),
        ("win_in: 3", "expect: {verdikt: win}", "did you mean 'verdict'"),
        ("win_in: 3", "format: 3\nnovelty: 1", "upgrade"),
        ("warriors", "wariors", "p.yaml:10:5: .*did you mean 'warriors'"),
        ("[a4, a5]", "[a4, a55]", "p.yaml:9:19: .*did you mean 'a5'"),
        ("[a4, a5]", "[a4, a4]", "listed twice"),
        ("[a4, a5]", "[a4, a5", "not valid YAML"),
        (WEST, " {workers: [a4], out}", "p.yaml:7:.*write `out: true`"),
        (WEST, " {queen: b6, wrkers: }", "did you mean 'workers'"),
        ("hive: queens-only", "players: two", "choose from 2, 3, 4"),
        ("queen: b6", "queen: b6 b7", "takes one site"),
        ("f6-f5", "f6-f2", "p.yaml:15:16: .*f2 is not a site"),
        ("Café", "!!python/object/apply:os.system [ls]", "tag"),
        ("Café", "bell\a", "p.yaml:1: a control character"),
        ("queen-bee", "missing.yaml", "p.yaml:2:7: .*no such file"),
    ],
)
def test_a_fault_is_named_with_its_line(clean, typed, message, tmp_path):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, CLEAN.replace(clean, typed))


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}, *a{i}]\n" for i in range(25)
)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LAUGHS, "expands past"),
        ("meta: &m [*m]", "no anchor"),
        ("meta: " + "[" * 100_000, "nesting"),
        ('{"meta": ' + "[" * 9_000 + "]" * 9_000 + "}", "nesting"),
        ("title: " + "x" * limits.DOCUMENT_CHARACTERS, "longer than the limit"),
        (b"PK\x03\x04\x00\x00\x08", "not a text file"),
        ("# nothing\n", "holds no puzzle"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_input_past_a_limit_is_refused(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, content)


GOOD = json.dumps({"game": "hex"})


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{GOOD}\n\n{GOOD[:-3]}\n{GOOD}", 3),
        (f"{GOOD}\nnonsense\n{GOOD}\n", 2),
        (f"{GOOD}\n" + '{"title": "' + "x" * 300_000 + f'"}}\n{GOOD}\n', 2),
        ("game: hex\n---\ngame: [\n---\ngame: hex\n", 3),
        ("game: hex\n---\n" + "# padding\nmeta: x\n" * 20_000 + "---\ngame: hex\n", 4),
        ("- game: hex\n- game: hax\n- game: hex\n", 2),
    ],
    ids=range(6),
)
def test_one_bad_puzzle_spoils_no_other(text, line, tmp_path):
    (tmp_path / "set").write_text(text)
    first, bad, last = read_puzzles(tmp_path / "set")
    assert (first.game.name, bad.where.line, last.game.name) == ("hex", line, "hex")


def test_a_puzzle_round_trips_and_pickles(tmp_path):
    puzzle = loaded(tmp_path, CLEAN)
    assert load_puzzle(puzzle.to_dict()) == puzzle == pickle.loads(pickle.dumps(puzzle))
    assert loaded(tmp_path, json.dumps(puzzle.to_dict(), indent="\t")) == puzzle


def test_the_samples_of_format_1_still_open():
    (puzzle,) = load_puzzles(Path(__file__).parent.parent / "samples" / "puzzle-1.yaml")
    assert (puzzle.expect["remark"], puzzle.meta) == ("kept", {"source": ["composed", 1]})
    assert solve_puzzle(puzzle, all_keys=True).misses(puzzle) == []


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        scrap = draw(
            st.sampled_from([*"{}[]:,-&*!|>?#'\"\t\n ", "---\n", "<<: ", "null", ""]) | st.text(max_size=3)
        )
        text = text[:at] + scrap + text[at + draw(st.integers(0, 6)) :]
    return text


@settings(max_examples=600)
@given(damaged(CLEAN) | damaged(json.dumps({"game": "hex", "moves": ["a1"], "expect": {"keys": [["a2"]]}})))
def test_any_text_is_a_puzzle_or_bad_input(text):
    for document in parse_documents(text, "fuzz"):
        with suppress(InputError):
            puzzle = document if isinstance(document, InputError) else parse_puzzle(document, "fuzz")
            assert isinstance(puzzle, InputError) or load_puzzle(puzzle.to_dict()).position == puzzle.position


@given(st.text("abcehijlovxy1345-, \u2013", max_size=14))
def test_any_text_is_a_move_or_bad_input(text):
    position = load_game("bees-and-wasps").start
    with suppress(InputError):
        written = position.game.rules.notation(position.parse_move(text))
        assert (position.why_illegal(text) is None) == (written in position.legal_moves)
