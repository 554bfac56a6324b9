"""House rules, draws, teams, extra moves and drawn boards: what they mean, and how misuse is refused."""

import pickle
import re

import pytest
from command_line import ROOT

from hive_model import InputError, load_game, load_puzzle
from hive_model.files.game import game_from_text

BASE = """\
board:
  sites: {a: [0, 0], b: [1, 0], c: [2, 0], d: [1, 1]}
  directions: {right: {lines: [a b c], opposite: left}}
  edges: [b d]
players: [red, blue, green]
state:
  stones: {type: sites, per: player, symbol: O}
  drops: {type: count}
definitions:
  held(p): stones[p]
  taken: union(held(p) for p in players)
moves:
  drop:
    notation: "{cell}"
    requires:
      free: {holds: cell not in taken, else: it is taken}
    effects: stones[mover] |= cell
wins:
  middle: {holds: site("b") in held(player)}
"""
SHUFFLE = ["b7-c9", "e6-d4", "c9-b7", "d4-e6"]
REPETITION = ROOT / "specs" / "house-rules" / "queen-bee-repetition.yaml"


@pytest.fixture
def house(tmp_path):
    def load(text, base=BASE):
        (tmp_path / "base.yaml").write_text(base)
        (tmp_path / "house.yaml").write_text(f"extends: base.yaml\n{text}\n")
        return load_game(tmp_path / "house.yaml")

    return load


def test_a_house_rule_adds_replaces_and_removes(house):
    game = house(
        "remove: [wins.middle]\n"
        "definitions: {'held(who)': 'stones[who] - site(\"a\")'}\n"
        "moves: {drop: {more_effects: drops += 1,"
        " requires: {not-d: {holds: 'cell != site(\"d\")', else: no}, free: {}}}}\n"
        "wins: {third: {by: green, holds: drops == 3}}"
    )
    assert [need.name for need in game.rules.kinds[0].requirements] == ["not-d", "free"]
    assert game.start.play("b", "a").legal_moves == ["a", "c"]
    assert game.start.play("b", "a", "a").winners == ["green"]
    assert game.name == "house"


def test_a_house_rule_follows_its_base_and_travels_whole(house, tmp_path):
    before = house("title: Mine")
    after = house("title: Mine", BASE.replace('site("b")', 'site("c")'))
    assert (before.start.play("b").winner, after.start.play("b").winner) == ("red", None)
    sent = pickle.dumps(after)
    (tmp_path / "base.yaml").unlink()
    assert pickle.loads(sent).start.play("c").winner == "red"
    assert pickle.loads(sent).rules.fingerprint == after.rules.fingerprint


@pytest.mark.parametrize(
    "path",
    [*sorted(ROOT.glob("specs/*.yaml")), *sorted(ROOT.glob("specs/house-rules/*"))],
    ids=lambda path: path.stem,
)
def test_the_merged_text_states_the_same_rules(path):
    merged = game_from_text(f"extends: {path}", "house.yaml")
    rules = [load_game(path).rules, game_from_text(merged.spec.text, "whole.yaml").rules]
    first, second = ((r.wins, r.draw, r.start, r.sides, [k.effects for k in r.kinds]) for r in rules)
    assert first == second


def test_an_error_in_the_base_is_placed_there(house):
    with pytest.raises(InputError, match=r"base.yaml:11:\d+: 'held' has no meaning"):
        house("remove: definitions.held")


def test_a_circle_is_refused(house):
    with pytest.raises(InputError, match=r"base.yaml:1:.*house.yaml extends base.yaml extends house.yaml; "):
        house("", "extends: house.yaml")


@pytest.mark.parametrize(
    ("text", "cause", "fix"),
    [
        ("remove: [moves.dorp]", "moves has no 'dorp'", "did you mean 'drop'"),
        ("wins: {middle: }", "middle has no value", "remove: [wins.middle]"),
        ("remove: [wins]", "has no wins", "add `wins"),
        ("moves: {drop: {requires: {new: {holds: cel}}}}", "has no else", "add `else"),
        ("draws: {x: {holds: underway}}", "cannot depend on the turn", "under `state`"),
        ("draws: {x: {when: true}}", "either holds or repetitions", "repetitions: 3"),
        ("draws: {x: {repetitions: 1}}", "from 2 to 100", "threefold repetition is 3"),
        ("teams: {x: [red, bleu]}", "is not a player", "did you mean 'blue'"),
        ("teams: {x: [red]}", "two players or more", "list them"),
        ("teams: {x: [red, blue], y: [blue, green]}", "blue is in two teams", "keep each player in one"),
        ("teams: {x: [red, blue, green]}", "every player", "seat an opponent"),
        ("ties: shard", "is not a way to settle ties", "did you mean 'shared'"),
        ("wins: {x: {holds: 'any(held(p) for p in allies(player))'}}", "has no meaning", "has `teams`"),
        ("moves: {drop: {ends_turn: ture}}", "has no meaning", "did you mean 'true'"),
        ("moves: {drop: {ends_turn: 'can_play(\"dorp\")'}}", "'dorp'", "did you mean 'drop'"),
        ("wins: {x: {holds: after(taken)}}", "has no meaning", "ends_turn"),
        ("board: {edges: [a e]}", "is not a site", "choose from"),
        ("board: {edges: [a, b]}", "two sites or more", "with spaces between"),
        ("board: {sites: {e: [1]}}", "needs two coordinates", "[x, y]"),
        ("board: {sites: {e: [1, 1]}}", "where another site does", "a point of its own"),
        ("board: {name: x}", "has no name", "remove either"),
        ("board: {directions: {right: {lines: [a b, a d]}}}", "forks at a", "another direction"),
        ("board: {directions: {right: {step: [1, 0]}}}", "either a step", "lines:"),
        ("board: {sites: a b c d, directions: {up: {step: [0, 1]}}}", "no coordinates", "`lines`"),
    ],
)
def test_misuse_gets_the_line_and_a_fix(house, text, cause, fix):
    with pytest.raises(InputError) as caught:
        house(text)
    assert re.search(r"house.yaml:2:", str(caught.value.where))
    assert cause in caught.value.cause
    assert fix in caught.value.fix


def test_a_win_comes_before_a_draw_and_neither_passes_the_turn(house):
    game = house("draws: {two: {holds: count(taken) == 2}}")
    drawn, won = game.start.play("a", "c"), game.start.play("a", "b")
    assert drawn.standing == {"to_move": "blue", "winner": None, "winners": [], "drawn": True}
    assert won.standing == {"to_move": "blue", "winner": "blue", "winners": ["blue"], "drawn": False}
    assert (drawn.legal_moves, drawn.why_illegal("b").rule) == ([], "game-over")


@pytest.mark.parametrize(
    ("more", "winners"),
    [
        ("", ["blue"]),
        ("ties: shared", ["blue", "green"]),
        ("ties: draw", []),
        ("teams: {x: [red, green]}", ["red", "green"]),
        ("teams: {x: [blue, green]}\nties: draw", ["blue", "green"]),
    ],
)
def test_who_has_won_when_two_wins_hold(house, more, winners):
    position = house(f"wins: {{middle: {{by: blue green, holds: taken}}}}\n{more}").start.play("a")
    assert (position.is_finished, position.winners) == (True, winners)


def test_ends_turn_reads_the_state_before_and_after(house):
    game = house("moves: {drop: {ends_turn: 'taken or site(\"a\") not in after(taken)'}}")
    assert [game.start.play(*moves).to_move for moves in ("a", "c", "ac", "ca")] == [
        "red",
        "blue",
        "blue",
        "green",
    ]
    assert game.start.play("a").why_illegal("a").rule == "free"


def test_a_spec_keeps_names_that_the_language_has_since_taken():
    names = "definitions:\n  after: nowhere\n  allies: nowhere\n  opponents: nowhere\n"
    text = BASE.replace("definitions:\n", names).replace("    effects:", "    ends_turn: after\n    effects:")
    assert game_from_text(text, "old.yaml").start.play("a").to_move == "red"


def test_the_third_time_draws():
    position = load_game(REPETITION).start.play(*SHUFFLE * 2, SHUFFLE[0])
    assert not position.is_finished
    assert position.play(SHUFFLE[1]).is_drawn


def test_a_question_knows_which_repetitions_draw():
    puzzle = load_puzzle({"game": str(REPETITION), "moves": [*SHUFFLE * 2, SHUFFLE[0]]})
    question = pickle.loads(pickle.dumps(puzzle.position)).ask("west", 3)
    assert question.after(puzzle.position.parse_move(SHUFFLE[1])).is_over
    assert not question.after(puzzle.position.parse_move("e7-d9")).is_over


def test_a_stored_spec_of_format_2_opens():
    start = load_game(ROOT / "tests" / "samples" / "spec-2.yaml").start
    assert start.play("a", "b").winners == ["black", "grey"]
    assert start.play("b", "a", "c", "d", "e").is_drawn
