from contextlib import suppress
from random import Random

import pytest
from command_line import ROOT
from hypothesis import given
from hypothesis import strategies as st

from hive_model import InputError, Puzzle, load_game, load_puzzle, load_puzzles
from hive_model.files.one_line import as_record
from hive_model.files.specs import shipped_games
from hive_solver.positions.playouts import playout, random_move

QUEEN, BEES = "queen-bee", "bees-and-wasps"
OPENING = "b7-c7, e6-d4, b5-c5, f4-e3"
ROUND = "honey c3, honey c4, end, enter a1, end"


def moves_of(game, text):
    return ", ".join(load_puzzle({"game": game, "moves": text}).moves)


def from_file(folder, text):
    (folder / "game.txt").write_text(text)
    return list(load_puzzles(folder / "game.txt"))


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        (QUEEN, "1. b7-c7 e6-d4 2. b5-c5?! {too early, as 3. a4-b3 shows} f4-e3 1-0", OPENING),
        (QUEEN, "1.Rb7-c7 1...Re6xd4+ 2) r b5-c5!!! $3 (2. a4-b3 (or {this)}) f4-e3) We3 *", OPENING),
        (
            QUEEN,
            "West: b7-c7 # a quiet start\nEast: e6-d4 // so is this\nb5-c5; f4-e3. East resigns",
            OPENING,
        ),
        (QUEEN, ["1. b7-c7", "e6-d4", "2. b5-c5 f4-e3 \u00bd-\u00bd"], OPENING),
        (BEES, "1. honey c3 c4, end ... enter a1, end", ROUND),
        (BEES, "1. honey c3, c4\u2026 enter a1 2.", ROUND),
        (BEES, "1. Hc3 Hc4 enter a1 2. honey c5", f"{ROUND}, honey c5"),
        (BEES, "honey c3 c4\nenter a1\nhoney c5", f"{ROUND}, honey c5"),
        (BEES, "Bees: honey c3 c4 Wasps: enter a1 Bees: honey c5", f"{ROUND}, honey c5"),
        (BEES, "1. honey c3 ... end 2. honey c4", "honey c3, end, end, honey c4"),
        (BEES, "1. honey c3 2. honey c4 3. end", "honey c3, honey c4, end"),
    ],
)
def test_a_record_as_people_write_it(game, text, moves):
    assert moves_of(game, text) == moves


def test_two_cells_after_a_word_are_a_move_of_their_own_where_that_is_legal():
    puzzle = {"game": BEES, "position": {"to_move": "wasp", "wasps": "e1", "wasps_outside": 3}}
    assert load_puzzle(puzzle | {"moves": "enter a1 e1 e2"}).moves == ("enter a1", "e1-e2")
    assert load_puzzle(puzzle | {"moves": "enter a1 a2 a3"}).moves == ("enter a1", "enter a2", "enter a3")


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (
            QUEEN,
            "1. b7-c7 Qe6-d4",
            r"3:10: turn 2 \(east, number 1\), at 'Qe6-d4': what stands on e6 is written R, not Q",
        ),
        (
            QUEEN,
            "1. b7-c7 e6-d4\n2. B5xB4",
            r"4:4: turn 3 \(west, number 2\), at 'B5xB4': b5-b4 is illegal \(clear-path\)",
        ),
        (QUEEN, "1. b7-c7 e6-d4 2. Rd5", "at 'Rd5': this may be b6-d5 or c7-d5|this may be c7-d5 or b6-d5"),
        (QUEEN, "1. Qhive", "no legal move brings Q to hive"),
        (QUEEN, "1. b7-c7 e6-d44", "at 'e6-d44': this is not a move.*d44 is not a site"),
        (QUEEN, "1. b7-c7 {oops e6-d4", "this comment is never closed"),
        (QUEEN, "1. b7-c7 (or e6-d4", "this bracket is never closed"),
        (QUEEN, "1. b7-c7 1-0 e6-d4", "at 'e6-d4': the record goes on after its result"),
        (QUEEN, "1. East: e6-d4", "west is to move, not east"),
        (
            BEES,
            "1. honey c3 c4 c3 ... enter a1",
            r"turn 1 \(bee, number 1\), at 'c3': honey c3 is illegal \(free-cell\)",
        ),
        (BEES, "1. honey a1 a2 a3 a4 a5 b1", "at 'b1'.*action-left"),
        ("nine-mens-morris", "1. a1 b2 2. a4 b4 3. a7 ... d1", "the turn of white is not finished"),
        (
            "connect-four",
            "1. a1 b1 2. a2 b2 3. a3 b3 4. a4 0-1",
            "the result says that yellow won, but red has won",
        ),
    ],
)
def test_a_bad_record_gets_its_turn_its_text_and_the_cause(game, text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        from_file(tmp_path, f"game: {game}\n\n{text}\n")


def test_headers_of_either_kind_and_several_games(tmp_path):
    first, second = from_file(
        tmp_path,
        "Club night\nGame: Queen Bee\nHive: open\nPlayers: white table, red table\n"
        "position:\n  to_move: east\n"
        "  west: {queen: a6}\n  east: {queen: f6}\nmoves:\n1... f6-f5\n\n"
        '[Event "Final: round 2"]\n[Game "Queen Bee"]\n[Players "3"]\n[Date "????.??.??"]\n\nb6-c4 d8-c6\n',
    )
    assert (first.title, first.game.changed_options, first.moves) == (
        "Club night",
        {"hive": "open"},
        ("f6-f5",),
    )
    assert first.meta == {"Players": "white table, red table"}
    assert (second.title, len(second.game.players), second.moves) == ("Final: round 2", 3, ("b6-c4", "d8-c6"))
    assert (second.where.line, second.date) == (12, None)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("postion: start", "did you mean 'position'"),
        ("Hive: opne", "did you mean 'open'"),
        ("Game: hex", "twice"),
    ],
)
def test_a_misspelt_header_is_not_passed_over(header, message, tmp_path):
    with pytest.raises(InputError, match=f"game.txt:2: .*{message}"):
        from_file(tmp_path, f"game: queen-bee\n{header}\n1. b6-c4\n")


@pytest.mark.parametrize("name", shipped_games())
def test_a_written_record_is_read_back(name, tmp_path):
    game, chance = load_game(name), Random(2)
    played = playout(game.interpreter, game.rules.start, lambda _, moves: random_move(moves, chance), 40)
    moves = tuple(game.rules.written(move for move, _ in played))
    (read,) = from_file(tmp_path, as_record(Puzzle("game", game.start, game.players[0], moves)))
    assert read.moves == moves


def test_the_sample_of_format_1_is_what_is_written():
    sample = ROOT / "tests" / "samples" / "record-1.txt"
    assert load_puzzle(sample).position.to_dict()["honey"] == ["a1", "a2"]
    assert as_record(load_puzzle(sample)) == sample.read_text()


SCRAPS = [
    *"{}()[].,\n #*RHx-\u0130",
    "...",
    "1.",
    "2",
    "honey ",
    "c3",
    "c4",
    "a1",
    "end",
    "enter ",
    "1-0",
    "Bees:",
]


@given(st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join))
def test_any_text_is_legal_moves_or_bad_input(text):
    with suppress(InputError):
        moves = moves_of(BEES, text)
        assert moves_of(BEES, moves.split(", ")) == moves
