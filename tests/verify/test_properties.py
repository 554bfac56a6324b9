import random
from collections import deque

import pytest
from toy_game import toy

from hive_model.core.errors import InputError
from hive_model.files.puzzle import parse_puzzle
from hive_model.spec.nodes import Node
from hive_solver.verify.verification import verify_game


def judged(fields, **settings):
    [finding] = verify_game(toy(f"claim: {{{fields}}}"), only=["claim"], **settings)
    return finding


def holds_at_the_end(finding, condition):
    """The witness is read back as a user's file would be."""
    game = finding.witness.game
    position = parse_puzzle(Node.of(finding.witness.to_dict()), "witness", game=game).position
    return game.interpreter.evaluate(game.language.expression(Node(condition)), position.state)


def test_an_invariant_of_games_from_the_start_is_refuted_by_a_composed_position():
    assert judged("from: start, always: laid == count(taken)").method == "by induction from the start"
    finding = judged("always: laid == count(taken)")
    assert finding.failed and not finding.witness.meta["reachable"]
    assert holds_at_the_end(finding, "laid != count(taken)")


@pytest.mark.parametrize("origin", ["start", "anywhere"])
def test_a_false_invariant_gets_a_shortest_game(origin):
    finding = judged(f"from: {origin}, always: laid < 3")
    assert (finding.status, finding.method) == ("refuted", "a shortest game of 5 moves")
    assert finding.witness.meta["reachable"] and holds_at_the_end(finding, "laid == 3")


def test_a_long_counterexample_is_found_and_not_called_shortest():
    finding = judged("from: start, never: laid == 4", depth=2)
    assert finding.status == "refuted" and finding.method.startswith("a game of")
    assert holds_at_the_end(finding, "laid == 4")


def test_what_is_true_but_not_inductive_is_proved_by_listing_the_states():
    finding = judged("from: start, always: laid <= 6", depth=4)
    assert finding.method == f"by listing all {len(distances(toy())):,} states that can arise"


def test_a_claim_that_no_method_settles_is_only_bounded(monkeypatch):
    monkeypatch.setattr("hive_solver.verify.verifier.Verifier.explored", lambda *_: None)
    finding = judged("from: start, always: laid <= 6", depth=4)
    assert (finding.status, finding.method) == ("bounded", "holds within 4 moves of the start")
    assert not finding.witness.meta["reachable"] and not finding.failed


def test_a_proof_leans_on_the_invariants_above_it_even_if_they_are_not_asked_for():
    game = toy("tally: {from: start, always: laid == count(taken)}\nfew: {from: start, always: laid <= 6}")
    assert [finding.status for finding in verify_game(game, only=["few"])] == ["proved"]


def test_two_moves_of_induction_are_used_where_one_will_not_do():
    swap = ("notation: end", "notation: end\n    effects: |\n      old = a\n      a = b\n      b = old")
    flags = ("  laid: {type: count}", "  laid: {type: count}\n  a: {type: flag}\n  b: {type: flag}")
    game = toy("calm: {from: start, never: a}", swap, flags, ("    ends_turn: false\n", "    when: false\n"))
    assert [f.method for f in verify_game(game, only=["calm"])] == ["by 2-induction from the start"]


@pytest.mark.parametrize(
    "fields",
    [
        'given: \'stones["red"] & stones["blue"]\', always: laid == 7',
        "always: 'not left > 1 or laid == 7'",
        "move: place, given: cell in taken, never: true",
    ],
)
def test_a_vacuous_claim_fails(fields):
    finding = judged(fields)
    assert finding.vacuous and finding.failed


def test_a_claim_about_a_move_sees_both_states():
    assert not judged("move: place, always: after(taken) == taken | cell and after(laid) == laid + 1").failed
    finding = judged("move: any, always: after(to_move(mover))")
    assert (finding.status, finding.witness.moves) == ("refuted", ("end",))


def test_what_cannot_happen_is_refuted_and_what_needs_a_composed_position_says_so():
    assert judged("possible: left > 1").status == "refuted"
    finding = judged("possible: laid == 9")
    assert (finding.status, finding.witness.meta["reachable"]) == ("proved", False)
    assert judged("from: start, possible: laid == 9").status == "refuted"


def test_a_suggested_game_is_replayed_and_not_believed():
    assert judged("possible: laid == 2, via: a1 end b2", depth=0).witness.moves == ("a1", "end", "b2")
    finding = judged("from: start, possible: laid == 9, via: a1 a2", depth=0)
    assert finding.status == "refuted" and "`via` stops at move 2" in finding.method


def test_a_property_may_set_options_or_wait_for_them():
    assert judged("options: {pair: true}, possible: left == 2").options == {"pair": True}
    found = verify_game(toy("claim: {when: options.pair, possible: left == 2}"), only=["claim"], cover="each")
    assert [(finding.status, finding.options) for finding in found] == [("proved", {"pair": True})]


def test_a_limit_gives_unknown():
    assert judged("always: laid < 3", timeout=1e-9).status == "unknown"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("claim: {about: nothing}", "exactly one of always"),
        ("claim: {always: true, never: true}", "exactly one of always"),
        ("claim: {must_end: false}", "can only be true"),
        ("claim: {must_end: true, move: place}", "not a field of a `must_end` property"),
        ("claim: {still_possible: true, from: anywhere}", "not a value of `from`"),
        ("claim: {reachable: {to_move: red, red: {stones: z9}}}", "z9"),
        ("claim: {always: layd > 0}", "laid"),
        ("claim: {always: after(laid) > 0}", "needs a move"),
        ("claim: {move: plase, always: true}", "did you mean 'place'"),
        ("claim: {always: true, options: {par: true}}", "not an option"),
        ("one-winner: {always: true}", "built-in check"),
        ("always-a-mve: {intended: true}", "always-a-move"),
        ("turns-end: {intended: laid > 0}", "about no one position"),
    ],
)
def test_a_slip_is_bad_input_with_its_line(entry, message):
    with pytest.raises(InputError, match=message) as raised:
        next(verify_game(toy(entry)))
    assert raised.value.where.line > 30


def distances(game):
    found, queue = {game.rules.start: 0}, deque([game.rules.start])
    while queue:
        state = queue.popleft()
        for move in game.interpreter.legal_moves(state):
            if (after := game.interpreter.play(state, move)) not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


ATOMS = [
    *("laid == count(taken)", "laid > 2", "laid == 1", "left == 0", "underway", 'mover == "red"'),
    *('has_group(stones["red"], 2)', 'has_group(stones["blue"], 3)', "has_group(taken, 4)"),
    *('stones["red"] & near(stones["blue"])', 'site("b1") in taken', 'count(stones["blue"]) >= 2'),
    'site("c2") in group(site("a1"), within=taken)',
]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 8))])
def test_verdicts_agree_with_listing_every_state(seed):
    chance = random.Random(seed)
    claims = [
        " and ".join(f"{chance.choice(['', 'not '])}({atom})" for atom in chance.sample(ATOMS, 3))
        for _ in range(15)
    ]
    claims.append("has_group(taken, 4) and count(taken) < 4")  # so that every seed has one to prove
    game = toy("\n".join(f"c{n}: {{from: start, never: '{claim}'}}" for n, claim in enumerate(claims)))
    reached, statuses = distances(game), set()
    for claim, finding in zip(claims, verify_game(game, only=["c[0-9]*"], depth=12), strict=True):
        condition = game.language.expression(Node(claim))
        nearest = min(
            (d for s, d in reached.items() if game.interpreter.evaluate(condition, s)), default=None
        )
        assert (len(finding.witness.moves) if finding.status == "refuted" else None) == nearest, claim
        statuses.add(finding.status)
    assert {"proved", "refuted"} <= statuses
